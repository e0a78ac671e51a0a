foreach name : (get_option('shared') != '' ? ['corpus'] : [])
  test('tgsi-' + name, executable(name, name + '.c', dependencies: [internal, cmocka]),
    env: test_env, suite: 'tgsi', timeout: 300)
endforeach
