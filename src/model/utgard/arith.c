/* Going from double through float hides the last-bit differences between maths libraries. */
#include "model/utgard/arith.h"

#include <assert.h>

static double radians(double turns)
{
   return 2 * M_PI * (turns - rint(turns));
}

static GIR_ALWAYS_INLINE float exact(enum pp_op op, double x)
{
   switch (op) {
   case PP_OP_SQRT: return (float)sqrt(x);
   case PP_OP_RSQRT: return (float)(1 / sqrt(x));
   case PP_OP_EXP2: return (float)exp2(x);
   case PP_OP_LOG2: return (float)log2(x);
   case PP_OP_SIN: return (float)sin(radians(x));
   case PP_OP_COS: return (float)cos(radians(x));
   default: assert(!"the operation is unproven, or not lane by lane"); return NAN;
   }
}

float4 pp_function(enum pp_op op, float4 a, bool wide)
{
   float4 result = float4_all(exact(op, a[0]));
   for (unsigned t = 1; t < 4; t++) {
      if (gir_float_bits(a[t]) != gir_float_bits(a[0]))
         result[t] = exact(op, a[t]);
   }
   return op == PP_OP_SQRT ? pp_round(result, wide) : pp_truncate(result, wide);
}
