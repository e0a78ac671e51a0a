glslang_validator = find_program('glslangValidator')
spirv_opt = find_program('spirv-opt')

modules = []
foreach shader, client : {'flow.frag': '-V', 'lit.vert': '-V', 'lit.frag': '-G'}
  modules += custom_target(build_by_default: true, input: shader, output: shader + '.spv',
    command: [glslang_validator, client, '--quiet', '-o', '@OUTPUT@', '@INPUT@'])
endforeach

# With phis, and with values that are used outside the loop that makes them.
modules += custom_target(build_by_default: true, input: modules[0], output: 'flow-ssa.frag.spv',
  command: [spirv_opt, '--ssa-rewrite', '--eliminate-dead-code-aggressive', '--merge-blocks',
            '--simplify-instructions', '-o', '@OUTPUT@', '@INPUT@'])

test('spirv', executable('modules', 'modules.c', dependencies: [internal, cmocka]),
  depends: modules, env: test_env, suite: 'spirv', timeout: 120,
  workdir: meson.current_build_dir())

if glslang.found()
  extract = executable('extract', 'extract.c', dependencies: internal)
endif
