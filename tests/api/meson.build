comma_locale = custom_target(output: 'comma',
  command: [find_program('localedef'), '-i', 'de_DE', '-f', 'ISO-8859-1', '@OUTPUT@'],
  build_by_default: true,
)

test('api', executable('api', 'api.c', dependencies: [gallite, cmocka]),
  env: { 'LOCPATH': meson.current_build_dir() }, depends: comma_locale, suite: 'api')
test('memory',
  executable('memory', 'memory.c', dependencies: [internal, cmocka], link_args: '-Wl,--wrap=malloc'),
  suite: 'api')
test('symbols', python, args: [files('symbols.py'), libgallite, gallite_command],
  env: test_env, suite: 'api')
