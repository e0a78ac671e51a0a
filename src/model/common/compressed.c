/* ETC1 and S3TC blocks, as the Khronos Data Format Specification defines them. */
#include "model/common/texel.h"
#include "util/bits.h"

static uint64_t little_endian(const uint8_t *bytes, unsigned count)
{
   uint64_t value = 0;
   memcpy(&value, bytes, count);
   return value;
}

/* One channel of a half block's base colour, widened to eight bits. */
static int etc1_base(uint8_t byte, bool differential, bool second)
{
   if (!differential)
      return (second ? byte & 15 : byte >> 4) * 17;
   int value = ((byte >> 3) + (second ? ((byte & 7) ^ 4) - 4 : 0)) & 31;
   return value << 3 | value >> 2;
}

static float4 etc1(const uint8_t *block, unsigned x, unsigned y)
{
   static const uint8_t modifiers[8][2] = { { 2, 8 },   { 5, 17 },  { 9, 29 },   { 13, 42 },
                                            { 18, 60 }, { 24, 80 }, { 33, 106 }, { 47, 183 } };
   bool flipped = block[3] & 1, differential = block[3] & 2, second = (flipped ? y : x) >= 2;
   unsigned table = block[3] >> (second ? 2 : 5) & 7, bit = 4 * x + y;
   int modifier = modifiers[table][(block[6] << 8 | block[7]) >> bit & 1];
   if ((block[4] << 8 | block[5]) >> bit & 1)
      modifier = -modifier;

   float4 colour = float4_all(255);
   for (unsigned i = 0; i < 3; i++)
      colour[i] = (float)(etc1_base(block[i], differential, second) + modifier);
   return float4_saturate(colour / 255.0f);
}

static float4 dxt_endpoint(unsigned bits)
{
   return (float4){ (float)(bits >> 11) / 31, (float)(bits >> 5 & 63) / 63, (float)(bits & 31) / 31,
                    1 };
}

static float4 dxt_colour(const uint8_t *block, unsigned texel, bool may_be_transparent)
{
   unsigned first = little_endian(block, 2), second = little_endian(block + 2, 2);
   unsigned code = little_endian(block + 4, 4) >> 2 * texel & 3;
   float4 a = dxt_endpoint(first), b = dxt_endpoint(second);
   if (code < 2)
      return code ? b : a;
   if (may_be_transparent && first <= second)
      return code == 2 ? (a + b) / 2.0f : float4_all(0);
   return (code == 2 ? a + a + b : a + b + b) / 3.0f;
}

static float dxt5_alpha(const uint8_t *block, unsigned texel)
{
   unsigned code = little_endian(block + 2, 6) >> 3 * texel & 7;
   unsigned steps = block[0] > block[1] ? 7 : 5;
   if (code < 2)
      return (float)block[code] / 255;
   if (code > steps)
      return (float)(code - 6);
   return (float)((steps + 1 - code) * block[0] + (code - 1) * block[1]) / (float)(255 * steps);
}

float4 texel_decompress(enum texel_type type, const uint8_t *block, unsigned x, unsigned y)
{
   unsigned texel = 4 * y + x;
   if (type == TEXEL_ETC1)
      return etc1(block, x, y);
   if (type == TEXEL_DXT1)
      return dxt_colour(block, texel, true);

   float4 colour = dxt_colour(block + 8, texel, false);
   colour[3] = type == TEXEL_DXT3 ? (float)(little_endian(block, 8) >> 4 * texel & 15) / 15
                                  : dxt5_alpha(block, texel);
   return colour;
}
