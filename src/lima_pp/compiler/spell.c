/* Fills in an instruction's fields for a chain that has its plan. */
#include "lima_pp/compiler/scheduler.h"

struct pp_varying pp_varying_from(unsigned slot, unsigned first_lane, unsigned count)
{
   struct pp_varying varying = { pp_input_source(slot), PP_VARYING_4_LANES, .src.reg = PP_REG_NONE,
                                 .dest = PP_REG_NONE, .mask = gir_mask(count) };
   if (varying.source == PP_SOURCE_VAR) {
      varying.size = count <= 2 ? count - 1 : PP_VARYING_4_LANES;
      varying.index = (V4_LANES * slot + first_lane) / pp_varying_lanes(&varying);
   }
   return varying;
}

/* Of a source that is read in one lane. */
static struct pp_src as_scalar(struct pp_src src, unsigned lane)
{
   src.swizzle = v4_lane(src.swizzle, lane);
   return src;
}

static void spell_lookup(const struct pp_chain *chain, struct pp_instr *instr)
{
   const struct v4_op *op = chain->lookup;
   const struct pp_src *srcs =
      chain->srcs[op == chain->links[PP_LINK_MAIN] ? PP_LINK_MAIN : PP_LINK_LOOKUP];
   unsigned width = v4_count(op->src_lanes[0]) - op->projective;
   unsigned divisor = GIR_MAX(width, 2);

   if (chain->direct) {
      struct v4_home home = op->srcs[0].value->home;
      v4_swizzle lanes = v4_compose(home.lanes, op->srcs[0].swizzle);
      if (op->projective)
         divisor = v4_lane(lanes, width);
      instr->varying =
         pp_varying_from(home.reg, v4_lane(lanes, 0), op->projective ? divisor + 1 : width);
   } else {
      v4_swizzle lanes = v4_mask_facts[gir_mask(width)].members;
      instr->varying = (struct pp_varying){ PP_SOURCE_REG, .src = srcs[0], .dest = PP_REG_NONE };
      instr->varying.src.swizzle =
         v4_compose(srcs[0].swizzle, op->projective ? v4_with_lane(lanes, divisor, width) : lanes);
   }

   if (op->dim == GIR_DIM_CUBE)
      instr->varying.source = chain->direct ? PP_SOURCE_VAR_CUBE : PP_SOURCE_REG_CUBE;
   else if (op->projective && divisor == 2)
      instr->varying.source = chain->direct ? PP_SOURCE_VAR_DIV_Z : PP_SOURCE_REG_DIV_Z;
   else if (op->projective)
      instr->varying.source = chain->direct ? PP_SOURCE_VAR_DIV_W : PP_SOURCE_REG_DIV_W;

   instr->sampler.index = op->base;
   instr->sampler.type = op->dim == GIR_DIM_CUBE ? PP_SAMPLER_CUBE : PP_SAMPLER_PLAIN;
   if (op->op != GIR_TEX_tex) {
      instr->sampler.lod_mode = op->op == GIR_TEX_txb ? PP_LOD_BIAS : PP_LOD_EXPLICIT;
      instr->sampler.lod = as_scalar(srcs[1], 0);
   }
}

static void swap(struct pp_src *a, struct pp_src *b)
{
   struct pp_src first = *a;
   *a = *b;
   *b = first;
}

/* Finds operands A and B, of which only A can be the multiplier's result. */
static inline void find_operands(const struct v4_op *op, const struct pp_src *srcs, bool in_combine,
                                 struct pp_alu *alu)
{
   struct pp_src *a = &alu->a, *b = &alu->b;
   srcs += op->op == GIR_OP_fcsel;
   *a = srcs[0];
   if (op->num_srcs == 1) {
      /* GL's y runs against the rows, so both derivatives are v(a) - v(b). */
      if (gir_op_has(op->op, GIR_DERIVATIVE))
         *b = (struct pp_src){ a->reg, a->swizzle, a->abs, !a->neg };
      return;
   }

   *b = srcs[1];
   if (op->op == GIR_OP_slt || (in_combine && (b->neg || b->abs)))
      swap(a, b);
   if (b->reg == PP_FROM_MULTIPLIER) {
      swap(a, b);
      a->neg ^= !gir_op_has(op->op, GIR_COMMUTES);
      b->neg ^= !gir_op_has(op->op, GIR_COMMUTES);
   }
}

static GIR_ALWAYS_INLINE void spell_alu(const struct pp_chain *chain, const struct pp_plan *plan,
                                        enum pp_link link, struct pp_instr *instr)
{
   _Static_assert(V4_SATURATE == (int)PP_OUTMOD_SAT && V4_POSITIVE == (int)PP_OUTMOD_POS &&
                     V4_TRUNCATE == (int)PP_OUTMOD_INT,
                  "in step");
   const struct v4_op *op = chain->links[link];
   enum pp_unit unit = plan->units[link];
   enum pp_op code = pp_op_of(op);
   struct pp_alu *alu = PP_ALU(instr, unit);
   if (op->kind == V4_LOAD)
      alu->a = (struct pp_src){ PP_REG_UNIFORM, op->fetched };
   else
      find_operands(op, chain->srcs[link], unit == PP_UNIT_COMBINE, alu);

   if (unit == PP_UNIT_COMBINE && code == PP_OP_MUL)
      alu->form = PP_COMBINE_MULTIPLY;
   else
      alu->opcode = pp_opcode(unit, code);
   alu->outmod = op->outmod;

   /* A lead computes each component in the lane of that number. Spare lanes repeat the first. */
   struct pp_shape shape = pp_alu_shape(instr, unit);
   v4_swizzle places = link == PP_LINK_MAIN ? plan->dest.lanes : V4_XYZW;
   unsigned first = gir_first_bit(op->mask);
   if (link == PP_LINK_MAIN) {
      alu->dest = plan->dest.reg;
      alu->mask = shape.dest ? v4_picked(places, op->mask) : 1;
      alu->lane = shape.dest ? 0 : v4_lane(places, first);
   }

   v4_swizzle components = shape.b ? v4_invert(places, op->mask) : first;
   unsigned summed = op->kind == V4_ALU ? op->src_lanes[0] : 0;
   alu->a.swizzle =
      shape.a ? v4_compose(alu->a.swizzle, summed ? v4_mask_facts[summed].members : components)
              : v4_lane(alu->a.swizzle, first);
   alu->b.swizzle =
      shape.b ? v4_compose(alu->b.swizzle, components) : v4_lane(alu->b.swizzle, first);

   if (alu->a.reg == PP_FROM_MULTIPLIER) {
      alu->from_mul = true;
      alu->a.reg = 0;
      alu->a.swizzle = shape.a ? alu->a.swizzle : 0;
   }
}

static void spell_branch(const struct pp_chain *chain, struct pp_instr *instr)
{
   const struct v4_op *op = chain->links[PP_LINK_MAIN];
   struct pp_branch *branch = &instr->branch;
   branch->target_index = op->kind == V4_DISCARD ? PP_NO_TARGET : op->base;
   branch->condition = PP_ALWAYS;
   if (!op->num_srcs)
      return;

   branch->a = as_scalar(chain->srcs[PP_LINK_MAIN][0], 0);
   branch->b = as_scalar(chain->srcs[PP_LINK_MAIN][1], 0);
   branch->condition = op->op == GIR_OP_flt   ? PP_IF_LT
                       : op->op == GIR_OP_fge ? PP_IF_GT | PP_IF_EQ
                       : op->op == GIR_OP_feq ? PP_IF_EQ
                                              : PP_IF_GT | PP_IF_LT;
   branch->condition ^= op->inverted ? PP_ALWAYS : 0;
}

void pp_spell_chain(const struct pp_chain *chain, const struct pp_plan *plan,
                    struct pp_instr *instr)
{
   const struct v4_op *op = chain->links[PP_LINK_MAIN];
   instr->units |= plan->all_units;
   if (chain->lookup)
      spell_lookup(chain, instr);
   if (chain->links[PP_LINK_LEAD])
      spell_alu(chain, plan, PP_LINK_LEAD, instr);
   if (op->kind == V4_ALU || op->kind == V4_LOAD)
      spell_alu(chain, plan, PP_LINK_MAIN, instr);
   else if (op->kind != V4_TEX)
      spell_branch(chain, instr);

   if (op->kind == V4_LOAD) {
      instr->uniform.has_offset = true;
      instr->uniform.offset = as_scalar(chain->srcs[PP_LINK_MAIN][0], 0);
   }
}
