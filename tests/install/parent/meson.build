# A project that has gallite as a subproject.
project('parent', 'c')

gallite = 'subprojects/gallite'
executable('client', gallite / 'tests/install/client.c', dependencies: dependency('gallite'))
executable('threads', gallite / 'tests/api/threads.c',
  dependencies: [dependency('gallite', static: true), dependency('threads')])
