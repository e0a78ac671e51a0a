#include "pipe/common/vertex/sample.h"

#include <math.h>

/* One level, or one face of it. */
struct image {
   const float (*texels)[4];
   int32_t size[3];
};

/* Where to look, in an image of any size. */
struct site {
   const struct vertex_texture *texture;
   unsigned dimensions, face;
   bool in_texels;
   float coord[3];
   const int32_t *offset;
   enum gallite_wrap wrap[3];
};

static struct image image_at(const struct site *site, uint32_t level)
{
   const struct vertex_texture *texture = site->texture;
   struct image image = { texture->levels[level],
                          { (int32_t)pipe_minify(texture->width, level),
                            (int32_t)pipe_minify(texture->height, level),
                            (int32_t)pipe_minify(texture->depth, level) } };
   image.texels += (size_t)site->face * image.size[0] * image.size[1];
   return image;
}

/* Rounds down. NaN and what is too large to have a fraction give something harmless. */
static int32_t whole(float x)
{
   return (int32_t)floorf(fminf(fmaxf(x, -0x1p24f), 0x1p24f));
}

/* Gives an index outside the image for the border. */
static int32_t wrap(enum gallite_wrap mode, int32_t index, int32_t size)
{
   int32_t period = mode == GALLITE_WRAP_MIRRORED_REPEAT ? 2 * size : size;
   int32_t repeated = (index % period + period) % period;
   switch (mode) {
   case GALLITE_WRAP_REPEAT:
   case GALLITE_WRAP_MIRRORED_REPEAT: return repeated < size ? repeated : period - 1 - repeated;
   case GALLITE_WRAP_CLAMP_TO_EDGE: return index < 0 ? 0 : GIR_MIN(index, size - 1);
   default: return index;
   }
}

static const float *texel_at(const struct site *site, const struct image *image,
                             const int32_t index[3])
{
   for (unsigned axis = 0; axis < 3; axis++) {
      if (index[axis] < 0 || index[axis] >= image->size[axis])
         return site->texture->sampler.border;
   }
   return image->texels[((size_t)index[2] * image->size[1] + index[1]) * image->size[0] + index[0]];
}

static void add_level(const struct site *site, uint32_t level, enum gallite_filter filter,
                      float share, float result[4])
{
   struct image image = image_at(site, level);
   bool linear = filter == GALLITE_FILTER_LINEAR;
   int32_t taps[3][2] = { 0 };
   float fractions[3] = { 0 };
   for (unsigned axis = 0; axis < site->dimensions; axis++) {
      enum gallite_wrap mode = site->wrap[axis];
      float size = (float)image.size[axis];
      float at = site->coord[axis] * (site->in_texels ? 1 : size) + (float)site->offset[axis];
      if (mode == GALLITE_WRAP_CLAMP) {
         at = fminf(fmaxf(at, 0), size);
         mode = linear ? mode : GALLITE_WRAP_CLAMP_TO_EDGE;
      }
      at -= linear ? 0.5f : 0;
      fractions[axis] = linear ? at - floorf(at) : 0;
      for (int tap = 0; tap < 2; tap++)
         taps[axis][tap] = wrap(mode, whole(at) + tap, image.size[axis]);
   }

   for (unsigned corner = 0; corner < (linear ? 1u << site->dimensions : 1); corner++) {
      int32_t index[3];
      float weight = share;
      for (unsigned axis = 0; axis < 3; axis++) {
         index[axis] = taps[axis][corner >> axis & 1];
         weight *= corner >> axis & 1 ? fractions[axis] : 1 - fractions[axis];
      }
      const float *texel = texel_at(site, &image, index);
      for (unsigned lane = 0; lane < 4; lane++)
         result[lane] += weight * texel[lane];
   }
}

/* Gives the factor by which the face's coordinates change with the direction. */
static float choose_face(struct site *site)
{
   const float x = site->coord[0], y = site->coord[1], z = site->coord[2];
   const float across[6][2] = { { -z, -y }, { z, -y }, { x, z }, { x, -z }, { x, -y }, { -x, -y } };
   unsigned axis = fabsf(x) >= fmaxf(fabsf(y), fabsf(z)) ? 0 : fabsf(y) >= fabsf(z) ? 1 : 2;
   float scale = 0.5f / fabsf(site->coord[axis]);

   site->face = 2 * axis + (site->coord[axis] < 0);
   site->dimensions = 2;
   for (unsigned i = 0; i < 2; i++) {
      site->coord[i] = across[site->face][i] * scale + 0.5f;
      site->wrap[i] = GALLITE_WRAP_CLAMP_TO_EDGE;
   }
   return scale;
}

static float level_of_gradients(const struct site *site, const struct gir_lookup_point *point,
                                float scale)
{
   struct image first = image_at(site, 0);
   float across = 0, down = 0;
   for (unsigned axis = 0; axis < 3; axis++) {
      bool is_cube = site->texture->kind == GALLITE_TEXTURE_CUBE;
      float texels = site->in_texels ? 1 : scale * (float)first.size[is_cube ? 0 : axis];
      across = hypotf(across, point->ddx[axis] * texels);
      down = hypotf(down, point->ddy[axis] * texels);
   }
   return log2f(fmaxf(across, down));
}

static void filter(struct site *site, enum gir_tex_op op, const struct gir_lookup_point *point,
                   float result[4])
{
   const struct gallite_sampler_state *sampler = &site->texture->sampler;
   float scale = site->texture->kind == GALLITE_TEXTURE_CUBE ? choose_face(site) : 1;
   float lod = op == GIR_TEX_txd ? level_of_gradients(site, point, scale) : point->lod;
   lod += point->bias + sampler->lod_bias;
   if (sampler->mipmaps)
      lod = fminf(fmaxf(lod, sampler->min_lod), sampler->max_lod);

   enum gallite_filter within = lod > 0 ? sampler->min_filter : sampler->mag_filter;
   lod = sampler->mipmaps ? fminf(fmaxf(lod, 0), (float)(site->texture->num_levels - 1)) : 0;
   if (sampler->mip_filter == GALLITE_FILTER_NEAREST)
      lod = fabsf(ceilf(lod - 0.5f));

   uint32_t level = (uint32_t)lod;
   float fraction = lod - (float)level;
   add_level(site, level, within, 1 - fraction, result);
   if (fraction > 0)
      add_level(site, level + 1, within, fraction, result);
}

static void look_up(const struct vertex_texture *texture, const struct gir_lookup *lookup,
                    const struct gir_lookup_point *point, float result[4])
{
   struct site site = { texture, gir_dim_components(lookup->dim),
                        .in_texels = lookup->dim == GIR_DIM_RECT || lookup->op == GIR_TEX_txf,
                        .offset = point->offset };
   memcpy(site.coord, point->coord, sizeof(site.coord));
   memcpy(site.wrap, texture->sampler.wrap, sizeof(site.wrap));

   uint32_t level = whole(point->lod);
   if (lookup->op == GIR_TEX_query_levels) {
      result[0] = (float)texture->num_levels;
   } else if (lookup->op <= GIR_TEX_txd) {
      filter(&site, lookup->op, point, result);
   } else if (lookup->op == GIR_TEX_txf && level < texture->num_levels) {
      add_level(&site, level, GALLITE_FILTER_NEAREST, 1, result);
   } else if (lookup->op == GIR_TEX_txs && level < texture->num_levels) {
      for (unsigned axis = 0; axis < 3; axis++)
         result[axis] = (float)image_at(&site, level).size[axis];
   }
}

void vertex_sample(void *units, const struct gir_lookup *lookup, float texels[GIR_QUAD][4])
{
   const struct vertex_texture *textures = units;
   gir_for_each_bit (i, lookup->wanted) {
      memset(texels[i], 0, sizeof(texels[i]));
      if (lookup->texture < PIPE_MAX_UNITS && textures[lookup->texture].num_levels)
         look_up(&textures[lookup->texture], lookup, &lookup->points[i], texels[i]);
      else
         texels[i][3] = 1;
   }
}
