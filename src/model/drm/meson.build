model_kernel_sources = files(
  'buffer.c',
  'file.c',
  'lima.c',
  'msm.c',
  'msm_submit.c',
  'report.c',
  'syncobj.c',
)
library_sources += model_kernel_sources
drm_headers = libdrm.partial_dependency(compile_args: true)
library_deps += drm_headers

# What the models need from the folders above.
model_support_sources = files(
  '../../freedreno_a2xx/isa/decode.c',
  '../../freedreno_a2xx/isa/encode.c',
  '../../freedreno_a2xx/isa/fields.c',
  '../../freedreno_a2xx/isa/operands.c',
  '../../freedreno_a2xx/isa/ops.c',
  '../../freedreno_a2xx/isa/program.c',
  '../../lima_pp/isa/decode.c',
  '../../lima_pp/isa/encode.c',
  '../../lima_pp/isa/fields.c',
  '../../lima_pp/isa/isa.c',
  '../../util/arena.c',
  '../../util/diag.c',
  '../../util/text.c',
)

# It is loaded into any program, so it cannot need a sanitizer's library. Tests of the models link
# the same sources with one.
model_library = shared_library('gallite-model',
  'node.c', 'preload.c', model_kernel_sources, model_support_sources, model_common_sources,
  a2xx_model_sources, utgard_model_sources,
  c_args: '-fno-sanitize=all',
  link_args: '-fno-sanitize=all',
  override_options: ['optimization=2'],
  include_directories: includes,
  dependencies: [drm_headers, cc.find_library('m'), dependency('threads'), dependency('dl')],
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: get_option('libdir') / 'gallite',
)
