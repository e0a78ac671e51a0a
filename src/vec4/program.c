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

struct v4_op *v4_sole_writer(const struct v4_op *reader, unsigned index, uint32_t block)
{
   const struct v4_value *value = reader->srcs[index].value;
   if (value->kind != V4_TEMP || value->is_phi || value->fixed || value->block != block)
      return NULL;

   struct v4_op *writer = value->writers[reader->srcs[index].components[0]];
   return writer && !(v4_read_mask(reader, index) & ~v4_write_mask(writer)) ? writer : NULL;
}

bool v4_can_sink(const struct v4_op *op)
{
   for (unsigned i = 0; i < op->num_srcs; i++) {
      const struct v4_value *value = op->srcs[i].value;
      gir_for_each_bit (component, value->carried ? v4_read_mask(op, i) : 0) {
         if (value->writers[component] && value->writers[component]->position > op->position)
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
      *program = (struct v4_program){ shader, target };
      if (!v4_select(program, gather))
         return false;
      v4_coalesce(program);
      v4_lay_out_varyings(program, !gather);
      if (program->num_varyings <= target->varying_slots)
         return true;
   }
   return gir_fail_limit(shader->diag, gir_place_of(shader, 0), "varying vectors",
                         program->num_varyings, target->varying_slots);
}

bool v4_check_operations(const struct v4_program *program,
                         bool (*check)(const struct gir_shader *, const struct v4_op *))
{
   for (uint32_t block = 0; block < program->num_blocks; block++) {
      for (uint32_t i = 0; i < program->blocks[block].ops.count; i++) {
         if (!check(program->shader, program->blocks[block].ops.items[i]))
            return false;
      }
   }
   return true;
}
