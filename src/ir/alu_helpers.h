/* The functions that rows of GIR_ALU_OPS call, for the files that expand their values. */
#pragma once

#include "ir/alu.h"
#include "util/bits.h"

/* Dividing by 0 is undefined in shaders; it and the one overflow must not trap the host. */
static inline int64_t signed_quotient(int64_t a, int64_t b)
{
   return b == 0 ? 0 : b == -1 ? (int64_t)(0 - (uint64_t)a) : a / b;
}

static inline int64_t signed_remainder(int64_t a, int64_t b)
{
   return b == 0 || b == -1 ? 0 : a % b;
}

static inline uint32_t reverse_bits(uint32_t word)
{
   uint32_t reversed = 0;
   gir_for_each_bit (bit, word)
      reversed |= 0x80000000u >> bit;
   return reversed;
}

/* -1 if there is none. */
static inline int highest_one(uint32_t word)
{
   return (int)gir_bit_width(word) - 1;
}

static inline uint32_t field_mask(uint32_t offset, uint32_t bits)
{
   return (bits < 32 ? gir_mask(bits) : UINT32_MAX) << offset % 32;
}

static inline int64_t signed_field(uint32_t word, uint32_t offset, uint32_t bits)
{
   return bits ? gir_lane_as_int(word >> offset % 32, GIR_MIN(bits, 32)) : 0;
}
