#include "vec4/program.h"

struct v4_value *v4_new_value(struct v4_program *program, enum v4_value_kind kind, unsigned mask)
{
   struct v4_value *value = GIR_NEW(program->shader->arena, struct v4_value, 1);
   value->kind = kind;
   value->mask = mask;
   value->index = program->num_values++;
   return value;
}

void v4_copy_lane(struct v4_op *op, unsigned to, unsigned from)
{
   op->components[to] = op->components[from];
   op->fetched[to] = op->fetched[from];
   for (unsigned i = 0; i < op->num_srcs && v4_is_lanewise(op); i++)
      op->srcs[i].components[to] = op->srcs[i].components[from];
}

void v4_count_reads(const struct v4_op *op, int step)
{
   for (unsigned i = 0; i < op->num_srcs; i++) {
      struct v4_value *value = op->srcs[i].value;
      value->num_reads += step;
      gir_for_each_bit (component, v4_read_mask(op, i))
         value->uses[component] += step;
   }
}
