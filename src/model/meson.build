subdir('a2xx')
subdir('utgard')
