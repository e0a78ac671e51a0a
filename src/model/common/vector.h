/* Four floats in one of the host's vector registers: a colour, or one value of each pixel of a
 * quad. They take C's operators and subscripts, and every host computes the same bits. */
#pragma once

#include <stdint.h>

/* No more aligned than a float, so that any memory may hold them. */
typedef float float4 __attribute__((vector_size(16), aligned(4)));
typedef int32_t int4 __attribute__((vector_size(16), aligned(4)));

static inline float4 float4_all(float value)
{
   return (float4){ value, value, value, value };
}

/* `condition` comes from a comparison: all ones or all zeros in each lane. */
static inline float4 float4_select(int4 condition, float4 yes, float4 no)
{
   return (float4)((condition & (int4)yes) | (~condition & (int4)no));
}

static inline float4 float4_abs(float4 value)
{
   return (float4)((int4)value & INT32_MAX);
}

/* These two give `b` if either is NaN. */
static inline float4 float4_min(float4 a, float4 b)
{
   return float4_select(a < b, a, b);
}

static inline float4 float4_max(float4 a, float4 b)
{
   return float4_select(a > b, a, b);
}

/* NaN gives 0. */
static inline float4 float4_saturate(float4 value)
{
   return float4_min(float4_max(value, float4_all(0)), float4_all(1));
}
