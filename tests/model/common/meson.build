foreach name : ['fragment', 'parallel', 'raster', 'sampler', 'texel']
  test(name, executable(name, name + '.c', dependencies: [internal, cmocka]),
    suite: 'model', timeout: 120)
endforeach
