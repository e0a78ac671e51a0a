/* The fragment processor's arithmetic, on one lane of a quad's four threads.
 *
 * No bit-exact description of the GPU exists. These are the rules that best reproduce which of
 * piglit's tests fail on a Mali-450: fp16 rounded to nearest even, subnormals flushed, 0 x inf = 0,
 * and the combine unit's functions but sqrt truncated. With `wide`, all is IEEE float, with its
 * subnormals flushed as the IR's are.
 *
 * A float holds any sum, product or root of halves well enough that rounding it again is exact. */
#pragma once

#include "lima_pp/isa/isa.h"
#include "model/common/vector.h"
#include "util/half.h"

#include <float.h>
#include <math.h>

#define PP_DROPPED_BITS 13 /* of a float's mantissa */

typedef uint32_t pp_bits __attribute__((vector_size(16)));

/* Leaves only the sign where `condition` holds. */
static inline float4 pp_zero_where(int4 condition, float4 value)
{
   return (float4)((pp_bits)value & ~((pp_bits)condition >> 1));
}

/* What a register makes of `value`. */
static inline float4 pp_round(float4 value, bool wide)
{
   if (wide)
      return pp_zero_where(float4_abs(value) < FLT_MIN, value);
   /* Scaled like this, a float overflows exactly where a half does. */
   pp_bits bits = (pp_bits)(value * 0x1p112f);
   bits += gir_mask(PP_DROPPED_BITS - 1) + (bits >> PP_DROPPED_BITS & 1);
   value = (float4)(bits & ~gir_mask(PP_DROPPED_BITS)) * 0x1p-112f;
   return pp_zero_where(float4_abs(value) < GIR_HALF_MIN_NORMAL, value);
}

static inline float4 pp_truncate(float4 value, bool wide)
{
   return pp_round(wide ? value : (float4)((pp_bits)value & ~gir_mask(PP_DROPPED_BITS)), wide);
}

static inline int4 pp_is_nan(float4 value)
{
   return ~(value <= INFINITY);
}

static inline float4 pp_boolean(int4 condition)
{
   return (float4)(condition & (int4)float4_all(1));
}

static inline float4 pp_integer_part(float4 value)
{
   int4 has_fraction = float4_abs(value) < 0x1p23f;
   int4 whole = __builtin_convertvector((float4)((int4)value & has_fraction), int4);
   float4 rest = pp_zero_where(has_fraction, value);
   return (float4)((int4) __builtin_convertvector(whole, float4) | (int4)rest);
}

static inline float4 pp_floor(float4 value)
{
   float4 whole = pp_integer_part(value);
   return whole - pp_boolean(whole > value);
}

/* The combine unit's functions that need the maths library. */
float4 pp_function(enum pp_op op, float4 a, bool wide);

/* For the proven operations that need only their own lane of A and B. */
static GIR_ALWAYS_INLINE float4 pp_compute(enum pp_op op, float4 a, float4 b, bool wide)
{
   switch (op) {
   case PP_OP_MOV: return a;
   case PP_OP_MUL: return pp_round(wide ? a * b : pp_zero_where((a == 0) | (b == 0), a * b), wide);
   case PP_OP_ADD: return pp_round(a + b, wide);
   case PP_OP_NE: return pp_boolean(a != b);
   case PP_OP_GT: return pp_boolean(a > b);
   case PP_OP_GE: return pp_boolean(a >= b);
   case PP_OP_EQ: return pp_boolean(a == b);
   case PP_OP_MIN: return float4_select((a < b) | pp_is_nan(b), a, b);
   case PP_OP_MAX: return float4_select((a > b) | pp_is_nan(b), a, b);
   case PP_OP_FRACT: return pp_round(a - pp_floor(a), wide);
   case PP_OP_FLOOR: return pp_floor(a);
   case PP_OP_CEIL: return -pp_floor(-a);
   case PP_OP_RCP: return pp_truncate(1 / a, wide);
   default: return pp_function(op, a, wide);
   }
}

static inline float4 pp_sum(const float4 lanes[4], unsigned count, bool wide)
{
   float4 upper = count == 4 ? pp_round(lanes[2] + lanes[3], wide) : lanes[2];
   return pp_round(pp_round(lanes[0] + lanes[1], wide) + upper, wide);
}

static inline float4 pp_apply_outmod(enum pp_outmod outmod, float4 value)
{
   switch (outmod) {
   case PP_OUTMOD_SAT: return float4_saturate(value);
   case PP_OUTMOD_POS: return float4_max(value, float4_all(0));
   case PP_OUTMOD_INT: return pp_integer_part(value);
   default: return value;
   }
}
