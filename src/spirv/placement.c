/* Gives the inputs, outputs and uniforms their slots and texture units, once it is known which are
 * used. */
#include "ir/relocate.h"
#include "ir/validate.h"
#include "spirv/memory.h"

struct layout {
   uint32_t next_slot[GIR_MODE_COUNT];
   uint8_t taken[2][SPIRV_MAX_LOCATIONS]; /* the lanes of the inputs, and of the outputs */
};

static bool is_varying(const struct spirv_global *global)
{
   return global->mode == GIR_MODE_INPUT || global->mode == GIR_MODE_OUTPUT;
}

/* In one of its slots. Three numbers of 64 bits leave half of the second free. */
static unsigned lanes_of(const struct gir_shader *shader, const struct spirv_global *global,
                         uint32_t slot)
{
   const struct spirv_type *inner = spirv_without_arrays(global->type);
   if (inner->bit_size == 64 && inner->length == 3 && slot % 2)
      return 0x3;

   const struct gir_variable *variable = &shader->variables.items[global->variable];
   const struct gir_type *type = gir_type(shader, variable->type);
   while (type->kind == GIR_TYPE_ARRAY)
      type = gir_type(shader, type->element);
   return gir_mask(type->kind == GIR_TYPE_VECTOR ? type->length : 4) & ~variable->unused_lanes;
}

/* GL lets attributes share a location, if no path through the shader reads two of them. */
static void take_slots(struct spirv_reader *r, struct layout *layout,
                       const struct spirv_global *global)
{
   const struct gir_variable *variable = &r->shader->variables.items[global->variable];
   bool is_output = variable->mode == GIR_MODE_OUTPUT;
   bool may_alias = !is_output && r->shader->stage == GIR_STAGE_VERTEX && !r->options->only_floats;
   uint32_t end = variable->location + gir_type(r->shader, variable->type)->num_slots;
   for (uint32_t slot = variable->location; slot < end; slot++) {
      unsigned lanes =
         r->options->only_floats ? 0xf : lanes_of(r->shader, global, slot - variable->location);
      if (layout->taken[is_output][slot] & lanes && !may_alias)
         spirv_invalid(r, "two variables share location %u", slot);
      layout->taken[is_output][slot] |= lanes;
   }
}

static void place(struct spirv_reader *r, struct layout *layout, const struct spirv_global *global,
                  uint64_t location)
{
   struct gir_variable *variable = &r->shader->variables.items[global->variable];
   const struct gir_type *type = gir_type(r->shader, variable->type);
   r->at = global->at;
   variable->location = location;

   if (is_varying(global)) {
      spirv_limit(r, variable->mode == GIR_MODE_INPUT ? "input locations" : "output locations",
                  location + type->num_slots, SPIRV_MAX_LOCATIONS);
      take_slots(r, layout, global);
      if (variable->semantic == GIR_SEMANTIC_GENERIC || !spirv_is_builtin(global))
         variable->semantic_index = location;
   } else if (type->num_samplers && !global->has_unit) {
      variable->texture_unit = r->next_unit;
      r->next_unit += type->num_samplers;
   }
   spirv_limit(r, "uniform slots", location + type->num_slots, GIR_MAX_SLOTS);
   spirv_limit(r, "texture units", r->next_unit, GIR_MAX_SLOTS);
   uint32_t *next = &layout->next_slot[variable->mode];
   *next = GIR_MAX(*next, location + type->num_slots);
}

enum round { LOCATED, LOCATED_PATCH, USED, USED_BUILTIN, UNUSED, ROUND_COUNT };

static enum round round_of(const struct spirv_reader *r, const struct spirv_global *global)
{
   if (is_varying(global) && global->notes.has_location && !global->is_compact)
      return global->notes.is_patch ? LOCATED_PATCH : LOCATED;
   if (r->shader->variables.items[global->variable].access == GIR_ACCESS_UNUSED)
      return UNUSED;

   bool is_attribute = global->mode == GIR_MODE_INPUT && r->shader->stage == GIR_STAGE_VERTEX;
   return is_varying(global) && !is_attribute && spirv_is_builtin(global) ? USED_BUILTIN : USED;
}

/* Transform feedback goes by offsets, so drivers let its outputs share a location. */
static bool must_move(const struct spirv_reader *r, const struct layout *layout,
                      const struct spirv_global *global, uint64_t location)
{
   if (!r->has_feedback || global->mode != GIR_MODE_OUTPUT)
      return false;

   gir_type_id type = r->shader->variables.items[global->variable].type;
   uint64_t end = GIR_MIN(location + gir_type(r->shader, type)->num_slots, SPIRV_MAX_LOCATIONS);
   for (uint64_t slot = location; slot < end; slot++) {
      if (layout->taken[true][slot] & lanes_of(r->shader, global, slot - location))
         return true;
   }
   return false;
}

/* A patch's locations count apart from the vertices', so its slots follow theirs. The second source
 * of a blend follows the first. */
static void place_round(struct spirv_reader *r, struct layout *layout, enum round round)
{
   const struct layout before = *layout;
   for (uint32_t i = 0; i < r->globals.count; i++) {
      struct spirv_global *global = r->globals.items[i];
      if (!global->is_declared || global->is_shared || !gir_mode_has_slots(global->mode) ||
          round_of(r, global) != round)
         continue;

      uint64_t located =
         (uint64_t)before.next_slot[global->mode] + global->notes.location + global->notes.index;
      if (round == LOCATED && must_move(r, layout, global, located)) {
         r->at = global->at;
         gir_warn(r->diag, spirv_place(r), "location %u is taken, so this output gets a free one",
                  global->notes.location);
         global->notes.has_location = false;
         continue;
      }
      place(r, layout, global, round < USED ? located : layout->next_slot[global->mode]);
      if (round == LOCATED_PATCH)
         r->shader->variables.items[global->variable].semantic_index = global->notes.location;
   }
}

static bool is_worth_declaring(struct spirv_reader *r, const struct spirv_global *global)
{
   const struct gir_type *type = gir_type(r->shader, global->type->ir);
   if (spirv_is_builtin(global) || (!type->num_slots && !type->num_samplers))
      return false;
   return is_varying(global) ? spirv_id(r, global->id)->in_interface
                             : global->mode == GIR_MODE_UNIFORM;
}

void spirv_place_globals(struct spirv_reader *r)
{
   r->line = (struct gir_place){ 0 };
   for (uint32_t i = 0; i < r->globals.count; i++) {
      r->at = r->globals.items[i]->at;
      if (is_worth_declaring(r, r->globals.items[i]))
         spirv_declare(r, r->globals.items[i], GIR_ACCESS_UNUSED);
   }

   const uint32_t *before = gir_note_locations(r->shader);
   struct layout layout = { 0 };
   for (enum round round = 0; round < ROUND_COUNT; round++)
      place_round(r, &layout, round);
   gir_follow_locations(r->shader, before);
}
