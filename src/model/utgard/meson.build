utgard_model_sources = files(
  'alu.c',
  'arith.c',
  'memory.c',
  'pp.c',
  'proven.c',
  'traffic.c',
)
library_sources += utgard_model_sources
