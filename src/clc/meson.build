library_sources += files('cache.c', 'generic.c', 'library.c', 'link.c')
