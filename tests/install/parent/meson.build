# A project that has gallite as a subproject. The test brings the sources.
project('parent', 'c')

executable('client', 'client.c', dependencies: dependency('gallite'))
executable('threads', 'threads.c',
  dependencies: [dependency('gallite', static: true), dependency('threads')])
