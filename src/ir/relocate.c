#include "ir/relocate.h"

#include "ir/intrinsic.h"

uint32_t *gir_note_locations(const struct gir_shader *shader)
{
   uint32_t *locations = GIR_NEW_UNSET(shader->arena, uint32_t, shader->variables.count);
   for (uint32_t i = 0; i < shader->variables.count; i++)
      locations[i] = shader->variables.items[i].location;
   return locations;
}

static enum gir_mode mode_named(const struct gir_instr *instr)
{
   switch (instr->type == GIR_INSTR_INTRINSIC ? instr->op : GIR_INTRINSIC_COUNT) {
   case GIR_INTRINSIC_load_per_vertex_input:
   case GIR_INTRINSIC_load_input_at_centroid:
   case GIR_INTRINSIC_load_input_at_sample:
   case GIR_INTRINSIC_load_input_at_offset: return GIR_MODE_INPUT;
   case GIR_INTRINSIC_load_per_vertex_output:
   case GIR_INTRINSIC_store_per_vertex_output: return GIR_MODE_OUTPUT;
   default: return GIR_MODE_COUNT;
   }
}

/* Where each slot of a mode has gone. */
static const uint32_t *map_slots(const struct gir_shader *shader, enum gir_mode mode,
                                 const uint32_t *before)
{
   GIR_ARRAY(uint32_t) map = { 0 };
   for (uint32_t i = 0; i < shader->variables.count; i++) {
      const struct gir_variable *variable = &shader->variables.items[i];
      uint32_t count = variable->mode == mode ? gir_type(shader, variable->type)->num_slots : 0;
      for (uint32_t slot = 0; slot < count; slot++) {
         while (map.count <= before[i] + slot)
            *GIR_PUSH(shader->arena, map) = 0;
         map.items[before[i] + slot] = variable->location + slot;
      }
   }
   return map.items;
}

void gir_follow_locations(const struct gir_shader *shader, const uint32_t *before)
{
   const uint32_t *maps[GIR_MODE_COUNT] = { 0 };
   for (uint32_t i = 0; i < shader->functions.count; i++) {
      const struct gir_impl *impl = shader->functions.items[i]->impl;
      if (!impl || !(impl->contains & GIR_CONTAINS_MODERN))
         continue;

      gir_for_each_def (def, impl) {
         enum gir_mode mode = mode_named(gir_instr(impl, def));
         if (mode == GIR_MODE_COUNT)
            continue;
         if (!maps[mode])
            maps[mode] = map_slots(shader, mode, before);
         uint32_t *base = gir_index_word(impl, gir_instr(impl, def), GIR_INDEX_base);
         *base = maps[mode][*base];
      }
   }
}

static void update_derefs(const struct gir_shader *shader, const struct gir_impl *impl,
                          const uint32_t *new_index)
{
   gir_for_each_def (def, impl) {
      const struct gir_instr *instr = gir_instr(impl, def);
      if (instr->type != GIR_INSTR_DEREF || instr->op == GIR_DEREF_CAST)
         continue;

      uint32_t *words = gir_words(impl, instr);
      if (instr->op == GIR_DEREF_VAR) {
         words[GIR_DEREF_WORD_INDEX] = new_index[words[GIR_DEREF_WORD_INDEX]];
         words[GIR_DEREF_WORD_MODE] = shader->variables.items[words[GIR_DEREF_WORD_INDEX]].mode;
      } else {
         const struct gir_instr *parent = gir_instr(impl, gir_srcs(impl, instr)[0].def);
         words[GIR_DEREF_WORD_MODE] = gir_words(impl, parent)[GIR_DEREF_WORD_MODE];
      }
   }
}

void gir_keep_variables(struct gir_shader *shader, const bool *kept)
{
   uint32_t *new_index = GIR_NEW_UNSET(shader->arena, uint32_t, shader->variables.count), count = 0;
   for (uint32_t i = 0; i < shader->variables.count; i++) {
      new_index[i] = count;
      if (kept[i])
         shader->variables.items[count++] = shader->variables.items[i];
   }
   shader->variables.count = count;

   for (uint32_t i = 0; i < shader->functions.count; i++) {
      if (shader->functions.items[i]->impl)
         update_derefs(shader, shader->functions.items[i]->impl, new_index);
   }
}
