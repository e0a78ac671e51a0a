if glslang.found() and libdrm.found()
  libpng = dependency('libpng')
  triangle = executable('triangle', 'triangle.c', dependencies: [gallite, libpng])
endif
