foreach name : ['library', 'math']
  test('clc-' + name, executable(name, name + '.c', dependencies: [internal, cmocka]),
    suite: 'clc', timeout: 300)
endforeach

foreach name : ['cache', 'kernels', 'piglit']
  test('clc-' + name, python, args: files('test_@0@.py'.format(name)),
    env: spirv_env, depends: spirv_programs, suite: 'clc', timeout: 600)
endforeach

benchmark('libclc', executable('load_time', 'load_time.c', dependencies: internal))
