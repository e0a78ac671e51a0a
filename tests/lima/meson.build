foreach name, helpers : {
  'vertex_fetch': [],
  'vertex_shaders': ['../passes/generate.c'],
}
  test(name, executable(name, name + '.c', helpers, dependencies: [internal, cmocka]),
    env: test_env, suite: 'lima', protocol: 'exitcode', timeout: 900)
endforeach

foreach name, chips : {
  'commands': ['mali450'],
  'frames': ['mali400', 'mali450'],
}
  program = executable(name, name + '.c', dependencies: [internal, cmocka])
  foreach chip : chips
    test('@0@-@1@'.format(chip, name), gallite_command, args: ['model', '-t', chip, '--', program],
      suite: 'lima', protocol: 'exitcode', timeout: 300)
  endforeach
endforeach
