project('gallite', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=release', 'b_ndebug=if-release'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DGIR_CHECKED=@0@'.format(get_option('checked').to_int()),
  # Constants must fold to the same bits on every host, with or without fused multiply-add.
  '-ffp-contract=off',
  '-fno-math-errno',
  '-Wshadow', '-Wvla', '-Wmissing-prototypes', '-Wno-missing-field-initializers',
  # GCC raises this for every partly filled array that is passed with its length.
  cc.get_supported_arguments('-Wno-maybe-uninitialized'),
  language: 'c',
)

includes = include_directories('include', 'src')
library_deps = [cc.find_library('m'), dependency('libxxhash').partial_dependency(compile_args: true)]
library_sources = []
installed_headers = files('include/gallite/gallite.h')
libdrm = dependency('libdrm', required: get_option('libdrm'))

# Each folder may use only those before it: see docs/architecture.md.
subdir('src/util')
subdir('src/ir')
subdir('src/spirv')
subdir('src/tgsi')
subdir('src/glsl')
subdir('src/clc')
subdir('src/vec4')
subdir('src/isa')
subdir('src/lima_pp')
subdir('src/freedreno_a2xx')
subdir('src/nir_to_tgsi')
subdir('src/dxil_tess')
subdir('src/api')
subdir('src/pipe')
subdir('src')

# Another project wants the library alone, and so needs none of the tools' dependencies.
if meson.is_subproject()
  subdir_done()
endif

subdir('src/model')
subdir('src/analyser')
subdir('src/check')
subdir('src/vtest')
subdir('src/selftest')

# Everything, with its private symbols, for the command and the tests.
libgallite_tools = static_library('gallite-tools', library_sources,
  include_directories: includes,
  dependencies: library_deps,
  gnu_symbol_visibility: 'hidden',
)
internal = declare_dependency(
  link_with: [libgallite_tools, libgallite_private],
  include_directories: includes,
  dependencies: library_deps,
)

subdir('src/cli')
gallite_command = executable('gallite', cli_sources,
  dependencies: cli_deps,
  link_args: '-Wl,--export-dynamic-symbol=gallite_compile',
  install: true,
)

subdir('examples')
if get_option('tests')
  subdir('tests')
endif
