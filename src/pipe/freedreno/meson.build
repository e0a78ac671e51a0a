library_sources += files(
  'batch.c',
  'depth_output.c',
  'device.c',
  'draw.c',
  'gmem.c',
  'image.c',
  'kernel.c',
  'own_programs.c',
  'program.c',
  'state.c',
  'stream.c',
  'tiling.c',
)
