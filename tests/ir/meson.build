test('files', executable('ir-files', 'runner.c', 'match.c', 'run_line.c', dependencies: [internal, cmocka]),
  env: test_env, suite: 'ir', protocol: 'exitcode')
