gl_env = command_env + { 'PYTHONPATH': meson.current_source_dir() / '../vtest' }

foreach target : ['mali400', 'a2xx']
  foreach name : ['server', 'commands', 'glmark2', 'piglit']
    test('gl-@0@-@1@'.format(target, name), python, args: files('test_@0@.py'.format(name)),
      env: gl_env + { 'GALLITE_TARGET': target }, depends: gallite_command, suite: 'gl',
      timeout: 7200)
  endforeach
endforeach

test('selftest', python, args: files('test_selftest.py'),
  env: gl_env, depends: gallite_command, suite: 'gl', timeout: 3600)
test('selftest-coverage',
  executable('selftest-coverage', 'coverage.c', 'kinds.c', dependencies: [internal, cmocka]),
  env: test_env, suite: 'gl', timeout: 600)
