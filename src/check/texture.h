/* Procedural textures. Each channel of each unit is a wave of its own in the coordinates and the
 * level of detail. It is continuous, so a small error in a coordinate is a small one in the texel.
 */
#pragma once

#include "check/profile.h"

struct check_textures {
   uint64_t seed;
   float frequency; /* about as many waves in the range 0 to 1 */
   float contrast;  /* above 1, the waves are cut off at 0 and 1, and texels are often equal */
};

/* A unit that the profile does not know is all zeros. */
void check_texel(const struct check_textures *textures, const struct check_profile *profile,
                 uint32_t unit, const float coord[3], float level, float texel[4]);

/* The level that a lookup finds by itself, from the gradients of its coordinate. Any GPU would take
 * it from the same coordinates, so it is a constant, unless the shader also has lookups that give
 * their own gradients. */
float check_implicit_level(const struct check_profile *profile, enum gir_tex_dim dim,
                           const float ddx[3], const float ddy[3]);
