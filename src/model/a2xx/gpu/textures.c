/* Turns a texture's fetch constant into a sampler, and checks that all its levels lie in memory. */
#include "model/a2xx/gpu/stage.h"

#include <math.h>

#define LARGEST_SIZE 8192
#define ALL_SIGNED 0x55
#define CUBE_FACES 6

struct texel_format a2xx_texel_format(unsigned code)
{
#define AS_FORMAT(NAME, code, kind, ...) [code] = { TEXEL_##kind, { __VA_ARGS__ } },
   static const struct texel_format formats[64] = { A2XX_TEXEL_FORMATS(AS_FORMAT) };
   return formats[code];
}

struct texel_format a2xx_color_format(unsigned code)
{
#define AS_TEXEL(NAME, code) [code] = A2XX_TEXEL_##NAME,
   static const uint8_t texel_codes[16] = { A2XX_COLOR_FORMATS(AS_TEXEL) };
   return a2xx_texel_format(texel_codes[code]);
}

/* Each of these gives what is not known about the constant, or NULL. */

static const char *decode_format(const uint32_t *words, struct a2xx_texture *texture)
{
   struct model_sampler *s = &texture->sampler;
   uint32_t signs = gir_field_get(words, A2XX_TEX_SIGNS);
   s->format = a2xx_texel_format(gir_field_get(words, A2XX_TEX_FORMAT));
   if (!texel_bytes(s->format) || gir_field_get(words, A2XX_TEX_BYTE_SWAP) ||
       (signs && signs != ALL_SIGNED))
      return "format";
   if (s->format.type == TEXEL_UNORM && gir_field_get(words, A2XX_TEX_INTEGER))
      s->format.type = signs ? TEXEL_SINT : TEXEL_UINT;
   else if (s->format.type == TEXEL_UNORM && signs)
      s->format.type = TEXEL_SNORM;

   struct gir_field exponent = { 0, A2XX_TEX_EXP_ADJUST.width };
   texture->scale = ldexpf(1, a2xx_get_signed(gir_field_get(words, A2XX_TEX_EXP_ADJUST), exponent));
   for (unsigned i = 0; i < 4; i++) {
      s->swizzle[i] = gir_field_get(words, A2XX_TEX_SWIZZLE) >> 3 * i & 7;
      if (s->swizzle[i] > SAMPLER_SWIZZLE_1)
         return "swizzle";
   }
   return NULL;
}

static const char *decode_filters(const uint32_t *words, struct a2xx_texture *texture)
{
   static const uint8_t mips[] = { [A2XX_FILTER_NEAREST] = SAMPLER_MIP_NEAREST,
                                   [A2XX_FILTER_LINEAR] = SAMPLER_MIP_LINEAR,
                                   [A2XX_FILTER_NO_MIPS] = SAMPLER_MIP_NONE };
   struct model_sampler *s = &texture->sampler;
   uint32_t mag = gir_field_get(words, A2XX_TEX_MAG_FILTER);
   uint32_t min = gir_field_get(words, A2XX_TEX_MIN_FILTER);
   uint32_t mip = gir_field_get(words, A2XX_TEX_MIP_FILTER);
   uint32_t border = gir_field_get(words, A2XX_TEX_BORDER);
   if (mag > A2XX_FILTER_LINEAR || min > A2XX_FILTER_LINEAR || mip > A2XX_FILTER_NO_MIPS ||
       gir_field_get(words, A2XX_TEX_ANISOTROPY))
      return "filter";
   s->magnify_linear = mag;
   s->minify_linear = min;
   s->mip = mips[mip];
   s->min_lod = -INFINITY;
   s->max_lod = INFINITY;
   s->border = float4_all((float)border);

   struct gir_field bias = { 0, A2XX_TEX_LOD_BIAS.width };
   texture->lod_bias = (float)a2xx_get_signed(gir_field_get(words, A2XX_TEX_LOD_BIAS), bias) / 32;

   /* The low bit of a mode mirrors, and the others are numbered as the sampler's. */
   const struct gir_field wraps[] = { A2XX_TEX_WRAP_S, A2XX_TEX_WRAP_T, A2XX_TEX_WRAP_R };
   for (unsigned axis = 0; axis < 3; axis++) {
      uint32_t mode = gir_field_get(words, wraps[axis]);
      s->wrap[axis] =
         texture->is_cube ? SAMPLER_CLAMP_TO_EDGE : mode / 2 + mode % 2 * SAMPLER_MIRROR;
   }
   return border > A2XX_BORDER_WHITE ? "border" : NULL;
}

static const char *decode_shape(const uint32_t *words, struct a2xx_texture *texture,
                                unsigned size[3])
{
   enum a2xx_dimension dimension = gir_field_get(words, A2XX_TEX_DIMENSION);
   texture->is_cube = dimension == A2XX_CUBE;
   texture->sampler.dimensions = texture->is_cube ? 2 : dimension + 1;
   size[1] = size[2] = 1;
   if (dimension == A2XX_1D) {
      size[0] = gir_field_get(words, A2XX_TEX_1D_LAST_X) + 1;
   } else if (dimension == A2XX_3D) {
      size[0] = gir_field_get(words, A2XX_TEX_3D_LAST_X) + 1;
      size[1] = gir_field_get(words, A2XX_TEX_3D_LAST_Y) + 1;
      size[2] = gir_field_get(words, A2XX_TEX_3D_LAST_Z) + 1;
   } else {
      size[0] = gir_field_get(words, A2XX_TEX_LAST_X) + 1;
      size[1] = gir_field_get(words, A2XX_TEX_LAST_Y) + 1;
   }
   if (gir_field_get(words, A2XX_TEX_TYPE) % 2)
      return "type";
   if (size[0] > LARGEST_SIZE ||
       size[0] > gir_field_get(words, A2XX_TEX_PITCH_32) * A2XX_SURFACE_ALIGNMENT)
      return "width";
   bool plain = !gir_field_get(words, A2XX_TEX_TILED) && !gir_field_get(words, A2XX_TEX_STACKED) &&
                !gir_field_get(words, A2XX_TEX_PACKED_MIPS);
   return plain ? NULL : "layout";
}

static uint32_t in_blocks(struct texel_format format, uint32_t texels)
{
   return ((texels - 1) >> texel_block_shift(format)) + 1;
}

static bool find_levels(struct a2xx_gpu *gpu, const uint32_t *words, const unsigned size[3],
                        struct a2xx_texture *texture)
{
   struct model_sampler *s = &texture->sampler;
   unsigned first = gir_field_get(words, A2XX_TEX_MIN_LEVEL), bytes = texel_bytes(s->format);
   unsigned last = s->mip ? GIR_MAX(gir_field_get(words, A2XX_TEX_MAX_LEVEL), first) : first;
   uint32_t pitch =
      in_blocks(s->format, gir_field_get(words, A2XX_TEX_PITCH_32) * A2XX_SURFACE_ALIGNMENT);
   texture->first_level = (float)first;
   s->level_count = last - first + 1;
   s->address = NULL;

   uint64_t address = (uint64_t)gir_field_get(words, A2XX_TEX_PAGE) * A2XX_PAGE_SIZE;
   for (unsigned l = 0; l <= last; l++) {
      struct a2xx_level_layout layout =
         a2xx_level_layout(pitch, in_blocks(s->format, size[1]), bytes, l);
      struct sampler_level level = { .pitch = (size_t)(l ? layout.pitch : pitch) * bytes,
                                     .layer_pitch = layout.face_size };
      for (unsigned axis = 0; axis < 3; axis++)
         level.size[axis] = GIR_MAX(size[axis] >> l, 1);
      unsigned layers = texture->is_cube ? CUBE_FACES : level.size[2];

      if (l >= first) {
         uint64_t extent = (layers - 1) * layout.face_size +
                           (uint64_t)(in_blocks(s->format, level.size[1]) - 1) * level.pitch +
                           in_blocks(s->format, level.size[0]) * bytes;
         level.data = a2xx_readable(gpu, l ? "a texture's smaller level" : "a texture",
                                    GIR_MIN(address, UINT32_MAX), extent);
         s->levels[l - first] = level;
      }
      address = l ? address + layers * layout.face_size
                  : (uint64_t)gir_field_get(words, A2XX_TEX_MIP_PAGE) * A2XX_PAGE_SIZE;
   }
   return a2xx_gpu_runs(gpu);
}

bool a2xx_decode_texture(struct a2xx_gpu *gpu, unsigned slot, struct a2xx_texture *texture)
{
   const uint32_t *words = gpu->fetch[slot];
   unsigned size[3];
   const char *unknown = decode_format(words, texture);
   unknown = unknown ? unknown : decode_shape(words, texture, size);
   unknown = unknown ? unknown : decode_filters(words, texture);
   if (unknown)
      return a2xx_gpu_fault(gpu, "texture %u has an unknown %s: %08x %08x %08x %08x %08x %08x",
                            slot, unknown, words[0], words[1], words[2], words[3], words[4],
                            words[5]);
   return find_levels(gpu, words, size, texture);
}
