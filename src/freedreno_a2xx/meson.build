subdir('isa')
subdir('compiler')
