foreach name : [
  'util',
]
  test(name, executable(name, name + '.c', dependencies: [internal, cmocka]),
    env: test_env, suite: 'unit', protocol: 'exitcode')
endforeach
