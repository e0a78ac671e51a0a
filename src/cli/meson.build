cli_sources = files(
  'asm.c',
  'batch.c',
  'build.c',
  'check.c',
  'comparison.c',
  'compile.c',
  'crash.c',
  'disasm.c',
  'explain.c',
  'files.c',
  'gl.c',
  'gl_tgsi.c',
  'json.c',
  'main.c',
  'options.c',
  'private.c',
  'process.c',
  'progress.c',
  'report.c',
  'run_file.c',
  'session.c',
  'stats.c',
  'suggest.c',
  'translate.c',
  'virgl.c',
  'walk.c',
)
cli_deps = [
  internal,
  dependency('libcjson'),
  dependency('openmp'),
  declare_dependency(compile_args: '-DCLI_HAS_GPUS=@0@'.format(libdrm.found().to_int())),
]
embedded = {
  'cli_vtest_preload': vtest_preload,
  'cli_page_style': page_style,
  'cli_page_script': page_script,
}
install_man('gallite.1')

if libdrm.found()
  cli_sources += files(
    'gl_gpu.c',
    'model.c',
    'selftest.c',
  )
  embedded += { 'cli_model_library': model_library }
endif

foreach name, file : embedded
  cli_sources += custom_target(
    input: ['embed.S', file],
    output: name + '.o',
    command: [cc.cmd_array(), '-c', '-DNAME=' + name, '-DPATH="@INPUT1@"', '@INPUT0@',
              '-o', '@OUTPUT@'],
  )
endforeach
