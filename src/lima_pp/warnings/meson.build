library_sources += files(
  'estimate.c',
  'warnings.c',
)
