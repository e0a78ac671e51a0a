library_sources += files(
  'coalesce.c',
  'lanes.c',
  'lower.c',
  'operand.c',
  'order.c',
  'program.c',
  'prune.c',
  'select.c',
  'select_outputs.c',
  'table.c',
  'target.c',
  'varyings.c',
)
