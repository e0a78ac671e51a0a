dxil_reference = executable('dxil-reference', 'reference.c', dependencies: internal)
dxil_env = backend_env + {
  'GALLITE_DXIL_REFERENCE': dxil_reference.full_path(),
  'GALLITE_TOOLS': meson.current_build_dir() / 'tools',
}

foreach name : ['split', 'sharing', 'random', 'alu', 'resources', 'stages', 'command', 'piglit']
  test('dxil-' + name, python, args: files('test_@0@.py'.format(name)),
    env: dxil_env, depends: [dxil_reference, gallite_command], suite: 'dxil', timeout: 900)
endforeach

benchmark('dxil-hull', python, args: [files('benchmark.py'), libgallite, extract], env: dxil_env,
  suite: 'dxil', timeout: 900, verbose: true)
