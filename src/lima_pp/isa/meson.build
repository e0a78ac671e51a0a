library_sources += files(
  'decode.c',
  'encode.c',
  'fields.c',
  'isa.c',
)
