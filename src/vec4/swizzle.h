/* Swizzles and masks of four lanes. Every step handles them for every operand, so nothing that is
 * common loops over lanes. */
#pragma once

#include "util/bits.h"

#include <stdbool.h>

enum { V4_LANES = 4, V4_ALL_LANES = 15, V4_XYZW = 0xe4 };

/* Bits 2i and 2i + 1 say what lane i picks, as in the machine code of both GPUs. */
typedef uint8_t v4_swizzle;

#define V4_SWIZZLE(x, y, z, w) ((x) | (y) << 2 | (z) << 4 | (w) << 6)

extern const struct v4_swizzle_facts {
   uint8_t halves[16]; /* by half of another swizzle: what its two lanes pick of this one */
   uint8_t picked[16]; /* by a mask of lanes: the mask of what they pick */
} v4_swizzle_facts[256];

extern const struct v4_mask_facts {
   v4_swizzle members; /* lists its lanes */
   v4_swizzle ranks;   /* numbers its lanes */
   uint8_t fields;     /* their bits in a swizzle */
   uint8_t count;
} v4_mask_facts[16];

static inline unsigned v4_count(unsigned mask)
{
   return v4_mask_facts[mask].count;
}

static inline bool v4_is_single(unsigned mask)
{
   return !(mask & (mask - 1));
}

static inline unsigned v4_lane(v4_swizzle swizzle, unsigned lane)
{
   return swizzle >> 2 * lane & 3;
}

static inline v4_swizzle v4_splat(unsigned component)
{
   return component * V4_SWIZZLE(1, 1, 1, 1);
}

static inline v4_swizzle v4_from_ir_swizzle(unsigned nibbles)
{
   unsigned pairs = ((nibbles & 0x0303) | (nibbles >> 2 & 0x0c0c));
   return pairs | pairs >> 4;
}

/* Lane i picks what `source` has in the lane that `choice` picks. */
static inline v4_swizzle v4_compose(v4_swizzle source, v4_swizzle choice)
{
   const uint8_t *halves = v4_swizzle_facts[source].halves;
   return halves[choice & 15] | halves[choice >> 4] << 4;
}

static inline unsigned v4_picked(v4_swizzle swizzle, unsigned lanes)
{
   return v4_swizzle_facts[swizzle].picked[lanes];
}

/* The `lanes` of `swizzle`, and the others of `rest`. */
static inline v4_swizzle v4_blend(v4_swizzle rest, v4_swizzle swizzle, unsigned lanes)
{
   return rest ^ ((rest ^ swizzle) & v4_mask_facts[lanes].fields);
}

static inline v4_swizzle v4_with_lane(v4_swizzle swizzle, unsigned lane, unsigned component)
{
   return v4_blend(swizzle, v4_splat(component), 1u << lane);
}

/* Sends the lanes `from`, in order, to the first lanes of `to`. */
static inline v4_swizzle v4_pair_up(unsigned from, unsigned to)
{
   return v4_compose(v4_mask_facts[to].members, v4_mask_facts[from].ranks);
}

/* Leads back from what the `lanes` pick. Where nothing does, it gives the first of them. */
static inline v4_swizzle v4_invert(v4_swizzle swizzle, unsigned lanes)
{
   unsigned first = v4_lane(v4_mask_facts[lanes].members, 0), inverse = v4_splat(first);
   gir_for_each_bit (lane, lanes & (lanes - 1))
      inverse ^= (first ^ lane) << 2 * v4_lane(swizzle, lane);
   return inverse;
}

/* A count of 16 bits for each lane. */
typedef uint64_t v4_counts;

extern const v4_counts v4_ones_by_mask[16];

static inline v4_counts v4_one_for_each(unsigned lanes)
{
   return v4_ones_by_mask[lanes];
}

static inline unsigned v4_counted_lanes(v4_counts counts)
{
   const v4_counts low = UINT64_C(0x7fff7fff7fff7fff);
   v4_counts tops = (((counts & low) + low) | counts) & ~low;
   return tops * UINT64_C(0x0000200040008001) >> 60;
}
