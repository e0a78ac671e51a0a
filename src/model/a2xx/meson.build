a2xx_model_sources = files(
  'a2xx.c',
  'alu.c',
  'arith.c',
  'fetch.c',
  'group.c',
  'machine.c',
  'proven.c',
  'proven_slot.c',
)
library_sources += a2xx_model_sources
