/* Which lanes a result should take. */
#include "lima_pp/compiler/scheduler.h"

/* The top bit of each register that has at least `count` of the lanes. */
static inline pp_lanes having(pp_lanes lanes, unsigned count)
{
   lanes -= lanes >> 1 & PP_IN_EACH_REG(5);
   lanes = (lanes & PP_IN_EACH_REG(3)) + (lanes >> 2 & PP_IN_EACH_REG(3));
   return (lanes + PP_IN_EACH_REG(8 - count)) & PP_IN_EACH_REG(8);
}

static inline uint32_t prefer(uint32_t choices, uint32_t better)
{
   return choices & better ? choices & better : choices;
}

/* High lanes go first, since the varying unit can write only the low ones. */
static inline unsigned highest(unsigned lanes, unsigned count)
{
   while (v4_count(lanes) > count)
      lanes &= lanes - 1;
   return lanes;
}

static inline unsigned take_lanes(unsigned count, unsigned preferred, unsigned allowed)
{
   preferred &= allowed;
   return v4_count(preferred) >= count
             ? highest(preferred, count)
             : preferred | highest(allowed & ~preferred, count - v4_count(preferred));
}

uint32_t pp_first_with_room(const struct pp_scheduler *s, uint32_t first, pp_lanes released,
                            unsigned count)
{
   pp_lanes in_time = ~s->owned | released;
   for (uint32_t bundle = s->end; bundle-- > first + 1;) {
      in_time &= ~s->bundles.items[bundle].busy[PP_STAGE_VARYING];
      if (!having(in_time, count))
         return bundle;
   }
   return first;
}

bool pp_find_room(const struct pp_scheduler *s, const struct pp_request *request,
                  struct v4_home *home)
{
   unsigned count = v4_count(request->mask), num_written = v4_count(request->written);
   pp_lanes vacant = (~s->owned | request->released) & ~request->barred;
   pp_lanes in_time = vacant & ~pp_busy_at(s, request->moment) &
                      PP_IN_EACH_REG(request->fixed ? request->written : V4_ALL_LANES);
   pp_lanes fitting = having(in_time, num_written);
   if (count > num_written)
      fitting &= having(request->fixed ? vacant & PP_IN_EACH_REG(request->mask) : vacant, count);
   if (!fitting)
      return false;

   /* It should spare the inputs, take over an operand's lanes, and leave no lanes over. Taking the
    * first of equals keeps the last ones idle, for a later operation to move up into. */
   pp_lanes sparing = in_time & ~s->useful, reused = in_time & request->released;
   if (sparing != in_time)
      fitting = prefer(fitting, having(sparing, num_written));
   if (reused)
      fitting = prefer(fitting, having(reused, 1));
   fitting = prefer(fitting, s->favoured);
   fitting = prefer(fitting, ~having(vacant, count + 1));
   fitting = prefer(fitting, ~having(vacant, V4_LANES));

   unsigned reg = gir_first_bit(fitting) / V4_LANES;
   *home = (struct v4_home){ reg, V4_XYZW };
   if (request->fixed || num_written == V4_LANES)
      return true;

   unsigned written =
      take_lanes(num_written, prefer(pp_mask_in(sparing | reused, reg), pp_mask_in(reused, reg)),
                 pp_mask_in(in_time, reg));
   home->lanes = v4_pair_up(request->written, written);
   if (count > num_written) {
      unsigned later = take_lanes(count - num_written, ~pp_mask_in(s->useful, reg),
                                  pp_mask_in(vacant, reg) & ~written);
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
