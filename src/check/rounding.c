#include "check/rounding.h"

#include "util/half.h"

#include <float.h>
#include <math.h>

static const struct format {
   int digits;
   float smallest, largest;
} formats[CHECK_PRECISION_COUNT] = {
   [CHECK_FP32] = { FLT_MANT_DIG, FLT_MIN, FLT_MAX },
   [CHECK_FP16] = { 11, GIR_HALF_MIN_NORMAL, GIR_HALF_MAX },
};

struct check_noise check_make_noise(enum check_precision precision, unsigned attempt, uint64_t seed)
{
   /* Little noise shows what much noise hides: values that round to the same, and a long sum that
    * has stopped growing. */
   static const float ulps[] = { 2, 0, 4, 0.5f, 4, 1, 2 };
   return (struct check_noise){ precision,
                                ldexpf(ulps[attempt % GIR_COUNT_OF(ulps)],
                                       1 - formats[precision].digits),
                                attempt % 2,
                                seed + attempt,
                                { seed + attempt } };
}

/* Whether the product of two such numbers is exact. */
static bool is_short(const struct check_noise *noise, float value)
{
   return !(gir_float_bits(value) & gir_mask(FLT_MANT_DIG - formats[noise->precision].digits / 2));
}

static float fit(const struct check_noise *noise, float value)
{
   const struct format *format = &formats[noise->precision];
   if (fabsf(value) < format->smallest)
      return 0;
   if (fabsf(value) > format->largest)
      return NAN;
   return noise->every_step && noise->precision == CHECK_FP16
             ? gir_half_to_float(gir_float_to_half(value))
             : value;
}

static float shake(struct check_noise *noise, float value, float magnitude)
{
   /* Real rounding treats equal values alike, so its errors do not average out in a loop. */
   struct check_random by_value = { noise->seed + ((uint64_t)gir_float_bits(value) << 32) };
   struct check_random *random = noise->every_step ? &by_value : &noise->random;
   return fit(noise, value + magnitude * check_random_between(random, -noise->size, noise->size));
}

float check_blur(struct check_noise *noise, float value)
{
   return is_short(noise, value) ? fit(noise, value) : shake(noise, value, value);
}

void check_blur_direction(struct check_noise *noise, float direction[3])
{
   float major = fmaxf(fabsf(direction[0]), fmaxf(fabsf(direction[1]), fabsf(direction[2])));
   for (unsigned i = 0; noise->adds_offsets && i < 3; i++)
      direction[i] = shake(noise, direction[i], major);
}

static float operand(const struct gir_float_step *step, unsigned index, unsigned lane)
{
   return (float)gir_lane_as_float(step->operands[index].lanes[lane],
                                   step->operands[index].bit_size);
}

static bool is_division(enum gir_op op)
{
   return op == GIR_OP_fdiv || op == GIR_OP_fmod;
}

/* These come from tables and reciprocals, and may miss even a short result. */
static bool is_approximate(const struct gir_float_step *step, unsigned lane)
{
   if (is_division(step->instr->op))
      return gir_float_bits(operand(step, 1, lane)) & gir_mask(FLT_MANT_DIG - 1);
   return gir_op_has(step->instr->op, GIR_TRANSCENDENTAL);
}

static bool sums_products(enum gir_op op)
{
   return op == GIR_OP_fdot || op == GIR_OP_ffma;
}

/* A GPU takes several steps for these, and an error in the first is like one in the operands. */
static bool has_inner_steps(enum gir_op op)
{
   return sums_products(op) || is_division(op) || op == GIR_OP_flrp ||
          gir_op_has(op, GIR_TRANSCENDENTAL | GIR_REDUCES);
}

static bool rounds(enum gir_op op)
{
   return has_inner_steps(op) || op == GIR_OP_fadd || op == GIR_OP_fmul || op == GIR_OP_ffract;
}

/* Whether a step inside the operation leaves the range, though the result might not. */
static bool inner_step_overflows(const struct check_noise *noise, const struct gir_float_step *step,
                                 unsigned lane)
{
   const struct format *format = &formats[noise->precision];
   enum gir_op op = step->instr->op;
   if (sums_products(op))
      return fabsf(operand(step, 0, lane) * operand(step, 1, lane)) > format->largest / 2;
   if (op == GIR_OP_flrp)
      return fmaxf(fabsf(operand(step, 0, lane)), fabsf(operand(step, 1, lane))) *
                (1 + fabsf(operand(step, 2, lane))) >
             format->largest / 2;
   return is_division(op) &&
          (fabsf(operand(step, 1, lane)) * format->smallest > 1 ||
           fabsf(operand(step, 0, lane) / operand(step, 1, lane)) > format->largest);
}

/* What a sum loses when its smallest products are flushed to zero. */
static float flushed_products(const struct check_noise *noise, const struct gir_float_step *step,
                              unsigned lanes)
{
   float lost = 0;
   gir_for_each_bit (lane, sums_products(step->instr->op) ? lanes : 0) {
      float product = operand(step, 0, lane) * operand(step, 1, lane);
      lost += fabsf(product) < formats[noise->precision].smallest ? product : 0;
   }
   return lost;
}

/* The size of terms that are rounded and then cancel, and that noise in the operands cannot reach:
 * a derivative's other pixel, what a modulus takes away, and the difference in a + t * (b - a). */
static float cancelled_terms(const struct check_noise *noise, const struct gir_float_step *step,
                             unsigned lane)
{
   if (gir_op_has(step->instr->op, GIR_DERIVATIVE))
      return 2 * fabsf(operand(step, 0, lane));
   if (step->instr->op == GIR_OP_fmod && is_approximate(step, lane))
      return fabsf(operand(step, 0, lane));
   if (step->instr->op != GIR_OP_flrp)
      return 0;
   float a = operand(step, 0, lane), b = operand(step, 1, lane);
   return is_short(noise, a) && is_short(noise, b) ? 0 : fabsf((b - a) * operand(step, 2, lane));
}

/* Such a zero has underflowed, which it might not in another order. A root would then tell. */
static bool cannot_be_zero(const struct gir_float_step *step, unsigned lane)
{
   switch (step->instr->op) {
   case GIR_OP_fexp2: return true;
   case GIR_OP_fpow:
   case GIR_OP_fdiv: return operand(step, 0, lane) != 0;
   case GIR_OP_fmul: return operand(step, 0, lane) != 0 && operand(step, 1, lane) != 0;
   default: return false;
   }
}

/* The lanes of the operands that make one of the result. */
static unsigned lanes_behind(const struct gir_float_step *step, unsigned lane)
{
   return gir_op_has(step->instr->op, GIR_REDUCES) ? gir_mask(step->num_lanes) : 1u << lane;
}

/* A short result is not exact if it has swallowed a long operand, as 511 + 0.00001 does. */
static bool has_short_operands(const struct check_noise *noise, const struct gir_float_step *step,
                               unsigned lane)
{
   bool all = true;
   for (unsigned i = 0; i < step->instr->num_srcs; i++) {
      gir_for_each_bit (behind, lanes_behind(step, lane))
         all &= is_short(noise, operand(step, i, behind));
   }
   return all;
}

static void mark_lane(struct gir_float_step *step, unsigned operand_lane)
{
   step->undefined |= gir_op_has(step->instr->op, GIR_REDUCES) ? 1 : 1u << operand_lane;
}

static bool is_outside_domain(const struct gir_float_step *step, unsigned lane)
{
   switch (step->instr->op) {
   case GIR_OP_fpow:
      return operand(step, 0, lane) < 0 ||
             (operand(step, 0, lane) == 0 && operand(step, 1, lane) <= 0);
   case GIR_OP_f2u: return operand(step, 0, lane) < 0 || operand(step, 0, lane) > 0x1p24f;
   case GIR_OP_f2i: return fabsf(operand(step, 0, lane)) > 0x1p24f;
   default: return false;
   }
}

/* GPUs take angles in turns, so it is those that are rounded. */
static enum gir_op in_turns(enum gir_op op)
{
   return op == GIR_OP_fsin ? GIR_OP_fsin_turns : op == GIR_OP_fcos ? GIR_OP_fcos_turns : op;
}

/* Such an angle has lost its fraction, and the half turn that a range reduction adds is lost too.
 */
static bool is_whole_by_size(const struct check_noise *noise, float turns)
{
   return fabsf(turns) >= ldexpf(1, formats[noise->precision].digits - 1);
}

/* A whole turn then has a sine of exactly 0. What is left of an offset angle is rounded anew, on
 * its way back to radians, however few digits it had. */
static float drop_whole_turns(struct check_noise *noise, float turns)
{
   if (!noise->adds_offsets)
      return turns - rintf(turns);
   float offset = turns + 0.5f;
   return shake(noise, offset - floorf(offset), 0.5f) - 0.5f;
}

/* A threshold too small for fp16 becomes its least number, not 0: see docs/float-rules.md. Runs
 * take turns at which operand that is. */
static bool is_raised(const struct check_noise *noise, const struct gir_float_step *step,
                      unsigned index, unsigned lane)
{
   enum gir_op op = step->instr->op;
   bool has_threshold = op == GIR_OP_flt || op == GIR_OP_fge || op == GIR_OP_slt ||
                        op == GIR_OP_sge || op == GIR_OP_fmin || op == GIR_OP_fmax;
   float size = fabsf(operand(step, index, lane));
   return has_threshold && noise->precision == CHECK_FP16 && !noise->every_step &&
          index == (noise->seed >> 1 & 1) && size > 0 && size < GIR_HALF_MIN_NORMAL;
}

static void recompute(struct check_noise *noise, struct gir_float_step *step)
{
   const struct gir_instr *instr = step->instr;
   enum gir_op op = in_turns(instr->op);
   float scale = op == instr->op ? 1 : (float)(0.5 / M_PI);
   uint64_t lanes[GIR_MAX_ALU_SRCS][GIR_MAX_COMPONENTS];
   struct gir_operand blurred[GIR_MAX_ALU_SRCS];
   for (unsigned i = 0; i < instr->num_srcs; i++) {
      blurred[i] = (struct gir_operand){ lanes[i], 32 };
      for (unsigned lane = 0; lane < step->num_lanes; lane++) {
         float value = operand(step, i, lane) * scale;
         if (is_raised(noise, step, i, lane))
            value = copysignf(GIR_HALF_MIN_NORMAL, value);
         value = is_approximate(step, lane) ? shake(noise, value, value) : check_blur(noise, value);
         lanes[i][lane] = gir_float_bits(op == instr->op ? value : drop_whole_turns(noise, value));
         if (isnan(value) || isnan(fit(noise, operand(step, i, lane))) ||
             inner_step_overflows(noise, step, lane) ||
             (op != instr->op && is_whole_by_size(noise, value)))
            mark_lane(step, lane);
      }
   }
   gir_eval_alu(op, step->num_lanes, blurred, instr->bit_size, step->result);
}

void check_blur_step(struct check_noise *noise, struct gir_float_step *step)
{
   const struct gir_instr *instr = step->instr;
   bool is_derivative = gir_op_has(instr->op, GIR_DERIVATIVE);
   bool reads_floats = gir_op_infos[instr->op].src_types[0] == GIR_FLOAT;

   for (unsigned lane = 0; lane < instr->num_components; lane++)
      step->undefined |= (unsigned)is_outside_domain(step, lane) << lane;

   /* Constants, uniforms and varyings are fp32, so only fp16 changes them as they are read. */
   if (reads_floats && !is_derivative &&
       (noise->precision == CHECK_FP16 || has_inner_steps(instr->op)))
      recompute(noise, step);

   for (unsigned lane = 0; (is_derivative || rounds(instr->op)) && lane < instr->num_components;
        lane++) {
      float value = (float)gir_lane_as_float(step->result[lane], instr->bit_size);
      if (noise->every_step)
         value -= flushed_products(noise, step, lanes_behind(step, lane));
      else if (value == 0 && noise->precision == CHECK_FP32 && cannot_be_zero(step, lane))
         value = copysignf(2 * FLT_MIN, value);

      float cancelled = cancelled_terms(noise, step, lane);
      value = cancelled || is_approximate(step, lane) || !has_short_operands(noise, step, lane)
                 ? shake(noise, value, fabsf(value) + cancelled)
                 : check_blur(noise, value);
      step->result[lane] = gir_lane_from_float(value, instr->bit_size);
   }
   check_mark_non_finite(step);
}

void check_mark_non_finite(struct gir_float_step *step)
{
   const struct gir_instr *instr = step->instr;
   if (gir_op_infos[instr->op].result_type != GIR_FLOAT)
      return;
   for (unsigned lane = 0; lane < instr->num_components; lane++)
      step->undefined |= (unsigned)!isfinite(gir_lane_as_float(step->result[lane], instr->bit_size))
                         << lane;
}

void check_mark_integer_operands(struct gir_float_step *step)
{
   for (unsigned i = 0; i < step->instr->num_srcs; i++) {
      for (unsigned lane = 0; lane < step->num_lanes; lane++) {
         int kind = fpclassify(operand(step, i, lane));
         if (gir_op_infos[step->instr->op].src_types[i] == GIR_FLOAT &&
             (kind == FP_SUBNORMAL || kind == FP_NAN))
            mark_lane(step, lane);
      }
   }
}

/* A few runs seldom reach the true edge, hence the margin. A value that can lose all its digits is
 * near a pole, and can be anything. */
float check_slack_of(float expected, float strayed)
{
   const float margin = 2;
   return strayed <= fmaxf(fabsf(expected), 1) ? margin * strayed : INFINITY;
}

bool check_slack_confirms(float expected, float slack)
{
   return slack <= 0x1p-11f * fmaxf(fabsf(expected), 1);
}
