/* Lays out the constants as instructions come to read them. */
#include "freedreno_a2xx/compiler/scheduler.h"

static uint16_t *hint_for(struct a2xx_scheduler *s, struct v4_origin origin)
{
   return &s->constant_hints[v4_hash_origin(origin) % GIR_COUNT_OF(s->constant_hints)];
}

static bool fit_in(struct a2xx_scheduler *s, uint32_t index, const struct v4_slot *origins,
                   unsigned mask, v4_swizzle *lanes)
{
   struct v4_slot slot = s->constants.slots.items[index];
   int added = v4_fit_origins(&slot, origins, mask, lanes);
   if (added > 0)
      s->constants.slots.items[index] = slot;
   return added >= 0;
}

/* Tries the slot that had the first lane last time, then the one that is being filled. */
struct v4_home a2xx_find_constant(struct a2xx_scheduler *s, const struct v4_slot *origins,
                                  unsigned mask)
{
   uint16_t *hint = hint_for(s, origins->lanes[gir_first_bit(mask)]);
   v4_swizzle lanes = 0;
   if (*hint && fit_in(s, *hint - 1, origins, mask, &lanes))
      return (struct v4_home){ *hint - 1, lanes };

   uint32_t index = s->open_constant;
   if (v4_count(mask) > s->open_lanes) {
      index = s->constants.slots.count;
      *GIR_PUSH(s->arena, s->constants.slots) = (struct v4_slot){ 0 };
   }

   /* A hint may have led others into the slot, whose lanes fill from x. */
   struct v4_origin *slot = s->constants.slots.items[index].lanes;
   unsigned lane = 0;
   while (lane < V4_LANES && slot[lane].kind != V4_UNUSED)
      lane++;
   if (lane + v4_count(mask) > V4_LANES) {
      s->open_lanes = V4_LANES - lane;
      return a2xx_find_constant(s, origins, mask);
   }

   lanes = v4_pair_up(mask, V4_ALL_LANES << lane & V4_ALL_LANES);
   gir_for_each_bit (component, mask)
      slot[lane++] = origins->lanes[component];
   if (index == s->open_constant || V4_LANES - lane > s->open_lanes) {
      s->open_constant = index;
      s->open_lanes = V4_LANES - lane;
   }
   *hint = index < UINT16_MAX ? index + 1 : 0;
   return (struct v4_home){ index, lanes };
}

struct a2xx_src a2xx_locate_scalar(struct a2xx_scheduler *s, const struct v4_operand *operand)
{
   struct v4_operand splat = *operand;
   splat.swizzle = v4_splat(gir_first_bit(operand->reads));
   return a2xx_locate(s, &splat);
}

struct a2xx_src a2xx_literal(struct a2xx_scheduler *s, float value)
{
   struct v4_operand literal = v4_literal(s->program, value);
   return a2xx_locate(s, &literal);
}

struct v4_origin a2xx_origin_under(const struct v4_operand *immediate, unsigned component, bool neg)
{
   struct v4_origin origin = immediate->value->origins.lanes[component];
   if (immediate->neg != neg)
      origin.value = gir_float_bits(-gir_bits_float(origin.value));
   return origin;
}
