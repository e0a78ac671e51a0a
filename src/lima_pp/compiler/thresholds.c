/* fp16 turns a small threshold into 0, and then `x < 1e-6` is false even for 0, and `max(x, 1e-6)`
 * guards no division. Such a constant becomes the least normal number instead, which splits fp16's
 * values where the source does. */
#include "lima_pp/compiler/steps.h"
#include "util/half.h"

#include <math.h>

static void keep(struct v4_program *program, struct v4_operand *src, float sign)
{
   gir_for_each_bit (component, src->value->kind == V4_IMMEDIATE ? src->reads : 0) {
      struct v4_origin origin = src->value->origins.lanes[component];
      float size = sign * gir_bits_float(origin.value);
      if (origin.kind != V4_LITERAL || !(size > 0 && size < GIR_HALF_MIN_NORMAL))
         continue;

      /* Other operands may share the value. */
      src->value = gir_memdup(program->arena, src->value, 1, sizeof(*src->value));
      src->value->origins.lanes[component].kind = PP_THRESHOLD;
   }
}

float pp_raised_threshold(struct v4_origin threshold)
{
   return copysignf(GIR_HALF_MIN_NORMAL, gir_bits_float(threshold.value));
}

void pp_keep_thresholds(struct v4_program *program, struct v4_op *op)
{
   keep(program, &op->srcs[0], op->op == GIR_OP_fmax ? 1 : -1);
   keep(program, &op->srcs[1], op->op == GIR_OP_fmin ? -1 : 1);
}
