/* Lays out a shader's values and variables, and computes what is the same in every run. */
#include "ir/interp/machine.h"

enum { MAX_TEMPS = 1 << 18, WORDS_OF_WIDEST_VECTOR = 2 * GIR_MAX_COMPONENTS };

/* Where a variable is, for the frame that last named it. */
struct home {
   const struct gir_frame *frame;
   uint32_t slot;
};

struct layout {
   struct gir_interp *interp;
   struct home *homes; /* by variable */
   uint64_t num_temps;
   uint32_t max_phis;
};

static uint32_t take_temps(struct layout *layout, uint32_t count)
{
   layout->num_temps += count;
   return layout->num_temps - count;
}

static struct gir_pointer place_variable(struct layout *layout, const struct gir_frame *frame,
                                         uint32_t index)
{
   const struct gir_shader *shader = &layout->interp->shader;
   const struct gir_variable *variable = &shader->variables.items[index];
   struct home *home = &layout->homes[index];
   const struct gir_type *type = gir_type(shader, variable->type);
   if (variable->mode == GIR_MODE_FUNCTION_TEMP && home->frame != frame) {
      /* A kernel can see whether an address is aligned. */
      if (shader->info[GIR_INFO_address_bits] && type->kind == GIR_TYPE_ARRAY)
         take_temps(layout, -layout->num_temps % WORDS_OF_WIDEST_VECTOR);
      *home = (struct home){ frame, take_temps(layout, type->num_slots) };
   }
   return (struct gir_pointer){ home->slot, variable->texture_unit, .mode = variable->mode };
}

static struct gir_pointer place_register(struct layout *layout, struct gir_indices reg)
{
   layout->interp->temp_width = GIR_MAX(layout->interp->temp_width, reg.num_components);
   return (struct gir_pointer){ take_temps(layout, GIR_MAX(reg.num_array_elems, 1)) };
}

static uint32_t *slot_count_for(struct gir_interp *interp, enum gir_intrinsic op)
{
   switch (op) {
   case GIR_INTRINSIC_load_input_indirect:
   case GIR_INTRINSIC_load_per_vertex_input:
   case GIR_INTRINSIC_load_input: return &interp->num_slots[GIR_MODE_INPUT];
   case GIR_INTRINSIC_store_output_indirect:
   case GIR_INTRINSIC_store_per_vertex_output:
   case GIR_INTRINSIC_store_output: return &interp->num_slots[GIR_MODE_OUTPUT];
   case GIR_INTRINSIC_load_uniform:
   case GIR_INTRINSIC_load_uniform_indirect: return &interp->num_slots[GIR_MODE_UNIFORM];
   case GIR_INTRINSIC_load_preamble:
   case GIR_INTRINSIC_store_preamble: return &interp->num_preamble_slots;
   default: return NULL;
   }
}

/* The value that a def has before it runs. Some keep it. */
static struct gir_value first_value(struct layout *layout, const struct gir_frame *frame,
                                    gir_def def)
{
   const struct gir_instr *instr = gir_instr(frame->impl, def);
   struct gir_value value = { 0 };
   if (instr->type == GIR_INSTR_CONST) {
      for (unsigned lane = 0; lane < instr->num_components; lane++)
         value.lanes[lane] = gir_const_bits(frame->impl, gir_whole(frame->impl, def), lane);
   } else if (instr->type == GIR_INSTR_DEREF && instr->op == GIR_DEREF_VAR) {
      uint32_t variable = gir_words(frame->impl, instr)[GIR_DEREF_WORD_INDEX];
      value.lanes[0] = gir_pointer_bits(place_variable(layout, frame, variable));
   } else if (gir_is_intrinsic(instr, GIR_INTRINSIC_decl_reg)) {
      struct gir_indices reg = gir_unpack_indices(frame->impl, instr);
      value.lanes[0] = gir_pointer_bits(place_register(layout, reg));
   } else {
      value.undefined = gir_mask(instr->num_components);
   }
   return value;
}

static bool prepare_instr(struct layout *layout, struct gir_frame *frame, gir_def def)
{
   const struct gir_shader *shader = &layout->interp->shader;
   const struct gir_instr *instr = gir_instr(frame->impl, def);

   struct gir_value value = first_value(layout, frame, def);
   size_t most = layout->interp->subgroup_size;
   frame->defs[def].lanes = GIR_NEW_UNSET(shader->arena, uint64_t, most * instr->num_components);
   frame->defs[def].undefined = GIR_NEW_UNSET(shader->arena, uint16_t, most);
   for (unsigned invocation = 0; invocation < most; invocation++)
      gir_frame_write(frame, def, invocation, &value);

   if (instr->type == GIR_INSTR_CF) {
      uint32_t num_phis = gir_after_phis(frame->impl, def) - def - 1;
      layout->max_phis = GIR_MAX(layout->max_phis, num_phis);
   } else if (instr->type == GIR_INSTR_INTRINSIC) {
      struct gir_indices indices = gir_unpack_indices(frame->impl, instr);
      uint32_t *count = slot_count_for(layout->interp, instr->op);
      if (count)
         *count = GIR_MAX(*count, indices.base + GIR_MAX(indices.range, 1));
   } else if (instr->type == GIR_INSTR_CALL) {
      const struct gir_function *callee = shader->functions.items[*gir_words(frame->impl, instr)];
      if (!callee->impl)
         return gir_fail(shader->diag, gir_place_of(shader, instr->loc), GALLITE_ERROR_LINK,
                         "%s is called, but has no body", callee->name);
   }
   return true;
}

static bool prepare_frame(struct layout *layout, struct gir_frame *frame,
                          const struct gir_impl *impl)
{
   struct gir_arena *arena = layout->interp->shader.arena;
   frame->impl = impl;
   frame->blocks = gir_find_blocks(arena, impl);
   frame->waiting = GIR_NEW(arena, uint32_t, frame->blocks.count);
   frame->defs = GIR_NEW(arena, struct gir_def_state, impl->instrs.count);
   frame->first_temp = layout->num_temps;
   for (gir_def def = 0; def < impl->instrs.count; def++) {
      if (!prepare_instr(layout, frame, def))
         return false;
   }
   frame->num_temps = layout->num_temps - frame->first_temp;
   return true;
}

static void lay_out_variables(struct layout *layout)
{
   struct gir_interp *interp = layout->interp;
   const struct gir_shader *shader = &interp->shader;
   for (unsigned mode = GIR_MODE_INPUT; mode <= GIR_MODE_UNIFORM; mode++)
      interp->num_slots[mode] = gir_count_slots(shader, mode);

   layout->homes = GIR_NEW(shader->arena, struct home, shader->variables.count);
   for (uint32_t i = 0; i < shader->variables.count; i++) {
      const struct gir_variable *variable = &shader->variables.items[i];
      layout->homes[i].slot = variable->mode == GIR_MODE_SHADER_TEMP
                                 ? take_temps(layout, gir_type(shader, variable->type)->num_slots)
                                 : variable->location;
   }
   interp->num_shader_temps = layout->num_temps;

   interp->temp_width = 1;
   for (gir_type_id id = 0; id < shader->types.count; id++) {
      if (gir_type(shader, id)->kind == GIR_TYPE_VECTOR)
         interp->temp_width = GIR_MAX(interp->temp_width, gir_type(shader, id)->length);
   }
}

static void allocate_memory(struct gir_interp *interp, uint32_t max_phis)
{
   struct gir_arena *arena = interp->shader.arena;
   interp->phi_values = GIR_NEW_UNSET(arena, struct gir_value, max_phis);
   interp->preamble = GIR_NEW(arena, struct gir_result_slot, interp->num_preamble_slots);
   for (unsigned i = 0; i < interp->subgroup_size; i++) {
      interp->outputs[i] =
         GIR_NEW(arena, struct gir_result_slot, interp->num_slots[GIR_MODE_OUTPUT]);
      interp->temps[i] = GIR_NEW(arena, uint64_t, (size_t)interp->num_temps * interp->temp_width);
      interp->temps_defined[i] = GIR_NEW(arena, uint16_t, interp->num_temps);
   }
}

static bool prepare(struct gir_interp *interp)
{
   struct gir_shader *shader = &interp->shader;
   if (!shader->entry || !shader->entry->impl)
      return gir_fail(shader->diag, gir_place_of(shader, 0), GALLITE_ERROR_LINK,
                      "there is no entry point to run");

   uint32_t together = shader->stage == GIR_STAGE_TESS_CTRL
                          ? shader->info[GIR_INFO_tcs_vertices_out]
                          : shader->info[GIR_INFO_workgroup_width];
   interp->subgroup_size = GIR_QUAD;
   while (interp->subgroup_size < GIR_MIN(together, GIR_MAX_PATCH))
      interp->subgroup_size *= 2;

   struct layout layout = { interp };
   lay_out_variables(&layout);
   interp->frames = GIR_NEW(shader->arena, struct gir_frame, shader->functions.count);
   for (uint32_t i = 0; i < shader->functions.count; i++) {
      const struct gir_impl *impl = shader->functions.items[i]->impl;
      if (impl && !prepare_frame(&layout, &interp->frames[i], impl))
         return false;
   }
   if (layout.num_temps > MAX_TEMPS)
      return gir_fail_limit(shader->diag, gir_place_of(shader, 0),
                            "temporary vectors in the interpreter", layout.num_temps, MAX_TEMPS);

   interp->num_temps = layout.num_temps;
   allocate_memory(interp, layout.max_phis);

   /* Passes renumber the functions in place. */
   shader->entry = gir_memdup(shader->arena, shader->entry, 1, sizeof(*shader->entry));
   if (shader->preamble)
      shader->preamble = gir_memdup(shader->arena, shader->preamble, 1, sizeof(*shader->preamble));
   return true;
}

struct gir_interp *gir_interp_create(const struct gir_shader *shader)
{
   struct gir_interp *interp = GIR_NEW(shader->arena, struct gir_interp, 1);
   interp->shader = *shader;
   return prepare(interp) ? interp : NULL;
}

uint32_t gir_interp_num_slots(const struct gir_interp *interp, enum gir_mode mode)
{
   return interp->num_slots[mode];
}

void gir_apply_initializers(const struct gir_shader *shader, uint32_t *uniforms, uint32_t num_slots)
{
   for (uint32_t i = 0; i < shader->variables.count; i++) {
      const struct gir_variable *variable = &shader->variables.items[i];
      if (!variable->initializer || variable->location >= num_slots)
         continue;

      size_t count =
         GIR_MIN(gir_type(shader, variable->type)->num_slots, num_slots - variable->location);
      memcpy(&uniforms[4 * (size_t)variable->location], variable->initializer,
             4 * count * sizeof(*uniforms));
   }
}
