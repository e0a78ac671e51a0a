/* Fetch constants, which describe textures and vertex buffers, and how images lie in memory. */
#pragma once

#include "freedreno_a2xx/regs/word.h"
#include "util/bits.h"

#define A2XX_FETCH_WORDS 6 /* a slot: one texture, or three vertex buffers of two words */
#define A2XX_PAGE_SIZE 4096
#define A2XX_SURFACE_ALIGNMENT 32 /* pixels or blocks, both ways */

/* A vertex buffer's words are its address plus this, and its size. Both are multiples of 4. */
#define A2XX_VERTEX_BUFFER_TYPE 3

/* clang-format off */
/* Bit numbers run through the six words: use gir_field_put() and gir_field_get(). */
#define A2XX_TEXTURE_CONSTANT_FIELDS(F)                                                            \
   F(TEX_TYPE, 0, 2) /* 0 or 2 */ F(TEX_SIGNS, 2, 8) /* two bits a component; 1 is signed */       \
   F(TEX_WRAP_S, 10, 3) F(TEX_WRAP_T, 13, 3) F(TEX_WRAP_R, 16, 3) F(TEX_PITCH_32, 22, 9)           \
   F(TEX_TILED, 31, 1)                                                                             \
   F(TEX_FORMAT, 32, 6) F(TEX_BYTE_SWAP, 38, 2) F(TEX_STACKED, 42, 1) F(TEX_GL_CLAMP, 43, 1)       \
   F(TEX_PAGE, 44, 20)                                                                             \
   F(TEX_LAST_X, 64, 13) F(TEX_LAST_Y, 77, 13)                                                     \
   F(TEX_1D_LAST_X, 64, 24)                                  /* only documented */                 \
   F(TEX_3D_LAST_X, 64, 11) F(TEX_3D_LAST_Y, 75, 11) F(TEX_3D_LAST_Z, 86, 10) /* likewise */       \
   F(TEX_INTEGER, 96, 1) F(TEX_SWIZZLE, 97, 12) /* three bits a component: enum a2xx_select */     \
   F(TEX_EXP_ADJUST, 109, 6) F(TEX_MAG_FILTER, 115, 2) F(TEX_MIN_FILTER, 117, 2)                   \
   F(TEX_MIP_FILTER, 119, 2) F(TEX_ANISOTROPY, 121, 3)                                             \
   F(TEX_VOLUME_MAG_LINEAR, 128, 1) F(TEX_VOLUME_MIN_LINEAR, 129, 1) F(TEX_MIN_LEVEL, 130, 4)      \
   F(TEX_MAX_LEVEL, 134, 4) F(TEX_LOD_BIAS, 140, 10) /* signed, in 1/32 */                         \
   F(TEX_BORDER, 160, 2) F(TEX_DIMENSION, 169, 2) F(TEX_PACKED_MIPS, 171, 1)                       \
   F(TEX_MIP_PAGE, 172, 20) /* of level 1 */

/* Names list the widths from the highest bits down; component x is in the lowest.
 *    name, code, kind, widths of x, y, z and w */
#define A2XX_TEXEL_FORMATS(T)                          \
   T(8,                  2, UNORM,  8,  0,  0,  0)     \
   T(1_5_5_5,            3, UNORM,  5,  5,  5,  1)     \
   T(5_6_5,              4, UNORM,  5,  6,  5,  0)     \
   T(8_8_8_8,            6, UNORM,  8,  8,  8,  8)     \
   T(2_10_10_10,         7, UNORM, 10, 10, 10,  2)     \
   T(8_8,               10, UNORM,  8,  8,  0,  0)     \
   T(4_4_4_4,           15, UNORM,  4,  4,  4,  4)     \
   T(DXT1,              18, DXT1,   0,  0,  0,  0)     \
   T(DXT3,              19, DXT3,   0,  0,  0,  0)     \
   T(DXT5,              20, DXT5,   0,  0,  0,  0)     \
   T(24_8,              22, UNORM,  8, 24,  0,  0)     \
   T(16,                24, UNORM, 16,  0,  0,  0)     \
   T(16_16,             25, UNORM, 16, 16,  0,  0)     \
   T(16_16_16_16,       26, UNORM, 16, 16, 16, 16)     \
   T(16_FLOAT,          30, FLOAT, 16,  0,  0,  0)     \
   T(16_16_FLOAT,       31, FLOAT, 16, 16,  0,  0)     \
   T(16_16_16_16_FLOAT, 32, FLOAT, 16, 16, 16, 16)     \
   T(32,                33, UNORM, 32,  0,  0,  0)     \
   T(32_32,             34, UNORM, 32, 32,  0,  0)     \
   T(32_32_32_32,       35, UNORM, 32, 32, 32, 32)     \
   T(32_FLOAT,          36, FLOAT, 32,  0,  0,  0)     \
   T(32_32_FLOAT,       37, FLOAT, 32, 32,  0,  0)     \
   T(32_32_32_32_FLOAT, 38, FLOAT, 32, 32, 32, 32)     \
   T(ETC1,              47, ETC1,   0,  0,  0,  0)     \
   T(2_3_3,             51, UNORM,  3,  3,  2,  0)     \
   T(32_32_32_FLOAT,    57, FLOAT, 32, 32, 32,  0)

/*    the texel format of the same name, code in RB_COLOR_INFO and RB_COPY_DEST_INFO */
#define A2XX_COLOR_FORMATS(C)                                                                      \
   C(4_4_4_4, 0) C(1_5_5_5, 1) C(5_6_5, 2) C(8, 3) C(8_8, 4) C(8_8_8_8, 5) C(16_FLOAT, 7)          \
   C(16_16_FLOAT, 8) C(16_16_16_16_FLOAT, 9) C(32_FLOAT, 10) C(32_32_FLOAT, 11)                    \
   C(32_32_32_32_FLOAT, 12) C(2_3_3, 13)
/* clang-format on */

A2XX_TEXTURE_CONSTANT_FIELDS(A2XX_AS_FIELD)

#define A2XX_AS_TEXEL_FORMAT(NAME, code, ...) A2XX_TEXEL_##NAME = code,
enum a2xx_texel_format { A2XX_TEXEL_FORMATS(A2XX_AS_TEXEL_FORMAT) };

#define A2XX_AS_COLOR_FORMAT(NAME, code) A2XX_COLOR_##NAME = code,
enum a2xx_color_format { A2XX_COLOR_FORMATS(A2XX_AS_COLOR_FORMAT) };

enum a2xx_wrap {
   A2XX_WRAP_REPEAT,
   A2XX_WRAP_MIRRORED_REPEAT,
   A2XX_WRAP_CLAMP_TO_EDGE,
   A2XX_WRAP_MIRROR_CLAMP_TO_EDGE,
   A2XX_WRAP_CLAMP,
   A2XX_WRAP_MIRROR_CLAMP,
   A2XX_WRAP_CLAMP_TO_BORDER,
   A2XX_WRAP_MIRROR_CLAMP_TO_BORDER,
};

enum a2xx_filter { A2XX_FILTER_NEAREST, A2XX_FILTER_LINEAR, A2XX_FILTER_NO_MIPS };
enum a2xx_border { A2XX_BORDER_TRANSPARENT_BLACK, A2XX_BORDER_WHITE };
enum a2xx_dimension { A2XX_1D, A2XX_2D, A2XX_3D, A2XX_CUBE };

/* The GPU derives this itself. A level holds its faces or slices one after another. Level 0 stands
 * alone; level 1 has an address of its own, and each later one follows the one before. */
struct a2xx_level_layout {
   uint32_t pitch, rows; /* in blocks, which are texels unless the format is compressed */
   uint64_t face_size;   /* in bytes */
};

static inline uint32_t a2xx_pad_extent(uint32_t blocks, unsigned level)
{
   uint32_t padded = (GIR_MAX(blocks >> level, 1) + A2XX_SURFACE_ALIGNMENT - 1) &
                     ~(uint32_t)(A2XX_SURFACE_ALIGNMENT - 1);
   return level ? 1u << gir_bit_width(padded - 1) : padded;
}

/* `width` and `height` are level 0's, in blocks. */
static inline struct a2xx_level_layout a2xx_level_layout(uint32_t width, uint32_t height,
                                                         unsigned block_bytes, unsigned level)
{
   struct a2xx_level_layout layout = { a2xx_pad_extent(a2xx_pad_extent(width, 0), level),
                                       a2xx_pad_extent(height, level) };
   uint64_t bytes = (uint64_t)layout.pitch * layout.rows * block_bytes;
   layout.face_size = (bytes + A2XX_PAGE_SIZE - 1) / A2XX_PAGE_SIZE * A2XX_PAGE_SIZE;
   return layout;
}
