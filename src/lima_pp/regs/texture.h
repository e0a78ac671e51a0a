/* Texture descriptors, which are aligned to their size, and the order of texels in memory. */
#pragma once

#include "lima_pp/regs/table.h"

#define MALI_TEXTURE_WORDS 16
#define MALI_TEXTURE_LEVELS 11 /* those with an address; where further ones lie is not known */
#define MALI_MAX_TEXTURE_SIZE 4096
#define MALI_LEVEL_ALIGNMENT 64
#define MALI_LOD_ONE 16

/* clang-format off */
/* WRAP, SIZE, BORDER and LEVEL start arrays: see mali_nth(). */
#define MALI_TEXTURE_FIELDS(F)                                                                  \
   F(TEX_FORMAT, 0, 0, 6) F(TEX_SWAP_RED_BLUE, 0, 7, 1) F(TEX_PITCH, 0, 16, 15)                 \
   F(TEX_IN_TEXELS, 0, 39, 1) F(TEX_CUBE, 0, 41, 1) F(TEX_LAST_DIMENSION, 0, 42, 2)             \
   F(TEX_MIN_LOD, 0, 44, 8) F(TEX_MAX_LOD, 0, 52, 8) F(TEX_BIAS, 0, 60, 9) /* BIAS is signed */ \
   F(TEX_ANISOTROPY_LOG2, 0, 69, 3) F(TEX_HAS_PITCH, 0, 72, 1) F(TEX_MIP_FILTER, 0, 73, 2)      \
   F(TEX_MINIFY_NEAREST, 0, 75, 1) F(TEX_MAGNIFY_NEAREST, 0, 76, 1)                             \
   F(TEX_WRAP, 0, 77, 3) F(TEX_SIZE, 0, 86, 13) F(TEX_BORDER, 0, 125, 16)                       \
   F(TEX_LAYOUT, 0, 205, 2) F(TEX_LEVEL, 0, 222, 26)
/* clang-format on */
MALI_TEXTURE_FIELDS(MALI_AS_FIELD)

enum mali_mip_filter { MALI_MIP_NEAREST = 0, MALI_MIP_LINEAR = 3 };
enum mali_texture_layout { MALI_TEXTURE_LINEAR = 0, MALI_TEXTURE_TILED = 3 };

/* The two plain clamps are GL_CLAMP's, and misbehave with nearest filtering. */
enum mali_wrap {
   MALI_WRAP_REPEAT,
   MALI_WRAP_CLAMP_TO_EDGE,
   MALI_WRAP_CLAMP,
   MALI_WRAP_CLAMP_TO_BORDER,
   MALI_WRAP_MIRROR_REPEAT,
   MALI_WRAP_MIRROR_CLAMP_TO_EDGE,
   MALI_WRAP_MIRROR_CLAMP,
   MALI_WRAP_MIRROR_CLAMP_TO_BORDER,
};

/* From the lowest bit, without the swap. */
enum mali_texel_format {
   MALI_TEXEL_L8 = 0x09,
   MALI_TEXEL_A8 = 0x0a,
   MALI_TEXEL_I8 = 0x0b,
   MALI_TEXEL_B5G6R5 = 0x0e,
   MALI_TEXEL_B5G5R5A1 = 0x0f,
   MALI_TEXEL_B4G4R4A4 = 0x10,
   MALI_TEXEL_L8A8 = 0x11,
   MALI_TEXEL_L16 = 0x12,
   MALI_TEXEL_A16 = 0x13,
   MALI_TEXEL_I16 = 0x14,
   MALI_TEXEL_B8G8R8A8 = 0x16,
   MALI_TEXEL_B8G8R8X8 = 0x17,
   MALI_TEXEL_ETC1 = 0x20,
   MALI_TEXEL_L_F16 = 0x22,
   MALI_TEXEL_A_F16 = 0x23,
   MALI_TEXEL_I_F16 = 0x24,
   MALI_TEXEL_LA_F16 = 0x25,
   MALI_TEXEL_BGRA_F16 = 0x26,
   MALI_TEXEL_Z24X8 = 0x2c,
   MALI_TEXEL_Z24S8_RELOAD = 0x32, /* only for MALI_RS_DEPTH_PACKED */
};

/* What a driver must add to the bias, in MALI_LOD_ONEs, to get GL's choice of level. */
static inline int mali_bias_correction(bool minify_nearest, bool magnify_nearest, bool mip_nearest,
                                       bool has_lod_range)
{
   if (minify_nearest && magnify_nearest && mip_nearest && has_lod_range)
      return -1;
   return minify_nearest ? MALI_LOD_ONE / 2 : 0;
}

/* A texel's place within its tile of 16x16, or an ETC1 block's within its tile of 4x4. Tiles
 * follow one another row by row. */
static inline unsigned mali_index_in_tile(unsigned x, unsigned y)
{
   static const uint8_t spread[16] = { 0x00, 0x01, 0x04, 0x05, 0x10, 0x11, 0x14, 0x15,
                                       0x40, 0x41, 0x44, 0x45, 0x50, 0x51, 0x54, 0x55 };
   return spread[(x ^ y) & 15] | spread[y & 15] << 1;
}
