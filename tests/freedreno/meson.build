test('primitives', executable('primitives', 'primitives.c', dependencies: [internal, cmocka]),
  suite: 'freedreno', protocol: 'exitcode')
