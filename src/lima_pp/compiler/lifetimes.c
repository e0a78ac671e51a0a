/* Finds when each component dies, and how many are live at once, in one backward sweep. */
#include "lima_pp/compiler/scheduler.h"

/* Gives the number of lanes that it is the last to read. */
static inline int pass_read(struct pp_residence *values, struct v4_operand *src, uint32_t position)
{
   struct pp_residence *value = &values[src->value->index];
   unsigned dies = src->reads & ~value->live;
   src->dies = dies;
   src->next_read = value->next_read;
   value->live |= dies;
   value->next_read = position;
   return (int)v4_count(dies);
}

struct pp_lifetimes pp_find_lifetimes(const struct v4_program *program)
{
   struct pp_residence *values = GIR_NEW(program->arena, struct pp_residence, program->num_values);
   uint32_t position = 0;
   v4_for_each_block (block, program)
      position += block->ops.count;

   int lanes = 0, peak = 0;

   for (uint32_t index = program->num_blocks; index-- > 0;) {
      const struct v4_block *block = &program->blocks[index];
      for (uint32_t i = 0; i < block->holds.count; i++)
         lanes += pass_read(values, &block->holds.items[i], UINT32_MAX);

      for (uint32_t i = block->ops.count; i-- > 0; position--) {
         struct v4_op *op = block->ops.items[i];
         if (op->dest && op->dest->first_block == index)
            lanes -= (int)v4_count(op->mask & values[op->dest->index].live);
         pp_for_each_temporary (src, op)
            lanes += pass_read(values, src, position);
         peak = GIR_MAX(peak, lanes);
      }
   }
   return (struct pp_lifetimes){ values, (unsigned)peak };
}
