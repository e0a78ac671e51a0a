subdir('isa')
subdir('compiler')
subdir('warnings')
