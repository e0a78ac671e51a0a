#include "ir/choice.h"

static uint64_t all_ones(unsigned bit_size)
{
   return gir_lane_from_int(UINT64_MAX, bit_size);
}

static bool match_constant(const struct gir_impl *impl, struct gir_src lane, uint64_t *value)
{
   *value = gir_is_const(impl, lane) ? gir_const_bits(impl, lane, 0) : 0;
   return gir_is_const(impl, lane) || lane.def == GIR_UNDEF;
}

static bool match_lane(const struct gir_impl *impl, struct gir_src src, unsigned lane,
                       struct gir_choice *choice)
{
   uint64_t *if_false = &choice->values[0][lane], *if_true = &choice->values[1][lane];
   src = gir_chase_lane(impl, src, lane);
   const struct gir_instr *instr = gir_instr(impl, src.def);
   if (instr->type != GIR_INSTR_ALU) {
      choice->conditions[lane] = GIR_NO_SRC;
      return match_constant(impl, src, if_false) && match_constant(impl, src, if_true);
   }

   const struct gir_src *srcs = gir_srcs(impl, instr);
   *if_false = 0;
   switch (instr->op) {
   case GIR_OP_b2mask: *if_true = all_ones(src.bit_size); break;
   case GIR_OP_b2i: *if_true = 1; break;
   case GIR_OP_b2f: *if_true = gir_lane_from_float(1, src.bit_size); break;
   case GIR_OP_bcsel:
      if (match_constant(impl, gir_chase_lane(impl, srcs[1], src.swizzle), if_true) &&
          match_constant(impl, gir_chase_lane(impl, srcs[2], src.swizzle), if_false))
         break;
      return false;
   default: return false;
   }
   choice->conditions[lane] = gir_chase_lane(impl, srcs[0], src.swizzle);
   return true;
}

bool gir_match_choice(const struct gir_impl *impl, struct gir_src src, struct gir_choice *choice)
{
   if (src.num_components > GIR_MAX_SWIZZLE)
      return false;

   choice->num_lanes = src.num_components;
   choice->bit_size = src.bit_size;
   for (unsigned lane = 0; lane < src.num_components; lane++) {
      if (!match_lane(impl, src, lane, choice))
         return false;
   }
   return true;
}

bool gir_choice_is_flag(const struct gir_choice *choice, uint64_t *truth)
{
   *truth = 0;
   for (unsigned lane = 0; lane < choice->num_lanes; lane++) {
      uint64_t if_false = choice->values[0][lane], if_true = choice->values[1][lane];
      if ((if_false && if_false != if_true) || (if_true && *truth && if_true != *truth))
         return false;
      *truth |= if_true;
   }
   return true;
}

struct gir_src gir_choice_conditions(struct gir_builder *b, const struct gir_choice *choice)
{
   struct gir_src lanes[GIR_MAX_SWIZZLE];
   for (unsigned lane = 0; lane < choice->num_lanes; lane++) {
      uint64_t if_true = choice->values[1][lane];
      lanes[lane] =
         if_true == choice->values[0][lane] ? gir_imm_bool(b, if_true) : choice->conditions[lane];
   }
   return gir_vec(b, lanes, choice->num_lanes);
}

struct gir_src gir_build_flag(struct gir_builder *b, struct gir_src condition, uint64_t truth,
                              unsigned bit_size)
{
   struct gir_src shape = gir_undef(condition.num_components, bit_size);
   if (!truth)
      return gir_int_like(b, 0, shape);
   if (bit_size == 1)
      return condition;
   if (truth == all_ones(bit_size) || truth == 1)
      return gir_convert(b, truth == 1 ? GIR_OP_b2i : GIR_OP_b2mask, bit_size, condition);
   if (bit_size >= 16 && truth == gir_lane_from_float(1, bit_size))
      return gir_convert(b, GIR_OP_b2f, bit_size, condition);

   struct gir_src if_true = gir_int_like(b, (int64_t)truth, shape);
   return GIR_ALU(b, bcsel, condition, if_true, gir_int_like(b, 0, shape));
}

static struct gir_src build_choice(struct gir_builder *b, const struct gir_choice *choice)
{
   uint64_t truth;
   struct gir_src condition = gir_choice_conditions(b, choice);
   if (gir_choice_is_flag(choice, &truth))
      return gir_build_flag(b, condition, truth, choice->bit_size);

   struct gir_src if_true =
      gir_build_const(b, choice->values[1], choice->num_lanes, choice->bit_size);
   return GIR_ALU(b, bcsel, condition, if_true,
                  gir_build_const(b, choice->values[0], choice->num_lanes, choice->bit_size));
}

struct gir_src gir_fold_choices(struct gir_builder *b, enum gir_op op, unsigned bit_size,
                                const struct gir_choice *srcs)
{
   unsigned num_srcs = gir_op_infos[op].num_srcs;
   struct gir_choice result = { srcs[0].num_lanes, bit_size };
   for (unsigned i = 0; i < num_srcs; i++) {
      for (unsigned lane = 0; lane < result.num_lanes; lane++) {
         struct gir_src own = srcs[i].conditions[lane], *shared = &result.conditions[lane];
         if (!shared->num_components)
            *shared = own;
         else if (own.num_components && !gir_src_equal(own, *shared))
            return GIR_NO_SRC;
      }
   }

   for (unsigned outcome = 0; outcome < 2; outcome++) {
      struct gir_operand operands[GIR_MAX_ALU_SRCS];
      for (unsigned i = 0; i < num_srcs; i++)
         operands[i] = (struct gir_operand){ srcs[i].values[outcome], srcs[i].bit_size };
      gir_eval_alu(op, result.num_lanes, operands, bit_size, result.values[outcome]);
   }
   return build_choice(b, &result);
}
