/* Filters textures by the formulas of GL 2.1, in float. Any coordinates are safe. */
#pragma once

#include "model/common/texel.h"

#include <stdbool.h>
#include <stddef.h>

#define SAMPLER_MAX_LEVELS 16

/* What lies beyond an edge. Add SAMPLER_MIRROR to mirror: every other time, or once about 0. */
enum sampler_wrap {
   SAMPLER_REPEAT,
   SAMPLER_CLAMP_TO_EDGE,
   SAMPLER_CLAMP, /* GL_CLAMP: a linear filter reaches halfway into the border */
   SAMPLER_CLAMP_TO_BORDER,
   SAMPLER_MIRROR = 4,
};

enum sampler_mip { SAMPLER_MIP_NONE, SAMPLER_MIP_NEAREST, SAMPLER_MIP_LINEAR };
enum { SAMPLER_SWIZZLE_0 = 4, SAMPLER_SWIZZLE_1 };

/* The caller has checked that all of it lies in memory. */
struct sampler_level {
   const uint8_t *data;       /* NULL if it does not: sampling this level then fails */
   unsigned size[3];          /* in texels, from 1 to 65536 */
   size_t pitch, layer_pitch; /* in bytes, between rows of blocks, and between slices or faces */
};

struct model_sampler {
   struct texel_format format;
   uint8_t swizzle[4];  /* a stored component, or SAMPLER_SWIZZLE_*, for each of the result's */
   unsigned dimensions; /* 1 to 3; a cube has 2 */
   bool in_texels;      /* coordinates are not normalized */
   struct sampler_level levels[SAMPLER_MAX_LEVELS];
   unsigned level_count; /* at least 1 */
   /* The byte offset of block (x, y) within its layer; NULL for rows that are `pitch` apart. */
   size_t (*address)(const struct sampler_level *level, unsigned x, unsigned y, unsigned bytes);

   unsigned wrap[3]; /* enum sampler_wrap */
   float4 border;    /* as stored, so before the swizzle */
   bool magnify_linear, minify_linear;
   enum sampler_mip mip;
   float min_lod, max_lod;
};

/* The level of detail for these changes of the coordinates from one pixel to the next. */
float sampler_lod(const struct model_sampler *s, const float across[3], const float down[3]);

/* Whether a result can depend on the level of detail; if not, there is no need to compute it. */
static inline bool sampler_needs_lod(const struct model_sampler *s)
{
   return s->magnify_linear != s->minify_linear || (s->mip && s->level_count > 1);
}

/* `face` is a layer that is not filtered across, or 0. `lod` includes any bias. */
bool sampler_sample(const struct model_sampler *s, const float coords[3], unsigned face, float lod,
                    float4 *result);

/* In the order +X, -X, +Y, -Y, +Z, -Z. */
unsigned sampler_cube_face(const float direction[3]);
/* Gives s and t on that face, from 0 to 1, and 0. For gradients, project a quad on one face. */
void sampler_cube_project(const float direction[3], unsigned face, float coords[3]);
/* The reverse, with a major axis of length 1. */
void sampler_cube_direction(const float coords[2], unsigned face, float direction[3]);
