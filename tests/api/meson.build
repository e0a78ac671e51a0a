comma_locale = custom_target(output: 'comma',
  command: [find_program('localedef'), '-i', 'de_DE', '-f', 'ISO-8859-1', '@OUTPUT@'],
  build_by_default: true,
)

test('api', executable('api', 'api.c', dependencies: [gallite, cmocka]),
  env: { 'LOCPATH': meson.current_build_dir() }, depends: comma_locale, suite: 'api')
test('memory',
  executable('memory', 'memory.c', dependencies: [internal, cmocka], link_args: '-Wl,--wrap=malloc'),
  suite: 'api')
test('allocations',
  executable('allocations', 'allocations.c', objects: unchunked_arena,
    dependencies: [internal, cmocka], link_args: '-Wl,--wrap=malloc,--wrap=calloc'),
  workdir: meson.project_source_root() / 'tests/glsl/includes', suite: 'api', timeout: 600)
test('threads',
  executable('threads', 'threads.c', link_with: libgallite_static,
    include_directories: public_includes, dependencies: dependency('threads')),
  args: files('../../examples/sprite.frag', '../../examples/fractal.frag'),
  suite: 'api', timeout: 600)
test('symbols', python,
  args: [files('symbols.py'), libgallite, libgallite_static, gallite_command, installed_headers],
  suite: 'api')
