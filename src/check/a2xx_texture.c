/* The Adreno 2xx's texture unit, over the checker's textures. */
#include "check/a2xx.h"

/* The unit gets a face and s and t from 1 to 2. This is GL's table of faces, read backwards. */
static void cube_direction(const float coords[3], float direction[3])
{
   float s = 2 * coords[0] - 3, t = 2 * coords[1] - 3;
   const float faces[6][3] = { { 1, -t, -s }, { -1, -t, s }, { s, 1, t },
                               { s, -1, -t }, { s, -t, 1 },  { -s, -t, -1 } };
   bool exists = coords[2] >= 0 && coords[2] < 6;
   memcpy(direction, exists ? faces[(unsigned)coords[2]] : (const float[3]){ 0 }, sizeof(faces[0]));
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
