/* IEEE binary16, in software so that every host gives the same bits. */
#pragma once

#include "util/bits.h"

#include <math.h>

#define GIR_HALF_MAX 65504.0f
#define GIR_HALF_MIN_NORMAL 0x1p-14f

/* Rounds to nearest, ties to even, and keeps subnormals. */
static inline uint16_t gir_float_to_half(float value)
{
   uint32_t sign = gir_float_bits(value) >> 16 & 0x8000;
   uint32_t magnitude = gir_float_bits(value) & 0x7fffffff;

   if (magnitude > 0x7f800000)
      return sign | 0x7e00;
   if (magnitude >= gir_float_bits(0x1p16f))
      return sign | 0x7c00;
   /* Next to 0.5 a float's last bit weighs 2^-24, as a subnormal half's does. */
   if (magnitude < gir_float_bits(GIR_HALF_MIN_NORMAL))
      return sign | (gir_float_bits(gir_bits_float(magnitude) + 0.5f) - gir_float_bits(0.5f));

   uint32_t rebiased = magnitude - ((127 - 15) << 23);
   return sign | (rebiased + 0xfff + (rebiased >> 13 & 1)) >> 13;
}

/* By way of the odd one of the two floats around it, so that it is in effect rounded once. */
static inline uint16_t gir_double_to_half(double value)
{
   double nearest = (float)value;
   uint32_t inner = gir_float_bits((float)value) - (fabs(nearest) > fabs(value));
   return gir_float_to_half(gir_bits_float(inner | (nearest != value)));
}

static inline float gir_half_to_float(uint16_t half)
{
   uint32_t sign = (uint32_t)(half & 0x8000) << 16;
   uint32_t magnitude = half & 0x7fff;

   if (magnitude >= 0x7c00)
      return gir_bits_float(sign | 0x7f800000 | magnitude << 13);
   if (magnitude < 0x400)
      return gir_bits_float(sign | gir_float_bits((float)magnitude * 0x1p-24f));
   return gir_bits_float(sign | ((magnitude << 13) + ((127 - 15) << 23)));
}
