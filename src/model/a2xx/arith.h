/* What the ALU's operations compute, given their operands after swizzles and modifiers.
 *
 * All is float32 with subnormals flushed, and 0 times anything is +0. The GPU's rounding is not
 * known: here each multiplication and addition rounds to nearest, and functions are the host's. */
#pragma once

#include "model/a2xx/a2xx.h"

struct a2xx_scalar {
   float value;
   bool defined;
};

struct a2xx_result {
   struct a2xx_value value;
   struct a2xx_scalar effect; /* the new predicate or a0, or whether to kill */
};

/* The lanes of operand `index` that the result's `mask` and the effect depend on. */
unsigned a2xx_vector_operand_lanes(enum a2xx_vector_op op, unsigned index, unsigned mask);
unsigned a2xx_scalar_operand_lanes(enum a2xx_scalar_op op);

/* Gives only the lanes in `mask`. */
struct a2xx_result a2xx_compute_vector(enum a2xx_vector_op op, unsigned mask,
                                       const struct a2xx_value operands[3]);

/* `a` is lane w of the operand, and `b` lane x. */
struct a2xx_result a2xx_compute_scalar(enum a2xx_scalar_op op, const struct a2xx_value *operand,
                                       struct a2xx_scalar previous);
