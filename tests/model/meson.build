subdir('common')

test('preload',
  executable('preload', 'preload.c',
    include_directories: includes, dependencies: [cmocka, libdrm, dependency('threads')]),
  env: { 'LD_PRELOAD': model_library.full_path() }, depends: model_library,
  suite: 'model', timeout: 120)

if get_option('shared') != ''
  test('mesa-lima', python, args: files('mesa_driver.py'),
    env: test_env, suite: 'rebuilds', timeout: 7200, is_parallel: false)
endif
