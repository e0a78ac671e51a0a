/* Finds out where a chain would fit, and how. Nothing here changes the schedule. */
#include "lima_pp/compiler/scheduler.h"

/* How many instructions before its reader a varying may be loaded. */
enum { LOAD_REACH = 4 };

/* ---- Varyings ---- */

/* The smallest load that covers all that the chain reads of a slot. It always lands from x. */
static struct pp_input_load load_for(const struct pp_chain *chain, unsigned slot)
{
   static const uint8_t system_widths[] = { 4, 2, 1 };
   if (slot >= PP_VARYING_SLOTS)
      return (struct pp_input_load){ .slot = slot,
                                     .count = system_widths[slot - PP_VARYING_SLOTS] };

   unsigned lanes = 0;
   for (const struct pp_leaf *leaf = chain->leaves; leaf < chain->leaves + chain->num_leaves;
        leaf++) {
      struct v4_home home = leaf->operand->value->home;
      if (leaf->kind == PP_INPUT && home.reg == slot)
         lanes |= v4_picked(home.lanes, leaf->operand->reads);
   }
   unsigned first = v4_is_single(lanes) ? gir_first_bit(lanes) : lanes & 3 ? 0 : 2;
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
                                 struct pp_input_load load, enum pp_stage stage)
{
   uint32_t reach = GIR_MIN(plan->bundle - s->spans[s->block].first, LOAD_REACH);
   for (uint32_t back = stage == PP_STAGE_VARYING; back <= reach; back++) {
      load.bundle = plan->bundle - back;
      if (!varying_unit_is_free(s, plan, load.bundle))
         continue;

      struct v4_home home;
      plan->wanted =
         (struct pp_request){ gir_mask(load.count), gir_mask(load.count), true,
                              pp_moment_of(load.bundle, PP_STAGE_VARYING), .barred = plan->inputs };
      if (!pp_find_room(s, &plan->wanted, &home))
         return PP_NO_ROOM;

      load.reg = home.reg;
      plan->inputs |= pp_lanes_in(load.reg, gir_mask(load.count));
      plan->loads[plan->num_loads++] = load;
      return PP_FITS;
   }
   return PP_NOT_HERE;
}

static enum pp_outcome read_input(struct pp_plan *plan, struct pp_leaf *leaf, unsigned reg,
                                  unsigned first_lane)
{
   /* Lane i of the slot is in lane i - first_lane of the register. */
   v4_swizzle landing = V4_XYZW << 2 * first_lane;
   struct v4_home home = { reg, v4_compose(landing, leaf->operand->value->home.lanes) };
   leaf->src->reg = reg;
   leaf->src->swizzle = v4_compose(home.lanes, leaf->operand->swizzle);
   leaf->lanes = pp_lanes_of(home, leaf->operand->reads);
   plan->inputs |= leaf->lanes;
   return PP_FITS;
}

static enum pp_outcome find_input(const struct pp_scheduler *s, const struct pp_chain *chain,
                                  struct pp_plan *plan, struct pp_leaf *leaf, enum pp_stage stage)
{
   struct v4_home home = leaf->operand->value->home;
   unsigned lanes = v4_picked(home.lanes, leaf->operand->reads);
   pp_lanes useful = s->useful;

   for (const struct pp_input_load *load = plan->loads; load < plan->loads + plan->num_loads;
        load++) {
      if (load->slot == home.reg && (load->bundle != plan->bundle || stage != PP_STAGE_VARYING))
         return read_input(plan, leaf, load->reg, load->first_lane);
      useful &= ~pp_lanes_in(load->reg, V4_ALL_LANES);
   }

   for (const struct pp_reg_state *reg = s->regs; useful; reg++, useful >>= V4_LANES) {
      if (reg->input == home.reg && !(lanes & ~((useful & V4_ALL_LANES) << reg->first_lane)) &&
          reg->loaded <= pp_moment_of(plan->bundle, stage))
         return read_input(plan, leaf, reg - s->regs, reg->first_lane);
   }

   enum pp_outcome outcome = plan_load(s, plan, load_for(chain, home.reg), stage);
   const struct pp_input_load *load = &plan->loads[plan->num_loads - (outcome == PP_FITS)];
   return outcome == PP_FITS ? read_input(plan, leaf, load->reg, load->first_lane) : outcome;
}

/* ---- Temporaries ---- */

/* A block's branch may yet move to an instruction of its own, for a late store. */
static void choose_texel_source(const struct pp_chain *chain, uint32_t bundle, struct pp_leaf *leaf,
                                enum pp_stage stage)
{
   const struct v4_operand *operand = leaf->operand;
   bool from_sampler = leaf->readable / PP_STAGES == bundle && stage != PP_STAGE_VARYING &&
                       chain->links[PP_LINK_MAIN]->kind != V4_BRANCH;
   struct v4_home home = from_sampler ? (struct v4_home){ PP_REG_TEXTURE, leaf->lookup->fetched }
                                      : operand->value->home;
   leaf->src->reg = home.reg;
   leaf->src->swizzle = v4_compose(home.lanes, operand->swizzle);
   leaf->lanes = from_sampler ? 0 : pp_lanes_of(home, operand->reads);
}

static inline enum pp_outcome find_leaf(const struct pp_scheduler *s, const struct pp_chain *chain,
                                        struct pp_plan *plan, struct pp_leaf *leaf)
{
   enum pp_stage stage = plan->stages[leaf->link];
   if (leaf->kind == PP_IN_REGISTER) {
      if (leaf->lookup)
         choose_texel_source(chain, plan->bundle, leaf, stage);
      return leaf->readable <= pp_moment_of(plan->bundle, stage) || !leaf->lanes ? PP_FITS
                                                                                 : PP_NOT_HERE;
   }
   if (leaf->kind == PP_INPUT)
      return find_input(s, chain, plan, leaf, stage);

   plan->failed = leaf;
   bool found =
      stage != PP_STAGE_VARYING &&
      (leaf->kind == PP_IMMEDIATE
          ? pp_find_immediate(s->bundles.items[plan->bundle].pools, &plan->use, leaf->operand,
                              leaf->src)
          : pp_find_on_stack(&plan->use, pp_at(s, leaf->operand->value), leaf->operand, leaf->src));
   return found ? PP_FITS : PP_NO_POOL;
}

static inline enum pp_outcome find_dest(const struct pp_scheduler *s, const struct pp_chain *chain,
                                        struct pp_plan *plan)
{
   const struct v4_op *op = chain->links[PP_LINK_MAIN];
   const struct v4_value *dest = op->dest;
   const struct pp_residence *at = pp_at(s, dest);
   enum pp_stage stage = pp_write_stage(plan);
   pp_moment moment = pp_moment_of(plan->bundle, stage);

   const struct pp_instr *instr = &s->bundles.items[plan->bundle].instr;
   pp_lanes barred = stage == PP_STAGE_LAST && pp_uses(instr, PP_UNIT_STORE)
                        ? pp_lanes_in(instr->store.src.reg, V4_ALL_LANES)
                        : 0;
   if (at->resident) {
      plan->dest = dest->home;
      return pp_lanes_of(dest->home, op->mask) & (barred | pp_busy_at(s, moment)) ? PP_NOT_HERE
                                                                                  : PP_FITS;
   }

   /* Two units may not write one lane, even at different stages. */
   for (unsigned i = 0; i < plan->num_loads; i++) {
      if (plan->loads[i].bundle == plan->bundle)
         barred |= pp_lanes_in(plan->loads[i].reg, gir_mask(plan->loads[i].count));
   }
   barred |= s->being_cleared;
   plan->pins = dest->is_phi && !at->in_memory && !at->saved && s->first_pinnable;
   if (plan->pins)
      barred |= pp_lanes_in(s->first_pinnable, 1) - 1;

   plan->wanted = (struct pp_request){ op->mask | (dest->carried ? dest->mask : at->live),
                                       op->mask,
                                       dest->fixed,
                                       moment,
                                       chain->dying,
                                       barred };
   return pp_find_room(s, &plan->wanted, &plan->dest) ? PP_FITS : PP_NO_ROOM;
}

/* ---- Units ---- */

static bool leaves_unit_for_texel(const struct pp_scheduler *s, const struct pp_chain *chain,
                                  const struct pp_plan *plan)
{
   const struct pp_bundle *bundle = &s->bundles.items[plan->bundle];
   const struct v4_op *lookup = bundle->copied;
   unsigned live = pp_at(s, lookup->dest)->live, read = 0;
   for (const struct pp_leaf *leaf = chain->leaves; leaf < chain->leaves + chain->num_leaves;
        leaf++) {
      if (leaf->operand->value == lookup->dest) {
         live &= ~leaf->operand->dies;
         read |= leaf->lanes ? leaf->operand->reads : 0;
      }
   }
   unsigned due = bundle->copy_needed | ((live | read) & lookup->mask);
   return !due || pp_copy_unit(plan->all_units, due) >= 0;
}

static inline enum pp_outcome plan_on_units(const struct pp_scheduler *s, struct pp_chain *chain,
                                            struct pp_plan *plan)
{
   const struct v4_op *op = chain->links[PP_LINK_MAIN];
   const struct pp_bundle *bundle = &s->bundles.items[plan->bundle];
   plan->use = bundle->use;
   plan->num_loads = plan->inputs = plan->pins = 0;

   if (op->kind == V4_LOAD) {
      if (plan->use.counts[PP_POOL_UNIFORM] || plan->use.stack_slot || plan->use.indexed)
         return PP_NOT_HERE;
      plan->use.indexed = true;
   }
   for (struct pp_leaf *leaf = chain->leaves; leaf < chain->leaves + chain->num_leaves; leaf++) {
      enum pp_outcome outcome = find_leaf(s, chain, plan, leaf);
      if (outcome != PP_FITS)
         return outcome;
   }
   if (bundle->copied && !leaves_unit_for_texel(s, chain, plan))
      return PP_NOT_HERE;
   return op->dest ? find_dest(s, chain, plan) : PP_FITS;
}

/* Those that could run the main link beside the units in `used`. */
static inline unsigned free_units(const struct pp_chain *chain, unsigned used)
{
   const struct v4_op *op = chain->links[PP_LINK_MAIN];
   if (chain->lookup && (used & (PP_UNIT(VARYING) | PP_UNIT(SAMPLER)) ||
                         (op == chain->lookup && pp_copy_unit(used, op->mask) < 0)))
      return 0;

   /* The combine unit and a branch have never been seen together. */
   if (used & (PP_COMBINER | PP_UNIT(BRANCH)))
      used |= PP_COMBINER | PP_UNIT(BRANCH);

   /* Each adder has its own multiplier, but a select's condition is always the scalar one's. */
   if (chain->links[PP_LINK_LEAD] && op->op == GIR_OP_fcsel)
      used |= used & PP_UNIT(SMUL) ? PP_ADDS : 0;
   else if (chain->links[PP_LINK_LEAD])
      used |= (used & PP_MULS) << (PP_UNIT_VADD - PP_UNIT_VMUL);
   return chain->units & ~used;
}

/* Scalar units go first, and multipliers before adders, which are in more demand. */
static inline enum pp_outcome plan_in_bundle(const struct pp_scheduler *s, struct pp_chain *chain,
                                             struct pp_plan *plan, unsigned used,
                                             unsigned candidates)
{
   const struct v4_op *op = chain->links[PP_LINK_MAIN];
   enum pp_outcome outcome = PP_NOT_HERE;
   used |= chain->lookup ? PP_UNIT(VARYING) | PP_UNIT(SAMPLER) : 0;

   while (candidates && outcome != PP_FITS && outcome != PP_NO_POOL) {
      unsigned scalars = candidates & (PP_UNIT(SMUL) | PP_UNIT(SADD) | PP_COMBINER);
      unsigned unit = gir_first_bit(scalars ? scalars : candidates);
      candidates &= ~(1u << unit);

      plan->units[PP_LINK_MAIN] = unit;
      plan->stages[PP_LINK_MAIN] =
         op->kind == V4_TEX || op->kind == V4_LOAD ? PP_STAGE_VARYING : pp_write_stage(plan);
      plan->all_units = used | 1u << unit;
      if (chain->links[PP_LINK_LEAD]) {
         plan->units[PP_LINK_LEAD] =
            unit == PP_UNIT_SADD || op->op == GIR_OP_fcsel ? PP_UNIT_SMUL : PP_UNIT_VMUL;
         plan->all_units |= 1u << plan->units[PP_LINK_LEAD];
      }
      outcome = plan_on_units(s, chain, plan);
   }
   return outcome;
}

enum pp_outcome pp_plan_chain(struct pp_scheduler *s, struct pp_chain *chain, struct pp_plan *plan)
{
   plan->stages[PP_LINK_LOOKUP] = PP_STAGE_VARYING;
   plan->stages[PP_LINK_LEAD] = PP_STAGE_MULTIPLY;

   /* In new instructions only the varying unit can be lacking, once for each operand. */
   for (uint32_t bundle = chain->earliest;; bundle++) {
      unsigned used = pp_bundle_at(s, bundle)->instr.units, candidates = free_units(chain, used);
      if (bundle == chain->earliest)
         candidates &= chain->earliest_units;
      if (!candidates)
         continue;

      plan->bundle = bundle;
      enum pp_outcome outcome = plan_in_bundle(s, chain, plan, used, candidates);
      if (outcome == PP_FITS || (outcome == PP_NO_POOL && bundle >= s->end) ||
          (outcome == PP_NO_ROOM && plan->wanted.moment / PP_STAGES >= s->end))
         return outcome;
   }
}
