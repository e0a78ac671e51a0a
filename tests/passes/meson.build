test('random', executable('random', 'random.c', 'generate.c', dependencies: [internal, cmocka]),
  env: test_env, suite: 'passes', protocol: 'exitcode')
