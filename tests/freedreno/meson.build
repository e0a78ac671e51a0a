test('primitives', executable('primitives', 'primitives.c', dependencies: [internal, cmocka]),
  suite: 'freedreno', protocol: 'exitcode')

foreach name : ['tiles', 'limits', 'depth_output']
  test('a2xx-' + name, executable(name, name + '.c', dependencies: [internal, cmocka]),
    env: { 'LD_PRELOAD': model_library.full_path() }, depends: model_library,
    suite: 'freedreno', protocol: 'exitcode', timeout: 600)
endforeach
