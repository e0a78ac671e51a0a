/* Formats, the layout of images, and the fetch constants that describe them. All are linear. */
#include "pipe/freedreno/freedreno.h"

#include <math.h>

enum { X, Y, Z, W, ZERO = A2XX_SELECT_0, ONE = A2XX_SELECT_1 };
enum {
   SAMPLED = GALLITE_USE_TEXTURE,
   COLOR = GALLITE_USE_TEXTURE | GALLITE_USE_COLOR_BUFFER,
   DEPTH = GALLITE_USE_TEXTURE | GALLITE_USE_DEPTH_STENCIL,
};

/* clang-format off */
/*    name, uses, texel format, the format of its bytes, the sources of R, G, B and A */
#define FORMATS(F)                                                     \
   F(B8G8R8A8_UNORM,    COLOR,   8_8_8_8, 8_8_8_8, Z, Y, X, W)         \
   F(B8G8R8X8_UNORM,    COLOR,   8_8_8_8, 8_8_8_8, Z, Y, X, ONE)       \
   F(R8G8B8A8_UNORM,    COLOR,   8_8_8_8, 8_8_8_8, X, Y, Z, W)         \
   F(R8G8B8X8_UNORM,    COLOR,   8_8_8_8, 8_8_8_8, X, Y, Z, ONE)       \
   F(B5G6R5_UNORM,      COLOR,   5_6_5,   5_6_5,   Z, Y, X, ONE)       \
   F(B5G5R5A1_UNORM,    COLOR,   1_5_5_5, 1_5_5_5, Z, Y, X, W)         \
   F(B4G4R4A4_UNORM,    COLOR,   4_4_4_4, 4_4_4_4, Z, Y, X, W)         \
   F(L8_UNORM,          SAMPLED, 8,       8,       X, X, X, ONE)       \
   F(A8_UNORM,          SAMPLED, 8,       8,       ZERO, ZERO, ZERO, X)\
   F(L8A8_UNORM,        SAMPLED, 8_8,     8_8,     X, X, X, Y)         \
   F(Z16_UNORM,         DEPTH,   16,      8_8,     X, X, X, ONE)       \
   F(S8_UINT_Z24_UNORM, DEPTH,   24_8,    8_8_8_8, Y, Y, Y, ONE)       \
   F(X8Z24_UNORM,       DEPTH,   24_8,    8_8_8_8, Y, Y, Y, ONE)
/* clang-format on */

#define AS_NATIVE(NAME, uses, ...) { GALLITE_FORMAT_##NAME, uses },
static const struct pipe_native_format native_formats[] = { FORMATS(AS_NATIVE) };

#define AS_FORMAT(NAME, uses, TEXEL, BYTES, ...) \
   { A2XX_TEXEL_##TEXEL, { __VA_ARGS__ }, A2XX_COLOR_##BYTES, A2XX_TEXEL_##BYTES },
static const struct fd_format formats[] = { FORMATS(AS_FORMAT) };

void fd_list_formats(struct pipe_caps *caps)
{
   caps->formats = native_formats;
   caps->num_formats = GIR_COUNT_OF(native_formats);
}

const struct fd_format *fd_format_of(const struct pipe_image *image)
{
   unsigned i = 0;
   while (native_formats[i].format != image->format)
      i++;
   return &formats[i];
}

/* ---- Memory ---- */

/* A level's pitch is in texels. */
uint64_t fd_lay_out(struct pipe_image *image)
{
   uint64_t size = 0;
   for (uint32_t level = 0; level <= image->last_level; level++) {
      struct a2xx_level_layout layout =
         a2xx_level_layout(image->width, image->height, image->texel_size, level);
      image->levels[level] =
         (struct pipe_level){ (uint32_t)size, (uint32_t)layout.face_size, layout.pitch };
      size += layout.face_size * (image->kind == GALLITE_TEXTURE_CUBE ? 6 : 1);
   }
   return size;
}

void fd_transfer(const struct pipe_surface *surface, struct gallite_rect rect, uint8_t *rows,
                 size_t stride, enum pipe_access access)
{
   const struct pipe_image *image = surface->image;
   size_t texel_size = image->texel_size, pitch = image->levels[surface->level].pitch * texel_size;
   size_t size = (rect.max_x - rect.min_x) * texel_size;
   uint8_t *first = image->bo->map + pipe_surface_offset(surface) + rect.min_x * texel_size;
   for (uint32_t y = rect.min_y; y < rect.max_y; y++) {
      uint8_t *own = first + y * pitch, *hosts = rows + (y - rect.min_y) * stride;
      memcpy(access == PIPE_WRITE ? own : hosts, access == PIPE_WRITE ? hosts : own, size);
   }
}

/* ---- Fetch constants ---- */

/* Describes the surface as level 0. */
static uint32_t *start_constant(struct fd_stream *stream, unsigned slot,
                                const struct pipe_surface *surface, enum a2xx_texel_format format,
                                const uint8_t selects[4])
{
   const struct pipe_image *image = surface->image;
   uint32_t *words =
      fd_constants(stream, A2XX_SPACE_FETCH, slot * A2XX_FETCH_WORDS, A2XX_FETCH_WORDS);
   memset(words, 0, A2XX_FETCH_WORDS * sizeof(*words));
   gir_field_put(words, A2XX_TEX_PITCH_32, image->levels[surface->level].pitch / 32);
   gir_field_put(words, A2XX_TEX_FORMAT, format);
   gir_field_put(words, A2XX_TEX_GL_CLAMP, 1);
   gir_field_put(words, A2XX_TEX_PAGE, fd_surface_address(surface) / A2XX_PAGE_SIZE);
   gir_field_put(words, A2XX_TEX_LAST_X, pipe_minify(image->width, surface->level) - 1);
   gir_field_put(words, A2XX_TEX_LAST_Y, pipe_minify(image->height, surface->level) - 1);
   gir_field_put(words, A2XX_TEX_SWIZZLE,
                 selects[0] | selects[1] << 3 | selects[2] << 6 | selects[3] << 9);
   return words;
}

void fd_emit_surface_texture(struct fd_stream *stream, unsigned slot,
                             const struct pipe_surface *surface)
{
   uint32_t *words = start_constant(stream, slot, surface, fd_format_of(surface->image)->bytes,
                                    (const uint8_t[]){ X, Y, Z, W });
   gir_field_put(words, A2XX_TEX_MIP_FILTER, A2XX_FILTER_NO_MIPS);
   gir_field_put(words, A2XX_TEX_DIMENSION, A2XX_2D);
}

/* The GPU has no first level. A later one can stand in as level 0 if the GPU would then find the
 * others where they are, which fails only for some large sizes that are no powers of two. */
static bool can_be_level_0(const struct pipe_image *image, uint32_t first, uint32_t last)
{
   for (uint32_t level = first; level <= last; level++) {
      const struct pipe_level *real = &image->levels[level];
      struct a2xx_level_layout assumed =
         a2xx_level_layout(image->levels[first].pitch, pipe_minify(image->height, first),
                           image->texel_size, level - first);
      bool size_matters = level > first || image->kind == GALLITE_TEXTURE_CUBE;
      if (assumed.pitch != real->pitch || (size_matters && assumed.face_size != real->layer_size))
         return false;
   }
   return true;
}

/* Limits on the level of detail can only be whole levels. */
static void put_mipmaps(uint32_t *words, const struct pipe_texture *texture, uint32_t base)
{
   const struct gallite_sampler_state *sampler = &texture->sampler;
   uint32_t least = texture->first_level - base, most = least;
   bool blends = sampler->mipmaps && sampler->mip_filter == GALLITE_FILTER_LINEAR;
   if (sampler->mipmaps) {
      most += (uint32_t)ceilf(sampler->max_lod - (blends ? 0 : 0.5f));
      least += (uint32_t)(blends ? sampler->min_lod : ceilf(sampler->min_lod - 0.5f));
   }
   gir_field_put(words, A2XX_TEX_MIP_FILTER,
                 !most    ? A2XX_FILTER_NO_MIPS
                 : blends ? A2XX_FILTER_LINEAR
                          : A2XX_FILTER_NEAREST);
   gir_field_put(words, A2XX_TEX_MIN_LEVEL, least);
   gir_field_put(words, A2XX_TEX_MAX_LEVEL, most);
   if (most) {
      const struct pipe_surface next = { texture->image, base + 1 };
      gir_field_put(words, A2XX_TEX_MIP_PAGE, fd_surface_address(&next) / A2XX_PAGE_SIZE);
   }

   int32_t bias = (int32_t)lrintf(fminf(fmaxf(sampler->lod_bias * 32, -512), 511));
   gir_field_put(words, A2XX_TEX_LOD_BIAS, (uint32_t)bias & gir_field_max(A2XX_TEX_LOD_BIAS));
}

void fd_emit_texture(struct fd_stream *stream, unsigned slot, const struct pipe_texture *texture)
{
   static const uint8_t wraps[] = {
      [GALLITE_WRAP_REPEAT] = A2XX_WRAP_REPEAT,
      [GALLITE_WRAP_CLAMP] = A2XX_WRAP_CLAMP,
      [GALLITE_WRAP_CLAMP_TO_EDGE] = A2XX_WRAP_CLAMP_TO_EDGE,
      [GALLITE_WRAP_CLAMP_TO_BORDER] = A2XX_WRAP_CLAMP_TO_BORDER,
      [GALLITE_WRAP_MIRRORED_REPEAT] = A2XX_WRAP_MIRRORED_REPEAT,
   };
   const struct gallite_sampler_state *sampler = &texture->sampler;
   const struct fd_format *format = fd_format_of(texture->image);
   uint8_t selects[4];
   for (unsigned i = 0; i < 4; i++) {
      enum gallite_swizzle from = texture->swizzle[i];
      selects[i] = from <= GALLITE_SWIZZLE_A     ? format->selects[from]
                   : from == GALLITE_SWIZZLE_ONE ? ONE
                                                 : ZERO;
   }

   uint32_t first = texture->first_level, last = sampler->mipmaps ? texture->last_level : first;
   uint32_t base = can_be_level_0(texture->image, first, last) ? first : 0;
   uint32_t *words = start_constant(stream, slot, &(struct pipe_surface){ texture->image, base },
                                    format->texel, selects);
   gir_field_put(words, A2XX_TEX_WRAP_S, wraps[sampler->wrap[0]]);
   gir_field_put(words, A2XX_TEX_WRAP_T, wraps[sampler->wrap[1]]);
   gir_field_put(words, A2XX_TEX_WRAP_R, wraps[sampler->wrap[2]]);
   gir_field_put(words, A2XX_TEX_MIN_FILTER, sampler->min_filter == GALLITE_FILTER_LINEAR);
   gir_field_put(words, A2XX_TEX_MAG_FILTER,
                 (sampler->min_lod > 0 ? sampler->min_filter : sampler->mag_filter) ==
                    GALLITE_FILTER_LINEAR);
   gir_field_put(words, A2XX_TEX_BORDER,
                 sampler->border[0] ? A2XX_BORDER_WHITE : A2XX_BORDER_TRANSPARENT_BLACK);
   gir_field_put(words, A2XX_TEX_DIMENSION,
                 texture->image->kind == GALLITE_TEXTURE_CUBE ? A2XX_CUBE : A2XX_2D);
   put_mipmaps(words, texture, base);
}
