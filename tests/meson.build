cmocka = dependency('cmocka')
test_env = {'GALLITE_SOURCE_DIR': meson.project_source_root()}

subdir('unit')
