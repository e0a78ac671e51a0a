library_sources += files(
  'asm.c',
  'asm_unit.c',
  'decode.c',
  'disasm.c',
  'encode.c',
  'fields.c',
  'isa.c',
)
