/* Carries out a plan, and keeps the registers' books. */
#include "lima_pp/compiler/scheduler.h"

void pp_add_bundles(struct pp_scheduler *s, uint32_t last)
{
   while (s->bundles.count <= last) {
      struct pp_bundle *bundle = GIR_PUSH(s->arena, s->bundles);
      memset(bundle, 0, offsetof(struct pp_bundle, pools));
      memset(&bundle->instr, 0, offsetof(struct pp_instr, alu));
      memset(bundle->instr.alu, 0, sizeof(bundle->instr) - offsetof(struct pp_instr, alu));
   }
}

void pp_need_in_register(struct pp_scheduler *s, const struct v4_value *value, unsigned components)
{
   for (unsigned left = value->is_phi ? 0 : components; left;) {
      const struct v4_op *writer = v4_take_writer(value, &left);
      if (writer && writer->kind == V4_TEX)
         s->bundles.items[writer->moment / PP_STAGES].copy_needed |= components & writer->mask;
   }
}

static inline void commit_read(struct pp_scheduler *s, const struct pp_leaf *leaf,
                               const struct pp_plan *plan)
{
   enum pp_stage stage = plan->stages[leaf->link];
   if (leaf->lanes)
      pp_touch(&s->bundles.items[plan->bundle], leaf->lanes, stage);
   if (leaf->kind == PP_IMMEDIATE || leaf->kind == PP_INPUT)
      return;

   const struct v4_operand *operand = leaf->operand;
   struct pp_residence *at = pp_at(s, operand->value);
   if (leaf->has_texel && leaf->lanes)
      pp_need_in_register(s, operand->value, operand->reads);
   at->next_read = operand->next_read;
   at->live &= ~operand->dies;
   if (operand->dies)
      pp_release(s, operand->value, operand->dies);
}

/* A product or a sum reaches only the last stage of its instruction. */
static void commit_write(struct pp_scheduler *s, struct v4_op *op, const struct pp_plan *plan,
                         unsigned components)
{
   struct v4_value *dest = op->dest;
   struct pp_residence *at = pp_at(s, dest);
   struct pp_bundle *bundle = &s->bundles.items[plan->bundle];
   pp_lanes written = pp_lanes_of(plan->dest, op->mask);

   dest->home = plan->dest;
   gir_for_each_bit (lane, v4_picked(dest->home.lanes, components))
      s->regs[dest->home.reg].owners[lane] = dest;
   s->owned |= pp_lanes_of(dest->home, components);
   s->useful &= ~written;
   at->resident |= components;
   at->written |= op->mask;
   at->saved = at->reloaded = false;

   pp_touch(bundle, written, PP_STAGE_LAST);
   op->moment = pp_moment_of(plan->bundle, PP_STAGE_LAST) + (pp_write_stage(plan) == PP_STAGE_LAST);
   v4_note_writer(op);
   if (op->kind == V4_TEX) {
      bundle->copied = op;
      bundle->copy_home = dest->home;
      bundle->copy_needed = dest->is_phi ? op->mask : 0;
   }
}

/* A varying reaches every ALU of its instruction. */
static void commit_load(struct pp_scheduler *s, const struct pp_input_load *load)
{
   struct pp_bundle *bundle = pp_use_bundle(s, load->bundle);
   bundle->instr.units |= PP_UNIT(VARYING);
   bundle->instr.varying = pp_varying_from(load->slot, load->first_lane, load->count);
   bundle->instr.varying.dest = load->reg;

   pp_lanes lanes = pp_lanes_in(load->reg, gir_mask(load->count));
   pp_touch(bundle, lanes, PP_STAGE_LAST);
   s->useful = (s->useful & ~pp_lanes_in(load->reg, V4_ALL_LANES)) | lanes;

   struct pp_reg_state *reg = &s->regs[load->reg];
   reg->input = load->slot;
   reg->first_lane = load->first_lane;
   reg->loaded = pp_moment_of(load->bundle, PP_STAGE_MULTIPLY);
}

/* A move that the scheduler has added is charged to what needs it. */
__attribute__((cold, noinline)) static void
map_source(struct pp_scheduler *s, const struct pp_chain *chain, const struct pp_plan *plan)
{
   uint32_t loc = chain->links[PP_LINK_MAIN]->loc;
   loc = loc || !s->waiting ? loc : s->waiting->links[PP_LINK_MAIN]->loc;
   for (unsigned i = 0; i < plan->num_loads; i++)
      v4_map_row(s->arena, &s->source_map, plan->loads[i].bundle)->of_units[PP_UNIT_VARYING] = loc;

   uint32_t *locs = v4_map_row(s->arena, &s->source_map, plan->bundle)->of_units;
   const struct v4_op *lead = chain->links[PP_LINK_LEAD];
   locs[plan->units[PP_LINK_MAIN]] = loc;
   if (lead)
      locs[plan->units[PP_LINK_LEAD]] = lead->loc ? lead->loc : loc;
   if (chain->lookup)
      locs[PP_UNIT_VARYING] = locs[PP_UNIT_SAMPLER] = chain->lookup->loc;
}

void pp_commit(struct pp_scheduler *s, const struct pp_chain *chain, const struct pp_plan *plan)
{
   struct v4_op *op = chain->links[PP_LINK_MAIN];
   for (unsigned i = 0; i < plan->num_loads; i++)
      commit_load(s, &plan->loads[i]);

   struct pp_bundle *bundle = pp_use_bundle(s, plan->bundle);
   pp_spell_chain(chain, plan, &bundle->instr);
   if (s->program->target->maps_source)
      map_source(s, chain, plan);
   bundle->use = plan->use;
   if (plan->use.stack_slot) {
      struct pp_stack_slot *slot = &s->stack.items[plan->use.stack_slot - 1];
      /* Late stores push a branch back, and it then loads again. */
      slot->storable = GIR_MAX(slot->storable, plan->bundle + (op->kind == V4_BRANCH));
   }
   if (op->kind == V4_LOAD)
      bundle->indexed_load = op;
   if (s->program->discards && (chain->lookup || v4_needs_quad(op)))
      s->last_sync = GIR_MAX(s->last_sync, plan->bundle);

   unsigned components = op->dest && !pp_at(s, op->dest)->resident ? plan->wanted.mask : op->mask;
   for (unsigned i = chain->num_leaves; i-- > 0;)
      commit_read(s, &chain->leaves[i], plan);
   if (op->dest)
      commit_write(s, op, plan, components);
}
