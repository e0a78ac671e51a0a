library_sources += files(
  'arena.c',
  'diag.c',
  'text.c',
)
