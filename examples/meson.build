if glslang.found() and libdrm.found()
  libpng = dependency('libpng', required: get_option('tests'))
  if libpng.found()
    triangle = executable('triangle', 'triangle.c', dependencies: [gallite, libpng])
  endif
endif
