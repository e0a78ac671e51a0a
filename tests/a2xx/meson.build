a2xx_tests = ['assembly', 'drawing', 'faults', 'model', 'operations', 'proven']
if libdrm.found()
  a2xx_tests += 'kernel'
endif
if get_option('shared') != ''
  a2xx_tests += 'mesa_binaries'
endif

foreach name : a2xx_tests
  test(name, executable(name, name + '.c', dependencies: [internal, cmocka]),
    env: test_env, suite: 'a2xx', timeout: 1200)
endforeach

if libdrm.found() and get_option('shared') != ''
  test('mesa-freedreno', python, args: files('mesa_driver.py'),
    env: test_env, suite: 'rebuilds', timeout: 7200, is_parallel: false)
endif
