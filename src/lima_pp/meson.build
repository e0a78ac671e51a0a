subdir('isa')
