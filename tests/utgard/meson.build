utgard_tests = ['assembly', 'faults', 'frames', 'model', 'proven']
if get_option('shared') != ''
  utgard_tests += 'mesa_binaries'
endif

foreach name : utgard_tests
  test(name, executable(name, name + '.c', dependencies: [internal, cmocka]),
    env: test_env, suite: 'utgard', timeout: 900)
endforeach
