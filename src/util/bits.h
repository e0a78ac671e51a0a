/* Small integer and bit-pattern helpers. */
#pragma once

#include <stdint.h>
#include <string.h>

#define GIR_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define GIR_ALWAYS_INLINE inline __attribute__((always_inline))
#define GIR_MIN(a, b) ((a) < (b) ? (a) : (b))
#define GIR_MAX(a, b) ((a) > (b) ? (a) : (b))

/* The low `count` bits, for a count below 32. */
static inline unsigned gir_mask(unsigned count)
{
   return (1u << count) - 1;
}

static inline unsigned gir_count_bits(uint32_t mask)
{
   /* The builtin is a library call on hosts without the instruction, and most masks are lanes. */
   return mask < 16 ? 0x4332322132212110ull >> 4 * mask & 15 : (unsigned)__builtin_popcount(mask);
}

/* `mask` is not 0. */
static inline unsigned gir_first_bit(uint32_t mask)
{
   return __builtin_ctz(mask);
}

/* The number of bits up to and including the highest one. */
static inline unsigned gir_bit_width(uint32_t mask)
{
   return mask ? 32 - __builtin_clz(mask) : 0;
}

#define gir_for_each_bit(bit, mask)                                                            \
   for (uint32_t bit##_left = (mask), bit; bit##_left && (bit = gir_first_bit(bit##_left), 1); \
        bit##_left &= bit##_left - 1)

static inline uint32_t gir_float_bits(float value)
{
   uint32_t bits;
   memcpy(&bits, &value, sizeof(bits));
   return bits;
}

static inline float gir_bits_float(uint32_t bits)
{
   float value;
   memcpy(&value, &bits, sizeof(value));
   return value;
}
