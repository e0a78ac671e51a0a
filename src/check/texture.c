#include "check/texture.h"

#include "check/random.h"

#include <math.h>

/* Lookups with no gradient at all end here, as they would at a texture's base level. */
#define LOWEST_LEVEL (-12.0f)
#define SMALLEST_GRADIENT 0x1p-14f
#define USUAL_LEVEL 1.5f

/* Parabolas in the shape of a sine, which cost less and are the same on every host. */
static double wave(double turns)
{
   double x = 2 * (turns - floor(turns)) - 1;
   return 4 * x * (1 - fabs(x));
}

void check_texel(const struct check_textures *textures, const struct check_profile *profile,
                 uint32_t unit, const float coord[3], float level, float texel[4])
{
   memset(texel, 0, 4 * sizeof(*texel));
   if (unit >= profile->textures.count)
      return;

   enum gir_tex_dim dim = profile->textures.items[unit].dim;
   double scale = textures->frequency;
   if (dim == GIR_DIM_CUBE)
      scale /= fmaxf(fabsf(coord[0]), fmaxf(fabsf(coord[1]), fabsf(coord[2])));

   struct check_random random = { textures->seed + unit };
   for (unsigned channel = 0; channel < 4; channel++) {
      double turns = check_random_between(&random, 0, 1) + 0.07 * fmaxf(level, LOWEST_LEVEL);
      for (unsigned i = 0; i < gir_dim_components(dim); i++)
         turns += check_random_between(&random, -1, 1) * scale * coord[i];
      double value = 0.5 + 0.5 * textures->contrast * wave(turns);
      texel[channel] = value < 0 ? 0 : value > 1 ? 1 : (float)value;
   }
}

/* GL allows the largest component to stand for the gradients' length. */
float check_implicit_level(const struct check_profile *profile, enum gir_tex_dim dim,
                           const float ddx[3], const float ddy[3])
{
   if (!profile->has_gradients)
      return USUAL_LEVEL;

   float length = SMALLEST_GRADIENT;
   for (unsigned i = 0; i < gir_dim_components(dim); i++)
      length = fmaxf(length, fmaxf(fabsf(ddx[i]), fabsf(ddy[i])));
   return (float)log2((double)length);
}
