/* What the ALU's operations compute, given their operands after swizzles and modifiers.
 *
 * All is float32 with subnormals flushed, and 0 times anything is +0. The GPU's rounding is not
 * known: here each multiplication and addition rounds to nearest, and functions are the host's. */
#pragma once

#include "model/a2xx/a2xx.h"

/* Lanes that share a value point to the same place, in `storage`. */
struct a2xx_result {
   const struct a2xx_lane *lanes[4];
   /* The new a0; or whether to kill; or, where this is 0, that the predicate is set. */
   const struct a2xx_lane *effect;
   struct a2xx_lane storage[5];
};

/* The lanes of operand `index` that the result's `mask` and the effect depend on. */
unsigned a2xx_vector_operand_lanes(enum a2xx_vector_op op, unsigned index, unsigned mask);
unsigned a2xx_scalar_operand_lanes(enum a2xx_scalar_op op);

/* Gives only the lanes in `mask`. `operands` has four lanes of each source, and only those that are
 * depended on need be set. None may hold a subnormal. */
void a2xx_compute_vector(enum a2xx_vector_op op, unsigned mask, unsigned quads,
                         const struct a2xx_lane *const operands[12], struct a2xx_result *result);

/* `a` is lane w of the operand, and `b` lane x. */
void a2xx_compute_scalar(enum a2xx_scalar_op op, unsigned quads, const struct a2xx_lane *a,
                         const struct a2xx_lane *b, const struct a2xx_lane *previous,
                         struct a2xx_result *result);

static inline float4 a2xx_flush(float4 value)
{
   int4 bits = (int4)value, subnormal = (bits & 0x7f800000) == 0;
   return (float4)(bits & ~(subnormal & INT32_MAX));
}
