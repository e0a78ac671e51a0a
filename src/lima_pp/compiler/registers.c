/* When each component dies, and which lanes a result should take. */
#include "lima_pp/compiler/scheduler.h"

static inline void pass_read(struct pp_scheduler *s, struct v4_operand *src, uint32_t position)
{
   struct pp_residence *at = pp_at(s, src->value);
   src->dies = src->reads & ~at->live;
   src->next_read = at->next_read;
   at->live |= src->reads;
   at->next_read = position;
}

void pp_find_lifetimes(struct pp_scheduler *s)
{
   const struct v4_program *program = s->program;
   s->residences.items = GIR_NEW(s->arena, struct pp_residence, program->num_values);
   s->residences.count = s->residences.capacity = program->num_values;

   uint32_t position = program->num_ops;
   for (struct v4_block *block = program->blocks + program->num_blocks;
        block-- > program->blocks;) {
      for (uint32_t i = 0; i < block->holds.count; i++)
         pass_read(s, &block->holds.items[i], UINT32_MAX);
      for (uint32_t i = block->ops.count; i-- > 0; position--) {
         for (struct v4_op *link = block->ops.items[i]; link; link = link->chained) {
            for (unsigned src = link->num_srcs; src-- > 0;)
               pass_read(s, &link->srcs[src], position);
         }
      }
   }
}

/* The top bit of each register that has at least `count` of the lanes. */
static pp_lanes having(pp_lanes lanes, unsigned count)
{
   lanes -= lanes >> 1 & PP_IN_EACH_REG(5);
   lanes = (lanes & PP_IN_EACH_REG(3)) + (lanes >> 2 & PP_IN_EACH_REG(3));
   return (lanes + PP_IN_EACH_REG(8 - count)) & PP_IN_EACH_REG(8);
}

/* High lanes go first, since the varying unit can write only the low ones. */
static unsigned highest(unsigned lanes, unsigned count)
{
   while (v4_count(lanes) > count)
      lanes &= lanes - 1;
   return lanes;
}

static unsigned take_lanes(unsigned count, unsigned preferred, unsigned allowed)
{
   preferred &= allowed;
   return v4_count(preferred) >= count
             ? highest(preferred, count)
             : preferred | highest(allowed & ~preferred, count - v4_count(preferred));
}

bool pp_find_room(const struct pp_scheduler *s, const struct pp_request *request,
                  struct v4_home *home)
{
   unsigned count = v4_count(request->mask), num_written = v4_count(request->written);
   pp_lanes vacant =
      (~s->owned | request->released) & ~request->barred & PP_IN_EACH_REG(V4_ALL_LANES);
   pp_lanes in_time = vacant & ~pp_busy_at(s, request->moment);
   pp_lanes fitting = request->fixed
                         ? having(vacant & PP_IN_EACH_REG(request->mask), count) &
                              having(in_time & PP_IN_EACH_REG(request->written), num_written)
                         : having(vacant, count) & having(in_time, num_written);
   if (!fitting)
      return false;

   /* Tight packing saves registers. A lane that has been idle for long is better left, since it is
    * the one that a later operation can move up into. */
   pp_lanes reusing = having(in_time & request->released, 1);
   pp_lanes sparing = request->fixed ? ~having(s->useful & PP_IN_EACH_REG(request->written), 1)
                                     : having(in_time & ~s->useful, num_written);
   unsigned best = 0, best_cost = UINT32_MAX;
   gir_for_each_bit (top, fitting) {
      unsigned reg = top / V4_LANES;
      pp_moment freed = s->regs[reg].freed;
      unsigned idle = reusing >> top & 1 || freed > request->moment ? 0 : request->moment - freed;
      unsigned cost = s->settings[PP_LEFTOVER_COST] * v4_count(pp_mask_in(vacant, reg)) +
                      (sparing >> top & 1 ? 0 : s->settings[PP_OVERWRITE_COST]) +
                      GIR_MIN(idle, s->settings[PP_MAX_IDLE_COST]);
      if (cost < best_cost) {
         best_cost = cost;
         best = reg;
      }
   }

   *home = (struct v4_home){ best, V4_XYZW };
   if (request->fixed)
      return true;

   unsigned spare = ~pp_mask_in(s->useful, best),
            reused = pp_mask_in(request->released & in_time, best);
   unsigned written = take_lanes(num_written, reused ? reused : spare, pp_mask_in(in_time, best));
   home->lanes = v4_pair_up(request->written, written);
   if (count > num_written) {
      unsigned later = take_lanes(count - num_written, spare, pp_mask_in(vacant, best) & ~written);
      home->lanes = v4_blend(v4_pair_up(request->mask & ~request->written, later), home->lanes,
                             request->written);
   }
   return true;
}

void pp_leave_block(struct pp_scheduler *s)
{
   const struct v4_block *block = &s->program->blocks[s->block++];
   for (uint32_t i = 0; i < block->holds.count; i++)
      pp_at(s, block->holds.items[i].value)->live &= ~block->holds.items[i].dies;

   s->useful = 0;
   gir_for_each_bit (lane, s->block < s->program->num_blocks ? s->owned : 0) {
      const struct v4_value *owner = pp_owner(s, lane);
      const struct pp_residence *at = pp_at(s, owner);
      pp_release(s, owner, at->reloaded ? V4_ALL_LANES : V4_ALL_LANES & ~at->live);
   }
}
