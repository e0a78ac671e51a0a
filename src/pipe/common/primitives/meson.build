library_sources += files('assemble.c', 'batch.c', 'clip.c', 'link.c', 'primitives.c', 'widen.c')
