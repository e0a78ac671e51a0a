test('analyses', executable('analyses', 'analyses.c', dependencies: [internal, cmocka]),
  suite: 'analyser')
