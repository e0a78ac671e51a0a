library_sources += files(
  'check.c',
  'mali400.c',
  'mali400_mutate.c',
  'mutation.c',
  'profile.c',
  'reference.c',
  'rounding.c',
  'scene.c',
  'suite.c',
  'tables.c',
  'texture.c',
  'trial.c',
)
