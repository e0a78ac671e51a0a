library_sources += files(
  'alu.c',
  'compile.c',
  'emit.c',
  'exports.c',
  'flow.c',
  'lower.c',
  'prepare.c',
  'schedule.c',
)
