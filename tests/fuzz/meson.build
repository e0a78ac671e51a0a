fuzz_targets = static_library('fuzz-targets',
  'a2xx_submission.c', 'assembly.c', 'mali_job.c', 'shaders.c', 'targets.c', 'vtest.c',
  c_args: '-DFUZZ_INCLUDES="@0@"'.format(meson.project_source_root() / 'tests/glsl/includes'),
  dependencies: [internal, cmocka],
)
fuzz_deps = declare_dependency(link_with: fuzz_targets, dependencies: internal,
  link_args: '-Wl,--wrap=gallite_draw,--wrap=vtest_write_descriptor')

replay = executable('replay', 'replay.c', objects: unchunked_arena, dependencies: fuzz_deps)
test('fuzz-replay', python, args: files('test_replay.py'),
  env: command_env + {
    'GALLITE_REPLAY': replay.full_path(),
    'GALLITE_MODEL_LIBRARY': model_library.full_path(),
  },
  depends: [replay, gallite_command], suite: 'fuzz', timeout: 900)

# For scripts/fuzz.
if cc.get_id() == 'clang'
  executable('libfuzzer', 'libfuzzer.c', objects: unchunked_arena, dependencies: fuzz_deps,
    link_args: '-fsanitize=fuzzer', build_by_default: false)
endif
