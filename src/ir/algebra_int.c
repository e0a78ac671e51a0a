/* Rules for integers and booleans. They hold for all inputs, and a rule never gives more operations
 * than it takes. Most exist to turn the masks of untyped code back into booleans (choice.h). */
#include "ir/algebra.h"
#include "ir/choice.h"

static bool is_int(const struct gir_builder *b, struct gir_src src, int64_t value)
{
   return gir_is_const(b->impl, src) && gir_is_splat(src) &&
          gir_const_bits(b->impl, src, 0) == gir_lane_from_int(value, src.bit_size);
}

/* Whether `result` is `op` of `x`. */
static bool is_op_of(const struct gir_builder *b, struct gir_src result, enum gir_op op,
                     struct gir_src x)
{
   struct gir_src inner[GIR_MAX_ALU_SRCS];
   return gir_match(b->impl, result, op, inner) && gir_src_equal(inner[0], x);
}

static bool are_related_by(const struct gir_builder *b, enum gir_op op, struct gir_src x,
                           struct gir_src y)
{
   return is_op_of(b, x, op, y) || is_op_of(b, y, op, x);
}

static struct gir_src apply(struct gir_builder *b, enum gir_op op, struct gir_src x,
                            struct gir_src y)
{
   return gir_build_alu(b, op, 0, (const struct gir_src[]){ x, y });
}

/* ---- Masks and other choices ---- */

/* Two flags under different conditions. */
static struct gir_src combine_flags(struct gir_builder *b, enum gir_op op,
                                    const struct gir_choice choices[2])
{
   uint64_t truths[2];
   bool is_test = op == GIR_OP_ieq || op == GIR_OP_ine;
   bool is_logic = op == GIR_OP_iand || op == GIR_OP_ior || op == GIR_OP_ixor;
   if (!(is_test || is_logic) || !gir_choice_is_flag(&choices[0], &truths[0]) ||
       !gir_choice_is_flag(&choices[1], &truths[1]) ||
       (truths[0] != truths[1] && op != GIR_OP_iand))
      return GIR_NO_SRC;

   struct gir_src first = gir_choice_conditions(b, &choices[0]);
   struct gir_src both = apply(b, op, first, gir_choice_conditions(b, &choices[1]));
   return is_test ? both : gir_build_flag(b, both, truths[0] & truths[1], choices[0].bit_size);
}

/* A mask with anything else is a select, which need not know the other's type. */
static struct gir_src apply_mask(struct gir_builder *b, enum gir_op op,
                                 const struct gir_choice *mask, struct gir_src other)
{
   uint64_t truth;
   if ((op != GIR_OP_iand && op != GIR_OP_ior) || !gir_choice_is_flag(mask, &truth) ||
       truth != gir_lane_from_int(UINT64_MAX, other.bit_size))
      return GIR_NO_SRC;

   struct gir_src condition = gir_choice_conditions(b, mask);
   return op == GIR_OP_iand ? GIR_ALU(b, bcsel, condition, other, gir_int_like(b, 0, other))
                            : GIR_ALU(b, bcsel, condition, gir_int_like(b, -1, other), other);
}

/* A test of a select between choices is a select between booleans. */
static struct gir_src test_select(struct gir_builder *b, enum gir_op op, struct gir_src x,
                                  struct gir_src constant)
{
   struct gir_src select[GIR_MAX_ALU_SRCS];
   struct gir_choice arm;
   if ((op != GIR_OP_ieq && op != GIR_OP_ine) || !gir_is_const(b->impl, constant) ||
       !gir_match(b->impl, x, GIR_OP_bcsel, select) ||
       !gir_match_choice(b->impl, select[1], &arm) || !gir_match_choice(b->impl, select[2], &arm))
      return GIR_NO_SRC;

   select[1] = apply(b, op, select[1], constant);
   select[2] = apply(b, op, select[2], constant);
   return gir_build_alu(b, GIR_OP_bcsel, 0, select);
}

static struct gir_src simplify_choices(struct gir_builder *b, enum gir_op op, unsigned bit_size,
                                       const struct gir_src *srcs)
{
   struct gir_choice choices[2];
   bool first = gir_match_choice(b->impl, srcs[0], &choices[0]);
   if (gir_op_infos[op].num_srcs == 1)
      return first ? gir_fold_choices(b, op, bit_size, choices) : GIR_NO_SRC;

   bool second = gir_match_choice(b->impl, srcs[1], &choices[1]);
   if (first && second) {
      struct gir_src simpler = gir_fold_choices(b, op, bit_size, choices);
      if (!simpler.num_components)
         simpler = combine_flags(b, op, choices);
      if (simpler.num_components)
         return simpler;
   }

   for (unsigned i = 0; i < 2; i++) {
      if ((i ? second : first) && !gir_is_const(b->impl, srcs[i])) {
         struct gir_src selected = apply_mask(b, op, &choices[i], srcs[!i]);
         if (selected.num_components)
            return selected;
      }
   }
   return test_select(b, op, srcs[0], srcs[1]);
}

/* ---- Selects ---- */

/* Whether `condition` holds where `x` is above 0 and fails where it is below. */
static bool tests_positive(const struct gir_builder *b, struct gir_src condition, enum gir_op less,
                           enum gir_op at_least, struct gir_src x)
{
   struct gir_src test[GIR_MAX_ALU_SRCS];
   if (gir_match(b->impl, condition, less, test))
      return gir_src_equal(test[1], x) && (is_int(b, test[0], 0) || is_int(b, test[0], -1));
   return gir_match(b->impl, condition, at_least, test) && gir_src_equal(test[0], x) &&
          (is_int(b, test[1], 0) || is_int(b, test[1], 1));
}

static struct gir_src simplify_bcsel(struct gir_builder *b, const struct gir_src *srcs)
{
   struct gir_src condition = srcs[0], x = srcs[1], y = srcs[2];
   if (is_op_of(b, y, GIR_OP_ineg, x) && tests_positive(b, condition, GIR_OP_ilt, GIR_OP_ige, x))
      return GIR_ALU(b, iabs, x);
   if (is_op_of(b, x, GIR_OP_ineg, y) && tests_positive(b, condition, GIR_OP_ige, GIR_OP_ilt, y))
      return GIR_ALU(b, iabs, y);

   /* Masks move outside a select, where their readers can see them. Of the other flags, only those
    * that need no select between booleans do. */
   struct gir_choice arms[2];
   uint64_t truths[2];
   if (x.bit_size == 1 || !gir_match_choice(b->impl, x, &arms[0]) ||
       !gir_choice_is_flag(&arms[0], &truths[0]) || !gir_match_choice(b->impl, y, &arms[1]) ||
       !gir_choice_is_flag(&arms[1], &truths[1]) ||
       (truths[0] && truths[1] && truths[0] != truths[1]))
      return GIR_NO_SRC;

   uint64_t truth = truths[0] | truths[1];
   if (truth != gir_lane_from_int(UINT64_MAX, x.bit_size) &&
       !(truth == 1 && is_int(b, x, 1) && is_int(b, y, 0)))
      return GIR_NO_SRC;

   x = gir_choice_conditions(b, &arms[0]);
   y = gir_choice_conditions(b, &arms[1]);
   return gir_build_flag(b, GIR_ALU(b, bcsel, condition, x, y), truth, arms[0].bit_size);
}

/* ---- Logic ---- */

static struct gir_src simplify_inot(struct gir_builder *b, struct gir_src x)
{
   static const uint8_t opposites[][2] = {
      { GIR_OP_flt, GIR_OP_fge }, { GIR_OP_feq, GIR_OP_fneu }, { GIR_OP_ilt, GIR_OP_ige },
      { GIR_OP_ult, GIR_OP_uge }, { GIR_OP_ieq, GIR_OP_ine },
   };
   struct gir_src inner[GIR_MAX_ALU_SRCS];
   if (gir_match(b->impl, x, GIR_OP_inot, inner))
      return inner[0];

   /* With a NaN, both `<` and `>=` are false. */
   uint8_t exact = (b->alu_flags | gir_instr(b->impl, x.def)->flags) & GIR_EXACT;
   for (unsigned pair = exact ? 1 : 0; pair < GIR_COUNT_OF(opposites); pair++) {
      for (unsigned i = 0; i < 2; i++) {
         if (gir_match(b->impl, x, opposites[pair][i], inner)) {
            b->alu_flags |= exact;
            return gir_build_alu(b, opposites[pair][!i], 0, inner);
         }
      }
   }
   return GIR_NO_SRC;
}

/* (x op k1) op k2 is x op (k1 op k2). */
static struct gir_src merge_constants(struct gir_builder *b, enum gir_op op, struct gir_src x,
                                      struct gir_src y)
{
   struct gir_src inner[GIR_MAX_ALU_SRCS];
   if (!gir_is_const(b->impl, y) || !gir_match(b->impl, x, op, inner) ||
       !gir_is_const(b->impl, inner[1]))
      return GIR_NO_SRC;
   return apply(b, op, inner[0], apply(b, op, inner[1], y));
}

static struct gir_src simplify_and_or(struct gir_builder *b, enum gir_op op, struct gir_src x,
                                      struct gir_src y)
{
   int64_t neutral = op == GIR_OP_iand ? -1 : 0;
   struct gir_src p[GIR_MAX_ALU_SRCS], q[GIR_MAX_ALU_SRCS];
   if (gir_src_equal(x, y) || is_int(b, y, neutral))
      return x;
   if (is_int(b, y, ~neutral) || are_related_by(b, GIR_OP_inot, x, y))
      return gir_int_like(b, ~neutral, x);
   if (gir_match(b->impl, x, GIR_OP_inot, p) && gir_match(b->impl, y, GIR_OP_inot, q))
      return GIR_ALU(b, inot, apply(b, op == GIR_OP_iand ? GIR_OP_ior : GIR_OP_iand, p[0], q[0]));
   return merge_constants(b, op, x, y);
}

static struct gir_src simplify_xor(struct gir_builder *b, struct gir_src x, struct gir_src y)
{
   if (gir_src_equal(x, y))
      return gir_int_like(b, 0, x);
   if (is_int(b, y, 0))
      return x;
   return is_int(b, y, -1) ? GIR_ALU(b, inot, x) : merge_constants(b, GIR_OP_ixor, x, y);
}

static struct gir_src simplify_equality(struct gir_builder *b, enum gir_op op, struct gir_src x,
                                        struct gir_src y)
{
   struct gir_src inner[GIR_MAX_ALU_SRCS];
   if (gir_src_equal(x, y))
      return gir_int_like(b, op == GIR_OP_ieq, gir_undef(x.num_components, 1));
   if (!gir_is_const(b->impl, y))
      return GIR_NO_SRC;

   if (x.bit_size == 1)
      return simplify_xor(b, x, op == GIR_OP_ine ? y : GIR_ALU(b, inot, y));
   if (gir_match(b->impl, x, GIR_OP_ineg, inner))
      return apply(b, op, inner[0], GIR_ALU(b, ineg, y));
   if (gir_match(b->impl, x, GIR_OP_iadd, inner) && gir_is_const(b->impl, inner[1]))
      return apply(b, op, inner[0], GIR_ALU(b, iadd, y, GIR_ALU(b, ineg, inner[1])));
   return GIR_NO_SRC;
}

/* ---- Arithmetic ---- */

static struct gir_src simplify_iadd(struct gir_builder *b, struct gir_src x, struct gir_src y)
{
   if (is_int(b, y, 0))
      return x;
   return are_related_by(b, GIR_OP_ineg, x, y) ? gir_int_like(b, 0, x)
                                               : merge_constants(b, GIR_OP_iadd, x, y);
}

static struct gir_src simplify_imul(struct gir_builder *b, struct gir_src x, struct gir_src y)
{
   if (is_int(b, y, 0))
      return y;
   if (is_int(b, y, 1))
      return x;
   return is_int(b, y, -1) ? GIR_ALU(b, ineg, x) : merge_constants(b, GIR_OP_imul, x, y);
}

static struct gir_src simplify_iabs(struct gir_builder *b, struct gir_src x)
{
   struct gir_src inner[GIR_MAX_ALU_SRCS];
   if (gir_match(b->impl, x, GIR_OP_ineg, inner))
      return GIR_ALU(b, iabs, inner[0]);
   return gir_match(b->impl, x, GIR_OP_iabs, inner) ? x : GIR_NO_SRC;
}

/* Each lane may have travelled on its own. */
static struct gir_src simplify_pack(struct gir_builder *b, struct gir_src low, struct gir_src high)
{
   struct gir_src lanes[GIR_MAX_COMPONENTS], p[GIR_MAX_ALU_SRCS], q[GIR_MAX_ALU_SRCS];
   for (unsigned lane = 0; lane < low.num_components; lane++) {
      if (!gir_match(b->impl, gir_chase_lane(b->impl, low, lane), GIR_OP_unpack_64_2x32_split_x,
                     p) ||
          !gir_match(b->impl, gir_chase_lane(b->impl, high, lane), GIR_OP_unpack_64_2x32_split_y,
                     q) ||
          !gir_src_equal(p[0], q[0]))
         return GIR_NO_SRC;
      lanes[lane] = p[0];
   }
   return gir_vec(b, lanes, low.num_components);
}

static struct gir_src simplify_identities(struct gir_builder *b, enum gir_op op, unsigned bit_size,
                                          const struct gir_src *srcs)
{
   struct gir_src x = srcs[0], inner[GIR_MAX_ALU_SRCS];
   switch (op) {
   case GIR_OP_inot: return simplify_inot(b, x);
   case GIR_OP_iand:
   case GIR_OP_ior: return simplify_and_or(b, op, x, srcs[1]);
   case GIR_OP_ixor: return simplify_xor(b, x, srcs[1]);
   case GIR_OP_ieq:
   case GIR_OP_ine: return simplify_equality(b, op, x, srcs[1]);
   case GIR_OP_iadd: return simplify_iadd(b, x, srcs[1]);
   case GIR_OP_imul: return simplify_imul(b, x, srcs[1]);
   case GIR_OP_iabs: return simplify_iabs(b, x);
   case GIR_OP_ineg: return gir_match(b->impl, x, op, inner) ? inner[0] : GIR_NO_SRC;
   case GIR_OP_idiv:
   case GIR_OP_udiv: return is_int(b, srcs[1], 1) ? x : GIR_NO_SRC;
   case GIR_OP_ishl:
   case GIR_OP_ishr:
   case GIR_OP_ushr: return is_int(b, srcs[1], 0) ? x : GIR_NO_SRC;
   case GIR_OP_imin:
   case GIR_OP_imax:
   case GIR_OP_umin:
   case GIR_OP_umax: return gir_src_equal(x, srcs[1]) ? x : merge_constants(b, op, x, srcs[1]);
   case GIR_OP_i2i:
   case GIR_OP_u2u: return bit_size == x.bit_size ? x : GIR_NO_SRC;
   case GIR_OP_pack_64_2x32_split: return simplify_pack(b, x, srcs[1]);
   case GIR_OP_unpack_64_2x32_split_x:
   case GIR_OP_unpack_64_2x32_split_y:
      return gir_match(b->impl, x, GIR_OP_pack_64_2x32_split, inner)
                ? inner[op == GIR_OP_unpack_64_2x32_split_y]
                : GIR_NO_SRC;
   case GIR_OP_f2i:
      return gir_match(b->impl, x, GIR_OP_ftrunc, inner) ? gir_convert(b, op, bit_size, inner[0])
                                                         : GIR_NO_SRC;
   default: return GIR_NO_SRC;
   }
}

struct gir_src gir_simplify_int(struct gir_builder *b, enum gir_op op, unsigned bit_size,
                                const struct gir_src *srcs)
{
   if (op == GIR_OP_bcsel)
      return simplify_bcsel(b, srcs);

   /* What is known of this operation's overflow says nothing of its replacements. */
   uint8_t flags = b->alu_flags;
   b->alu_flags &= GIR_EXACT;
   struct gir_src simpler = simplify_identities(b, op, bit_size, srcs);
   if (!simpler.num_components && srcs[0].bit_size > 1 && gir_op_infos[op].num_srcs <= 2)
      simpler = simplify_choices(b, op, bit_size, srcs);
   b->alu_flags = flags;
   return simpler;
}
