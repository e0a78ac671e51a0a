/* The operations, and which operand lanes each depends on, which is how poison spreads. */
#include "model/a2xx/arith.h"

#include "util/bits.h"

#include <float.h>
#include <math.h>

enum { X = 1, Y = 2, Z = 4, W = 8 };

/* In the order of the set and kill opcodes. The push and predicate opcodes have another. */
enum relation { EQUAL, GREATER, GREATER_OR_EQUAL, UNEQUAL };
static const enum relation predicate_relations[] = { EQUAL, UNEQUAL, GREATER, GREATER_OR_EQUAL };

/* Pi, and what rounding can add to it in a range reduction. */
#define LARGEST_ANGLE 3.1416f

static bool holds(enum relation relation, float a, float b)
{
   switch (relation) {
   case EQUAL: return a == b;
   case GREATER: return a > b;
   case GREATER_OR_EQUAL: return a >= b;
   default: return a != b;
   }
}

static float flush(float value)
{
   return fabsf(value) < FLT_MIN ? copysignf(0, value) : value;
}

static float multiply(float a, float b)
{
   return a == 0 || b == 0 ? 0 : flush(a * b);
}

static float maximum(float a, float b)
{
   return a >= b ? a : b;
}

static float minimum(float a, float b)
{
   return a < b ? a : b;
}

static float to_address(float value)
{
   return fminf(fmaxf(floorf(value), -256), 255);
}

static float dot(const float *a, const float *b, unsigned count)
{
   float sum = multiply(a[0], b[0]);
   for (unsigned i = 1; i < count; i++)
      sum = flush(sum + multiply(a[i], b[i]));
   return sum;
}

/* Gives lane `i` of (t, s, twice the major axis, face). */
static float cube(float x, float y, float z, unsigned i)
{
   if (fabsf(z) >= fabsf(x) && fabsf(z) >= fabsf(y))
      return (float[]){ -y, z < 0 ? -x : x, 2 * z, z < 0 ? 5.0f : 4.0f }[i];
   if (fabsf(y) >= fabsf(x))
      return (float[]){ y < 0 ? -z : z, x, 2 * y, y < 0 ? 3.0f : 2.0f }[i];
   return (float[]){ -y, x < 0 ? z : -z, 2 * x, x < 0 ? 1.0f : 0.0f }[i];
}

static bool is_select(enum a2xx_vector_op op)
{
   return op >= A2XX_VOP_CNDE && op <= A2XX_VOP_CNDGT;
}

static bool selects_b(enum a2xx_vector_op op, float a)
{
   return op == A2XX_VOP_CNDE ? a == 0 : op == A2XX_VOP_CNDGTE ? a >= 0 : a > 0;
}

static bool pushes(enum a2xx_vector_op op, const float *a, const float *b, unsigned lane)
{
   return a[lane] == 0 && holds(predicate_relations[op - A2XX_VOP_PUSH_E], b[lane], 0);
}

static bool kills(enum a2xx_vector_op op, const float *a, const float *b)
{
   bool any = false;
   for (unsigned i = 0; i < 4; i++)
      any |= holds(op - A2XX_VOP_KILLE, a[i], b[i]);
   return any;
}

static float vector_lane(enum a2xx_vector_op op, const float *a, const float *b, const float *c,
                         unsigned i)
{
   if (a2xx_vector_ops[op].effect == A2XX_EFFECT_PREDICATE)
      return pushes(op, a, b, 0) ? 0 : a[0] + 1;
   if (a2xx_vector_ops[op].effect == A2XX_EFFECT_KILL)
      return kills(op, a, b);
   if (is_select(op))
      return selects_b(op, a[i]) ? b[i] : c[i];

   switch (op) {
   case A2XX_VOP_ADD: return a[i] + b[i];
   case A2XX_VOP_MUL: return multiply(a[i], b[i]);
   case A2XX_VOP_MAX:
   case A2XX_VOP_MOVA: return maximum(a[i], b[i]);
   case A2XX_VOP_MIN: return minimum(a[i], b[i]);
   case A2XX_VOP_FRAC: return a[i] - floorf(a[i]);
   case A2XX_VOP_TRUNC: return truncf(a[i]);
   case A2XX_VOP_FLOOR: return floorf(a[i]);
   case A2XX_VOP_MULADD: return multiply(a[i], b[i]) + c[i];
   case A2XX_VOP_DOT4: return dot(a, b, 4);
   case A2XX_VOP_DOT3: return dot(a, b, 3);
   case A2XX_VOP_DOT2ADD: return dot(a, b, 2) + c[0];
   case A2XX_VOP_CUBE: return cube(a[2], a[3], a[0], i);
   case A2XX_VOP_MAX4: return maximum(maximum(a[0], a[1]), maximum(a[2], a[3]));
   case A2XX_VOP_DST: return (float[]){ 1, multiply(a[1], b[1]), a[2], b[3] }[i];
   default: return holds(op - A2XX_VOP_SETE, a[i], b[i]);
   }
}

static unsigned result_operand_lanes(enum a2xx_vector_op op, unsigned index, unsigned mask)
{
   if (!mask || index >= a2xx_vector_ops[op].sources)
      return 0;
   if (a2xx_vector_ops[op].effect == A2XX_EFFECT_PREDICATE)
      return X;
   if (a2xx_vector_ops[op].effect == A2XX_EFFECT_KILL)
      return X | Y | Z | W;

   switch (op) {
   case A2XX_VOP_DOT4:
   case A2XX_VOP_MAX4:
   case A2XX_VOP_CUBE: return X | Y | Z | W;
   case A2XX_VOP_DOT3: return X | Y | Z;
   case A2XX_VOP_DOT2ADD: return index == 2 ? X : X | Y;
   case A2XX_VOP_DST: return mask & (index ? Y | W : Y | Z);
   default: return mask;
   }
}

static unsigned effect_operand_lanes(enum a2xx_vector_op op, unsigned index)
{
   switch (a2xx_vector_ops[op].effect) {
   case A2XX_EFFECT_PREDICATE: return index < 2 ? W : 0;
   case A2XX_EFFECT_KILL: return index < 2 ? X | Y | Z | W : 0;
   case A2XX_EFFECT_ADDRESS: return index == 0 ? W : 0;
   default: return 0;
   }
}

unsigned a2xx_vector_operand_lanes(enum a2xx_vector_op op, unsigned index, unsigned mask)
{
   return result_operand_lanes(op, index, mask) | effect_operand_lanes(op, index);
}

static bool lane_is_poison(enum a2xx_vector_op op, const struct a2xx_value operands[3],
                           unsigned lane)
{
   /* A select passes on only the operand that it takes, and a push ignores B in a thread that is
    * already switched off. */
   unsigned ignored = 3;
   if (is_select(op))
      ignored = selects_b(op, flush(operands[0].lanes[lane])) ? 2 : 1;
   else if (a2xx_vector_ops[op].effect == A2XX_EFFECT_PREDICATE && operands[0].lanes[0] != 0)
      ignored = 1;

   bool poison = false;
   for (unsigned i = 0; i < 3; i++)
      poison |= i != ignored && operands[i].poison & result_operand_lanes(op, i, 1u << lane);
   return poison;
}

struct a2xx_result a2xx_compute_vector(enum a2xx_vector_op op, unsigned mask,
                                       const struct a2xx_value operands[3])
{
   float in[3][4] = { 0 };
   unsigned poison = 0;
   for (unsigned i = 0; i < a2xx_vector_ops[op].sources; i++) {
      poison |= operands[i].poison;
      for (unsigned lane = 0; lane < 4; lane++)
         in[i][lane] = flush(operands[i].lanes[lane]);
   }

   struct a2xx_result result = { 0 };
   gir_for_each_bit (lane, mask) {
      result.value.lanes[lane] = flush(vector_lane(op, in[0], in[1], in[2], lane));
      result.value.poison |= (unsigned)(poison && lane_is_poison(op, operands, lane)) << lane;
   }

   unsigned deciding = 2;
   switch (a2xx_vector_ops[op].effect) {
   case A2XX_EFFECT_PREDICATE:
      result.effect.value = pushes(op, in[0], in[1], 3);
      deciding = in[0][3] == 0 ? 2 : 1;
      break;
   case A2XX_EFFECT_KILL: result.effect.value = kills(op, in[0], in[1]); break;
   case A2XX_EFFECT_ADDRESS: result.effect.value = to_address(in[0][3] + 0.5f); break;
   default: return result;
   }
   result.effect.defined = true;
   for (unsigned i = 0; i < deciding; i++)
      result.effect.defined &= !(operands[i].poison & effect_operand_lanes(op, i));
   return result;
}

static float replace_infinity(float value, float magnitude)
{
   return isinf(value) ? copysignf(magnitude, value) : value;
}

static float scalar_predicate(enum a2xx_scalar_op op, float a, float *predicate)
{
   switch (op) {
   case A2XX_SOP_PRED_INV: *predicate = a == 1; return a == 1 ? 0 : a == 0 ? 1 : a;
   case A2XX_SOP_PRED_POP: *predicate = a - 1 <= 0; return a - 1 <= 0 ? 0 : a - 1;
   case A2XX_SOP_PRED_CLEAR: *predicate = 0; return FLT_MAX;
   case A2XX_SOP_PRED_RESTORE: *predicate = a == 0; return a;
   default:
      *predicate = holds(predicate_relations[op - A2XX_SOP_PRED_E], a, 0);
      return 1 - *predicate;
   }
}

static float scalar_value(enum a2xx_scalar_op op, float a, float b, float previous, float *effect)
{
   if (a2xx_scalar_ops[op].effect == A2XX_EFFECT_PREDICATE)
      return scalar_predicate(op, a, effect);
   if (a2xx_scalar_ops[op].effect == A2XX_EFFECT_KILL)
      return *effect = op == A2XX_SOP_KILLONE ? a == 1 : holds(op - A2XX_SOP_KILLE, a, 0);

   switch (a2xx_is_const_form(op) ? op & ~1u : op) {
   case A2XX_SOP_ADD:
   case A2XX_SOP_ADD_CONST_0: return a + b;
   case A2XX_SOP_SUB:
   case A2XX_SOP_SUB_CONST_0: return a - b;
   case A2XX_SOP_MUL:
   case A2XX_SOP_MUL_CONST_0: return multiply(a, b);
   case A2XX_SOP_ADD_PREV: return a + previous;
   case A2XX_SOP_SUB_PREV: return a - previous;
   case A2XX_SOP_MUL_PREV: return multiply(a, previous);
   case A2XX_SOP_MUL_PREV2:
      return previous == -FLT_MAX || !isfinite(previous) || !isfinite(b) || b <= 0
                ? -FLT_MAX
                : multiply(a, previous);
   case A2XX_SOP_RETAIN_PREV: return previous;
   case A2XX_SOP_MAX: return maximum(a, b);
   case A2XX_SOP_MIN: return minimum(a, b);
   case A2XX_SOP_MOVA: *effect = to_address(a + 0.5f); return maximum(a, b);
   case A2XX_SOP_MOVA_FLOOR: *effect = to_address(a); return maximum(a, b);
   case A2XX_SOP_FRAC: return a - floorf(a);
   case A2XX_SOP_TRUNC: return truncf(a);
   case A2XX_SOP_FLOOR: return floorf(a);
   case A2XX_SOP_EXP: return exp2f(a);
   case A2XX_SOP_LOG: return log2f(a);
   case A2XX_SOP_LOG_CLAMP: return a == 0 ? -FLT_MAX : log2f(a);
   case A2XX_SOP_RECIP: return 1 / a;
   case A2XX_SOP_RECIP_CLAMP: return replace_infinity(1 / a, FLT_MAX);
   case A2XX_SOP_RECIP_FF: return replace_infinity(1 / a, 0);
   case A2XX_SOP_RSQ: return 1 / sqrtf(a);
   case A2XX_SOP_RSQ_CLAMP: return replace_infinity(1 / sqrtf(a), FLT_MAX);
   case A2XX_SOP_RSQ_FF: return replace_infinity(1 / sqrtf(a), 0);
   case A2XX_SOP_SQRT: return sqrtf(a);
   case A2XX_SOP_SIN: return sinf(a);
   case A2XX_SOP_COS: return cosf(a);
   default: return holds(op - A2XX_SOP_SETE, a, 0);
   }
}

unsigned a2xx_scalar_operand_lanes(enum a2xx_scalar_op op)
{
   return (unsigned[]){ 0, W, W | X }[a2xx_scalar_ops[op].sources];
}

struct a2xx_result a2xx_compute_scalar(enum a2xx_scalar_op op, const struct a2xx_value *operand,
                                       struct a2xx_scalar previous)
{
   struct a2xx_result result = { 0 };
   float a = flush(operand->lanes[3]), b = flush(operand->lanes[0]);
   float value = flush(scalar_value(op, a, b, previous.value, &result.effect.value));

   unsigned poison = operand->poison & a2xx_scalar_operand_lanes(op);
   result.effect.defined = !(poison & W);
   if (a2xx_scalar_ops[op].feature == A2XX_FEATURE_PREVIOUS_SCALAR)
      poison |= !previous.defined;
   if (op == A2XX_SOP_SIN || op == A2XX_SOP_COS)
      poison |= fabsf(a) > LARGEST_ANGLE;
   result.value = (struct a2xx_value){ { value, value, value, value }, poison ? 0xf : 0 };
   return result;
}
