/* Formats, and the layout of images. All are tiled, which suits both sampling and write-back. */
#include "pipe/lima/lima.h"

#define SAMPLED GALLITE_USE_TEXTURE
#define COLOR (GALLITE_USE_TEXTURE | GALLITE_USE_COLOR_BUFFER)
#define DEPTH (GALLITE_USE_TEXTURE | GALLITE_USE_DEPTH_STENCIL)

/* 16-bit depth is left to be emulated: its reload would pass through fp16, and lose bits. */
/* clang-format off */
#define FORMATS(ROW) \
   /* name                uses     texel     pixel     swap   channel bits */ \
   ROW(B8G8R8A8_UNORM,    COLOR,   B8G8R8A8, B8G8R8A8, false, 0x8888) \
   ROW(B8G8R8X8_UNORM,    COLOR,   B8G8R8X8, B8G8R8A8, false, 0x8888) \
   ROW(R8G8B8A8_UNORM,    COLOR,   B8G8R8A8, B8G8R8A8, true,  0x8888) \
   ROW(R8G8B8X8_UNORM,    COLOR,   B8G8R8X8, B8G8R8A8, true,  0x8888) \
   ROW(B5G6R5_UNORM,      COLOR,   B5G6R5,   B5G6R5,   false, 0x8565) \
   ROW(B5G5R5A1_UNORM,    COLOR,   B5G5R5A1, B5G5R5A1, false, 0x8565) \
   ROW(B4G4R4A4_UNORM,    COLOR,   B4G4R4A4, B4G4R4A4, false, 0x8444) \
   ROW(L8_UNORM,          SAMPLED, L8,       B8,       false, 0) \
   ROW(A8_UNORM,          SAMPLED, A8,       B8,       false, 0) \
   ROW(L8A8_UNORM,        SAMPLED, L8A8,     B8G8,     false, 0) \
   ROW(Z24_UNORM_S8_UINT, DEPTH,   Z24X8,    Z24S8,    false, 0) \
   ROW(Z24X8_UNORM,       DEPTH,   Z24X8,    Z24S8,    false, 0)
/* clang-format on */

#define AS_NATIVE(name, uses, ...) { GALLITE_FORMAT_##name, uses },
static const struct pipe_native_format native_formats[] = { FORMATS(AS_NATIVE) };

#define AS_FORMAT(name, uses, texel, pixel, ...) \
   [GALLITE_FORMAT_##name] = { MALI_TEXEL_##texel, MALI_PIXEL_##pixel, __VA_ARGS__ },
static const struct lima_format formats[] = { FORMATS(AS_FORMAT) };

enum { TILE_TEXELS = MALI_TILE_SIZE * MALI_TILE_SIZE, MAX_TEXEL_SIZE = 4 };

void lima_list_formats(struct pipe_caps *caps)
{
   caps->formats = native_formats;
   caps->num_formats = GIR_COUNT_OF(native_formats);
}

const struct lima_format *lima_format_of(const struct pipe_image *image)
{
   assert(image->format < GIR_COUNT_OF(formats) && formats[image->format].texel);
   return &formats[image->format];
}

/* A level's pitch is in tiles. */
uint64_t lima_lay_out(struct pipe_image *image)
{
   uint64_t size = 0;
   for (uint32_t level = 0; level <= image->last_level; level++) {
      uint32_t across = lima_tiles(pipe_minify(image->width, level));
      uint32_t down = lima_tiles(pipe_minify(image->height, level));
      uint32_t layer_size = across * down * TILE_TEXELS * image->texel_size;
      uint32_t layers = image->kind == GALLITE_TEXTURE_CUBE ? 6 : pipe_minify(image->depth, level);
      image->levels[level] = (struct pipe_level){ (uint32_t)size, layer_size, across };
      size += (uint64_t)layer_size * layers;
   }
   return size;
}

/* `rows` starts at the corner of `part`, which lies within one tile. */
static GIR_ALWAYS_INLINE void copy_texels(uint8_t *tile, struct gallite_rect part, uint8_t *rows,
                                          size_t stride, bool to_tile, size_t texel_size)
{
   for (uint32_t y = part.min_y; y < part.max_y; y++) {
      uint8_t *linear = rows + (y - part.min_y) * stride;
      for (uint32_t x = part.min_x; x < part.max_x; x++, linear += texel_size) {
         uint8_t *tiled = tile + mali_index_in_tile(x, y) * texel_size;
         memcpy(to_tile ? tiled : linear, to_tile ? linear : tiled, texel_size);
      }
   }
}

/* Write-combined memory is fast only in order, so whole tiles go by way of the stack. */
static GIR_ALWAYS_INLINE void transfer_tile(uint8_t *tile, struct gallite_rect part, uint8_t *rows,
                                            size_t stride, enum pipe_access access,
                                            size_t texel_size)
{
   uint8_t copy[TILE_TEXELS * MAX_TEXEL_SIZE];
   uint32_t area = (part.max_x - part.min_x) * (part.max_y - part.min_y);
   if (access == PIPE_READ) {
      bool is_few = area < MALI_TILE_SIZE;
      copy_texels(is_few ? tile : memcpy(copy, tile, TILE_TEXELS * texel_size), part, rows, stride,
                  false, texel_size);
   } else {
      copy_texels(area == TILE_TEXELS ? copy : tile, part, rows, stride, true, texel_size);
      if (area == TILE_TEXELS)
         memcpy(tile, copy, TILE_TEXELS * texel_size);
   }
}

void lima_transfer(const struct pipe_surface *surface, struct gallite_rect rect, uint8_t *rows,
                   size_t stride, enum pipe_access access)
{
   const struct pipe_image *image = surface->image;
   uint8_t *tiles = image->bo->map + pipe_surface_offset(surface);
   size_t size = image->texel_size, pitch = image->levels[surface->level].pitch;

   struct gallite_rect part;
   for (part.min_y = rect.min_y; part.min_y < rect.max_y; part.min_y = part.max_y) {
      part.max_y = GIR_MIN(lima_round_up(part.min_y + 1, MALI_TILE_SIZE), rect.max_y);
      for (part.min_x = rect.min_x; part.min_x < rect.max_x; part.min_x = part.max_x) {
         part.max_x = GIR_MIN(lima_round_up(part.min_x + 1, MALI_TILE_SIZE), rect.max_x);
         size_t index = part.min_y / MALI_TILE_SIZE * pitch + part.min_x / MALI_TILE_SIZE;
         uint8_t *tile = tiles + index * TILE_TEXELS * size;
         uint8_t *corner =
            rows + (part.min_y - rect.min_y) * stride + (part.min_x - rect.min_x) * size;

         /* With a constant size, a texel is one move. */
         switch (size) {
         case 1: transfer_tile(tile, part, corner, stride, access, 1); break;
         case 2: transfer_tile(tile, part, corner, stride, access, 2); break;
         default: transfer_tile(tile, part, corner, stride, access, MAX_TEXEL_SIZE);
         }
      }
   }
}
