foreach name, helpers : {
  'vertex_fetch': [],
  'vertex_shaders': ['../passes/generate.c'],
}
  test(name, executable(name, name + '.c', helpers, dependencies: [internal, cmocka]),
    env: test_env, suite: 'lima', protocol: 'exitcode', timeout: 900)
endforeach
