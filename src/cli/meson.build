cli_sources = files(
  'asm.c',
  'batch.c',
  'check.c',
  'compile.c',
  'disasm.c',
  'files.c',
  'json.c',
  'main.c',
  'options.c',
  'stats.c',
  'translate.c',
)
cli_deps = [internal, dependency('libcjson'), dependency('openmp')]
