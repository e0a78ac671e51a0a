# libgallite is all the folders so far. In this form it still has its private symbols.
libgallite_private = static_library('gallite-private', library_sources,
  c_args: '-DGALLITE_VERSION="@0@"'.format(meson.project_version()),
  include_directories: includes,
  dependencies: library_deps,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
library_sources = []

symbols = meson.current_source_dir() / 'api/gallite.map'
libgallite = shared_library('gallite',
  link_whole: libgallite_private,
  dependencies: library_deps,
  link_args: '-Wl,--version-script=' + symbols,
  link_depends: symbols,
  version: meson.project_version(),
  install: true,
)

# An archive cannot hide a symbol that two of its objects share, and ours would clash with Mesa's.
# So the static library is one object, in machine code even if the parts are not.
joined = custom_target(input: libgallite_private, output: 'joined.o',
  command: [cc.cmd_array(), '-r', '-nostdlib', '-o', '@OUTPUT@',
            get_option('b_lto') ? ['-flto=auto', cc.get_supported_link_arguments('-flinker-output=nolto-rel')] : [],
            '-Wl,--force-group-allocation,--whole-archive', '@INPUT@', '-Wl,--no-whole-archive'],
)
objcopy = run_command(cc.cmd_array(), '-print-prog-name=objcopy', check: true).stdout().strip()
libgallite_static = static_library('gallite',
  custom_target(input: joined, output: 'gallite.o',
    command: [objcopy, '--wildcard', '--keep-global-symbol=gallite_*', '@INPUT@', '@OUTPUT@']),
  dependencies: library_deps,
  install: true,
)

install_headers(installed_headers, subdir: 'gallite')
import('pkgconfig').generate(libgallite,
  description: 'Shader compiler for small GPUs',
  libraries_private: library_deps,
)

public_includes = include_directories('../include')
gallite = declare_dependency(link_with: libgallite, include_directories: public_includes)
meson.override_dependency('gallite', gallite, static: false)
meson.override_dependency('gallite',
  declare_dependency(link_with: libgallite_static, include_directories: public_includes),
  static: true)
