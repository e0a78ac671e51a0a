# Each builds the whole project again, so only `scripts/test --full` runs them.
test('install', python, args: files('test_install.py'),
  env: command_env, suite: 'rebuilds', timeout: 3600, is_parallel: false)

foreach architecture : ['arm64', 'armhf']
  test(architecture, files('../../scripts/test-arm')[0], args: [architecture, gallite_command],
    suite: 'rebuilds', timeout: 3600, is_parallel: false)
endforeach
