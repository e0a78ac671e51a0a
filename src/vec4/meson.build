library_sources += files(
  'coalesce.c',
  'lanes.c',
  'operand.c',
  'order.c',
  'program.c',
  'prune.c',
  'select.c',
)
