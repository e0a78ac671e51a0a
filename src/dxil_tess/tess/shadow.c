#include "dxil_tess/tess/shadow.h"

#include "ir/passes/passes.h"

/* ---- Temporaries ---- */

uint32_t dxil_add_array(struct gir_shader *shader, const char *name, struct gir_src shape,
                        uint32_t length)
{
   gir_type_id element = gir_vector_type(shader, shape.bit_size == 1 ? GIR_BOOL : GIR_UINT,
                                         shape.bit_size, shape.num_components);
   return gir_add_variable(shader,
                           (struct gir_variable){ name, gir_array_type(shader, element, length),
                                                  GIR_MODE_FUNCTION_TEMP });
}

static const struct gir_type *element_of(const struct gir_shader *shader, uint32_t array)
{
   return gir_type(shader, gir_type(shader, shader->variables.items[array].type)->element);
}

struct gir_src dxil_load_element(struct gir_builder *b, uint32_t array, struct gir_src index)
{
   const struct gir_type *type = element_of(b->shader, array);
   struct gir_src element = gir_deref_array(b, gir_deref_var(b, array), index);
   return gir_build_intrinsic(b, GIR_INTRINSIC_load_deref, type->length, type->bit_size, &element,
                              &(struct gir_indices){ 0 });
}

void dxil_store_element(struct gir_builder *b, uint32_t array, struct gir_src index,
                        struct gir_src value, unsigned mask)
{
   unsigned width = GIR_MIN(value.num_components, element_of(b->shader, array)->length);
   struct gir_src srcs[] = { gir_deref_array(b, gir_deref_var(b, array), index),
                             gir_trim(value, width) };
   gir_build_intrinsic(b, GIR_INTRINSIC_store_deref, 0, 0, srcs,
                       &(struct gir_indices){ .write_mask = mask });
}

struct gir_src dxil_flat_index(struct gir_builder *b, struct gir_src row, uint32_t row_length,
                               struct gir_src column)
{
   struct gir_src first = GIR_ALU(b, imul, row, gir_imm_int(b, (int32_t)row_length));
   if (!column.num_components)
      return first;
   return GIR_ALU(b, iadd, first, column.bit_size == 32 ? column : GIR_ALU(b, u2u, column));
}

/* ---- Shadows ---- */

struct dxil_shadows dxil_begin_shadows(struct gir_shader *shader,
                                       const struct dxil_outputs *outputs, uint32_t num_points)
{
   return (struct dxil_shadows){ outputs, num_points,
                                 GIR_NEW(shader->arena, uint32_t, outputs->groups.count) };
}

void dxil_add_shadow(struct dxil_shadows *shadows, struct gir_shader *shader, uint32_t group)
{
   const struct dxil_group *slots = &shadows->outputs->groups.items[group];
   unsigned lanes = 0x1;
   for (uint32_t i = 0; i < slots->count; i++)
      lanes |= shadows->outputs->written[slots->first + i];

   uint32_t length = slots->count * (slots->per_vertex ? shadows->num_points : 1);
   shadows->variables[group] =
      1 + dxil_add_array(shader, "shadow", gir_undef(gir_bit_width(lanes), 32), length);
}

static struct gir_src index_of(const struct dxil_shadows *shadows, struct gir_builder *b,
                               uint32_t slot, struct gir_src vertex, struct gir_src offset)
{
   const struct dxil_outputs *outputs = shadows->outputs;
   const struct dxil_group *group = &outputs->groups.items[outputs->group_at[slot]];
   struct gir_src point = group->per_vertex && shadows->num_points > 1 ? vertex : gir_imm_int(b, 0);
   struct gir_src index = dxil_flat_index(b, point, group->count, offset);
   return GIR_ALU(b, iadd, index, gir_imm_int(b, (int32_t)(slot - group->first)));
}

static struct gir_src rewrite_if_present(const struct gir_rewriter *rw, struct gir_src src)
{
   return src.num_components ? gir_rewrite_src(rw, src) : src;
}

bool dxil_access_shadow(const struct dxil_shadows *shadows, struct gir_rewriter *rw, gir_def def)
{
   const struct gir_instr *instr = gir_instr(rw->old, def);
   uint32_t array = shadows->variables[dxil_group_of(shadows->outputs, instr)];
   if (!array--)
      return false;

   struct dxil_access access = dxil_access_of(rw->old, instr);
   struct gir_src index =
      index_of(shadows, rw->b, access.base, rewrite_if_present(rw, access.vertex),
               rewrite_if_present(rw, access.offset));
   if (dxil_loads_output(instr)) {
      struct gir_src element = dxil_load_element(rw->b, array, index);
      rw->map[def] = gir_spread(element, gir_mask(element.num_components), 4);
   } else if (access.write_mask) {
      dxil_store_element(rw->b, array, index, gir_rewrite_src(rw, access.value), access.write_mask);
   }
   return true;
}

static void store_slot(const struct dxil_shadows *shadows, struct gir_builder *b, uint32_t array,
                       uint32_t slot, bool per_vertex)
{
   struct gir_indices indices = { slot, 1, shadows->outputs->written[slot] };
   struct gir_src vertex =
      per_vertex ? gir_build_intrinsic(b, GIR_INTRINSIC_load_invocation_id, 1, 32, NULL, NULL)
                 : GIR_NO_SRC;
   struct gir_src value =
      dxil_load_element(b, array, index_of(shadows, b, slot, vertex, GIR_NO_SRC));
   gir_build_intrinsic(
      b, per_vertex ? GIR_INTRINSIC_store_per_vertex_output : GIR_INTRINSIC_store_output, 0, 0,
      (const struct gir_src[]){ value, vertex, gir_imm_int(b, 0) }, &indices);
}

void dxil_store_shadows(const struct dxil_shadows *shadows, struct gir_builder *b, bool per_vertex)
{
   const struct dxil_outputs *outputs = shadows->outputs;
   for (uint32_t i = 0; i < outputs->groups.count; i++) {
      const struct dxil_group *group = &outputs->groups.items[i];
      if (!shadows->variables[i] || group->per_vertex != per_vertex)
         continue;
      for (uint32_t slot = group->first; slot < group->first + group->count; slot++) {
         if (outputs->written[slot])
            store_slot(shadows, b, shadows->variables[i] - 1, slot, per_vertex);
      }
   }
}

static bool unpin_instr(struct gir_rewriter *rw, gir_def def)
{
   const struct gir_instr *instr = gir_instr(rw->old, def);
   return (dxil_loads_output(instr) || dxil_stores_output(instr)) &&
          dxil_access_shadow(rw->data, rw, def);
}

bool dxil_unpin_outputs(struct gir_shader *shader)
{
   if (!gir_outputs_are_pinned(shader))
      return true;

   struct dxil_outputs outputs;
   struct gir_rewriter *rw = gir_rewrite_begin(shader, shader->entry->impl, unpin_instr, NULL);
   if (!dxil_find_outputs(rw, &outputs))
      return false;

   struct dxil_shadows shadows = dxil_begin_shadows(shader, &outputs, 1);
   for (uint32_t group = 0; group < outputs.groups.count; group++)
      dxil_add_shadow(&shadows, shader, group);
   rw->data = &shadows;
   gir_rewrite_all(rw);
   dxil_store_shadows(&shadows, rw->b, false);
   return gir_rewrite_end(rw);
}
