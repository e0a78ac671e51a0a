subdir('common')
subdir('a2xx')
subdir('utgard')
if libdrm.found()
  subdir('drm')
endif
