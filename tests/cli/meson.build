command_env = test_env + { 'GALLITE': gallite_command.full_path(), 'PYTHONDONTWRITEBYTECODE': '1' }

foreach name : ['commands', 'errors', 'check', 'a2xx', 'report', 'figures', 'source_lines', 'page',
                'warnings', 'help', 'bench']
  test(name, python, args: files('test_@0@.py'.format(name)),
    env: command_env, depends: gallite_command, suite: 'cli', timeout: 600)
endforeach
test('cli-limits', python, args: files('test_limits.py'),
  env: command_env + { 'GALLITE_SANITIZERS': get_option('b_sanitize') },
  depends: gallite_command, suite: 'cli', timeout: 600)
