test('manual', python, args: files('test_manual.py'),
  env: command_env + { 'GALLITE_TRIANGLE': triangle.full_path() },
  depends: [gallite_command, triangle], suite: 'manual', timeout: 7200)
