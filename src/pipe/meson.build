if libdrm.found()
  library_deps += libdrm
  subdir('common')
  subdir('common/vertex')
  subdir('common/primitives')
  subdir('lima')
  subdir('freedreno')
endif
