library_sources += files(
  'device.c',
  'draw.c',
  'image.c',
  'job.c',
  'program.c',
  'reload.c',
  'render_state.c',
  'submit.c',
  'texture.c',
)
