#include "vec4/program.h"

struct v4_operand v4_literal(struct v4_program *program, float value)
{
   struct v4_operand operand = { v4_new_value(program, V4_IMMEDIATE, 1), .reads = 1 };
   operand.value->live = 1;
   operand.value->origins.lanes[0] = (struct v4_origin){ V4_LITERAL, gir_float_bits(value) };
   return operand;
}

void v4_move_lanes(struct v4_op *op, unsigned lanes, v4_swizzle from)
{
   op->mask = lanes;
   op->fetched = v4_compose(op->fetched, from);
   for (unsigned i = 0; i < op->num_srcs && !op->src_lanes[i]; i++)
      op->srcs[i].swizzle = v4_compose(op->srcs[i].swizzle, from);
}

void v4_remove_writers(struct v4_value *value)
{
   for (unsigned left = value->live; left;) {
      struct v4_op *writer = v4_take_writer(value, &left);
      writer->mask = 0;
      v4_for_each_src (src, writer)
         src->value->num_reads--;
   }
}

bool v4_can_sink(const struct v4_op *op, const struct v4_op *reader)
{
   for (unsigned i = 0; i < op->num_srcs; i++) {
      const struct v4_value *value = op->srcs[i].value;
      gir_for_each_bit (component, value->carried ? op->srcs[i].reads : 0) {
         const struct v4_op *writer = value->writers[component];
         if (writer && writer->position > op->position && writer->position < reader->position)
            return false;
      }
   }
   return true;
}

/* Varyings are laid out for their readers if they fit that way, and otherwise as declared. */
bool v4_translate(struct gir_shader *shader, const struct v4_target *target,
                  struct v4_program *program)
{
   for (int gather = true; gather >= false; gather--) {
      *program = (struct v4_program){ shader, shader->arena, target };
      if (!v4_select(program, gather))
         return false;
      v4_prune(program);
      v4_coalesce(program);
      v4_lay_out_varyings(program, !gather);
      if (program->num_varyings <= target->varying_slots)
         return true;
   }
   return gir_fail_limit(shader->diag, gir_place_of(shader, 0), "varying vectors",
                         program->num_varyings, target->varying_slots);
}
