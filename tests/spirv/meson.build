glslang_validator = find_program('glslangValidator')
spirv_opt = find_program('spirv-opt')

modules = []
foreach shader, client : {'flow.frag': '-V', 'lit.vert': '-V', 'lit.frag': '-G',
                          'memory.comp': '-V', 'patch.tesc': '-V'}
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

bitcode = custom_target(input: 'pointers.cl', output: 'pointers.bc',
  command: [find_program('clang-14'), '-target', 'spir64', '-cl-std=CL2.0', '-O0', '-emit-llvm', '-c',
            '-o', '@OUTPUT@', '@INPUT@'])
modules += custom_target(build_by_default: true, input: bitcode, output: 'pointers.spv',
  command: [find_program('llvm-spirv-14'), '-o', '@OUTPUT@', '@INPUT@'])

test('spirv-mutants', executable('mutants', 'mutants.c', dependencies: internal),
  args: ['600', modules], suite: 'spirv', timeout: 300)

if glslang.found()
  extract = executable('extract', 'extract.c', dependencies: internal)
  spirv_programs = [gallite_command, extract]
  foreach name : ['compare', 'dispatch']
    spirv_programs += executable(name, name + '.c', dependencies: internal)
  endforeach
  spirv_env = test_env + {
    'GALLITE': gallite_command.full_path(),
    'GALLITE_SPIRV_PROGRAMS': meson.current_build_dir(),
    'PYTHONDONTWRITEBYTECODE': '1',
    'PYTHONPATH': ':'.join([meson.project_source_root() / 'tests/cli', meson.current_source_dir()]),
  }

  foreach name : ['access', 'features', 'piglit', 'samplers']
    test('spirv-' + name, python, args: files('test_@0@.py'.format(name)),
      env: spirv_env, depends: spirv_programs, suite: 'spirv', timeout: 600)
  endforeach
endif
