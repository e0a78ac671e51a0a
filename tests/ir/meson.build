test('files', executable('ir-files', 'runner.c', 'match.c', 'run_line.c', dependencies: [internal, cmocka]),
  env: test_env, suite: 'ir', protocol: 'exitcode')

ir_tests = ['alu', 'beyond_algebra', 'formats', 'instr_set', 'interpreter', 'legacy', 'slots', 'validate']
if get_option('shared') != '' and glslang.found()
  ir_tests += 'corpus'
endif
foreach name : ir_tests
  test('ir-' + name, executable(name, name + '.c', dependencies: [internal, cmocka]),
    env: test_env, suite: 'ir', timeout: 300)
endforeach
