/* The fragment processor's arithmetic on one lane.
 *
 * No bit-exact description of the GPU exists. These are the rules that best reproduce which of
 * piglit's tests fail on a Mali-450: fp16 rounded to nearest even, subnormals flushed, 0 x inf = 0,
 * and the combine unit's functions but sqrt truncated. With `wide`, all is IEEE float, with its
 * subnormals flushed as the IR's are. */
#pragma once

#include "lima_pp/isa/isa.h"
#include "util/half.h"

#include <float.h>
#include <math.h>

/* What a register makes of `value`. */
static inline float pp_round(float value, bool wide)
{
   if (wide)
      return fabsf(value) < FLT_MIN ? copysignf(0.0f, value) : value;
   float rounded = gir_half_to_float(gir_float_to_half(value));
   return fabsf(rounded) < GIR_HALF_MIN_NORMAL ? copysignf(0.0f, rounded) : rounded;
}

/* For the proven operations that need only their own lane of A and B. */
float pp_compute(enum pp_op op, float a, float b, bool wide);
float pp_sum(const float lanes[4], unsigned count, bool wide);
float pp_apply_outmod(enum pp_outmod outmod, float value);
