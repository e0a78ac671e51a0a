/* Lays out the varyings so that every operand finds its lanes in one slot, and every coordinate
 * finds them where the sampler takes them at full precision. A lane may be in several slots. */
#include "vec4/table.h"

struct demand {
   struct v4_value *value;
   unsigned mask;
   const struct v4_op *lookup; /* that it is the coordinate of, or NULL */
};

struct layout {
   struct v4_slot *table;
   unsigned num_slots, max_slots;
   GIR_ARRAY(struct demand) demands;
};

/* Like v4_fit_origins(), with the coordinate from lane `first` and any projector in z or w. */
static int fit_coordinate(struct v4_slot *slot, const struct demand *demand, unsigned first,
                          v4_swizzle *lanes)
{
   const struct v4_op *lookup = demand->lookup;
   unsigned width = v4_count(lookup->src_lanes[0]);
   int added = 0;
   for (unsigned i = width; i-- > 0;) {
      unsigned component = v4_lane(lookup->srcs[0].swizzle, i);
      unsigned lane = lookup->projective && i == width - 1 ? GIR_MAX(i, 2) : first + i;
      struct v4_origin wanted = demand->value->origins.lanes[component];
      if (slot->lanes[lane].kind != V4_UNUSED && !v4_same_origin(slot->lanes[lane], wanted))
         return -1;
      added += slot->lanes[lane].kind == V4_UNUSED;
      slot->lanes[lane] = wanted;
      *lanes = v4_with_lane(*lanes, component, lane);
   }
   return added;
}

/* Takes the slot that needs the fewest lanes added; a new one comes last. */
static void satisfy(struct layout *layout, const struct demand *demand)
{
   bool fits_high =
      demand->lookup && !demand->lookup->projective && v4_count(demand->lookup->src_lanes[0]) <= 2;
   int best_added = V4_LANES + 1;
   struct v4_slot best_slot = { 0 };

   for (unsigned index = 0; index <= layout->num_slots && index < layout->max_slots && best_added;
        index++) {
      for (unsigned first = 0; first <= (fits_high ? 2 : 0); first += 2) {
         struct v4_slot slot = layout->table[index];
         struct v4_home home = { index };
         int added = demand->lookup
                        ? fit_coordinate(&slot, demand, first, &home.lanes)
                        : v4_fit_origins(&slot, &demand->value->origins, demand->mask, &home.lanes);
         if (added >= 0 && added < best_added) {
            best_added = added;
            best_slot = slot;
            demand->value->home = home;
         }
      }
   }

   if (best_added > V4_LANES) {
      layout->num_slots = GIR_MAX(layout->num_slots, layout->max_slots) + 1;
      return;
   }
   layout->table[demand->value->home.reg] = best_slot;
   layout->num_slots = GIR_MAX(layout->num_slots, demand->value->home.reg + 1u);
}

static void collect_demands(struct layout *layout, const struct v4_program *program)
{
   GIR_START(program->arena, layout->demands, program->lookups.count + program->inputs.count);
   struct demand *demands = layout->demands.items;
   for (uint32_t i = 0; i < program->lookups.count; i++) {
      const struct v4_op *lookup = program->lookups.items[i];
      if (lookup->mask)
         demands[layout->demands.count++] =
            (struct demand){ lookup->srcs[0].value, lookup->srcs[0].reads, lookup };
   }
   for (uint32_t i = 0; i < program->inputs.count; i++) {
      struct v4_value *input = program->inputs.items[i];
      if (input->live)
         demands[layout->demands.count++] = (struct demand){ input, input->live };
   }
}

/* Every demand is within one declared slot here, so first make room for each such slot as a whole.
 */
static void seed_declared_slots(struct layout *layout, struct v4_program *program)
{
   struct gir_arena *arena = program->shader->arena;
   uint32_t count = 0;
   for (uint32_t i = 0; i < layout->demands.count; i++) {
      const struct demand *demand = &layout->demands.items[i];
      count = GIR_MAX(
         count, demand->value->origins.lanes[gir_first_bit(demand->mask)].value / V4_LANES + 1);
   }

   uint8_t *read = GIR_NEW(arena, uint8_t, count);
   for (uint32_t i = 0; i < layout->demands.count; i++) {
      gir_for_each_bit (component, layout->demands.items[i].mask) {
         uint32_t lane = layout->demands.items[i].value->origins.lanes[component].value;
         read[lane / V4_LANES] |= 1u << lane % V4_LANES;
      }
      layout->demands.items[i].lookup = NULL;
   }

   for (unsigned width = V4_LANES; width; width--) {
      for (uint32_t slot = 0; slot < count; slot++) {
         struct v4_slot origins;
         for (unsigned lane = 0; lane < V4_LANES; lane++)
            origins.lanes[lane] = (struct v4_origin){ V4_INPUT, V4_LANES * slot + lane };
         if (gir_count_bits(read[slot]) == width)
            satisfy(layout,
                    &(struct demand){ &(struct v4_value){ .origins = origins }, read[slot] });
      }
   }
}

/* Coordinates go first, having no choice of lanes; then wide demands before narrow ones. */
static unsigned urgency(const struct demand *demand)
{
   return (demand->lookup ? V4_LANES : 0) + gir_count_bits(demand->mask);
}

void v4_lay_out_varyings(struct v4_program *program, bool as_declared)
{
   struct layout layout = { .max_slots = program->target->varying_slots };
   collect_demands(&layout, program);
   layout.table = GIR_NEW(program->arena, struct v4_slot,
                          GIR_MIN(layout.max_slots, 2 * layout.demands.count + 1));
   if (as_declared)
      seed_declared_slots(&layout, program);

   unsigned urgencies = 0;
   for (uint32_t i = 0; i < layout.demands.count; i++)
      urgencies |= 1u << urgency(&layout.demands.items[i]);

   while (urgencies && layout.num_slots <= layout.max_slots) {
      unsigned most = gir_bit_width(urgencies) - 1;
      for (uint32_t i = 0; i < layout.demands.count; i++) {
         if (urgency(&layout.demands.items[i]) == most)
            satisfy(&layout, &layout.demands.items[i]);
      }
      urgencies &= gir_mask(most);
   }
   program->varyings = layout.table;
   program->num_varyings = layout.num_slots;
}
