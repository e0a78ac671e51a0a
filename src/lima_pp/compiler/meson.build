library_sources += files(
  'chain.c',
  'commit.c',
  'compile.c',
  'describe.c',
  'emit.c',
  'lower.c',
  'plan.c',
  'pools.c',
  'schedule.c',
  'spell.c',
  'spill.c',
)
