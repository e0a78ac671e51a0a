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

/* An operand as the hardware reads it, with the lane for each lane of its operation. */
struct source {
   struct pp_src src;
   uint8_t lanes[V4_LANES];
   bool from_mul;
};

static struct source source_of(const struct pp_chain *chain, const struct pp_plan *plan,
                               const struct v4_op *op, unsigned index)
{
   const struct v4_operand *operand = &op->srcs[index];
   struct v4_home read = { 0, { 0, 1, 2, 3 } };
   struct source source = { .src = { .abs = operand->abs, .neg = operand->neg } };

   if (operand->value->kind != V4_FORWARDED) {
      unsigned leaf = 0;
      while (chain->leaves[leaf].operand != operand)
         leaf++;
      read = plan->reads[leaf];
   } else if (operand->value->forwarder == chain->lookup) {
      read.reg = PP_REG_TEXTURE;
      for (unsigned i = 0; i < chain->lookup->width; i++)
         read.lanes[chain->lookup->components[i]] = chain->lookup->fetched[i];
   } else {
      source.from_mul = true;
   }

   source.src.reg = read.reg;
   for (unsigned lane = 0; lane < v4_src_width(op, index); lane++)
      source.lanes[lane] = read.lanes[operand->components[lane]];
   return source;
}

static struct pp_src as_scalar(struct source source)
{
   source.src.swizzle = source.from_mul ? 0 : source.lanes[0];
   return source.src;
}

/* Lane i of the operation is computed in lane `places[i]`. The other lanes repeat the first. */
static struct pp_src as_vector(struct source source, const uint8_t *places, unsigned width)
{
   unsigned swizzle = source.lanes[0] * 0x55;
   for (unsigned i = 1; i < width; i++)
      swizzle ^= (source.lanes[0] ^ source.lanes[i]) << 2 * places[i];
   source.src.swizzle = swizzle;
   return source.src;
}

static void spell_lookup(const struct pp_chain *chain, const struct pp_plan *plan,
                         struct pp_instr *instr)
{
   const struct v4_op *op = chain->lookup;
   const struct v4_value *coord = op->srcs[0].value;
   unsigned width = op->src_widths[0] - op->projective;
   unsigned divisor = GIR_MAX(width, 2);

   if (chain->direct) {
      if (op->projective)
         divisor = coord->home.lanes[op->srcs[0].components[width]];
      instr->varying =
         pp_varying_from(coord->home.reg, coord->home.lanes[op->srcs[0].components[0]],
                         op->projective ? divisor + 1 : width);
   } else {
      uint8_t places[V4_LANES] = { 0, 1, 2, 3 };
      places[width] = divisor;
      instr->varying = (struct pp_varying){ PP_SOURCE_REG, .dest = PP_REG_NONE };
      instr->varying.src = as_vector(source_of(chain, plan, op, 0), places, op->src_widths[0]);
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
      instr->sampler.lod = as_scalar(source_of(chain, plan, op, 1));
   }
}

static void swap(struct source *a, struct source *b)
{
   struct source first = *a;
   *a = *b;
   *b = first;
}

/* Finds operands A and B, of which only A can be the multiplier's result. */
static void find_operands(const struct pp_chain *chain, const struct pp_plan *plan,
                          const struct v4_op *op, bool in_combine, struct source *a,
                          struct source *b)
{
   unsigned first = op->op == GIR_OP_fcsel;
   *a = source_of(chain, plan, op, first);
   *b = op->num_srcs > 1 ? source_of(chain, plan, op, first + 1) : *a;

   /* GL's y runs against the rows, so both derivatives are v(a) - v(b). */
   if (gir_op_has(op->op, GIR_DERIVATIVE))
      b->src.neg ^= true;
   if (op->op == GIR_OP_slt || (in_combine && (b->src.neg || b->src.abs)))
      swap(a, b);
   if (b->from_mul && op->num_srcs > 1) {
      swap(a, b);
      a->src.neg ^= !gir_op_has(op->op, GIR_COMMUTES);
      b->src.neg ^= !gir_op_has(op->op, GIR_COMMUTES);
   }
}

static void spell_alu(const struct pp_chain *chain, const struct pp_plan *plan, enum pp_link link,
                      struct pp_instr *instr)
{
   static const uint8_t outmods[] = { [V4_PLAIN] = PP_OUTMOD_NONE,
                                      [V4_SATURATE] = PP_OUTMOD_SAT,
                                      [V4_POSITIVE] = PP_OUTMOD_POS,
                                      [V4_TRUNCATE] = PP_OUTMOD_INT };
   const struct v4_op *op = chain->links[link];
   enum pp_unit unit = plan->units[link];
   enum pp_op code = op->kind == V4_LOAD ? PP_OP_MOV : pp_op_of(op);
   struct pp_alu *alu = PP_ALU(instr, unit);
   struct source a = { .src.reg = PP_REG_UNIFORM }, b;
   if (op->kind == V4_LOAD)
      memcpy(a.lanes, op->fetched, V4_LANES);
   else
      find_operands(chain, plan, op, unit == PP_UNIT_COMBINE, &a, &b);

   if (unit == PP_UNIT_COMBINE && code == PP_OP_MUL)
      alu->form = PP_COMBINE_MULTIPLY;
   else
      alu->opcode = pp_opcode(unit, code);
   alu->outmod = outmods[op->outmod];
   alu->from_mul = a.from_mul;

   uint8_t places[V4_LANES] = { 0 };
   for (unsigned i = 0; i < op->width; i++)
      places[i] = link == PP_LINK_MAIN ? plan->dest.lanes[op->components[i]] : op->components[i];

   struct pp_shape shape = pp_alu_shape(instr, unit);
   if (link == PP_LINK_MAIN) {
      alu->dest = plan->dest.reg;
      alu->mask = shape.dest ? v4_component_mask(places, op->width) : 1;
      alu->lane = shape.dest ? 0 : places[0];
   }

   if (op->op == GIR_OP_fsum && op->kind == V4_ALU)
      alu->a = as_vector(a, (const uint8_t[]){ 0, 1, 2, 3 }, op->src_widths[0]);
   else
      alu->a = shape.a ? as_vector(a, places, op->width) : as_scalar(a);
   if (pp_op_infos[code].operands == 2)
      alu->b = shape.b ? as_vector(b, places, op->width) : as_scalar(b);
}

static void spell_branch(const struct pp_chain *chain, const struct pp_plan *plan,
                         struct pp_instr *instr)
{
   const struct v4_op *op = chain->links[PP_LINK_MAIN];
   struct pp_branch *branch = &instr->branch;
   branch->target_index = op->kind == V4_DISCARD ? PP_NO_TARGET : op->base;
   branch->condition = PP_ALWAYS;
   if (!op->num_srcs)
      return;

   branch->a = as_scalar(source_of(chain, plan, op, 0));
   branch->b = as_scalar(source_of(chain, plan, op, 1));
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
      spell_lookup(chain, plan, instr);
   if (chain->links[PP_LINK_LEAD])
      spell_alu(chain, plan, PP_LINK_LEAD, instr);
   if (op->kind == V4_ALU || op->kind == V4_LOAD)
      spell_alu(chain, plan, PP_LINK_MAIN, instr);
   else if (op->kind != V4_TEX)
      spell_branch(chain, plan, instr);

   if (op->kind == V4_LOAD) {
      instr->uniform.has_offset = true;
      instr->uniform.offset = as_scalar(source_of(chain, plan, op, 0));
   }
}
