library_sources += files(
  'allocate.c',
  'compile.c',
  'fetch.c',
  'kernels.c',
  'run.c',
  'sample.c',
  'translate.c',
)
