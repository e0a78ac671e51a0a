subdir('utgard')
