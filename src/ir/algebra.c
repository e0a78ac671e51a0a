/* Rules for floats and selects; docs/float-rules.md says what they may change. A rule never gives
 * more or dearer operations than it takes, and looks at a bounded number, so rewriting ends. */
#include "ir/algebra.h"

#include "ir/range.h"

#include <math.h>

static bool is_negation_of(const struct gir_builder *b, struct gir_src negated, struct gir_src x)
{
   struct gir_src inner[GIR_MAX_ALU_SRCS];
   return gir_match(b->impl, negated, GIR_OP_fneg, inner) && gir_src_equal(inner[0], x);
}

static bool are_opposites(const struct gir_builder *b, struct gir_src x, struct gir_src y)
{
   return is_negation_of(b, x, y) || is_negation_of(b, y, x);
}

static bool fits_half(const struct gir_builder *b, struct gir_src constant)
{
   for (unsigned lane = 0; lane < constant.num_components; lane++) {
      if (!gir_fits_half(gir_const_float(b->impl, constant, lane)))
         return false;
   }
   return true;
}

/* (x op k1) op k2 is x op (k1 op k2): it drops an intermediate result and adds none. */
static struct gir_src merge_constants(struct gir_builder *b, enum gir_op op, struct gir_src x,
                                      struct gir_src constant)
{
   struct gir_src inner[GIR_MAX_ALU_SRCS];
   if (!gir_match_inexact(b->impl, x, op, inner) || !gir_is_const(b->impl, inner[1]))
      return GIR_NO_SRC;

   inner[1] = gir_build_alu(b, op, 0, (const struct gir_src[]){ inner[1], constant });
   return fits_half(b, inner[1]) ? gir_build_alu(b, op, 0, inner) : GIR_NO_SRC;
}

/* x - floor(x) and x - fract(x) are each other's complement. */
static struct gir_src subtract_part(struct gir_builder *b, struct gir_src x, struct gir_src negated)
{
   struct gir_src part[GIR_MAX_ALU_SRCS], whole[GIR_MAX_ALU_SRCS];
   if (!gir_match(b->impl, negated, GIR_OP_fneg, part))
      return GIR_NO_SRC;
   if (gir_match(b->impl, part[0], GIR_OP_ffloor, whole) && gir_src_equal(whole[0], x))
      return GIR_ALU(b, ffract, x);
   if (gir_match(b->impl, part[0], GIR_OP_ffract, whole) && gir_src_equal(whole[0], x))
      return GIR_ALU(b, ffloor, x);
   return gir_src_equal(part[0], x) ? gir_float_like(b, 0, x) : GIR_NO_SRC;
}

/* The sum that takes the constant may be negated. */
static struct gir_src add_constant(struct gir_builder *b, struct gir_src x, struct gir_src constant)
{
   struct gir_src negated[GIR_MAX_ALU_SRCS], inner[GIR_MAX_ALU_SRCS];
   if (!gir_match(b->impl, x, GIR_OP_fneg, negated))
      return merge_constants(b, GIR_OP_fadd, x, constant);
   if (gir_match(b->impl, negated[0], GIR_OP_b2f, inner) && gir_is_float(b->impl, constant, 1))
      return gir_convert(b, GIR_OP_b2f, x.bit_size, GIR_ALU(b, inot, inner[0]));
   if (!gir_match_inexact(b->impl, negated[0], GIR_OP_fadd, inner) ||
       !gir_is_const(b->impl, inner[1]))
      return GIR_NO_SRC;

   struct gir_src merged = merge_constants(b, GIR_OP_fadd, negated[0], GIR_ALU(b, fneg, constant));
   return merged.num_components ? GIR_ALU(b, fneg, merged) : merged;
}

static struct gir_src simplify_fadd(struct gir_builder *b, struct gir_src x, struct gir_src y)
{
   if (gir_is_const(b->impl, y))
      return gir_is_float(b->impl, y, 0) ? x : add_constant(b, x, y);

   struct gir_src simpler = subtract_part(b, x, y);
   return simpler.num_components ? simpler : subtract_part(b, y, x);
}

static struct gir_src simplify_fmul(struct gir_builder *b, struct gir_src x, struct gir_src y)
{
   struct gir_src p[GIR_MAX_ALU_SRCS], q[GIR_MAX_ALU_SRCS];
   if (gir_is_const(b->impl, y)) {
      double first = gir_const_float(b->impl, y, 0);
      if ((first == 0 || fabs(first) == 1) && gir_is_float(b->impl, y, first))
         return first == 0 ? y : first == 1 ? x : GIR_ALU(b, fneg, x);
      if (gir_match(b->impl, x, GIR_OP_fneg, p))
         return GIR_ALU(b, fmul, p[0], GIR_ALU(b, fneg, y));
      return merge_constants(b, GIR_OP_fmul, x, y);
   }

   if (gir_match(b->impl, x, GIR_OP_fneg, p) && gir_match(b->impl, y, GIR_OP_fneg, q))
      return GIR_ALU(b, fmul, p[0], q[0]);
   if (gir_src_equal(x, y) && gir_match(b->impl, x, GIR_OP_fabs, p))
      return GIR_ALU(b, fmul, p[0], p[0]);
   if (gir_src_equal(x, y) && gir_match_inexact(b->impl, x, GIR_OP_fsqrt, p))
      return GIR_ALU(b, fabs, p[0]);
   return GIR_NO_SRC;
}

static struct gir_src simplify_fdiv(struct gir_builder *b, struct gir_src x, struct gir_src y)
{
   if (gir_is_float(b->impl, x, 1))
      return GIR_ALU(b, frcp, y);
   if (gir_is_float(b->impl, x, 0))
      return x;
   return gir_is_float(b->impl, y, 1) ? x : GIR_NO_SRC;
}

static struct gir_src simplify_fpow(struct gir_builder *b, struct gir_src x, struct gir_src y)
{
   if (!gir_is_const(b->impl, y) || !gir_is_splat(y))
      return GIR_NO_SRC;

   double power = gir_const_float(b->impl, y, 0);
   if (power == 0)
      return gir_float_like(b, 1, x);
   if (power == 0.5)
      return GIR_ALU(b, fsqrt, x);
   if (power == 1)
      return x;
   if (power != 2 && power != 3 && power != 4)
      return GIR_NO_SRC;

   struct gir_src square = GIR_ALU(b, fmul, x, x);
   return power == 2 ? square : GIR_ALU(b, fmul, square, power == 3 ? x : square);
}

static struct gir_src simplify_min_max(struct gir_builder *b, enum gir_op op, struct gir_src x,
                                       struct gir_src y)
{
   /* The bound of 0..1 that this opcode enforces, and the other one. */
   bool is_max = op == GIR_OP_fmax;
   unsigned own = is_max ? GIR_NOT_NEGATIVE : GIR_AT_MOST_ONE, other = GIR_UNIT_RANGE & ~own;

   if (gir_src_equal(x, y))
      return x;
   if (is_max && are_opposites(b, x, y))
      return GIR_ALU(b, fabs, x);
   if (gir_is_float(b->impl, y, !is_max)) {
      if (gir_is_in_range(b->impl, x, own))
         return x;
      if (gir_is_in_range(b->impl, x, other))
         return GIR_ALU(b, fsat, x);
   }
   return gir_is_const(b->impl, y) ? merge_constants(b, op, x, y) : GIR_NO_SRC;
}

static struct gir_src simplify_fsat(struct gir_builder *b, struct gir_src x)
{
   struct gir_src inner[GIR_MAX_ALU_SRCS];
   if ((gir_match(b->impl, x, GIR_OP_fmax, inner) && gir_is_float(b->impl, inner[1], 0)) ||
       (gir_match(b->impl, x, GIR_OP_fmin, inner) && gir_is_float(b->impl, inner[1], 1)))
      return GIR_ALU(b, fsat, inner[0]);
   return gir_is_in_range(b->impl, x, GIR_UNIT_RANGE) ? x : GIR_NO_SRC;
}

/* One function of another. */
static struct gir_src simplify_composition(struct gir_builder *b, enum gir_op op, struct gir_src x)
{
   static const struct {
      uint8_t outer, inner, both;
   } rules[] = {
      { GIR_OP_frcp, GIR_OP_frcp, GIR_OP_mov },   { GIR_OP_frcp, GIR_OP_frsq, GIR_OP_fsqrt },
      { GIR_OP_frcp, GIR_OP_fsqrt, GIR_OP_frsq }, { GIR_OP_fexp2, GIR_OP_flog2, GIR_OP_mov },
      { GIR_OP_flog2, GIR_OP_fexp2, GIR_OP_mov },
   };
   struct gir_src inner[GIR_MAX_ALU_SRCS];
   for (unsigned i = 0; i < GIR_COUNT_OF(rules); i++) {
      if (rules[i].outer == op && gir_match_inexact(b->impl, x, rules[i].inner, inner))
         return gir_build_alu(b, rules[i].both, 0, inner);
   }
   return GIR_NO_SRC;
}

static struct gir_src simplify_fdot(struct gir_builder *b, struct gir_src x, struct gir_src y)
{
   if (x.num_components == 1)
      return GIR_ALU(b, fmul, x, y);
   if (x.num_components > GIR_MAX_SWIZZLE)
      return GIR_NO_SRC;

   unsigned terms = 0;
   for (unsigned lane = 0; lane < x.num_components; lane++) {
      terms |= (unsigned)(!gir_is_float(b->impl, gir_chase_lane(b->impl, x, lane), 0) &&
                          !gir_is_float(b->impl, gir_chase_lane(b->impl, y, lane), 0))
               << lane;
   }
   if (!terms)
      return gir_float_like(b, 0, gir_channel(x, 0));
   return terms == gir_mask(x.num_components)
             ? GIR_NO_SRC
             : GIR_ALU(b, fdot, gir_pick(x, terms), gir_pick(y, terms));
}

static struct gir_src simplify_flrp(struct gir_builder *b, const struct gir_src *srcs)
{
   struct gir_src condition[GIR_MAX_ALU_SRCS];
   if (gir_src_equal(srcs[0], srcs[1]) || gir_is_float(b->impl, srcs[2], 0))
      return srcs[0];
   if (gir_is_float(b->impl, srcs[2], 1))
      return srcs[1];
   if (gir_is_float(b->impl, srcs[0], 0))
      return GIR_ALU(b, fmul, srcs[1], srcs[2]);
   if (gir_is_splat(srcs[2]) && gir_match(b->impl, srcs[2], GIR_OP_b2f, condition))
      return GIR_ALU(b, bcsel, condition[0], srcs[1], srcs[0]);
   return GIR_NO_SRC;
}

/* ---- Comparisons ---- */

/* Sees `x` as a choice between two constants: the sources of a bcsel. */
static bool match_choice(struct gir_builder *b, struct gir_src x,
                         struct gir_src choice[GIR_MAX_ALU_SRCS])
{
   if (gir_match(b->impl, x, GIR_OP_b2f, choice)) {
      choice[1] = gir_float_like(b, 1, x);
      choice[2] = gir_float_like(b, 0, x);
      return true;
   }
   return gir_match(b->impl, x, GIR_OP_bcsel, choice) && gir_is_const(b->impl, choice[1]) &&
          gir_is_const(b->impl, choice[2]);
}

/* Compares with the operands in the given order, or swapped. */
static struct gir_src compare(struct gir_builder *b, enum gir_op op, bool swap, struct gir_src x,
                              struct gir_src y)
{
   return gir_build_alu(b, op, 0, (const struct gir_src[]){ swap ? y : x, swap ? x : y });
}

static struct gir_src simplify_comparison(struct gir_builder *b, enum gir_op op,
                                          const struct gir_src *srcs)
{
   bool swap = gir_is_const(b->impl, srcs[0]);
   struct gir_src x = srcs[swap], constant = srcs[!swap], inner[GIR_MAX_ALU_SRCS];
   if (!gir_is_const(b->impl, constant))
      return GIR_NO_SRC;

   if (gir_match(b->impl, x, GIR_OP_fneg, inner))
      return compare(b, op, !swap, inner[0], GIR_ALU(b, fneg, constant));
   if (match_choice(b, x, inner)) {
      inner[1] = compare(b, op, swap, inner[1], constant);
      inner[2] = compare(b, op, swap, inner[2], constant);
      return gir_build_alu(b, GIR_OP_bcsel, 0, inner);
   }
   if (!gir_is_float(b->impl, constant, 0))
      return GIR_NO_SRC;

   /* A sum has the sign of the exact one, unless it is flushed. */
   if (!(b->alu_flags & GIR_EXACT) && gir_match_inexact(b->impl, x, GIR_OP_fadd, inner) &&
       (gir_is_const(b->impl, inner[1]) ||
        gir_is_alu(gir_instr(b->impl, inner[1].def), GIR_OP_fneg)))
      return compare(b, op, swap, inner[0], GIR_ALU(b, fneg, inner[1]));
   if (gir_op_has(op, GIR_COMMUTES) && gir_match(b->impl, x, GIR_OP_fabs, inner))
      return compare(b, op, swap, inner[0], constant);
   return GIR_NO_SRC;
}

/* ---- Selects ---- */

static bool is_bits(const struct gir_builder *b, struct gir_src src, uint64_t bits)
{
   return gir_is_const(b->impl, src) && gir_is_splat(src) &&
          gir_const_bits(b->impl, src, 0) == bits;
}

static bool is_true(const struct gir_builder *b, enum gir_op op, struct gir_src condition)
{
   return op == GIR_OP_bcsel ? gir_const_bits(b->impl, condition, 0)
                             : gir_const_float(b->impl, condition, 0) != 0;
}

/* Takes out the lanes that need no choice. */
static struct gir_src narrow_select(struct gir_builder *b, enum gir_op op,
                                    const struct gir_src *srcs)
{
   unsigned width = srcs[0].num_components, open = 0, rank = 0;
   struct gir_src lanes[GIR_MAX_SWIZZLE];
   if (width > GIR_MAX_SWIZZLE)
      return GIR_NO_SRC;

   for (unsigned lane = 0; lane < width; lane++) {
      struct gir_src condition = gir_chase_lane(b->impl, srcs[0], lane);
      struct gir_src x = gir_chase_lane(b->impl, srcs[1], lane);
      struct gir_src y = gir_chase_lane(b->impl, srcs[2], lane);
      if (gir_is_const(b->impl, condition))
         lanes[lane] = is_true(b, op, condition) ? x : y;
      else if (x.def == GIR_UNDEF || y.def == GIR_UNDEF || gir_same_lane(b->impl, x, y))
         lanes[lane] = x.def == GIR_UNDEF ? y : x;
      else
         open |= 1u << lane;
   }
   if (open == gir_mask(width))
      return GIR_NO_SRC;

   if (open) {
      struct gir_src rest[] = { gir_pick(srcs[0], open), gir_pick(srcs[1], open),
                                gir_pick(srcs[2], open) };
      struct gir_src chosen = gir_build_alu(b, op, 0, rest);
      gir_for_each_bit (lane, open)
         lanes[lane] = gir_channel(chosen, rank++);
   }
   return gir_vec(b, lanes, width);
}

static struct gir_src select_booleans(struct gir_builder *b, struct gir_src condition,
                                      struct gir_src x, struct gir_src y)
{
   if (is_bits(b, x, 1) && is_bits(b, y, 0))
      return condition;
   if (is_bits(b, x, 0) && is_bits(b, y, 1))
      return GIR_ALU(b, inot, condition);
   if (is_bits(b, y, 0) || gir_src_equal(y, condition))
      return GIR_ALU(b, iand, condition, x);
   if (is_bits(b, x, 1) || gir_src_equal(x, condition))
      return GIR_ALU(b, ior, condition, y);

   /* The opposite of a comparison is another, so these cost nothing. */
   if (!gir_compares_floats(gir_instr(b->impl, condition.def)))
      return GIR_NO_SRC;
   struct gir_src opposite = GIR_ALU(b, inot, condition);
   if (is_bits(b, x, 0) || gir_src_equal(x, opposite))
      return GIR_ALU(b, iand, opposite, y);
   if (is_bits(b, y, 1) || gir_src_equal(y, opposite))
      return GIR_ALU(b, ior, opposite, x);
   return GIR_NO_SRC;
}

static struct gir_src select_by_order(struct gir_builder *b, struct gir_src condition,
                                      struct gir_src x, struct gir_src y)
{
   struct gir_src test[GIR_MAX_ALU_SRCS];
   bool less = gir_match_inexact(b->impl, condition, GIR_OP_flt, test);
   if (!less && !gir_match_inexact(b->impl, condition, GIR_OP_fge, test))
      return GIR_NO_SRC;

   bool in_order = gir_src_equal(test[0], x) && gir_src_equal(test[1], y);
   if (!in_order && !(gir_src_equal(test[0], y) && gir_src_equal(test[1], x)))
      return GIR_NO_SRC;
   return less == in_order ? GIR_ALU(b, fmin, x, y) : GIR_ALU(b, fmax, x, y);
}

static struct gir_src simplify_select(struct gir_builder *b, enum gir_op op,
                                      const struct gir_src *srcs)
{
   struct gir_src condition = srcs[0], x = srcs[1], y = srcs[2], inner[GIR_MAX_ALU_SRCS];
   struct gir_src narrowed = narrow_select(b, op, srcs);
   if (narrowed.num_components)
      return narrowed;

   if (gir_match(b->impl, x, op, inner) && gir_src_equal(inner[0], condition))
      return gir_build_alu(b, op, 0, (const struct gir_src[]){ condition, inner[1], y });
   if (gir_match(b->impl, y, op, inner) && gir_src_equal(inner[0], condition))
      return gir_build_alu(b, op, 0, (const struct gir_src[]){ condition, x, inner[2] });
   if (op == GIR_OP_fcsel)
      return GIR_NO_SRC;

   if (gir_match(b->impl, condition, GIR_OP_inot, inner))
      return GIR_ALU(b, bcsel, inner[0], y, x);
   if (x.bit_size == 1)
      return select_booleans(b, condition, x, y);
   if (x.bit_size == 32 && is_bits(b, x, gir_float_bits(1)) && is_bits(b, y, 0))
      return GIR_ALU(b, b2f, condition);
   if (x.bit_size == 32 && is_bits(b, x, 0) && is_bits(b, y, gir_float_bits(1)))
      return GIR_ALU(b, b2f, GIR_ALU(b, inot, condition));
   return select_by_order(b, condition, x, y);
}

/* ---- By opcode ---- */

/* Rules that may change rounding, the sign of zero, or what infinities and NaNs give. */
static struct gir_src simplify_inexact(struct gir_builder *b, enum gir_op op,
                                       const struct gir_src *srcs)
{
   switch (op) {
   case GIR_OP_fadd: return simplify_fadd(b, srcs[0], srcs[1]);
   case GIR_OP_fmul: return simplify_fmul(b, srcs[0], srcs[1]);
   case GIR_OP_fdiv: return simplify_fdiv(b, srcs[0], srcs[1]);
   case GIR_OP_fpow: return simplify_fpow(b, srcs[0], srcs[1]);
   case GIR_OP_fdot: return simplify_fdot(b, srcs[0], srcs[1]);
   case GIR_OP_flrp: return simplify_flrp(b, srcs);
   case GIR_OP_fmin:
   case GIR_OP_fmax: return simplify_min_max(b, op, srcs[0], srcs[1]);
   case GIR_OP_fsat: return simplify_fsat(b, srcs[0]);
   case GIR_OP_frcp:
   case GIR_OP_fexp2:
   case GIR_OP_flog2: return simplify_composition(b, op, srcs[0]);
   case GIR_OP_fabs:
      return gir_is_in_range(b->impl, srcs[0], GIR_NOT_NEGATIVE) ? srcs[0] : GIR_NO_SRC;
   case GIR_OP_ffloor:
   case GIR_OP_fceil:
   case GIR_OP_ftrunc:
   case GIR_OP_fround_even:
      return gir_is_in_range(b->impl, srcs[0], GIR_WHOLE) ? srcs[0] : GIR_NO_SRC;
   default: return GIR_NO_SRC;
   }
}

struct gir_src gir_simplify(struct gir_builder *b, enum gir_op op, unsigned bit_size,
                            const struct gir_src *srcs)
{
   struct gir_src inner[GIR_MAX_ALU_SRCS];
   switch (op) {
   case GIR_OP_mov: return srcs[0];
   case GIR_OP_fneg: return gir_match(b->impl, srcs[0], GIR_OP_fneg, inner) ? inner[0] : GIR_NO_SRC;
   case GIR_OP_fabs:
      if (gir_match(b->impl, srcs[0], GIR_OP_fneg, inner))
         return GIR_ALU(b, fabs, inner[0]);
      break;
   case GIR_OP_flt:
   case GIR_OP_fge:
   case GIR_OP_feq:
   case GIR_OP_fneu: return simplify_comparison(b, op, srcs);
   case GIR_OP_fcsel: return simplify_select(b, op, srcs);
   case GIR_OP_bcsel: {
      struct gir_src simpler = gir_simplify_int(b, op, bit_size, srcs);
      return simpler.num_components ? simpler : simplify_select(b, op, srcs);
   }
   case GIR_OP_b2f: return gir_simplify_int(b, op, bit_size, srcs);
   default:
      if (gir_op_infos[op].uses_integers)
         return gir_simplify_int(b, op, bit_size, srcs);
      break;
   }
   return b->alu_flags & GIR_EXACT ? GIR_NO_SRC : simplify_inexact(b, op, srcs);
}
