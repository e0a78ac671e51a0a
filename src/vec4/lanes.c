#include "vec4/lanes.h"

/* What makes one place worse than another. */
enum { LEFTOVER_LANE_COST = 16, OVERWRITE_COST = 8, MAX_IDLE_COST = 24 };

/* Takes high lanes first, since some units can write only the low ones. */
static unsigned take_lanes(unsigned count, unsigned preferred, unsigned allowed)
{
   unsigned taken = 0;
   for (; count; count--) {
      unsigned from =
         preferred & allowed & ~taken ? preferred & allowed & ~taken : allowed & ~taken;
      taken |= 1u << (gir_bit_width(from) - 1);
   }
   return taken;
}

static void assign(struct v4_home *home, unsigned components, unsigned lanes)
{
   gir_for_each_bit (component, components) {
      home->lanes[component] = gir_first_bit(lanes);
      lanes &= lanes - 1;
   }
}

bool v4_find_room(const struct v4_file *file, const struct v4_request *request,
                  struct v4_home *home)
{
   unsigned count = gir_count_bits(request->mask), num_written = gir_count_bits(request->written);
   unsigned best_cost = UINT32_MAX, best_written = 0, best_later = 0;

   for (unsigned index = request->first_reg; index < file->num_regs; index++) {
      const struct v4_reg *reg = &file->regs[index];
      unsigned vacant = (~reg->owned | request->released[index]) & ~request->barred[index] & 15;
      if (request->fixed ? request->mask & ~vacant : gir_count_bits(vacant) < count)
         continue;

      unsigned in_time = 0;
      for (unsigned lane = 0; lane < V4_LANES; lane++)
         in_time |= (unsigned)(reg->writable[lane] <= request->moment) << lane;
      in_time &= vacant;
      if (request->fixed ? request->written & ~in_time : gir_count_bits(in_time) < num_written)
         continue;

      unsigned written = request->written, later = request->mask & ~written;
      if (!request->fixed) {
         written = take_lanes(
            num_written,
            request->released[index] & in_time ? request->released[index] : ~reg->useful, in_time);
         later = take_lanes(count - num_written, ~reg->useful, vacant & ~written);
      }

      /* A lane that has been idle for long is the one that a later operation can move up into. */
      unsigned idle = written & request->released[index]
                         ? 0
                         : request->moment - v4_latest(reg->writable, written);
      unsigned cost = LEFTOVER_LANE_COST * (gir_count_bits(vacant) - count) +
                      (written & reg->useful ? OVERWRITE_COST : 0) + GIR_MIN(idle, MAX_IDLE_COST);
      if (cost < best_cost) {
         best_cost = cost;
         best_written = written;
         best_later = later;
         home->reg = index;
      }
   }

   if (best_cost == UINT32_MAX)
      return false;
   assign(home, request->written, best_written);
   assign(home, request->mask & ~request->written, best_later);
   return true;
}
