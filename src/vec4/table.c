#include "vec4/table.h"

struct v4_table_array {
   const struct v4_op *load;
   uint32_t first;
};

int v4_fit_origins(struct v4_slot *slot, const struct v4_slot *origins, unsigned mask,
                   struct v4_home *home)
{
   int added = 0;
   gir_for_each_bit (component, mask) {
      unsigned lane = 0;
      while (lane < V4_LANES && !v4_same_origin(slot->lanes[lane], origins->lanes[component]))
         lane++;
      if (lane == V4_LANES) {
         for (lane = 0; lane < V4_LANES && slot->lanes[lane].kind != V4_UNUSED;)
            lane++;
         if (lane == V4_LANES)
            return -1;
         slot->lanes[lane] = origins->lanes[component];
         added++;
      }
      home->lanes[component] = lane;
   }
   return added;
}

uint32_t v4_table_array(struct v4_table *table, const struct v4_op *load)
{
   for (uint32_t i = 0; i < table->arrays.count; i++) {
      const struct v4_op *other = table->arrays.items[i].load;
      if (other->origin_kind == load->origin_kind && other->base <= load->base &&
          load->base + load->range <= other->base + other->range)
         return table->arrays.items[i].first + load->base - other->base;
   }

   uint32_t first = table->slots.count;
   *GIR_PUSH(table->arena, table->arrays) = (struct v4_table_array){ load, first };
   for (uint32_t slot = load->base; slot < load->base + load->range; slot++) {
      struct v4_slot *added = GIR_PUSH(table->arena, table->slots);
      for (unsigned lane = 0; lane < V4_LANES; lane++)
         added->lanes[lane] = (struct v4_origin){ load->origin_kind, V4_LANES * slot + lane };
   }
   return first;
}
