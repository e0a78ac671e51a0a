/* A float holds any sum, product or root of halves well enough that rounding it again is exact. */
#include "model/utgard/arith.h"

#include <assert.h>

#define HALF_MANT_DIG 11

/* Going through float first hides the last-bit differences between hosts' maths libraries. */
static float truncated(double exact, bool wide)
{
   uint32_t dropped = wide ? 0 : gir_mask(FLT_MANT_DIG - HALF_MANT_DIG);
   return pp_round(gir_bits_float(gir_float_bits((float)exact) & ~dropped), wide);
}

static double radians(double turns)
{
   return 2 * M_PI * (turns - rint(turns));
}

static float multiply(float a, float b, bool wide)
{
   if (!wide && ((a == 0 && isinf(b)) || (b == 0 && isinf(a))))
      return 0;
   return pp_round(a * b, wide);
}

float pp_compute(enum pp_op op, float a, float b, bool wide)
{
   double x = a;
   switch (op) {
   case PP_OP_MOV: return a;
   case PP_OP_MUL: return multiply(a, b, wide);
   case PP_OP_ADD: return pp_round(a + b, wide);
   case PP_OP_NE: return a != b;
   case PP_OP_GT: return a > b;
   case PP_OP_GE: return a >= b;
   case PP_OP_EQ: return a == b;
   case PP_OP_MIN: return fminf(a, b);
   case PP_OP_MAX: return fmaxf(a, b);
   case PP_OP_FRACT: return pp_round(a - floorf(a), wide);
   case PP_OP_FLOOR: return floorf(a);
   case PP_OP_CEIL: return ceilf(a);
   case PP_OP_SQRT: return pp_round(sqrtf(a), wide);
   case PP_OP_RCP: return truncated(1 / x, wide);
   case PP_OP_RSQRT: return truncated(1 / sqrt(x), wide);
   case PP_OP_EXP2: return truncated(exp2(x), wide);
   case PP_OP_LOG2: return truncated(log2(x), wide);
   case PP_OP_SIN: return truncated(sin(radians(x)), wide);
   case PP_OP_COS: return truncated(cos(radians(x)), wide);
   default: assert(!"the operation is unproven, or not lane by lane"); return NAN;
   }
}

float pp_sum(const float lanes[4], unsigned count, bool wide)
{
   float upper = count == 4 ? pp_round(lanes[2] + lanes[3], wide) : lanes[2];
   return pp_round(pp_round(lanes[0] + lanes[1], wide) + upper, wide);
}

float pp_apply_outmod(enum pp_outmod outmod, float value)
{
   switch (outmod) {
   case PP_OUTMOD_SAT: return value > 0 ? fminf(value, 1) : 0;
   case PP_OUTMOD_POS: return value > 0 ? value : 0;
   case PP_OUTMOD_INT: return truncf(value);
   default: return value;
   }
}
