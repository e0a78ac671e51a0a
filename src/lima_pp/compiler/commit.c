/* Carries out a plan, and keeps the registers' books. */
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

static void commit_load(struct pp_scheduler *s, const struct pp_input_load *load)
{
   struct pp_instr *instr = &pp_use_bundle(s, load->bundle)->instr;
   instr->units |= PP_UNIT(VARYING);
   instr->varying = pp_varying_from(load->slot, load->first_lane, load->count);
   instr->varying.dest = load->reg;

   note_write(s, load->reg, gir_mask(load->count), load->bundle, PP_STAGE_VARYING);
   s->regs[load->reg].useful = gir_mask(load->count);
   s->contents[load->reg].varying = load->slot;
   s->contents[load->reg].first_lane = load->first_lane;
}

void pp_commit(struct pp_scheduler *s, const struct pp_chain *chain, const struct pp_plan *plan)
{
   const struct v4_op *op = chain->links[PP_LINK_MAIN];
   for (unsigned i = 0; i < plan->num_loads; i++)
      commit_load(s, &plan->loads[i]);

   struct pp_bundle *bundle = pp_use_bundle(s, plan->bundle);
   pp_spell_chain(chain, plan, &bundle->instr);
   bundle->pools = plan->pools;
   if (op->kind == V4_LOAD)
      bundle->indexed_load = op;
   if (chain->lookup || v4_needs_quad(op))
      s->last_sync = GIR_MAX(s->last_sync, plan->bundle);

   bool allocates = op->dest && !op->dest->at.resident;
   commit_reads(s, chain, plan);
   if (op->dest)
      commit_write(s, op, plan, allocates);
}
