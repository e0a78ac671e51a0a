/* Uncompressed texels. Every supported host is little-endian, as the GPUs are. */
#include "model/common/texel.h"

#include "util/half.h"

#include <math.h>

unsigned texel_bytes(struct texel_format format)
{
   if (texel_block_shift(format))
      return format.type == TEXEL_ETC1 || format.type == TEXEL_DXT1 ? 8 : 16;
   return (format.bits[0] + format.bits[1] + format.bits[2] + format.bits[3]) / 8u;
}

static float to_float(enum texel_type type, uint32_t raw, unsigned bits)
{
   uint32_t all = UINT32_MAX >> (32 - bits), sign = 1u << (bits - 1);
   int64_t extended = (int64_t)(raw ^ sign) - sign;
   switch (type) {
   case TEXEL_UNORM: return (float)((double)raw / all);
   case TEXEL_SNORM: return (float)fmax((double)extended / (sign - 1), -1);
   case TEXEL_UINT: return (float)raw;
   case TEXEL_SINT: return (float)extended;
   default: return bits == 16 ? gir_half_to_float(raw) : gir_bits_float(raw);
   }
}

/* NaN gives 0. */
static uint32_t round_within(double value, double min, double max)
{
   return isnan(value) ? 0 : (uint32_t)(int64_t)floor(fmin(fmax(value, min), max) + 0.5);
}

static uint32_t from_float(enum texel_type type, float value, unsigned bits)
{
   double all = UINT32_MAX >> (32 - bits), positive = (all - 1) / 2;
   switch (type) {
   case TEXEL_UNORM: return texel_to_unorm(value, bits);
   case TEXEL_SNORM: return round_within(value * positive, -positive, positive);
   case TEXEL_UINT: return round_within(value, 0, all);
   case TEXEL_SINT: return round_within(value, -positive - 1, positive);
   default: return bits == 16 ? gir_float_to_half(value) : gir_float_bits(value);
   }
}

float4 texel_unpack(struct texel_format format, const void *memory)
{
   uint32_t words[4] = { 0 };
   if (texel_is_rgba8(format)) {
      memcpy(words, memory, 4);
      return texel_unpack_rgba8(words[0]);
   }

   float4 value = { 0, 0, 0, 1 };
   memcpy(words, memory, texel_bytes(format));
   for (unsigned i = 0, first = 0; i < 4; first += format.bits[i++]) {
      unsigned bits = format.bits[i];
      if (bits)
         value[i] = to_float(format.type,
                             words[first / 32] >> first % 32 & UINT32_MAX >> (32 - bits), bits);
   }
   return value;
}

void texel_pack(struct texel_format format, float4 value, void *memory)
{
   uint32_t words[4] = { 0 };
   if (texel_is_rgba8(format)) {
      words[0] = texel_pack_rgba8(value);
      memcpy(memory, words, 4);
      return;
   }

   for (unsigned i = 0, first = 0; i < 4; first += format.bits[i++]) {
      unsigned bits = format.bits[i];
      if (bits)
         words[first / 32] |= (from_float(format.type, value[i], bits) & UINT32_MAX >> (32 - bits))
                              << first % 32;
   }
   memcpy(memory, words, texel_bytes(format));
}
