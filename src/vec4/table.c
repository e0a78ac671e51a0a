#include "vec4/table.h"

#include <stdlib.h>

struct v4_table_array {
   uint32_t kind, base, end;
   uint32_t first; /* in the table */
};

int v4_fit_origins(struct v4_slot *slot, const struct v4_slot *origins, unsigned mask,
                   v4_swizzle *lanes)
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
      *lanes = v4_with_lane(*lanes, component, lane);
   }
   return added;
}

uint32_t v4_table_add_array(struct v4_table *table, enum v4_origin_kind kind, uint32_t base,
                            uint32_t count)
{
   for (uint32_t slot = base; slot < base + count; slot++) {
      struct v4_slot *added = GIR_PUSH(table->arena, table->slots);
      for (unsigned lane = 0; lane < V4_LANES; lane++)
         added->lanes[lane] = (struct v4_origin){ kind, V4_LANES * slot + lane };
   }
   return table->slots.count - count;
}

/* Arrays that overlap are equal. */
static int compare_arrays(const void *left, const void *right)
{
   const struct v4_table_array *a = left, *b = right;
   if (a->kind != b->kind)
      return a->kind < b->kind ? -1 : 1;
   return a->end <= b->base ? -1 : b->end <= a->base;
}

static int compare_starts(const void *left, const void *right)
{
   const struct v4_table_array *a = left, *b = right;
   return a->kind != b->kind ? compare_arrays(a, b) : (a->base > b->base) - (a->base < b->base);
}

static struct v4_table_array array_of(const struct v4_op *load)
{
   return (struct v4_table_array){ load->origin_kind, load->base,
                                   load->base + GIR_MAX(load->range, 1) };
}

/* The columns of an array of matrices overlap, each starting one slot further on. */
void v4_table_add_loaded(struct v4_table *table, const struct v4_program *program)
{
   if (!program->loads.count)
      return;

   struct v4_table_array *arrays =
      GIR_NEW_UNSET(table->arena, struct v4_table_array, program->loads.count);
   for (uint32_t i = 0; i < program->loads.count; i++)
      arrays[i] = array_of(program->loads.items[i]);
   qsort(arrays, program->loads.count, sizeof(*arrays), compare_starts);

   struct v4_table_array *last = arrays;
   for (uint32_t i = 1; i < program->loads.count; i++) {
      if (compare_arrays(last, &arrays[i]) == 0)
         last->end = GIR_MAX(last->end, arrays[i].end);
      else
         *++last = arrays[i];
   }
   for (struct v4_table_array *array = arrays; array <= last; array++)
      array->first = v4_table_add_array(table, array->kind, array->base, array->end - array->base);
   table->arrays = arrays;
   table->num_arrays = last - arrays + 1;
}

uint32_t v4_table_find_loaded(const struct v4_table *table, const struct v4_op *load)
{
   struct v4_table_array wanted = array_of(load);
   const struct v4_table_array *found =
      bsearch(&wanted, table->arrays, table->num_arrays, sizeof(wanted), compare_arrays);
   return found->first + load->base - found->base;
}
