if libdrm.found()
  library_sources += files(
    'arithmetic.c',
    'draw.c',
    'generate.c',
    'report.c',
    'scene.c',
    'writer.c',
  )
endif
