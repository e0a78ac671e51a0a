if libdrm.found()
  library_sources += files(
    'arithmetic.c',
    'draw.c',
    'flow.c',
    'generate.c',
    'inputs.c',
    'report.c',
    'scene.c',
    'writer.c',
  )
endif
