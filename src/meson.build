# libgallite is all the folders so far.
libgallite_static = static_library('gallite', library_sources,
  c_args: '-DGALLITE_VERSION="@0@"'.format(meson.project_version()),
  include_directories: includes,
  dependencies: library_deps,
  gnu_symbol_visibility: 'hidden',
  pic: true,
  install: true,
)
library_sources = []

symbols = meson.current_source_dir() / 'api/gallite.map'
libgallite = shared_library('gallite',
  objects: libgallite_static.extract_all_objects(recursive: false),
  dependencies: library_deps,
  link_args: '-Wl,--version-script=' + symbols,
  link_depends: symbols,
  version: meson.project_version(),
  install: true,
)

install_headers(installed_headers, subdir: 'gallite')
import('pkgconfig').generate(libgallite,
  description: 'Shader compiler for small GPUs',
  libraries_private: library_deps,
)

gallite = declare_dependency(link_with: libgallite, include_directories: '../include')
meson.override_dependency('gallite', gallite)
