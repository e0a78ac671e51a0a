library_sources += files(
  'address.c',
  'interface.c',
  'language.c',
  'lifetimes.c',
  'mapping.c',
  'parse.c',
  'parse_declaration.c',
  'parse_operand.c',
  'registers.c',
  'scan.c',
  'texture.c',
  'translate.c',
)
