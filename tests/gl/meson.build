test('selftest-coverage',
  executable('selftest-coverage', 'coverage.c', 'kinds.c', dependencies: [internal, cmocka]),
  env: test_env, suite: 'gl', timeout: 600)
