cmocka = dependency('cmocka')
test_env = {
  'GALLITE_SOURCE_DIR': meson.project_source_root(),
  'GALLITE_SHARED': get_option('shared'),
}

subdir('passes')
subdir('spirv')
subdir('tgsi')
subdir('ir')
subdir('unit')
subdir('utgard')
if glslang.found()
  subdir('glsl')
  subdir('piglit')
endif
