/* The operations, a lane of a whole wave at a time, and which operand lanes each depends on. */
#include "model/a2xx/arith.h"

#include "util/bits.h"

#include <float.h>
#include <math.h>

enum { X = 1, Y = 2, Z = 4, W = 8 };

/* Pi, and what rounding can add to it in a range reduction. */
#define LARGEST_ANGLE 3.1416f

static const struct a2xx_lane zero;

/* Sets each quad of `out` to `value`, in terms of a, b and c: those of the lanes x, y and z. */
#define EACH(value)                                                                     \
   for (unsigned q = 0; q < quads; q++) {                                               \
      __attribute__((unused)) float4 a = x->quads[q], b = y->quads[q], c = z->quads[q]; \
      out->quads[q] = a2xx_flush(value);                                                \
   }

static inline float4 truth(int4 condition)
{
   return float4_select(condition, float4_all(1), float4_all(0));
}

static inline float4 multiply(float4 a, float4 b)
{
   return float4_select((a == 0) | (b == 0), float4_all(0), a * b);
}

static inline float4 maximum(float4 a, float4 b)
{
   return float4_select(a >= b, a, b);
}

static inline float4 with_sign_of(float4 magnitude, float4 value)
{
   return (float4)((int4)magnitude | ((int4)value & INT32_MIN));
}

/* From 2^23 up every float is whole, and below that adding 2^23 rounds to a whole number. */
static inline float4 truncated(float4 a)
{
   float4 size = float4_abs(a), nearest = size + 0x1p23f - 0x1p23f;
   return float4_select(size < 0x1p23f, with_sign_of(nearest - truth(nearest > size), a), a);
}

static inline float4 floored(float4 a)
{
   float4 whole = truncated(a);
   return whole - truth(whole > a);
}

static inline float4 on_host(float (*function)(float), float4 a)
{
   return (float4){ function(a[0]), function(a[1]), function(a[2]), function(a[3]) };
}

static inline float4 replace_infinity(float4 value, float magnitude)
{
   return float4_select(float4_abs(value) == INFINITY, with_sign_of(float4_all(magnitude), value),
                        value);
}

static inline float4 to_address(float4 value)
{
   return float4_min(float4_max(floored(value), float4_all(-256)), float4_all(255));
}

static inline int4 selects_b(enum a2xx_vector_op op, float4 a)
{
   return op == A2XX_VOP_CNDE ? a == 0 : op == A2XX_VOP_CNDGTE ? a >= 0 : a > 0;
}

/* A select passes on only the poison of the operand that it takes. */
static a2xx_threads poison_of_select(enum a2xx_vector_op op, unsigned quads,
                                     const struct a2xx_lane *x, const struct a2xx_lane *y,
                                     const struct a2xx_lane *z)
{
   a2xx_threads takes_b = 0;
   for (unsigned q = 0; y->poison != z->poison && q < quads; q++)
      takes_b |= a2xx_quad_threads(selects_b(op, x->quads[q]), q);
   return x->poison | (y->poison & takes_b) | (z->poison & ~takes_b);
}

/* The vector operations whose lanes are independent. Unused operands are `zero`. Gives `out`, which
 * may be an operand unless this is a select. */
static const struct a2xx_lane *lanewise(enum a2xx_vector_op op, unsigned quads,
                                        struct a2xx_lane *out, const struct a2xx_lane *x,
                                        const struct a2xx_lane *y, const struct a2xx_lane *z)
{
   out->poison = x->poison | y->poison | z->poison;
   switch (op) {
   case A2XX_VOP_ADD: EACH(a + b) break;
   case A2XX_VOP_MUL: EACH(multiply(a, b)) break;
   case A2XX_VOP_MULADD: EACH(a2xx_flush(multiply(a, b)) + c) break;
   case A2XX_VOP_MAX:
   case A2XX_VOP_MOVA: EACH(maximum(a, b)) break;
   case A2XX_VOP_MIN: EACH(float4_min(a, b)) break;
   case A2XX_VOP_SETE: EACH(truth(a == b)) break;
   case A2XX_VOP_SETGT: EACH(truth(a > b)) break;
   case A2XX_VOP_SETGTE: EACH(truth(a >= b)) break;
   case A2XX_VOP_SETNE: EACH(truth(a != b)) break;
   case A2XX_VOP_FRAC: EACH(a - floored(a)) break;
   case A2XX_VOP_TRUNC: EACH(truncated(a)) break;
   case A2XX_VOP_FLOOR: EACH(floored(a)) break;
   default:
      out->poison = poison_of_select(op, quads, x, y, z);
      EACH(float4_select(selects_b(op, a), b, c))
   }
   return out;
}

static void fill(struct a2xx_lane *out, unsigned quads, float value)
{
   out->poison = 0;
   for (unsigned q = 0; q < quads; q++)
      out->quads[q] = float4_all(value);
}

static void dot(unsigned quads, struct a2xx_lane *out, const struct a2xx_lane *const *a,
                const struct a2xx_lane *const *b, unsigned count)
{
   lanewise(A2XX_VOP_MUL, quads, out, a[0], b[0], &zero);
   for (unsigned i = 1; i < count; i++)
      lanewise(A2XX_VOP_MULADD, quads, out, a[i], b[i], out);
}

/* Gives (t, s, twice the major axis, face). */
static void cube(unsigned quads, struct a2xx_lane out[4], const struct a2xx_lane *const *operand)
{
   for (unsigned q = 0; q < quads; q++) {
      float4 x = operand[2]->quads[q], y = operand[3]->quads[q], z = operand[0]->quads[q];
      int4 on_z = (float4_abs(z) >= float4_abs(x)) & (float4_abs(z) >= float4_abs(y));
      int4 on_y = ~on_z & (float4_abs(y) >= float4_abs(x));
      float4 major = float4_select(on_z, z, float4_select(on_y, y, x));
      float4 sign = 1 - 2 * truth(major < 0);
      out[0].quads[q] = float4_select(on_y, z * sign, -y);
      out[1].quads[q] = float4_select(on_z, x * sign, float4_select(on_y, x, -z * sign));
      out[2].quads[q] = 2 * major;
      out[3].quads[q] = 4 * truth(on_z) + 2 * truth(on_y) + truth(major < 0);
   }
   for (unsigned i = 0; i < 4; i++)
      out[i].poison = operand[0]->poison | operand[2]->poison | operand[3]->poison;
}

/* The counter after an inner `if`. In a thread that is already switched off it ignores `test`. */
static const struct a2xx_lane *push(enum a2xx_vector_op op, unsigned quads, struct a2xx_lane *out,
                                    const struct a2xx_lane *counter, const struct a2xx_lane *test)
{
   static const uint8_t comparisons[] = { A2XX_VOP_SETE, A2XX_VOP_SETNE, A2XX_VOP_SETGT,
                                          A2XX_VOP_SETGTE };
   struct a2xx_lane fails, deeper;
   lanewise(comparisons[op - A2XX_VOP_PUSH_E], quads, &fails, test, &zero, &zero);
   lanewise(A2XX_VOP_SETE, quads, &fails, &fails, &zero, &zero);
   fill(&deeper, quads, 1);
   lanewise(A2XX_VOP_ADD, quads, &deeper, &deeper, counter, &zero);
   return lanewise(A2XX_VOP_CNDE, quads, out, counter, &fails, &deeper);
}

static const struct a2xx_lane *any_holds(enum a2xx_vector_op comparison, unsigned quads,
                                         struct a2xx_lane *out, const struct a2xx_lane *const *a,
                                         const struct a2xx_lane *const *b)
{
   struct a2xx_lane holds;
   fill(out, quads, 0);
   for (unsigned i = 0; i < 4; i++)
      lanewise(A2XX_VOP_MAX, quads, out, out,
               lanewise(comparison, quads, &holds, a[i], b[i], &zero), &zero);
   return out;
}

static const struct a2xx_lane *address(unsigned quads, struct a2xx_lane *out,
                                       const struct a2xx_lane *x, float rounding)
{
   for (unsigned q = 0; q < quads; q++)
      out->quads[q] = to_address(x->quads[q] + rounding);
   out->poison = x->poison;
   return out;
}

/* Gives false unless the operation has one value, which it leaves in storage[0], for all lanes. */
static bool reduce(enum a2xx_vector_op op, unsigned quads, const struct a2xx_lane *const *a,
                   struct a2xx_result *result)
{
   const struct a2xx_lane *const *b = a + 4, *const *c = a + 8;
   struct a2xx_lane *out = result->storage, *spare = out + 1;
   if (a2xx_vector_ops[op].effect == A2XX_EFFECT_KILL) {
      result->effect = any_holds(op - A2XX_VOP_KILLE + A2XX_VOP_SETE, quads, out, a, b);
   } else if (op == A2XX_VOP_DOT4 || op == A2XX_VOP_DOT3) {
      dot(quads, out, a, b, op == A2XX_VOP_DOT4 ? 4 : 3);
   } else if (op == A2XX_VOP_DOT2ADD) {
      dot(quads, out, a, b, 2);
      lanewise(A2XX_VOP_ADD, quads, out, out, c[0], &zero);
   } else if (op == A2XX_VOP_MAX4) {
      lanewise(A2XX_VOP_MAX, quads, out, a[0], a[1], &zero);
      lanewise(A2XX_VOP_MAX, quads, spare, a[2], a[3], &zero);
      lanewise(A2XX_VOP_MAX, quads, out, out, spare, &zero);
   } else {
      return false;
   }
   return true;
}

void a2xx_compute_vector(enum a2xx_vector_op op, unsigned mask, unsigned quads,
                         const struct a2xx_lane *const operands[12], struct a2xx_result *result)
{
   const struct a2xx_lane *const *a = operands, *const *b = operands + 4, *const *c = operands + 8;
   const struct a2xx_op_info *info = &a2xx_vector_ops[op];
   struct a2xx_lane *out = result->storage;
   bool replicates = true;
   if (info->effect == A2XX_EFFECT_PREDICATE) {
      result->effect = push(op, quads, &out[1], a[3], b[3]);
      if (mask)
         push(op, quads, out, a[0], b[0]);
   } else {
      replicates = reduce(op, quads, a, result);
   }
   for (unsigned i = 0; i < 4; i++)
      result->lanes[i] = &out[replicates ? 0 : i];
   if (replicates)
      return;

   if (op == A2XX_VOP_CUBE) {
      cube(quads, out, a);
   } else if (op == A2XX_VOP_DST) {
      fill(&out[0], quads, 1);
      if (mask & Y)
         lanewise(A2XX_VOP_MUL, quads, &out[1], a[1], b[1], &zero);
      if (mask & Z)
         out[2] = *a[2];
      if (mask & W)
         out[3] = *b[3];
   } else {
      gir_for_each_bit (i, mask)
         lanewise(op, quads, &out[i], a[i], info->sources > 1 ? b[i] : &zero,
                  info->sources > 2 ? c[i] : &zero);
   }
   if (op == A2XX_VOP_MOVA)
      result->effect = address(quads, &out[4], a[3], 0.5f);
}

static inline float4 lit_product(float4 a, float4 b, float4 previous)
{
   int4 usable = (previous > -FLT_MAX) & (previous < INFINITY) & (b > 0) & (b < INFINITY);
   return float4_select(usable, multiply(a, previous), float4_all(-FLT_MAX));
}

/* c is the previous scalar. The predicate operations give 0 exactly where they set it. */
static void scalar_value(enum a2xx_scalar_op op, unsigned quads, struct a2xx_lane *out,
                         const struct a2xx_lane *x, const struct a2xx_lane *y,
                         const struct a2xx_lane *z)
{
   switch (a2xx_is_const_form(op) ? op & ~1u : op) {
   case A2XX_SOP_ADD:
   case A2XX_SOP_ADD_CONST_0: EACH(a + b) break;
   case A2XX_SOP_SUB:
   case A2XX_SOP_SUB_CONST_0: EACH(a - b) break;
   case A2XX_SOP_MUL:
   case A2XX_SOP_MUL_CONST_0: EACH(multiply(a, b)) break;
   case A2XX_SOP_ADD_PREV: EACH(a + c) break;
   case A2XX_SOP_SUB_PREV: EACH(a - c) break;
   case A2XX_SOP_MUL_PREV: EACH(multiply(a, c)) break;
   case A2XX_SOP_MUL_PREV2: EACH(lit_product(a, b, c)) break;
   case A2XX_SOP_RETAIN_PREV: EACH(c) break;
   case A2XX_SOP_MAX:
   case A2XX_SOP_MOVA:
   case A2XX_SOP_MOVA_FLOOR: EACH(maximum(a, b)) break;
   case A2XX_SOP_MIN: EACH(float4_min(a, b)) break;
   case A2XX_SOP_SETE:
   case A2XX_SOP_KILLE:
   case A2XX_SOP_PRED_NE: EACH(truth(a == 0)) break;
   case A2XX_SOP_SETNE:
   case A2XX_SOP_KILLNE:
   case A2XX_SOP_PRED_E: EACH(truth(a != 0)) break;
   case A2XX_SOP_SETGT:
   case A2XX_SOP_KILLGT: EACH(truth(a > 0)) break;
   case A2XX_SOP_SETGTE:
   case A2XX_SOP_KILLGTE: EACH(truth(a >= 0)) break;
   case A2XX_SOP_KILLONE: EACH(truth(a == 1)) break;
   case A2XX_SOP_PRED_GT: EACH(truth(~(a > 0))) break;
   case A2XX_SOP_PRED_GTE: EACH(truth(~(a >= 0))) break;
   case A2XX_SOP_PRED_INV: EACH(float4_select((a == 0) | (a == 1), 1 - a, a)) break;
   case A2XX_SOP_PRED_POP: EACH(float4_select(a - 1 <= 0, float4_all(0), a - 1)) break;
   case A2XX_SOP_PRED_CLEAR: EACH(float4_all(FLT_MAX)) break;
   case A2XX_SOP_PRED_RESTORE: EACH(a) break;
   case A2XX_SOP_FRAC: EACH(a - floored(a)) break;
   case A2XX_SOP_TRUNC: EACH(truncated(a)) break;
   case A2XX_SOP_FLOOR: EACH(floored(a)) break;
   case A2XX_SOP_EXP: EACH(on_host(exp2f, a)) break;
   case A2XX_SOP_LOG: EACH(on_host(log2f, a)) break;
   case A2XX_SOP_LOG_CLAMP: EACH(float4_max(float4_all(-FLT_MAX), on_host(log2f, a))) break;
   case A2XX_SOP_RECIP: EACH(1 / a) break;
   case A2XX_SOP_RECIP_CLAMP: EACH(replace_infinity(1 / a, FLT_MAX)) break;
   case A2XX_SOP_RECIP_FF: EACH(replace_infinity(1 / a, 0)) break;
   case A2XX_SOP_RSQ: EACH(1 / on_host(sqrtf, a)) break;
   case A2XX_SOP_RSQ_CLAMP: EACH(replace_infinity(1 / on_host(sqrtf, a), FLT_MAX)) break;
   case A2XX_SOP_RSQ_FF: EACH(replace_infinity(1 / on_host(sqrtf, a), 0)) break;
   case A2XX_SOP_SQRT: EACH(on_host(sqrtf, a)) break;
   case A2XX_SOP_SIN: EACH(on_host(sinf, a)) break;
   case A2XX_SOP_COS: EACH(on_host(cosf, a)) break;
   }
}

void a2xx_compute_scalar(enum a2xx_scalar_op op, unsigned quads, const struct a2xx_lane *a,
                         const struct a2xx_lane *b, const struct a2xx_lane *previous,
                         struct a2xx_result *result)
{
   const struct a2xx_op_info *info = &a2xx_scalar_ops[op];
   a = info->sources > 0 ? a : &zero;
   b = info->sources > 1 ? b : &zero;
   previous = info->feature == A2XX_FEATURE_PREVIOUS_SCALAR ? previous : &zero;

   struct a2xx_lane *out = result->storage;
   scalar_value(op, quads, out, a, b, previous);
   out->poison = a->poison | b->poison | previous->poison;
   for (unsigned q = 0; (op == A2XX_SOP_SIN || op == A2XX_SOP_COS) && q < quads; q++)
      out->poison |= a2xx_quad_threads(float4_abs(a->quads[q]) > LARGEST_ANGLE, q);

   for (unsigned i = 0; i < 4; i++)
      result->lanes[i] = out;
   result->effect = info->effect == A2XX_EFFECT_ADDRESS
                       ? address(quads, &out[1], a, op == A2XX_SOP_MOVA ? 0.5f : 0)
                       : out;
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

unsigned a2xx_scalar_operand_lanes(enum a2xx_scalar_op op)
{
   return (unsigned[]){ 0, W, W | X }[a2xx_scalar_ops[op].sources];
}
