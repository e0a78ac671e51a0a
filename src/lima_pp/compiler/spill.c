/* Evicts values to the stack. The store goes back to where the value was made, so that it holds on
 * every path, and it nearly always finds a free store unit there. Readers then take the value
 * straight from the load unit, so most spills cost no instruction. */
#include "lima_pp/compiler/scheduler.h"

struct pp_access pp_stack_access(uint32_t stack_slot)
{
   return (struct pp_access){ PP_SPACE_STACK, PP_ACCESS_4_LANES, -stack_slot };
}

static uint32_t find_stack_slot(struct pp_scheduler *s, const struct v4_value *value,
                                uint32_t bundle)
{
   enum { MAX_SEARCH = 64 };
   uint32_t index = s->stack.count - GIR_MIN(s->stack.count, MAX_SEARCH);
   while (index < s->stack.count &&
          (s->stack.items[index].storable > bundle || pp_at(s, s->stack.items[index].owner)->live))
      index++;
   if (index == s->stack.count)
      *GIR_PUSH(s->arena, s->stack) = (struct pp_stack_slot){ 0 };
   s->stack.items[index].owner = value;
   return index + 1;
}

/* A store reads the whole register, at the combine unit's stage. */
static bool can_store(const struct pp_instr *instr, unsigned reg)
{
   return !pp_uses(instr, PP_UNIT_STORE) &&
          !(pp_uses(instr, PP_UNIT_COMBINE) && PP_ALU(instr, PP_UNIT_COMBINE)->dest == reg);
}

static void save(struct pp_scheduler *s, struct v4_value *value)
{
   unsigned reg = value->home.reg;
   struct pp_residence *at = pp_at(s, value);
   unsigned components = at->resident & at->written;
   uint32_t block = at->in_memory ? s->block : value->block;
   while (block < s->block && v4_is_bypassed(s->program, block))
      block++;
   struct pp_span *span = &s->spans[block];
   uint32_t end = block == s->block ? UINT32_MAX : span->end;

   uint32_t index = span->first;
   gir_for_each_bit (component, components)
      index = GIR_MAX(index, value->writers[component]->moment / PP_STAGES);
   if (at->stack_slot)
      index = GIR_MAX(index, s->stack.items[at->stack_slot - 1].storable);
   while (index < end && !can_store(&pp_bundle_at(s, index)->instr, reg))
      index++;

   if (!at->stack_slot)
      at->stack_slot = find_stack_slot(s, value, GIR_MIN(index, end ? end - 1 : 0));
   if (index < end) {
      struct pp_instr *instr = &pp_use_bundle(s, index)->instr;
      instr->units |= PP_UNIT(STORE);
      instr->store = pp_stack_access(at->stack_slot);
      instr->store.src.reg = reg;
   } else {
      index = end ? end - 1 : 0;
      *GIR_PUSH(s->arena, span->late_stores) = (struct pp_late_store){ reg, at->stack_slot };
   }

   struct pp_stack_slot *slot = &s->stack.items[at->stack_slot - 1];
   slot->loadable = slot->storable = index + 1;
   pp_touch(pp_bundle_at(s, index), pp_lanes_of(value->home, components), PP_STAGE_LAST);
   pp_need_in_register(s, value, components);
   at->on_stack = value->home;
   at->saved = true;
}

void pp_evict(struct pp_scheduler *s, struct v4_value *value)
{
   struct pp_residence *at = pp_at(s, value);
   if (!at->saved && at->resident & at->written)
      save(s, value);
   pp_release(s, value, V4_ALL_LANES);
}

/* Other paths count on finding these where they are: a phi before its merge or in its loop, and
 * what a loop has in registers when it starts. */
static bool is_pinned(const struct pp_scheduler *s, const struct v4_value *value)
{
   const struct pp_residence *at = pp_at(s, value);
   if (at->exported || at->reloaded)
      return at->exported;
   if (value->is_phi && (value->carried || s->block < value->block))
      return true;
   uint32_t loop = s->program->blocks[s->block].loop;
   return value->held && s->block <= value->held_until && loop > value->block;
}

static bool is_in_chain(const struct pp_chain *chain, const struct v4_value *value)
{
   for (unsigned i = 0; i < chain->num_leaves; i++) {
      if (chain->leaves[i].operand->value == value)
         return true;
   }
   return value == chain->links[PP_LINK_MAIN]->dest;
}

static bool can_evict(const struct pp_scheduler *s, const struct pp_chain *chain,
                      const struct v4_value *value)
{
   return !is_in_chain(chain, value) && !(s->waiting && is_in_chain(s->waiting, value)) &&
          !is_pinned(s, value);
}

/* A value that is still being written would have to come back whole. */
static uint32_t distance(const struct pp_scheduler *s, const struct v4_value *value)
{
   const struct pp_residence *at = pp_at(s, value);
   return at->resident & ~at->written ? 1 : at->next_read;
}

struct eviction {
   struct v4_value *victims[V4_LANES];
   unsigned count;
   uint32_t nearest;
};

static bool plan_eviction(const struct pp_scheduler *s, const struct pp_chain *chain,
                          const struct pp_request *wanted, unsigned index,
                          struct eviction *eviction)
{
   unsigned allowed = pp_mask_in(~wanted->barred, index), owned = pp_mask_in(s->owned, index);
   unsigned vacant = pp_mask_in(~s->owned | wanted->released, index) & allowed;
   *eviction = (struct eviction){ .nearest = UINT32_MAX };

   while (wanted->fixed ? wanted->mask & ~vacant
                        : gir_count_bits(vacant) < gir_count_bits(wanted->mask)) {
      struct v4_value *victim = NULL;
      gir_for_each_bit (lane,
                        (wanted->fixed ? wanted->mask : allowed) & owned & ~vacant & allowed) {
         struct v4_value *owner = s->regs[index].owners[lane];
         if (can_evict(s, chain, owner) && (!victim || distance(s, owner) > distance(s, victim)))
            victim = owner;
      }
      if (!victim)
         return false;
      eviction->victims[eviction->count++] = victim;
      eviction->nearest = GIR_MIN(eviction->nearest, distance(s, victim));
      vacant |= v4_picked(victim->home.lanes, pp_at(s, victim)->resident) & allowed;
   }
   return eviction->count;
}

/* Other paths would not know of the move. */
static bool can_move(const struct pp_scheduler *s, const struct v4_value *value)
{
   const struct pp_residence *at = pp_at(s, value);
   return !value->fixed && !value->is_phi && !(at->resident & ~at->written) && !at->saved &&
          !is_pinned(s, value) &&
          (value->block == s->block || s->block + 1 == s->program->num_blocks);
}

struct v4_value *pp_find_obstacle(const struct pp_scheduler *s, const struct pp_chain *chain,
                                  const struct pp_request *wanted)
{
   struct v4_value *best = NULL;
   unsigned best_lanes = V4_LANES;
   for (unsigned reg = 0; reg < PP_REG_COUNT; reg++) {
      unsigned vacant = pp_mask_in((~s->owned | wanted->released) & ~wanted->barred, reg);
      unsigned missing = wanted->fixed ? wanted->mask & ~vacant : V4_ALL_LANES & ~vacant;
      unsigned needed =
         wanted->fixed ? v4_count(missing) : v4_count(wanted->mask) - v4_count(vacant);
      if (needed >= best_lanes || missing & pp_mask_in(wanted->barred, reg))
         continue;

      /* Each that must go needs lanes elsewhere, in a register that is too full to serve itself. */
      pp_lanes spare = ~s->owned & ~wanted->barred & ~pp_lanes_in(reg, V4_ALL_LANES) &
                       PP_IN_EACH_REG(V4_ALL_LANES);
      struct v4_value *first = NULL;
      unsigned moved = 0;
      for (unsigned left = missing; left && moved < needed;) {
         struct v4_value *owner = s->regs[reg].owners[gir_first_bit(left)];
         unsigned lanes = v4_picked(owner->home.lanes, pp_at(s, owner)->resident), other = 0;
         left &= ~lanes;
         while (other < PP_REG_COUNT && v4_count(pp_mask_in(spare, other)) < v4_count(lanes))
            other++;
         if (other == PP_REG_COUNT || !can_move(s, owner) ||
             owner == chain->links[PP_LINK_MAIN]->dest ||
             pp_lanes_in(reg, lanes) & wanted->released)
            continue;
         spare &= ~pp_lanes_in(other, v4_picked(v4_mask_facts[pp_mask_in(spare, other)].members,
                                                gir_mask(v4_count(lanes))));
         moved += v4_count(lanes & missing);
         first = first ? first : owner;
      }
      if (moved >= needed && first) {
         best = first;
         best_lanes = needed;
      }
   }
   return best;
}

bool pp_make_room(struct pp_scheduler *s, const struct pp_chain *chain,
                  const struct pp_request *wanted)
{
   struct eviction best = { 0 }, eviction;
   for (unsigned reg = 0; reg < PP_REG_COUNT; reg++) {
      if (plan_eviction(s, chain, wanted, reg, &eviction) &&
          (!best.count || eviction.nearest > best.nearest))
         best = eviction;
   }
   for (unsigned i = 0; i < best.count; i++)
      pp_evict(s, best.victims[i]);
   return best.count;
}
