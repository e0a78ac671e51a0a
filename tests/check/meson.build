test('power', executable('power', 'power.c', dependencies: [internal, cmocka]),
  suite: 'check', timeout: 120)
test('twin', executable('twin', 'twin.c', dependencies: [internal, cmocka]), suite: 'check')
