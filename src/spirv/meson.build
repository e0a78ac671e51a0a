library_deps += dependency('SPIRV-Headers')
library_sources += files(
  'alu.c',
  'composite.c',
  'control_flow.c',
  'function.c',
  'glsl_std.c',
  'matrix.c',
  'memory.c',
  'module.c',
  'notes.c',
  'reader.c',
  'texture.c',
  'types.c',
  'values.c',
  'variables.c',
)
