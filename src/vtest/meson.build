library_sources += files(
  'proxy.c',
  'shader.c',
  'stream.c',
  'wire.c',
)
if libdrm.found()
  library_sources += files(
    'caps.c',
    'commands.c',
    'connection.c',
    'objects.c',
    'resources.c',
    'server.c',
    'states.c',
  )
endif

# It is loaded into programs that have no sanitizer.
vtest_preload = shared_module('vtest-preload', 'preload.c',
  include_directories: includes,
  dependencies: dependency('dl'),
  override_options: 'b_sanitize=none',
)
