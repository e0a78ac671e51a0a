model_common_sources = files(
  'assembly.c',
  'compressed.c',
  'fragment.c',
  'parallel.c',
  'raster_setup.c',
  'raster_walk.c',
  'sampler.c',
  'texel.c',
)
library_sources += model_common_sources
