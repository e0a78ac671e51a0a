#include "vec4/target.h"

int64_t v4_find_output(const struct gir_shader *shader, enum gir_semantic semantic, uint32_t index)
{
   for (uint32_t i = 0; i < shader->variables.count; i++) {
      const struct gir_variable *output = &shader->variables.items[i];
      if (output->mode == GIR_MODE_OUTPUT && output->semantic == semantic &&
          index >= output->semantic_index &&
          index - output->semantic_index < gir_type(shader, output->type)->num_slots)
         return (int64_t)output->location + index - output->semantic_index;
   }
   return -1;
}

int64_t v4_find_producer(const struct gir_shader *vertex, const struct gir_shader *fragment,
                         uint32_t slot)
{
   const struct gir_variable *input = gir_variable_at(fragment, GIR_MODE_INPUT, slot);
   if (!input)
      return slot;
   if (input->semantic != GIR_SEMANTIC_GENERIC || !input->name)
      return v4_find_output(vertex, input->semantic,
                            input->semantic_index + slot - input->location);

   for (uint32_t i = 0; i < vertex->variables.count; i++) {
      const struct gir_variable *output = &vertex->variables.items[i];
      if (output->mode == GIR_MODE_OUTPUT && output->name && strcmp(output->name, input->name) == 0)
         return (int64_t)output->location + slot - input->location;
   }
   return -1;
}

int64_t v4_find_color_output(const struct gir_shader *shader)
{
   static const uint8_t semantics[] = { GIR_SEMANTIC_FRAG_COLOR, GIR_SEMANTIC_FRAG_DATA,
                                        GIR_SEMANTIC_GENERIC };
   for (unsigned i = 0; i < GIR_COUNT_OF(semantics); i++) {
      int64_t slot = v4_find_output(shader, semantics[i], 0);
      if (slot >= 0)
         return slot;
   }
   /* Hand-written IR need not declare its outputs. */
   return gir_variable_at(shader, GIR_MODE_OUTPUT, 0) ? -1 : 0;
}

bool v4_check_input(const struct gir_shader *shader)
{
   uint32_t uniforms = gir_count_slots(shader, GIR_MODE_UNIFORM);
   if (uniforms > V4_DRIVER_UNIFORMS)
      return gir_fail_limit(shader->diag, gir_place_of(shader, 0), "declared uniform vectors",
                            uniforms, V4_DRIVER_UNIFORMS);

   const struct gir_impl *impl = shader->entry->impl;
   if (!(impl->contains & GIR_CONTAINS_REGISTERS))
      return true;
   gir_for_each_def (def, impl) {
      if (gir_is_intrinsic(gir_instr(impl, def), GIR_INTRINSIC_decl_reg)) {
         return gir_fail(shader->diag, gir_place_of(shader, gir_instr(impl, def)->loc),
                         GALLITE_ERROR_UNSUPPORTED,
                         "this target takes IR in SSA form, without registers");
      }
   }
   return true;
}
