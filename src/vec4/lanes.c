#include "vec4/lanes.h"

/* What makes one place worse than another. */
enum { OVERWRITE_COST = 8, MAX_IDLE_COST = 64 };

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
      unsigned cost = file->leftover_cost * (gir_count_bits(vacant) - count) +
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

void v4_find_dying(const struct v4_file *file, const struct v4_read *reads, unsigned count,
                   uint8_t *dying)
{
   for (unsigned i = 0; i < count; i++) {
      const struct v4_value *value = reads[i].value;
      unsigned held = file->block <= value->held_until ? value->held : 0;
      gir_for_each_bit (component, reads[i].mask & value->at.resident & ~held) {
         uint32_t times = 1;
         for (unsigned later = i + 1; later < count; later++)
            times += reads[later].value == value && reads[later].mask >> component & 1;
         if (times == value->uses[component])
            dying[value->home.reg] |= 1u << value->home.lanes[component];
      }
   }
}

unsigned v4_consume(struct v4_file *file, struct v4_read read)
{
   gir_for_each_bit (component, read.mask)
      read.value->uses[component]--;
   unsigned dead = read.mask & read.value->at.resident & ~v4_live_components(file, read.value);
   v4_release(file, read.value, dead);
   return v4_lanes_of(read.value->home, dead);
}

void v4_occupy(struct v4_file *file, struct v4_value *value, struct v4_home home,
               unsigned components)
{
   value->home = home;
   value->at.resident |= components;
   v4_set_owner(&file->regs[home.reg], v4_lanes_of(home, components), value);
}

void v4_release(struct v4_file *file, struct v4_value *value, unsigned components)
{
   components &= value->at.resident;
   if (components)
      v4_set_owner(&file->regs[value->home.reg], v4_lanes_of(value->home, components), NULL);
   value->at.resident &= ~components;
}

void v4_leave_block(struct v4_file *file)
{
   file->block++;
   for (struct v4_reg *reg = file->regs; reg < file->regs + file->num_regs; reg++) {
      reg->useful = 0;
      gir_for_each_bit (lane, reg->owned) {
         struct v4_value *owner = reg->owners[lane];
         if (owner)
            v4_release(file, owner,
                       owner->at.reloaded ? owner->mask : ~v4_live_components(file, owner));
      }
   }
}
