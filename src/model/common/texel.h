/* Converts texels, pixels and vertex elements between memory and floats.
 *
 * Components are in memory order, x in the lowest bits: the caller swizzles. Normalized values of
 * up to 24 bits survive the trip through float exactly. Packing rounds to nearest and does not
 * dither. */
#pragma once

#include "model/common/vector.h"

#include <stdbool.h>
#include <string.h>

enum texel_type {
   TEXEL_UNORM,
   TEXEL_SNORM, /* the two lowest values are both -1 */
   TEXEL_UINT,
   TEXEL_SINT,
   TEXEL_FLOAT, /* of 16 or 32 bits */
   /* Blocks of 4x4 texels; `bits` is not used. */
   TEXEL_ETC1,
   TEXEL_DXT1,
   TEXEL_DXT3,
   TEXEL_DXT5,
};

struct texel_format {
   enum texel_type type;
   uint8_t bits[4]; /* 0 for a component that it lacks. None straddles a 32-bit word */
};

#define TEXEL_RGBA8 ((struct texel_format){ TEXEL_UNORM, { 8, 8, 8, 8 } })

static inline bool texel_is_rgba8(struct texel_format format)
{
   return format.type == TEXEL_UNORM && !memcmp(format.bits, TEXEL_RGBA8.bits, sizeof(format.bits));
}

/* Log2 of a block's width and height. */
static inline unsigned texel_block_shift(struct texel_format format)
{
   return format.type >= TEXEL_ETC1 ? 2 : 0;
}

/* Of a texel, or of a block. */
unsigned texel_bytes(struct texel_format format);

/* These two are not for blocks. Missing components read as 0, 0, 0, 1. Memory may be unaligned. */
float4 texel_unpack(struct texel_format format, const void *memory);
void texel_pack(struct texel_format format, float4 value, void *memory);

/* Texel (x, y) of a block, as red, green, blue and alpha. */
float4 texel_decompress(enum texel_type type, const uint8_t *block, unsigned x, unsigned y);

/* The commonest format, inline. Red is the low byte. */
static inline float4 texel_unpack_rgba8(uint32_t word)
{
   int4 bytes = { word & 0xff, word >> 8 & 0xff, word >> 16 & 0xff, word >> 24 };
   return __builtin_convertvector(bytes, float4) / 255.0f;
}

static inline uint32_t texel_pack_rgba8(float4 value)
{
   int4 bytes = __builtin_convertvector(float4_saturate(value) * 255.0f + 0.5f, int4);
   return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

/* Clamps, and rounds exactly. For depth, and for any other width up to 32 bits. */
static inline uint32_t texel_to_unorm(float value, unsigned bits)
{
   double clamped = value > 0 ? (value < 1 ? value : 1) : 0;
   return (uint32_t)(clamped * (UINT32_MAX >> (32 - bits)) + 0.5);
}
