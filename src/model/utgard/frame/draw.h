/* A draw as the PP sees it: the PLBU's record and the render state, decoded and checked. */
#pragma once

#include "model/common/fragment.h"
#include "model/utgard/frame/frame.h"
#include "model/utgard/frame/texture.h"

#define SHADER_CACHE_SLOTS 256

/* Shaders are decoded once a job by each worker. All zeros is empty. */
struct shader_cache {
   struct cached_shader {
      uint32_t address_and_length;
      struct pp_model *model;
   } slots[SHADER_CACHE_SLOTS];
   unsigned loads;
};

/* Takes its memory from the job's arena, which it may reset. NULL after a fault. */
struct pp_model *shader_cache_load(struct shader_cache *cache, const struct mali_reader *r,
                                   const uint32_t *state, unsigned stack_slots);

struct draw {
   struct mali_reader place; /* of the render state */
   struct list_draw record;
   struct model_region positions, point_sizes;
   struct raster_state raster;
   double offset_factor, offset_bias;
   bool front_is_negative, multisampled;
   unsigned sample_mask;

   struct model_region varyings;
   unsigned varying_stride;
   struct varying_slot {
      uint8_t offset, lanes;
   } slots[PP_VARYING_SLOTS];

   struct pp_model *shader;
   struct pp_draw inputs;
   unsigned colour_register, second_colour_register, depth_register;
   bool shader_depth, shader_stencil, depth_packed;

   unsigned alpha_function, alpha_reference;
   bool alpha_to_coverage, alpha_to_one;
   struct model_depth_stencil depth_stencil[2]; /* back, front */
   bool tests_depth_stencil, tests_early;

   enum { COLOUR_REPLACE, COLOUR_BLEND, COLOUR_LOGIC } colour_op;
   struct model_blend blend;
   unsigned logic_table, colour_mask;
   uint32_t written_bits[2]; /* of the tile buffer's words */

   struct texture_list textures; /* last, as it need not be cleared */
};

/* `r` holds the pointer to the PLBU's record. */
bool draw_decode(struct draw *draw, const struct mali_reader *r, uint32_t address,
                 const struct frame *frame, struct shader_cache *shaders);
