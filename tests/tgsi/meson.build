tgsi_tests = ['modern', 'opcodes', 'parser', 'random', 'tokens', 'wide']
if get_option('shared') != ''
  tgsi_tests += 'corpus'
endif

foreach name : tgsi_tests
  test('tgsi-' + name, executable(name, name + '.c', dependencies: [internal, cmocka]),
    env: test_env, suite: 'tgsi', timeout: 120)
endforeach
