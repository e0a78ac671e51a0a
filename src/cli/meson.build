cli_sources = files(
  'asm.c',
  'batch.c',
  'check.c',
  'compile.c',
  'disasm.c',
  'files.c',
  'gl.c',
  'json.c',
  'main.c',
  'options.c',
  'private.c',
  'process.c',
  'session.c',
  'stats.c',
  'translate.c',
  'virgl.c',
)
cli_deps = [internal, dependency('libcjson'), dependency('openmp')]

cli_sources += custom_target(
  input: ['embed.S', vtest_preload],
  output: 'vtest-preload.o',
  command: [cc.cmd_array(), '-c', '-DNAME=cli_vtest_preload', '-DPATH="@INPUT1@"', '@INPUT0@',
            '-o', '@OUTPUT@'],
)
