library_sources += files(
  'labels.c',
  'scan.c',
)
