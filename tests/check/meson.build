test('power', executable('power', 'power.c', dependencies: [internal, cmocka]),
  suite: 'check', timeout: 120)
