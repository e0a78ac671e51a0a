/* Expands the float opcodes that four-lane GPUs lack into those that they have. */
#include "ir/passes/passes.h"
#include "ir/range.h"
#include "vec4/target.h"

#include <math.h>

static struct gir_src lane_by_lane(struct gir_builder *b, enum gir_op op, struct gir_src x)
{
   struct gir_src lanes[GIR_MAX_COMPONENTS];
   for (unsigned i = 0; i < x.num_components; i++)
      lanes[i] = gir_build_alu(b, op, 0, (const struct gir_src[]){ gir_channel(x, i) });
   return gir_vec(b, lanes, x.num_components);
}

/* A factor that fp16 cannot hold is applied in two steps, which the algebra leaves apart. */
static struct gir_src multiply(struct gir_builder *b, struct gir_src x, struct gir_src y, bool half)
{
   if (!half || !gir_is_const(b->impl, y) || y.num_components > GIR_MAX_SWIZZLE)
      return GIR_ALU(b, fmul, x, y);

   uint64_t steps[GIR_MAX_SWIZZLE];
   bool split = false;
   for (unsigned lane = 0; lane < y.num_components; lane++) {
      double factor = gir_const_float(b->impl, y, lane), step = 1;
      if (!gir_fits_half(factor) && isfinite(factor) && gir_fits_half(sqrt(fabs(factor)))) {
         step = ldexp(1, ilogb(factor) / 2);
         split = true;
      }
      steps[lane] = gir_lane_from_float(step, y.bit_size);
   }
   if (!split)
      return GIR_ALU(b, fmul, x, y);

   struct gir_src first = gir_build_const(b, steps, y.num_components, y.bit_size);
   struct gir_src partial = GIR_ALU(b, fmul, x, first);
   return GIR_ALU(b, fmul, partial, GIR_ALU(b, fdiv, y, first));
}

static struct gir_src divide(struct gir_builder *b, struct gir_src x, struct gir_src y, bool half)
{
   return multiply(b, x, lane_by_lane(b, GIR_OP_frcp, y), half);
}

static bool is_power_of_two(const struct gir_impl *impl, struct gir_src x)
{
   int exponent;
   return gir_is_const(impl, x) && gir_is_splat(x) &&
          frexp(gir_const_float(impl, x, 0), &exponent) == 0.5;
}

static struct gir_src modulo(struct gir_builder *b, struct gir_src x, struct gir_src y, bool half)
{
   struct gir_src quotient = divide(b, x, y, half);
   if (is_power_of_two(b->impl, y))
      return multiply(b, GIR_ALU(b, ffract, quotient), y, half);

   struct gir_src whole = GIR_ALU(b, fmul, GIR_ALU(b, ffloor, quotient), y);
   return GIR_ALU(b, fadd, x, GIR_ALU(b, fneg, whole));
}

static struct gir_src interpolate(struct gir_builder *b, const struct gir_src *srcs)
{
   struct gir_src span = GIR_ALU(b, fadd, srcs[1], GIR_ALU(b, fneg, srcs[0]));
   return GIR_ALU(b, fadd, srcs[0], GIR_ALU(b, fmul, span, srcs[2]));
}

static struct gir_src sign(struct gir_builder *b, struct gir_src x)
{
   struct gir_src zero = gir_float_like(b, 0, x);
   struct gir_src below = GIR_ALU(b, fneg, GIR_ALU(b, slt, x, zero));
   return GIR_ALU(b, fadd, below, GIR_ALU(b, slt, zero, x));
}

/* Rounding half up is one too many just where x / 2 ends in a quarter. */
static struct gir_src round_to_even(struct gir_builder *b, struct gir_src x)
{
   struct gir_src half = gir_float_like(b, 0.5, x), quarter = gir_float_like(b, 0.25, x);
   struct gir_src up = GIR_ALU(b, ffloor, GIR_ALU(b, fadd, x, half));
   struct gir_src excess = GIR_ALU(b, seq, GIR_ALU(b, ffract, GIR_ALU(b, fmul, x, half)), quarter);
   return GIR_ALU(b, fadd, up, GIR_ALU(b, fneg, excess));
}

/* Lane by lane, so that no lane waits for the others' logarithms. */
static struct gir_src power(struct gir_builder *b, struct gir_src x, struct gir_src y)
{
   struct gir_src lanes[GIR_MAX_COMPONENTS];
   for (unsigned i = 0; i < x.num_components; i++)
      lanes[i] = GIR_ALU(b, fexp2,
                         GIR_ALU(b, fmul, GIR_ALU(b, flog2, gir_channel(x, i)), gir_channel(y, i)));
   return gir_vec(b, lanes, x.num_components);
}

/* ---- Offsets such as vec2(-dx, 0) ---- */

/* The lanes of a `vec` that are negated, and above them those that are 0; or none at all, if
 * another is a constant or all are alike. */
static inline unsigned signed_lanes(const struct gir_impl *impl, struct gir_src x, bool zeros)
{
   if (!gir_is_alu(gir_instr(impl, x.def), GIR_OP_vec) || x.num_components > GIR_MAX_SWIZZLE)
      return 0;

   unsigned negated = 0, zero = 0, all = gir_mask(x.num_components);
   for (unsigned i = 0; i < x.num_components; i++) {
      struct gir_src lane = gir_chase_lane(impl, x, i);
      if (gir_is_const(impl, lane) && !(zeros && gir_is_float(impl, lane, 0)))
         return 0;
      zero |= (unsigned)gir_is_const(impl, lane) << i;
      negated |= (unsigned)gir_is_alu(gir_instr(impl, lane.def), GIR_OP_fneg) << i;
   }
   return zero == all ? 0 : negated | zero << GIR_MAX_SWIZZLE;
}

/* Gathering them would take moves, but a sum takes a product by 1, -1 and 0 for free. */
static struct gir_src as_product(struct gir_builder *b, struct gir_src x, unsigned signs)
{
   struct gir_src lanes[GIR_MAX_SWIZZLE], negated[GIR_MAX_ALU_SRCS];
   uint64_t factors[GIR_MAX_SWIZZLE];
   unsigned zero = signs >> GIR_MAX_SWIZZLE, first = gir_first_bit(~zero);
   for (unsigned i = 0; i < x.num_components; i++) {
      lanes[i] = gir_chase_lane(b->impl, x, zero >> i & 1 ? first : i);
      if (gir_match(b->impl, lanes[i], GIR_OP_fneg, negated))
         lanes[i] = negated[0];
      factors[i] = gir_lane_from_float(zero >> i & 1 ? 0 : signs >> i & 1 ? -1 : 1, x.bit_size);
   }
   struct gir_src sizes = gir_vec(b, lanes, x.num_components);
   return GIR_ALU(b, fmul, sizes, gir_build_const(b, factors, x.num_components, x.bit_size));
}

static struct gir_src add(struct gir_builder *b, const struct gir_src *srcs, bool zeros)
{
   unsigned index = !signed_lanes(b->impl, srcs[0], zeros),
            signs = signed_lanes(b->impl, srcs[index], zeros);
   return GIR_ALU(b, fadd, srcs[!index], signs ? as_product(b, srcs[index], signs) : srcs[index]);
}

struct gir_src v4_lower_alu(struct gir_builder *b, enum gir_op op, const struct gir_src *srcs,
                            bool half)
{
   struct gir_src x = srcs[0];
   switch (op) {
   case GIR_OP_fmul: return multiply(b, x, srcs[1], half);
   case GIR_OP_fdiv: return divide(b, x, srcs[1], half);
   case GIR_OP_fmod: return modulo(b, x, srcs[1], half);
   case GIR_OP_ffma: return GIR_ALU(b, fadd, multiply(b, x, srcs[1], half), srcs[2]);
   case GIR_OP_flrp: return interpolate(b, srcs);
   case GIR_OP_fsign: return sign(b, x);
   case GIR_OP_fround_even: return round_to_even(b, x);
   case GIR_OP_fpow: return power(b, x, srcs[1]);
   default: return lane_by_lane(b, op, x);
   }
}

/* ---- The pass ---- */

#define LACKED_BY_ALL                                                                           \
   (V4_OP(fdiv) | V4_OP(fmod) | V4_OP(ffma) | V4_OP(flrp) | V4_OP(fsign) | V4_OP(fround_even) | \
    V4_OP(fpow))

static inline bool has_wide_factor(const struct gir_impl *impl, struct gir_src factor)
{
   for (unsigned lane = 0; gir_is_const(impl, factor) && lane < factor.num_components; lane++) {
      if (!gir_fits_half(gir_const_float(impl, factor, lane)))
         return true;
   }
   return false;
}

/* Most instructions are ruled out by their opcode alone. */
static GIR_ALWAYS_INLINE bool is_replaced(const struct v4_lowering *lowering,
                                          const struct gir_impl *impl,
                                          const struct gir_instr *instr)
{
   if (instr->type != GIR_INSTR_ALU)
      return instr->type != GIR_INSTR_CONST && lowering->lacks_other(impl, instr);
   if (instr->op > GIR_OP_fneu)
      return false;
   if (lowering->lacked >> instr->op & 1 || LACKED_BY_ALL >> instr->op & 1)
      return true;

   const struct gir_src *srcs = gir_srcs(impl, instr);
   switch (instr->op) {
   case GIR_OP_fadd:
      return !(instr->flags & GIR_EXACT) && (signed_lanes(impl, srcs[0], lowering->zero_annuls) ||
                                             signed_lanes(impl, srcs[1], lowering->zero_annuls));
   case GIR_OP_fmul: return lowering->half && has_wide_factor(impl, srcs[1]);
   case GIR_OP_bcsel:
   case GIR_OP_fcsel: return lowering->selects_whole_vectors && !gir_is_splat(srcs[0]);
   case GIR_OP_fddy: return lowering->negates_fddy;
   default: return gir_op_has(instr->op, GIR_TRANSCENDENTAL) && instr->num_components > 1;
   }
}

static void replace(struct gir_rewriter *rw, gir_def def, const struct gir_instr *instr,
                    const struct v4_lowering *lowering)
{
   if (instr->type != GIR_INSTR_ALU) {
      rw->map[def] = lowering->other(rw, def, lowering->y_follows_rows);
      return;
   }

   struct gir_src srcs[GIR_MAX_ALU_SRCS];
   gir_rewrite_alu_srcs(rw, def, srcs);
   struct gir_src result = instr->op == GIR_OP_fadd ? add(rw->b, srcs, lowering->zero_annuls)
                                                    : lowering->alu(rw->b, instr->op, srcs);
   gir_rewrite_alu_result(
      rw, def,
      lowering->negates_fddy && instr->op == GIR_OP_fddy ? GIR_ALU(rw->b, fneg, result) : result);
}

static bool lower_instr(struct gir_rewriter *rw, gir_def def)
{
   const struct v4_lowering *lowering = rw->data;
   const struct gir_instr *instr = gir_instr(rw->old, def);
   if (!is_replaced(lowering, rw->old, instr))
      return rw->boolean_bit_size > 1 && gir_lower_bools_instr(rw, def);
   replace(rw, def, instr, lowering);
   return true;
}

bool v4_lower(struct gir_shader *shader, const struct v4_lowering *lowering)
{
   const struct gir_impl *impl = shader->entry->impl;
   bool has_booleans = !gir_bools_are_lowered(impl), has_work = has_booleans;
   bool *marked = GIR_NEW_UNSET(shader->arena, bool, impl->instrs.count);
   gir_for_each_def (def, impl) {
      const struct gir_instr *instr = gir_instr(impl, def);
      has_work |= marked[def] =
         is_replaced(lowering, impl, instr) || (has_booleans && gir_touches_booleans(impl, instr));
   }
   if (!has_work)
      return true;

   struct gir_rewriter *rw = gir_rewrite_begin(shader, impl, lower_instr, (void *)lowering);
   rw->boolean_bit_size = has_booleans ? 32 : 1;
   rw->marked = marked;
   gir_rewrite_only_changes(rw);
   gir_rewrite_all(rw);
   return gir_rewrite_end(rw);
}
