/* The Adreno 2xx's texture unit, over the checker's textures. */
#include "check/a2xx.h"
#include "model/common/sampler.h"

/* The unit gets s and t from 1 to 2, and a face. */
static void cube_direction(const float coords[3], float direction[3])
{
   if (coords[2] >= 0 && coords[2] < 6)
      sampler_cube_direction((const float[]){ coords[0] - 1, coords[1] - 1 }, (unsigned)coords[2],
                             direction);
   else
      memset(direction, 0, sizeof(float[3]));
}

unsigned check_sample_a2xx(void *run, const struct a2xx_lookup *lookup,
                           float texels[A2XX_THREADS][4])
{
   const struct check_draw *draw = ((const struct check_a2xx_run *)run)->draw;
   const struct check_profile *profile = draw->profile;
   const struct a2xx_texture_fields *fields = &lookup->fetch->texture;
   uint32_t unit = lookup->fetch->slot - (profile->has_pixels ? 0 : A2XX_FIRST_VERTEX_TEXTURE);
   if (unit >= profile->textures.count || !profile->textures.items[unit].used)
      return 0;
   enum gir_tex_dim dim = profile->textures.items[unit].dim;
   if (fields->unnormalized != (dim == GIR_DIM_RECT))
      return 0;

   gir_for_each_bit (t, lookup->threads) {
      float coord[3], level = lookup->lod[t];
      memcpy(coord, lookup->coords[t], sizeof(coord));
      if (dim == GIR_DIM_CUBE)
         cube_direction(lookup->coords[t], coord);
      if (fields->computed_lod)
         level +=
            check_implicit_level(profile, dim, lookup->gradients[t][0], lookup->gradients[t][1]);
      check_texel(&draw->scene->textures, profile, unit, coord, level, texels[t]);
   }
   return gir_dim_components(dim);
}
