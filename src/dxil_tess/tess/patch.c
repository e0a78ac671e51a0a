#include "dxil_tess/tess/patch.h"

#include "dxil_tess/signature.h"
#include "ir/builder.h"

bool dxil_find_modes(const struct gir_shader *control, const struct gir_shader *evaluation,
                     bool vulkan, struct dxil_patch *patch)
{
   const struct gir_shader *source =
      evaluation && evaluation->info[GIR_INFO_tess_primitive] ? evaluation : control;
   switch (source->info[GIR_INFO_tess_primitive]) {
   case GIR_PRIMITIVE_LINES: patch->domain = DXIL_ISOLINES; break;
   case GIR_PRIMITIVE_TRIANGLES: patch->domain = DXIL_TRIANGLES; break;
   case GIR_PRIMITIVE_QUADS: patch->domain = DXIL_QUADS; break;
   default:
      return gir_fail(control->diag, gir_place_of(evaluation ? evaluation : control, 0),
                      GALLITE_ERROR_LINK, "a hull shader states the domain, %s",
                      evaluation ? "and neither tessellation stage declares one"
                                 : "so it needs the evaluation shader among its sources");
   }

   static const enum dxil_partitioning partitionings[] = {
      [GIR_SPACING_FRACTIONAL_ODD] = DXIL_FRACTIONAL_ODD,
      [GIR_SPACING_FRACTIONAL_EVEN] = DXIL_FRACTIONAL_EVEN,
      [GIR_SPACING_EQUAL] = DXIL_INTEGER,
   };
   patch->partitioning = partitionings[source->info[GIR_INFO_tess_spacing]];

   /* GL's domain has its origin at the lower left, which mirrors the winding. */
   bool clockwise = source->info[GIR_INFO_tess_clockwise] == vulkan;
   patch->topology = source->info[GIR_INFO_tess_point_mode] ? DXIL_POINTS
                     : patch->domain == DXIL_ISOLINES       ? DXIL_LINES
                     : clockwise                            ? DXIL_CLOCKWISE
                                                            : DXIL_COUNTER_CLOCKWISE;
   return true;
}

uint32_t dxil_points_named(const struct gir_shader *shader)
{
   const struct gir_impl *impl = shader->entry->impl;
   uint32_t count = 0;
   gir_for_each_def (def, impl) {
      const struct gir_instr *instr = gir_instr(impl, def);
      if (!gir_is_intrinsic(instr, GIR_INTRINSIC_load_per_vertex_input))
         continue;
      struct gir_src vertex = gir_srcs(impl, instr)[0];
      if (gir_is_const(impl, vertex) && gir_const_bits(impl, vertex, 0) < DXIL_MAX_POINTS)
         count = GIR_MAX(count, gir_const_bits(impl, vertex, 0) + 1);
   }
   return count;
}

static void pass_on(struct gir_builder *b, const struct gir_shader *evaluation,
                    struct gir_variable variable)
{
   struct gir_shader *shader = b->shader;
   struct dxil_shape shape = dxil_shape_of(evaluation, variable.type);
   variable.type =
      gir_array_type(shader, gir_vector_type(shader, shape.scalar, 32, shape.columns), shape.rows);
   gir_add_variable(shader, variable);
   variable.mode = GIR_MODE_OUTPUT;
   gir_add_variable(shader, variable);

   struct gir_src id = gir_build_intrinsic(b, GIR_INTRINSIC_load_invocation_id, 1, 32, NULL, NULL);
   struct gir_src srcs[] = { GIR_NO_SRC, id, gir_imm_int(b, 0) };
   for (uint32_t row = 0; row < shape.rows; row++) {
      struct gir_indices slot = { variable.location + row, 1, gir_mask(shape.columns) };
      srcs[0] = gir_build_intrinsic(b, GIR_INTRINSIC_load_per_vertex_input, 4, 32, srcs + 1, &slot);
      gir_build_intrinsic(b, GIR_INTRINSIC_store_per_vertex_output, 0, 0, srcs, &slot);
   }
}

/* In a control shader, the levels as system values are the defaults. */
static void store_default(struct gir_builder *b, enum gir_semantic semantic,
                          enum gir_intrinsic load)
{
   struct gir_shader *shader = b->shader;
   unsigned width = gir_shape_words(gir_intrinsic_infos[load].result);
   struct gir_indices slot = { gir_count_slots(shader, GIR_MODE_OUTPUT), 1, gir_mask(width) };
   gir_add_variable(shader, (struct gir_variable){
                               .type = gir_vector_type(shader, GIR_FLOAT, 32, width),
                               .mode = GIR_MODE_OUTPUT,
                               .location = slot.base,
                               .semantic = semantic,
                            });
   struct gir_src levels = gir_build_intrinsic(b, load, width, 32, NULL, NULL);
   gir_build_intrinsic(b, GIR_INTRINSIC_store_output, 0, 0, &levels, &slot);
}

struct gir_shader *dxil_generate_control_shader(const struct gir_shader *evaluation)
{
   struct gir_shader *shader = gir_shader_create(
      evaluation->arena, evaluation->diag, GIR_STAGE_TESS_CTRL, gir_place_of(evaluation, 0).file);
   struct gir_builder b = gir_builder_create(shader, 2 * evaluation->variables.count, true);
   for (uint32_t i = 0; i < evaluation->variables.count; i++) {
      const struct gir_variable *variable = &evaluation->variables.items[i];
      if (variable->mode == GIR_MODE_INPUT && variable->per_vertex &&
          gir_type(evaluation, variable->type)->num_slots)
         pass_on(&b, evaluation, *variable);
   }
   store_default(&b, GIR_SEMANTIC_TESS_LEVEL_OUTER, GIR_INTRINSIC_load_tess_level_outer);
   store_default(&b, GIR_SEMANTIC_TESS_LEVEL_INNER, GIR_INTRINSIC_load_tess_level_inner);

   shader->entry = gir_add_function(shader, "main");
   gir_function_set_impl(shader->entry, b.impl);
   return shader;
}
