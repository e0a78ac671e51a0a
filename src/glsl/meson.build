library_sources += files(
  'expand.c',
  'glsl.c',
  'link.c',
  'macros.c',
  'shader_test.c',
  'shape.c',
  'token.c',
)

# glslang.pc lacks the SPIR-V generator; spirv.pc has everything but the C++ runtime.
glslang = dependency('spirv', required: get_option('glslang'))
if glslang.found()
  library_sources += files('glslang.c', 'glslang_log.c', 'precision.c')
  library_deps += [
    glslang,
    cc.find_library('glslang-default-resource-limits'),
    cc.find_library('stdc++'),
  ]
else
  library_sources += files('no_glslang.c')
endif
