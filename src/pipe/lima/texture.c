/* Texture descriptors, and the lists of them that a render state points to. */
#include "pipe/lima/lima.h"

typedef uint32_t descriptor[MALI_TEXTURE_WORDS];

static void put_image(descriptor words, const struct pipe_surface *first, uint32_t num_levels,
                      enum mali_texel_format format, unsigned dimensions)
{
   const struct pipe_image *image = first->image;
   gir_field_put(words, MALI_TEX_FORMAT, format);
   gir_field_put(words, MALI_TEX_SWAP_RED_BLUE, lima_format_of(image)->swaps_red_blue);
   gir_field_put(words, MALI_TEX_LAST_DIMENSION, dimensions - 1);
   gir_field_put(words, MALI_TEX_LAYOUT, MALI_TEXTURE_TILED);

   const uint32_t sizes[] = { image->width, image->height, dimensions == 3 ? image->depth : 1 };
   for (unsigned axis = 0; axis < 3; axis++)
      gir_field_put(words, mali_nth(MALI_TEX_SIZE, axis), pipe_minify(sizes[axis], first->level));

   struct pipe_surface level = *first;
   for (unsigned i = 0; i < num_levels; i++, level.level++)
      mali_put_address(words, mali_nth(MALI_TEX_LEVEL, i), lima_surface_address(&level));
}

/* In sixteenths. NaN gives `least`. */
static int32_t fixed_lod(float lod, int32_t least, int32_t greatest)
{
   return (int32_t)lrintf(fminf(fmaxf(lod * MALI_LOD_ONE, (float)least), (float)greatest));
}

static void put_filters(descriptor words, const struct gallite_sampler_state *sampler,
                        uint32_t num_levels)
{
   int32_t last = sampler->mipmaps ? (int32_t)(num_levels - 1) * MALI_LOD_ONE : 0;
   int32_t min_lod = fixed_lod(sampler->min_lod, 0, last);
   int32_t max_lod = fixed_lod(sampler->max_lod, min_lod, last);
   bool minify_nearest = sampler->min_filter == GALLITE_FILTER_NEAREST;
   bool magnify_nearest = sampler->mag_filter == GALLITE_FILTER_NEAREST;
   bool mip_nearest = !sampler->mipmaps || sampler->mip_filter == GALLITE_FILTER_NEAREST;
   gir_field_put(words, MALI_TEX_MIN_LOD, min_lod);
   gir_field_put(words, MALI_TEX_MAX_LOD, max_lod);
   gir_field_put(words, MALI_TEX_MINIFY_NEAREST, minify_nearest);
   gir_field_put(words, MALI_TEX_MAGNIFY_NEAREST, magnify_nearest);
   gir_field_put(words, MALI_TEX_MIP_FILTER, mip_nearest ? MALI_MIP_NEAREST : MALI_MIP_LINEAR);

   int correction =
      mali_bias_correction(minify_nearest, magnify_nearest, mip_nearest, min_lod < max_lod);
   int32_t greatest = (int32_t)(gir_field_max(MALI_TEX_BIAS) / 2);
   mali_put_signed(words, MALI_TEX_BIAS,
                   fixed_lod(sampler->lod_bias, -greatest, greatest - MALI_LOD_ONE) + correction);
}

static void describe(descriptor words, const struct pipe_texture *texture)
{
   static const uint8_t wraps[] = {
      [GALLITE_WRAP_REPEAT] = MALI_WRAP_REPEAT,
      [GALLITE_WRAP_CLAMP] = MALI_WRAP_CLAMP,
      [GALLITE_WRAP_CLAMP_TO_EDGE] = MALI_WRAP_CLAMP_TO_EDGE,
      [GALLITE_WRAP_CLAMP_TO_BORDER] = MALI_WRAP_CLAMP_TO_BORDER,
      [GALLITE_WRAP_MIRRORED_REPEAT] = MALI_WRAP_MIRROR_REPEAT,
   };
   static const uint8_t dimensions[] = {
      [GALLITE_TEXTURE_1D] = 1,
      [GALLITE_TEXTURE_2D] = 2,
      [GALLITE_TEXTURE_3D] = 3,
      [GALLITE_TEXTURE_CUBE] = 3,
   };
   struct pipe_image *image = texture->image;
   uint32_t num_levels =
      GIR_MIN(texture->last_level - texture->first_level + 1, MALI_TEXTURE_LEVELS);

   put_image(words, &(struct pipe_surface){ image, texture->first_level }, num_levels,
             lima_format_of(image)->texel, dimensions[image->kind]);
   put_filters(words, &texture->sampler, num_levels);
   gir_field_put(words, MALI_TEX_CUBE, image->kind == GALLITE_TEXTURE_CUBE);
   gir_field_put(words, MALI_TEX_IN_TEXELS, texture->in_texels);
   for (unsigned axis = 0; axis < 3; axis++)
      gir_field_put(words, mali_nth(MALI_TEX_WRAP, axis), wraps[texture->sampler.wrap[axis]]);
   for (unsigned lane = 0; lane < 4; lane++)
      gir_field_put(words, mali_nth(MALI_TEX_BORDER, lane),
                    lima_unorm(texture->sampler.border[lane], MALI_TEX_BORDER.width));
}

uint32_t lima_upload_textures(struct lima_job *job, const struct pipe_stage *stage)
{
   uint32_t list[PIPE_MAX_UNITS];
   for (uint32_t unit = 0; unit < stage->num_textures; unit++) {
      descriptor words = { 0 };
      describe(words, &stage->textures[unit]);
      list[unit] = lima_upload(job, words, sizeof(words));
   }
   return lima_upload(job, list, stage->num_textures * sizeof(*list));
}

uint32_t lima_upload_surface_texture(struct lima_job *job, const struct pipe_surface *surface)
{
   const struct lima_format *format = lima_format_of(surface->image);
   descriptor words = { 0 };
   put_image(words, surface, 1,
             format->pixel == MALI_PIXEL_Z24S8 ? MALI_TEXEL_Z24S8_RELOAD : format->texel, 2);
   gir_field_put(words, MALI_TEX_IN_TEXELS, true);
   gir_field_put(words, MALI_TEX_MINIFY_NEAREST, true);
   gir_field_put(words, MALI_TEX_MAGNIFY_NEAREST, true);
   for (unsigned axis = 0; axis < 3; axis++)
      gir_field_put(words, mali_nth(MALI_TEX_WRAP, axis), MALI_WRAP_CLAMP_TO_EDGE);

   uint32_t address = lima_upload(job, words, sizeof(words));
   return lima_upload(job, &address, sizeof(address));
}
