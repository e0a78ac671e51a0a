foreach name : ['link', 'source', 'values'] + (get_option('shared') != '' ? ['corpus'] : [])
  test('glsl-' + name,
    executable(name, name + '.c', dependencies: [internal, cmocka],
      link_args: name == 'source' ? '-Wl,--wrap=malloc' : []),
    env: test_env, suite: 'glsl', timeout: 120, workdir: meson.current_source_dir())
endforeach
