a2xx_tests = ['assembly', 'model', 'operations', 'proven']
if get_option('shared') != ''
  a2xx_tests += 'mesa_binaries'
endif

foreach name : a2xx_tests
  test(name, executable(name, name + '.c', dependencies: [internal, cmocka]),
    env: test_env, suite: 'a2xx', timeout: 120)
endforeach
