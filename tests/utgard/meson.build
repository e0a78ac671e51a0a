utgard_tests = ['assembly']

foreach name : utgard_tests
  test(name, executable(name, name + '.c', dependencies: [internal, cmocka]),
    env: test_env, suite: 'utgard')
endforeach
