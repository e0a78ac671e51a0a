library_sources += files(
  'alu.c',
  'arith.c',
  'memory.c',
  'pp.c',
  'proven.c',
  'traffic.c',
)
