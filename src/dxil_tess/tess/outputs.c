#include "dxil_tess/tess/outputs.h"

struct dxil_access dxil_access_of(const struct gir_impl *impl, const struct gir_instr *instr)
{
   struct gir_indices indices = gir_unpack_indices(impl, instr);
   struct dxil_access access = { .base = indices.base,
                                 .range = GIR_MAX(indices.range, 1),
                                 .write_mask = indices.write_mask };
   const struct gir_src *src = gir_srcs(impl, instr);
   if (!instr->num_components)
      access.value = *src++;
   if (instr->op == GIR_INTRINSIC_load_per_vertex_input ||
       instr->op == GIR_INTRINSIC_load_per_vertex_output ||
       instr->op == GIR_INTRINSIC_store_per_vertex_output)
      access.vertex = *src;
   if (access.range > 1)
      access.offset = gir_srcs(impl, instr)[instr->num_srcs - 1];
   return access;
}

gir_def dxil_outermost_repeat(const struct gir_blocks *blocks, gir_def def)
{
   gir_def outermost = 0;
   for (gir_def loop = gir_block_of(blocks, def)->loop; loop;
        loop = gir_block_of(blocks, loop - 1)->loop)
      outermost = gir_loop_repeats(blocks, loop) ? loop : outermost;
   return outermost;
}

bool dxil_reads_settled_point(const struct dxil_outputs *outputs, gir_def load)
{
   const struct dxil_group *group =
      &outputs->groups.items[dxil_group_of(outputs, gir_instr(outputs->impl, load))];
   return group->per_vertex && group->settled < load;
}

static bool is_live_access(const struct gir_rewriter *rw, gir_def def)
{
   const struct gir_instr *instr = gir_instr(rw->old, def);
   return rw->live[def] && (dxil_loads_output(instr) || dxil_stores_output(instr));
}

static void form_groups(const struct gir_rewriter *rw, uint32_t num_slots,
                        struct dxil_outputs *outputs)
{
   const struct gir_shader *shader = rw->b->shader;
   uint32_t *reach = GIR_NEW(shader->arena, uint32_t, num_slots);
   gir_for_each_def (def, rw->old) {
      if (!is_live_access(rw, def))
         continue;
      struct dxil_access access = dxil_access_of(rw->old, gir_instr(rw->old, def));
      reach[access.base] = GIR_MAX(reach[access.base], access.base + access.range);
   }

   for (uint32_t slot = 0, end = 0; slot < num_slots; slot++) {
      if (slot >= end) {
         const struct gir_variable *variable = gir_variable_at(shader, GIR_MODE_OUTPUT, slot);
         *GIR_PUSH(shader->arena, outputs->groups) =
            (struct dxil_group){ slot, .per_vertex = variable && variable->per_vertex };
      }
      end = GIR_MAX(end, reach[slot]);
      outputs->group_at[slot] = outputs->groups.count - 1;
      outputs->groups.items[outputs->groups.count - 1].count++;
   }
}

static bool note_access(const struct gir_rewriter *rw, gir_def def, struct dxil_outputs *outputs)
{
   const struct gir_shader *shader = rw->b->shader;
   const struct gir_instr *instr = gir_instr(rw->old, def);
   struct dxil_access access = dxil_access_of(rw->old, instr);
   struct dxil_group *group = &outputs->groups.items[dxil_group_of(outputs, instr)];
   bool names_vertex = access.vertex.num_components;
   if (names_vertex != group->per_vertex ||
       (names_vertex && shader->stage != GIR_STAGE_TESS_CTRL)) {
      return gir_fail(shader->diag, gir_place_of(shader, instr->loc), GALLITE_ERROR_INVALID,
                      "output slot %u is %sa control point's", access.base,
                      names_vertex ? "not " : "");
   }
   if (!dxil_stores_output(instr))
      return true;

   gir_def loop = dxil_outermost_repeat(&rw->blocks, def);
   group->settled = loop ? gir_partner(&rw->blocks, loop) : def;
   for (uint32_t i = 0; i < access.range; i++)
      outputs->written[access.base + i] |= access.write_mask;
   return true;
}

bool dxil_find_outputs(const struct gir_rewriter *rw, struct dxil_outputs *outputs)
{
   uint32_t num_slots = 0;
   gir_for_each_def (def, rw->old) {
      if (!is_live_access(rw, def))
         continue;
      struct dxil_access access = dxil_access_of(rw->old, gir_instr(rw->old, def));
      num_slots = GIR_MAX(num_slots, access.base + access.range);
   }

   struct gir_arena *arena = rw->b->shader->arena;
   *outputs = (struct dxil_outputs){ rw->old, .group_at = GIR_NEW(arena, uint32_t, num_slots),
                                     .written = GIR_NEW(arena, uint8_t, num_slots) };
   form_groups(rw, num_slots, outputs);
   gir_for_each_def (def, rw->old) {
      if (is_live_access(rw, def) && !note_access(rw, def, outputs))
         return false;
   }
   return true;
}
