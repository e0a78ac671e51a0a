foreach name, helpers : {
  'gradients': [],
  'limits': [],
  'random': ['generate.c'],
}
  test(name, executable(name, name + '.c', helpers, dependencies: [internal, cmocka]),
    env: test_env, suite: 'passes', protocol: 'exitcode')
endforeach
