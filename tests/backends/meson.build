backend_env = test_env + {
  'GALLITE': gallite_command.full_path(),
  'PYTHONDONTWRITEBYTECODE': '1',
  'PYTHONPATH': meson.project_source_root() / 'tests/cli',
}

foreach name : ['random', 'miscompiled', 'mali400', 'mali400_registers', 'a2xx', 'tgsi_code',
                'tgsi_stages', 'tgsi_many']
  test('backend-' + name, python, args: files('test_@0@.py'.format(name)),
    env: backend_env, depends: gallite_command, suite: 'backends', timeout: 1800)
endforeach
