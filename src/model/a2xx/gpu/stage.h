/* A shader stage for one draw: its program, with the constants, textures and buffers that it reads.
 */
#pragma once

#include "model/a2xx/gpu/state.h"
#include "model/common/sampler.h"

struct a2xx_texture {
   struct model_sampler sampler;
   bool is_cube;
   float lod_bias, first_level, scale;
};

struct a2xx_shader_stage {
   struct a2xx_gpu *gpu;
   const struct a2xx_gpu_program *program;
   struct a2xx_draw draw;
   struct a2xx_texture textures[2][A2XX_FETCH_SLOTS]; /* as in the program; only those are set */
};

bool a2xx_prepare_stage(struct a2xx_gpu *gpu, enum a2xx_stage which,
                        struct a2xx_shader_stage *stage);

bool a2xx_decode_texture(struct a2xx_gpu *gpu, unsigned slot, struct a2xx_texture *texture);
/* Each gives a format with no bytes if there is none of that code. */
struct texel_format a2xx_texel_format(unsigned code);
struct texel_format a2xx_color_format(unsigned code);

/* A program's result, with A2XX_UNDEFINED in place of poison. */
static inline float4 a2xx_defined(const struct a2xx_lane *lane, unsigned q)
{
   if (!lane->poison)
      return lane->quads[q];
   return float4_select(a2xx_quad_condition(lane->poison, q), float4_all(A2XX_UNDEFINED),
                        lane->quads[q]);
}
