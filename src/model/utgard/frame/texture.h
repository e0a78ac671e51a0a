/* A draw's textures. Each descriptor is read when it is first sampled. */
#pragma once

#include "model/common/sampler.h"
#include "model/utgard/pp.h"
#include "model/utgard/reader.h"

#define MALI_MAX_SAMPLERS 16

struct texture {
   struct mali_reader place;
   struct model_sampler sampler;
   bool unbound, cube;
   bool is_plain; /* one unfiltered 2D image of four bytes a texel */
   float bias;
};

struct texture_list {
   struct mali_reader place; /* of the pointer to it */
   uint32_t address;
   unsigned count;
   uint32_t decoded; /* a set */
   struct texture textures[MALI_MAX_SAMPLERS];
};

/* For pp_draw; the data is a texture_list. */
unsigned texture_sample(void *data, const struct pp_lookup *lookup,
                        float texels[PP_QUAD_THREADS][4]);
