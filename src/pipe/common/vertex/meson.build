library_sources += files(
  'allocate.c',
  'compile.c',
  'fetch.c',
  'kernels.c',
  'run.c',
  'translate.c',
)
