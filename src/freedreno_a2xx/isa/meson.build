library_sources += files(
  'builder.c',
  'decode.c',
  'encode.c',
  'ops.c',
)
