/* Finds out how a chain would fit into one instruction. Nothing here changes the schedule. */
#include "lima_pp/compiler/scheduler.h"

/* How many instructions before its reader a varying may be loaded. */
enum { LOAD_REACH = 4 };

/* ---- Varyings ---- */

static bool find_room(const struct pp_scheduler *s, struct pp_plan *plan, struct v4_home *home)
{
   plan->wanted.barred = plan->wanted_barred;
   return v4_find_room(&s->file, &plan->wanted, home);
}

/* The smallest load that covers the lanes. It always lands from x. */
static struct pp_input_load load_for(unsigned slot, unsigned lanes)
{
   static const uint8_t system_widths[] = { 4, 2, 1 };
   if (slot >= PP_VARYING_SLOTS)
      return (struct pp_input_load){ .slot = slot,
                                     .count = system_widths[slot - PP_VARYING_SLOTS] };

   unsigned first = gir_count_bits(lanes) == 1 ? gir_first_bit(lanes) : lanes & 3 ? 0 : 2;
   return (struct pp_input_load){ .slot = slot,
                                  .first_lane = first,
                                  .count = gir_bit_width(lanes) - first };
}

static bool varying_unit_is_free(const struct pp_scheduler *s, const struct pp_plan *plan,
                                 uint32_t bundle)
{
   for (unsigned i = 0; i < plan->num_loads; i++) {
      if (plan->loads[i].bundle == bundle)
         return false;
   }
   unsigned units = bundle == plan->bundle ? plan->all_units : s->bundles.items[bundle].instr.units;
   return !(units & PP_UNIT(VARYING));
}

static enum pp_outcome plan_load(const struct pp_scheduler *s, struct pp_plan *plan,
                                 struct pp_input_load load, unsigned stage)
{
   static const uint8_t none[PP_REG_COUNT];
   uint32_t reach = GIR_MIN(plan->bundle - s->spans[s->file.block].first, LOAD_REACH);

   for (uint32_t back = stage < PP_STAGE_MULTIPLY; back <= reach; back++) {
      load.bundle = plan->bundle - back;
      if (!varying_unit_is_free(s, plan, load.bundle))
         continue;

      struct v4_home home;
      plan->wanted =
         (struct v4_request){ gir_mask(load.count), gir_mask(load.count), true,
                              pp_moment(load.bundle, PP_STAGE_VARYING), .released = none };
      memcpy(plan->wanted_barred, plan->barred, PP_REG_COUNT);
      if (!find_room(s, plan, &home))
         return PP_NO_ROOM;

      load.reg = home.reg;
      plan->barred[load.reg] |= gir_mask(load.count);
      plan->loads[plan->num_loads++] = load;
      return PP_FITS;
   }
   return PP_NOT_HERE;
}

static bool covers(unsigned held, unsigned first_lane, unsigned lanes)
{
   return !(lanes & ~(held << first_lane));
}

static void read_input(struct v4_home *read, const struct v4_value *value, unsigned reg,
                       unsigned first_lane)
{
   read->reg = reg;
   for (unsigned component = 0; component < V4_LANES; component++)
      read->lanes[component] = (value->home.lanes[component] - first_lane) & 3;
}

static bool is_being_loaded(const struct pp_plan *plan, unsigned reg)
{
   for (unsigned i = 0; i < plan->num_loads; i++) {
      if (plan->loads[i].reg == reg)
         return true;
   }
   return false;
}

static enum pp_outcome find_input(const struct pp_scheduler *s, const struct pp_chain *chain,
                                  struct pp_plan *plan, unsigned index, unsigned stage)
{
   const struct v4_value *value = chain->leaves[index].operand->value;
   unsigned slot = value->home.reg, lanes = v4_lanes_of(value->home, chain->leaves[index].mask);

   for (unsigned reg = 0; reg < PP_REG_COUNT; reg++) {
      const struct pp_contents *contents = &s->contents[reg];
      if (contents->varying == slot && covers(s->regs[reg].useful, contents->first_lane, lanes) &&
          !is_being_loaded(plan, reg) &&
          v4_latest(s->regs[reg].readable, lanes >> contents->first_lane) <=
             pp_moment(plan->bundle, stage)) {
         read_input(&plan->reads[index], value, reg, contents->first_lane);
         plan->barred[reg] |= lanes >> contents->first_lane;
         return PP_FITS;
      }
   }

   const struct pp_input_load *load = plan->loads;
   while (load < plan->loads + plan->num_loads &&
          (load->slot != slot || (load->bundle == plan->bundle && stage < PP_STAGE_MULTIPLY)))
      load++;
   if (load == plan->loads + plan->num_loads) {
      enum pp_outcome outcome = plan_load(s, plan, load_for(slot, chain->inputs[slot]), stage);
      if (outcome != PP_FITS)
         return outcome;
   }
   read_input(&plan->reads[index], value, load->reg, load->first_lane);
   return PP_FITS;
}

/* ---- Temporaries ---- */

static bool find_texel(const struct pp_scheduler *s, const struct v4_value *value, unsigned mask,
                       uint32_t bundle, struct v4_home *read)
{
   gir_for_each_bit (component, mask) {
      unsigned lane = value->home.lanes[component];
      if (s->contents[value->home.reg].sampled[lane] != bundle + 1)
         return false;
      read->lanes[component] = s->bundles.items[bundle].copy.sources[lane];
   }
   read->reg = PP_REG_TEXTURE;
   return true;
}

static enum pp_outcome find_leaf(const struct pp_scheduler *s, const struct pp_chain *chain,
                                 struct pp_plan *plan, unsigned index)
{
   const struct pp_leaf *leaf = &chain->leaves[index];
   const struct v4_value *value = leaf->operand->value;
   struct v4_home *read = &plan->reads[index];
   unsigned stage = pp_stage_of(chain, plan, leaf->link);
   bool sees_pipeline = stage >= PP_STAGE_MULTIPLY;
   plan->failed_leaf = index;

   if (value->kind == V4_IMMEDIATE)
      return sees_pipeline && pp_find_immediate(&plan->pools, value->origins, leaf->mask, read)
                ? PP_FITS
                : PP_NO_POOL;
   if (value->kind != V4_TEMP)
      return pp_is_direct_leaf(chain, leaf) ? PP_FITS : find_input(s, chain, plan, index, stage);
   if (value->at.saved && !value->at.resident)
      return sees_pipeline && pp_find_on_stack(&plan->pools, value, read) ? PP_FITS : PP_NO_POOL;

   /* A block's branch may yet move to an instruction of its own, for a late store. */
   if (sees_pipeline && chain->links[PP_LINK_MAIN]->kind != V4_BRANCH &&
       find_texel(s, value, leaf->mask, plan->bundle, read))
      return PP_FITS;

   *read = value->home;
   v4_moment readable = v4_latest(s->regs[read->reg].readable, v4_lanes_of(*read, leaf->mask));
   return readable <= pp_moment(plan->bundle, stage) ? PP_FITS : PP_NOT_HERE;
}

static enum pp_outcome find_dest(const struct pp_scheduler *s, const struct pp_chain *chain,
                                 struct pp_plan *plan)
{
   const struct v4_op *op = chain->links[PP_LINK_MAIN];
   const struct v4_value *dest = op->dest;
   unsigned stage =
      op->kind == V4_TEX ? PP_STAGE_MULTIPLY : pp_unit_infos[plan->units[PP_LINK_MAIN]].stage;
   v4_moment moment = pp_moment(plan->bundle, stage);

   /* Two units may not write one lane, even at different stages. */
   memset(plan->wanted_barred, 0, PP_REG_COUNT);
   for (unsigned i = 0; i < plan->num_loads; i++) {
      if (plan->loads[i].bundle == plan->bundle)
         plan->wanted_barred[plan->loads[i].reg] = gir_mask(plan->loads[i].count);
   }

   const struct pp_instr *instr = &s->bundles.items[plan->bundle].instr;
   if (stage == PP_STAGE_LAST && pp_uses(instr, PP_UNIT_STORE))
      plan->wanted_barred[instr->store.src.reg] = gir_mask(V4_LANES);

   if (dest->at.resident) {
      plan->dest = dest->home;
      if (plan->wanted_barred[dest->home.reg] == gir_mask(V4_LANES))
         return PP_NOT_HERE;
      unsigned lanes = v4_lanes_of(dest->home, v4_write_mask(op));
      return v4_latest(s->regs[dest->home.reg].writable, lanes) <= moment ? PP_FITS : PP_NOT_HERE;
   }

   bool pinned = dest->is_phi && !dest->at.in_memory && !dest->at.saved;
   plan->wanted = v4_request_for(&s->file, op, moment);
   plan->wanted.first_reg = pinned ? s->first_pinnable : 0;
   plan->wanted.released = chain->dying;
   return find_room(s, plan, &plan->dest) ? PP_FITS : PP_NO_ROOM;
}

/* ---- Units ---- */

int pp_copy_unit(unsigned used, unsigned lanes)
{
   unsigned able = gir_count_bits(lanes) == 1 ? PP_MULS | PP_ADDS : PP_UNIT(VMUL) | PP_UNIT(VADD);
   return able & ~used ? (int)gir_first_bit(able & ~used) : -1;
}

static bool leaves_unit_for_texel(const struct pp_scheduler *s, const struct pp_chain *chain,
                                  const struct pp_plan *plan)
{
   const struct pp_texel_copy *copy = &s->bundles.items[plan->bundle].copy;
   const struct v4_op *op = chain->links[PP_LINK_MAIN];
   if (op->kind == V4_TEX)
      return pp_copy_unit(plan->all_units, v4_write_mask(op)) >= 0;
   if (!copy->lanes)
      return true;

   unsigned spared = chain->dying[copy->reg] & ~copy->needed;
   gir_for_each_bit (lane, spared) {
      if (s->contents[copy->reg].sampled[lane] != plan->bundle + 1)
         spared &= ~(1u << lane);
   }
   for (unsigned i = 0; i < chain->num_leaves; i++) {
      if (plan->reads[i].reg == copy->reg)
         spared &= ~v4_lanes_of(plan->reads[i], chain->leaves[i].mask);
   }
   return !(copy->lanes & ~spared) || pp_copy_unit(plan->all_units, copy->lanes & ~spared) >= 0;
}

static enum pp_outcome plan_on_units(const struct pp_scheduler *s, const struct pp_chain *chain,
                                     struct pp_plan *plan)
{
   const struct v4_op *op = chain->links[PP_LINK_MAIN];
   plan->pools = s->bundles.items[plan->bundle].pools;
   plan->num_loads = 0;
   memset(plan->barred, 0, PP_REG_COUNT);

   if (op->kind == V4_LOAD) {
      if (plan->pools.counts[PP_POOL_UNIFORM] || plan->pools.stack_slot || plan->pools.indexed)
         return PP_NOT_HERE;
      plan->pools.indexed = true;
   }
   for (unsigned i = 0; i < chain->num_leaves; i++) {
      plan->reads[i].reg = PP_REG_NONE;
      enum pp_outcome outcome = find_leaf(s, chain, plan, i);
      if (outcome != PP_FITS)
         return outcome;
   }
   if (!leaves_unit_for_texel(s, chain, plan))
      return PP_NOT_HERE;
   return op->dest ? find_dest(s, chain, plan) : PP_FITS;
}

static bool has_modifier(const struct v4_operand *operand)
{
   return operand->neg || operand->abs;
}

/* The units that could run the main link. */
static unsigned main_units(const struct pp_chain *chain)
{
   const struct v4_op *op = chain->links[PP_LINK_MAIN], *lead = chain->links[PP_LINK_LEAD];
   if (op->kind == V4_TEX)
      return PP_UNIT(SAMPLER);
   if (op->kind != V4_ALU && op->kind != V4_LOAD)
      return PP_UNIT(BRANCH);

   enum pp_op code = op->kind == V4_LOAD ? PP_OP_MOV : pp_op_of(op);
   unsigned units = pp_op_infos[code].proven_units;
   if (op->width > 1 || (lead && lead->width > 1))
      units &= PP_UNIT(VMUL) | PP_UNIT(VADD);
   if (lead)
      units &= PP_ADDS;
   /* The combine unit's product has modifiers on one operand only. */
   if (code == PP_OP_MUL &&
       (op->outmod || (has_modifier(&op->srcs[0]) && has_modifier(&op->srcs[1]))))
      units &= ~PP_COMBINER;
   return units;
}

enum pp_outcome pp_plan_chain(const struct pp_scheduler *s, const struct pp_chain *chain,
                              uint32_t bundle, struct pp_plan *plan)
{
   /* Scalar units first, and multipliers before adders, which are in more demand. */
   static const uint8_t preference[] = { PP_UNIT_SMUL,  PP_UNIT_SADD, PP_UNIT_COMBINE,
                                         PP_UNIT_VMUL,  PP_UNIT_VADD, PP_UNIT_SAMPLER,
                                         PP_UNIT_BRANCH };
   const struct v4_op *op = chain->links[PP_LINK_MAIN];
   unsigned used = s->bundles.items[bundle].instr.units;
   unsigned sampling = chain->lookup ? PP_UNIT(VARYING) | PP_UNIT(SAMPLER) : 0;
   if (used & sampling)
      return PP_NOT_HERE;

   /* The combine unit and a branch have never been seen together. */
   unsigned busy =
      used & (PP_COMBINER | PP_UNIT(BRANCH)) ? used | PP_COMBINER | PP_UNIT(BRANCH) : used;
   unsigned candidates = main_units(chain) & ~busy;
   enum pp_outcome outcome = PP_NOT_HERE;
   plan->bundle = bundle;

   for (unsigned i = 0; candidates; i++) {
      unsigned unit = preference[i], wanted = 1u << unit;
      if (!(candidates & wanted))
         continue;
      candidates &= ~wanted;

      plan->units[PP_LINK_MAIN] = unit;
      if (chain->links[PP_LINK_LEAD]) {
         plan->units[PP_LINK_LEAD] =
            unit == PP_UNIT_SADD || op->op == GIR_OP_fcsel ? PP_UNIT_SMUL : PP_UNIT_VMUL;
         wanted |= 1u << plan->units[PP_LINK_LEAD];
      }
      if (used & wanted)
         continue;

      plan->all_units = used | sampling | wanted;
      outcome = plan_on_units(s, chain, plan);
      if (outcome == PP_FITS || outcome == PP_NO_POOL)
         break;
   }
   return outcome;
}
