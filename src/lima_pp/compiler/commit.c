/* Carries out a plan: fills in the instruction's fields, and keeps the registers' books. */
#include "lima_pp/compiler/scheduler.h"

struct pp_bundle *pp_use_bundle(struct pp_scheduler *s, uint32_t index)
{
   s->end = GIR_MAX(s->end, index + 1);
   return pp_bundle_at(s, index);
}

struct pp_bundle *pp_bundle_at(struct pp_scheduler *s, uint32_t index)
{
   while (s->bundles.count <= index)
      *GIR_PUSH(s->arena, s->bundles) = (struct pp_bundle){ 0 };
   return &s->bundles.items[index];
}

/* ---- The books ---- */

void pp_note_read(struct pp_scheduler *s, unsigned reg, unsigned lanes, v4_moment moment)
{
   v4_delay(s->regs[reg].writable, lanes, moment + 1);
   gir_for_each_bit (lane, lanes) {
      if (s->contents[reg].sampled[lane])
         s->bundles.items[s->contents[reg].sampled[lane] - 1].copy.needed |= 1u << lane;
   }
}

/* A varying reaches every ALU of its instruction, but a product or a sum only the last stage. */
static void note_write(struct pp_scheduler *s, unsigned reg, unsigned lanes, uint32_t bundle,
                       unsigned stage)
{
   v4_moment next = pp_moment(bundle + 1, 0);
   v4_moment readable = stage == PP_STAGE_VARYING ? pp_moment(bundle, PP_STAGE_MULTIPLY)
                        : stage < PP_STAGE_LAST   ? pp_moment(bundle, PP_STAGE_LAST)
                                                  : next;
   gir_for_each_bit (lane, lanes) {
      s->regs[reg].readable[lane] = readable;
      s->regs[reg].writable[lane] = next;
      s->contents[reg].sampled[lane] = 0;
   }
   s->regs[reg].useful &= ~lanes;
}

static void cancel_unneeded_copies(struct pp_scheduler *s, unsigned reg, unsigned lanes)
{
   gir_for_each_bit (lane, lanes) {
      if (s->contents[reg].sampled[lane]) {
         struct pp_texel_copy *copy = &s->bundles.items[s->contents[reg].sampled[lane] - 1].copy;
         copy->lanes &= ~(1u << lane) | copy->needed;
      }
   }
}

static void commit_reads(struct pp_scheduler *s, const struct pp_chain *chain,
                         const struct pp_plan *plan)
{
   for (unsigned i = 0; i < chain->num_leaves; i++) {
      const struct pp_leaf *leaf = &chain->leaves[i];
      if (plan->reads[i].reg < PP_REG_COUNT) {
         pp_note_read(s, plan->reads[i].reg, v4_lanes_of(plan->reads[i], leaf->mask),
                      pp_moment(plan->bundle, pp_stage_of(chain, plan, leaf->link)));
      }
   }

   for (unsigned i = 0; i < chain->num_leaves; i++) {
      const struct pp_leaf *leaf = &chain->leaves[i];
      struct v4_value *value = leaf->operand->value;
      if (value->kind != V4_TEMP)
         continue;

      cancel_unneeded_copies(s, value->home.reg,
                             v4_consume(&s->file, (struct v4_read){ value, leaf->mask }));
      value->at.next_read = leaf->operand->next_read;
   }

   if (plan->pools.stack_slot) {
      struct pp_stack_slot *slot = &s->stack.items[plan->pools.stack_slot - 1];
      slot->storable = GIR_MAX(slot->storable, plan->bundle);
   }
}

static void commit_write(struct pp_scheduler *s, const struct v4_op *op, const struct pp_plan *plan,
                         bool allocated)
{
   struct v4_value *dest = op->dest;
   unsigned written = v4_write_mask(op), lanes = v4_lanes_of(plan->dest, written);
   v4_occupy(&s->file, dest, plan->dest, allocated ? plan->wanted.mask : written);
   dest->at.written |= written;
   dest->at.saved = dest->at.reloaded = false;
   dest->at.next_read = op->next_read;

   if (op->kind != V4_TEX) {
      note_write(s, dest->home.reg, lanes, plan->bundle,
                 pp_unit_infos[plan->units[PP_LINK_MAIN]].stage);
      return;
   }
   struct pp_texel_copy *copy = &s->bundles.items[plan->bundle].copy;
   note_write(s, dest->home.reg, lanes, plan->bundle, PP_STAGE_MULTIPLY);
   *copy = (struct pp_texel_copy){ dest->home.reg, lanes };
   for (unsigned i = 0; i < op->width; i++) {
      unsigned lane = dest->home.lanes[op->components[i]];
      copy->sources[lane] = op->fetched[i];
      s->contents[dest->home.reg].sampled[lane] = plan->bundle + 1;
   }
}

/* ---- The fields ---- */

static struct pp_varying varying_from(unsigned slot, unsigned first_lane, unsigned count)
{
   struct pp_varying varying = { pp_input_source(slot), PP_VARYING_4_LANES, .src.reg = PP_REG_NONE,
                                 .dest = PP_REG_NONE, .mask = gir_mask(count) };
   if (varying.source == PP_SOURCE_VAR) {
      varying.size = count <= 2 ? count - 1 : PP_VARYING_4_LANES;
      varying.index = (V4_LANES * slot + first_lane) / pp_varying_lanes(&varying);
   }
   return varying;
}

static void commit_load(struct pp_scheduler *s, const struct pp_input_load *load)
{
   struct pp_instr *instr = &pp_use_bundle(s, load->bundle)->instr;
   instr->units |= PP_UNIT(VARYING);
   instr->varying = varying_from(load->slot, load->first_lane, load->count);
   instr->varying.dest = load->reg;

   note_write(s, load->reg, gir_mask(load->count), load->bundle, PP_STAGE_VARYING);
   s->regs[load->reg].useful = gir_mask(load->count);
   s->contents[load->reg].varying = load->slot;
   s->contents[load->reg].first_lane = load->first_lane;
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

static void commit_lookup(const struct pp_chain *chain, const struct pp_plan *plan,
                          struct pp_instr *instr)
{
   const struct v4_op *op = chain->lookup;
   const struct v4_value *coord = op->srcs[0].value;
   unsigned width = op->src_widths[0] - op->projective;
   unsigned divisor = GIR_MAX(width, 2);

   if (chain->direct) {
      if (op->projective)
         divisor = coord->home.lanes[op->srcs[0].components[width]];
      instr->varying = varying_from(coord->home.reg, coord->home.lanes[op->srcs[0].components[0]],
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

static void commit_alu(const struct pp_chain *chain, const struct pp_plan *plan, enum pp_link link,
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

static void commit_branch(const struct pp_chain *chain, const struct pp_plan *plan,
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

void pp_commit(struct pp_scheduler *s, const struct pp_chain *chain, const struct pp_plan *plan)
{
   const struct v4_op *op = chain->links[PP_LINK_MAIN];
   for (unsigned i = 0; i < plan->num_loads; i++)
      commit_load(s, &plan->loads[i]);

   struct pp_bundle *bundle = pp_use_bundle(s, plan->bundle);
   struct pp_instr *instr = &bundle->instr;
   instr->units |= plan->all_units;
   bundle->pools = plan->pools;

   if (chain->lookup)
      commit_lookup(chain, plan, instr);
   if (chain->links[PP_LINK_LEAD])
      commit_alu(chain, plan, PP_LINK_LEAD, instr);
   if (op->kind == V4_ALU || op->kind == V4_LOAD)
      commit_alu(chain, plan, PP_LINK_MAIN, instr);
   else if (op->kind != V4_TEX)
      commit_branch(chain, plan, instr);

   if (op->kind == V4_LOAD) {
      bundle->indexed_load = op;
      instr->uniform.has_offset = true;
      instr->uniform.offset = as_scalar(source_of(chain, plan, op, 0));
   }
   if (chain->lookup || v4_needs_quad(op))
      s->last_sync = GIR_MAX(s->last_sync, plan->bundle);

   bool allocates = op->dest && !op->dest->at.resident;
   commit_reads(s, chain, plan);
   if (op->dest)
      commit_write(s, op, plan, allocates);
}
