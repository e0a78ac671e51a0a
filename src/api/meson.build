library_sources += files(
  'compile.c',
  'input.c',
  'interface.c',
  'kind.c',
  'machine_code.c',
  'program.c',
  'request.c',
  'target.c',
  'target_a2xx.c',
  'target_ir.c',
  'target_mali400.c',
  'target_tgsi.c',
)
