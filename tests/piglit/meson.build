piglit_harness = executable('piglit',
  'commands.c', 'draw.c', 'main.c', 'pixel.c', 'script.c', 'texture.c', 'uniforms.c',
  dependencies: internal)

foreach name : ['piglit', 'field-cases']
  test(name, piglit_harness, args: '--' + name, env: test_env, suite: 'piglit', timeout: 300)
endforeach
