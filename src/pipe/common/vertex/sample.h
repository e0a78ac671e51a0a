/* Filters textures for shaders that run on the CPU, by GL's rules. It neither compares nor
 * swizzles, and a cube's faces have seams. */
#pragma once

#include "ir/interp/interp.h"
#include "pipe/common/driver.h"

struct vertex_texture {
   enum gallite_resource_kind kind;
   uint32_t width, height, depth;             /* of the first level; a cube's depth is 1 */
   uint32_t num_levels;                       /* with none, it reads (0, 0, 0, 1) */
   const float (*levels[PIPE_MAX_LEVELS])[4]; /* RGBA: row by row, and then by face or slice */
   struct gallite_sampler_state sampler;
};

/* A `texture` callback. `units` is PIPE_MAX_UNITS of struct vertex_texture. */
void vertex_sample(void *units, const struct gir_lookup *lookup, float texels[GIR_QUAD][4]);
