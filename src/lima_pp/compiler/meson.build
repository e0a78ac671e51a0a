library_sources += files(
  'chain.c',
  'commit.c',
  'compile.c',
  'emit.c',
  'lower.c',
  'plan.c',
  'schedule.c',
  'spill.c',
)
