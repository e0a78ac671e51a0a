foreach name : ['proxy', 'processes', 'runner', 'piglit']
  test(name, python, args: files('test_@0@.py'.format(name)),
    env: command_env, depends: gallite_command, suite: 'gl', timeout: 600)
endforeach
