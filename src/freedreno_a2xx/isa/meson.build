library_sources += files(
  'asm.c',
  'asm_slot.c',
  'builder.c',
  'decode.c',
  'disasm.c',
  'disasm_slot.c',
  'encode.c',
  'fields.c',
  'operands.c',
  'ops.c',
  'program.c',
)
