library_sources += files(
  'address.c',
  'integers.c',
  'interface.c',
  'language.c',
  'lifetimes.c',
  'parse.c',
  'parse_declaration.c',
  'parse_operand.c',
  'registers.c',
  'scan.c',
  'texture.c',
  'translate.c',
)
