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
   while (index < s->stack.count && (s->stack.items[index].storable > bundle ||
                                     v4_live_components(&s->file, s->stack.items[index].owner)))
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
   unsigned lanes = v4_lanes_of(value->home, value->at.resident & value->at.written);
   uint32_t block = value->at.in_memory ? s->file.block : value->block;
   struct pp_span *span = &s->spans[block];
   uint32_t end = block == s->file.block ? UINT32_MAX : span->end;

   uint32_t index = pp_bundle_from(v4_latest(s->regs[reg].readable, lanes), PP_STAGE_LAST);
   index = GIR_MAX(index, span->first);
   if (value->at.stack_slot)
      index = GIR_MAX(index, s->stack.items[value->at.stack_slot - 1].storable);
   while (index < end && !can_store(&pp_bundle_at(s, index)->instr, reg))
      index++;

   if (!value->at.stack_slot)
      value->at.stack_slot = find_stack_slot(s, value, GIR_MIN(index, end ? end - 1 : 0));
   if (index < end) {
      struct pp_instr *instr = &pp_use_bundle(s, index)->instr;
      instr->units |= PP_UNIT(STORE);
      instr->store = pp_stack_access(value->at.stack_slot);
      instr->store.src.reg = reg;
   } else {
      index = end ? end - 1 : 0;
      *GIR_PUSH(s->arena, span->late_stores) = (struct pp_late_store){ reg, value->at.stack_slot };
   }

   struct pp_stack_slot *slot = &s->stack.items[value->at.stack_slot - 1];
   slot->loadable = slot->storable = index + 1;
   pp_note_read(s, reg, lanes, pp_moment(index, PP_STAGE_LAST));
   value->at.on_stack = value->home;
   value->at.saved = true;
}

void pp_evict(struct pp_scheduler *s, struct v4_value *value)
{
   if (!value->at.saved && value->at.resident & value->at.written)
      save(s, value);
   v4_release(&s->file, value, value->at.resident);
}

/* Other paths count on finding these where they are: a phi before its merge or in its loop, and
 * what a loop has in registers when it starts. */
static bool is_pinned(const struct pp_scheduler *s, const struct v4_value *value)
{
   if (value->at.exported || value->at.reloaded)
      return value->at.exported;
   if (value->is_phi && (value->carried || s->file.block < value->block))
      return true;
   uint32_t loop = s->program->blocks[s->file.block].loop;
   return value->held && s->file.block <= value->held_until && loop > value->block;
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
static uint32_t distance(const struct v4_value *value)
{
   return value->at.resident & ~value->at.written ? 1 : value->at.next_read;
}

struct eviction {
   struct v4_value *victims[V4_LANES];
   unsigned count;
   uint32_t nearest;
};

static bool plan_eviction(const struct pp_scheduler *s, const struct pp_chain *chain,
                          const struct v4_request *wanted, unsigned index,
                          struct eviction *eviction)
{
   const struct v4_reg *reg = &s->regs[index];
   unsigned vacant = (~reg->owned | wanted->released[index]) & ~wanted->barred[index] & 15;
   *eviction = (struct eviction){ .nearest = UINT32_MAX };

   while (wanted->fixed ? wanted->mask & ~vacant
                        : gir_count_bits(vacant) < gir_count_bits(wanted->mask)) {
      struct v4_value *victim = NULL;
      gir_for_each_bit (lane, (wanted->fixed ? wanted->mask : 15) & reg->owned & ~vacant &
                                 ~wanted->barred[index]) {
         struct v4_value *owner = reg->owners[lane];
         if (can_evict(s, chain, owner) && (!victim || distance(owner) > distance(victim)))
            victim = owner;
      }
      if (!victim)
         return false;
      eviction->victims[eviction->count++] = victim;
      eviction->nearest = GIR_MIN(eviction->nearest, distance(victim));
      vacant |= v4_lanes_of(victim->home, victim->at.resident) & ~wanted->barred[index];
   }
   return eviction->count;
}

bool pp_make_room(struct pp_scheduler *s, const struct pp_chain *chain,
                  const struct v4_request *wanted)
{
   struct eviction best = { 0 }, eviction;
   for (unsigned reg = wanted->first_reg; reg < PP_REG_COUNT; reg++) {
      if (plan_eviction(s, chain, wanted, reg, &eviction) &&
          (!best.count || eviction.nearest > best.nearest))
         best = eviction;
   }
   for (unsigned i = 0; i < best.count; i++)
      pp_evict(s, best.victims[i]);
   return best.count;
}
