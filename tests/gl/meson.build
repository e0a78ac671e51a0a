test('selftest-coverage',
  executable('selftest-coverage', 'coverage.c', 'kinds.c', dependencies: [internal, cmocka]),
  env: test_env, suite: 'gl', timeout: 600)

foreach target : ['a2xx']
  env = command_env + { 'GALLITE_TARGET': target, 'PYTHONPATH': meson.current_source_dir() / '../vtest' }
  foreach name : ['server', 'commands', 'glmark2']
    test('gl-@0@-@1@'.format(target, name), python, args: files('test_@0@.py'.format(name)),
      env: env, depends: gallite_command, suite: 'gl', timeout: 3600)
  endforeach
endforeach
