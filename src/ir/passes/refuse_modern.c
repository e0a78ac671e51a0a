/* Refuses, by name and place, what came after the GPUs that have only floats. Dead code does not
 * count. A shader without any of it costs one look at each variable. */
#include "ir/live.h"
#include "ir/passes/passes.h"
#include "ir/text/syntax.h"

/* Its name, or NULL. */
static const char *modern_in_variable(const struct gir_shader *shader,
                                      const struct gir_variable *variable)
{
   if (variable->semantic >= GIR_SEMANTIC_FRAG_STENCIL)
      return gir_semantic_words.names[variable->semantic];
   if (variable->sampling == GIR_AT_SAMPLE)
      return "interpolation at each sample";
   return gir_type(shader, variable->type)->tex_flags & GIR_TEX_INTEGER ? "integer textures" : NULL;
}

/* `slots` has the names for the inputs and then the outputs. */
static const char *modern_in_instr(const struct gir_impl *impl, const struct gir_instr *instr,
                                   const char **slots[2], const uint32_t num_slots[2])
{
   if (gir_instr_content(instr, gir_srcs(impl, instr)) & GIR_CONTAINS_MODERN) {
      bool is_wide = instr->type == GIR_INSTR_ALU && gir_op_has(instr->op, GIR_CONVERTS);
      return is_wide ? "numbers of 64 bits" : gir_opcode_name(instr->type, instr->op);
   }
   if (instr->type == GIR_INSTR_TEX)
      return gir_words(impl, instr)[GIR_TEX_WORD_FLAGS] & GIR_TEX_INTEGER ? "integer textures"
                                                                          : NULL;

   bool is_output = gir_is_intrinsic(instr, GIR_INTRINSIC_store_output);
   if (!is_output && !gir_is_intrinsic(instr, GIR_INTRINSIC_load_input))
      return NULL;
   uint32_t slot = gir_index(impl, instr, GIR_INDEX_base);
   return slot < num_slots[is_output] ? slots[is_output][slot] : NULL;
}

static const char **name_slots(const struct gir_shader *shader, enum gir_mode mode, uint32_t *count)
{
   *count = gir_count_slots(shader, mode);
   const char **names = GIR_NEW(shader->arena, const char *, *count);
   for (uint32_t i = 0; i < shader->variables.count; i++) {
      const struct gir_variable *variable = &shader->variables.items[i];
      const char *name = variable->mode == mode ? modern_in_variable(shader, variable) : NULL;
      for (uint32_t slot = 0; name && slot < gir_type(shader, variable->type)->num_slots; slot++)
         names[variable->location + slot] = name;
   }
   return names;
}

bool gir_refuse_modern(const struct gir_shader *shader)
{
   const struct gir_impl *impl = shader->entry->impl;
   bool suspect = impl->contains & GIR_CONTAINS_MODERN;
   for (uint32_t i = 0; i < shader->variables.count; i++)
      suspect |= modern_in_variable(shader, &shader->variables.items[i]) != NULL;
   if (!suspect)
      return true;

   uint32_t num_slots[2];
   const char **slots[2];
   for (unsigned i = 0; i < 2; i++)
      slots[i] = name_slots(shader, i ? GIR_MODE_OUTPUT : GIR_MODE_INPUT, &num_slots[i]);

   struct gir_blocks blocks = gir_find_blocks(shader->arena, impl);
   const uint16_t *live = gir_find_live_lanes(shader->arena, impl, &blocks);
   gir_for_each_def (def, impl) {
      const struct gir_instr *instr = gir_instr(impl, def);
      const char *name = live[def] ? modern_in_instr(impl, instr, slots, num_slots) : NULL;
      if (name)
         return gir_fail(shader->diag, gir_place_of(shader, instr->loc), GALLITE_ERROR_UNSUPPORTED,
                         "this GPU has no %s", name);
   }
   return true;
}
