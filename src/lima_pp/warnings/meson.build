library_sources += files(
  'estimate.c',
  'findings.c',
  'warnings.c',
)
