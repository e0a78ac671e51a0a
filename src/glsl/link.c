/* Links each stage to the next, and drops the variables that the program never uses.
 * The outcome depends only on what the sources mention, and not on what was optimised away. */
#include "glsl/glsl.h"
#include "ir/relocate.h"
#include "ir/validate.h"
#include "spirv/spirv.h"

#define for_each_variable(variable, shader, mode)                                      \
   for (struct gir_variable * (variable) = next_variable(shader, mode, 0); (variable); \
        (variable) = next_variable(shader, mode, (variable) - (shader)->variables.items + 1))

static struct gir_variable *next_variable(const struct gir_shader *shader, enum gir_mode mode,
                                          size_t index)
{
   for (; index < shader->variables.count; index++) {
      if (shader->variables.items[index].mode == mode)
         return &shader->variables.items[index];
   }
   return NULL;
}

static bool is_used(const struct gir_variable *variable)
{
   return variable->access != GIR_ACCESS_UNUSED || gir_mode_is_resource(variable->mode);
}

static bool same_name(const char *a, const char *b)
{
   return a && b ? strcmp(a, b) == 0 : a == b;
}

static uint32_t slots_of(const struct gir_shader *shader, const struct gir_variable *variable)
{
   return gir_type(shader, variable->type)->num_slots;
}

/* ---- Checks ---- */

struct pair {
   struct gir_shader *producer, *consumer;
   bool shares_slots;
};

static bool same_type(struct pair pair, gir_type_id theirs, gir_type_id ours)
{
   const struct gir_type *a = gir_type(pair.producer, theirs);
   const struct gir_type *b = gir_type(pair.consumer, ours);
   if (a->kind != b->kind || a->length != b->length || a->scalar != b->scalar ||
       a->is_matrix != b->is_matrix || a->dim != b->dim || a->tex_flags != b->tex_flags)
      return false;

   for (uint32_t i = 0; a->kind == GIR_TYPE_STRUCT && i < a->length; i++) {
      if (!same_name(a->members[i].name, b->members[i].name) ||
          !same_type(pair, a->members[i].type, b->members[i].type))
         return false;
   }
   return a->kind != GIR_TYPE_ARRAY || same_type(pair, a->element, b->element);
}

/* Where the shader first uses the variable, or else its file. */
static struct gir_place place_of_use(const struct gir_shader *shader,
                                     const struct gir_variable *variable)
{
   for (uint32_t i = 0; i < shader->functions.count; i++) {
      const struct gir_impl *impl = shader->functions.items[i]->impl;
      for (gir_def def = 1; impl && def < impl->instrs.count; def++) {
         const struct gir_instr *instr = gir_instr(impl, def);
         if (instr->type == GIR_INSTR_DEREF && instr->op == GIR_DEREF_VAR &&
             &shader->variables.items[gir_words(impl, instr)[GIR_DEREF_WORD_INDEX]] == variable)
            return gir_place_of(shader, instr->loc);
      }
   }
   return gir_place_of(shader, 0);
}

/* `variable` is the consumer's. */
static bool mismatch(struct pair pair, const struct gir_variable *variable, const char *fault)
{
   struct gir_diag *diag = pair.consumer->diag;
   struct gir_place place = place_of_use(pair.consumer, variable);
   const char *kind = variable->mode == GIR_MODE_UNIFORM ? "uniform" : "varying";
   if (variable->name)
      return gir_fail(diag, place, GALLITE_ERROR_LINK, "the %s '%s' %s in the %s", kind,
                      variable->name, fault, gir_stage_titles[pair.producer->stage]);
   return gir_fail(diag, place, GALLITE_ERROR_LINK, "the %s at location %u %s in the %s", kind,
                   variable->semantic_index, fault, gir_stage_titles[pair.producer->stage]);
}

static bool link_uniform(struct pair pair, struct gir_variable *theirs, struct gir_variable *ours)
{
   if (!same_type(pair, theirs->type, ours->type))
      return mismatch(pair, ours, "has another type");

   size_t size = sizeof(uint32_t[4]) * slots_of(pair.consumer, ours);
   if (theirs->initializer && ours->initializer &&
       memcmp(theirs->initializer, ours->initializer, size) != 0)
      return mismatch(pair, ours, "has another initialiser");

   ours->initializer = theirs->initializer =
      ours->initializer ? ours->initializer : theirs->initializer;
   return true;
}

static bool link_uniforms(struct pair pair)
{
   for_each_variable (ours, pair.consumer, GIR_MODE_UNIFORM) {
      for_each_variable (theirs, pair.producer, GIR_MODE_UNIFORM) {
         if (ours->name && same_name(ours->name, theirs->name) && !link_uniform(pair, theirs, ours))
            return false;
      }
   }
   return true;
}

/* ---- Varyings ---- */

static bool is_generic(const struct gir_variable *varying)
{
   return varying->semantic == GIR_SEMANTIC_GENERIC || varying->semantic == GIR_SEMANTIC_PATCH;
}

static bool feeds(const struct gir_variable *output, const struct gir_variable *input)
{
   if (output->semantic != input->semantic)
      return false;
   if (is_generic(input) && (input->name || output->name))
      return same_name(input->name, output->name);
   return output->semantic_index == input->semantic_index;
}

/* One stage may give a block an instance name, and the other none. */
static bool is_member_of(const struct gir_variable *bare, const struct gir_variable *named)
{
   const char *dot = named->name ? strchr(named->name, '.') : NULL;
   return dot && bare->semantic == named->semantic && same_name(bare->name, dot + 1);
}

static struct gir_variable *find_output(struct pair pair, const struct gir_variable *input)
{
   struct gir_variable *member = NULL;
   for_each_variable (output, pair.producer, GIR_MODE_OUTPUT) {
      if (feeds(output, input))
         return output;
      if (is_member_of(output, input) || is_member_of(input, output))
         member = output;
   }
   return member;
}

/* Whether an output that feeds no input still matters. A control shader's may be its own scratch.
 */
static bool is_needed(struct pair pair, const struct gir_variable *output)
{
   if (pair.producer->stage == GIR_STAGE_TESS_CTRL)
      return true;
   if (pair.consumer->stage != GIR_STAGE_FRAGMENT)
      return false;

   switch (output->semantic) {
   case GIR_SEMANTIC_GENERIC:
   case GIR_SEMANTIC_COLOR:
   case GIR_SEMANTIC_FOG:
   case GIR_SEMANTIC_TEXCOORD: return false;
   case GIR_SEMANTIC_BACK_COLOR: break;
   default: return true;
   }
   for_each_variable (input, pair.consumer, GIR_MODE_INPUT) {
      if (input->semantic == GIR_SEMANTIC_COLOR && input->semantic_index == output->semantic_index)
         return true;
   }
   return false;
}

static bool has_components(const struct gir_shader *shader, enum gir_mode mode)
{
   for_each_variable (varying, shader, mode) {
      if (varying->unused_lanes)
         return true;
   }
   return false;
}

/* Where variables share locations by component, all that have a location stay at it. */
static bool stays(struct pair pair, const struct gir_variable *varying)
{
   return pair.shares_slots && is_generic(varying) && !varying->name;
}

static uint32_t end_of_staying(struct pair pair, const struct gir_shader *shader,
                               enum gir_mode mode)
{
   uint32_t end = 0;
   for_each_variable (varying, shader, mode) {
      if (stays(pair, varying))
         end = GIR_MAX(end, varying->location + slots_of(shader, varying));
   }
   return end;
}

static bool check_varying(struct pair pair, const struct gir_variable *input)
{
   /* A built-in that nothing writes is undefined, and each stage sizes gl_TexCoord for itself. */
   if (!is_generic(input) || stays(pair, input))
      return true;

   const struct gir_variable *output = find_output(pair, input);
   if (!output)
      return !is_used(input) || mismatch(pair, input, "is not declared");
   return same_type(pair, output->type, input->type) || mismatch(pair, input, "has another type");
}

#define UNPLACED UINT32_MAX

struct places {
   uint32_t slot, generic_index, patch_index; /* the next of each that is free */
};

static uint32_t *next_index(struct places *next, const struct gir_variable *varying)
{
   return varying->semantic == GIR_SEMANTIC_PATCH ? &next->patch_index : &next->generic_index;
}

static void place_inputs(struct pair pair, struct places *next)
{
   for_each_variable (input, pair.consumer, GIR_MODE_INPUT) {
      if (!is_used(input) || stays(pair, input))
         continue;

      struct gir_variable *output = find_output(pair, input);
      uint32_t count = slots_of(pair.consumer, input);
      input->location = next->slot;
      if (pair.shares_slots && is_generic(input))
         input->semantic_index = next->slot;
      if (output) {
         output->location = next->slot;
         output->semantic_index = input->semantic_index;
         output->access = 0;
      }
      next->slot += GIR_MAX(count, output ? slots_of(pair.producer, output) : 0);
      if (is_generic(input))
         *next_index(next, input) =
            GIR_MAX(*next_index(next, input), input->semantic_index + count);
   }
}

static void place_other_output(struct pair pair, struct gir_variable *output, struct places *next)
{
   uint32_t count = slots_of(pair.producer, output);
   if (!is_needed(pair, output)) {
      if (output->semantic == GIR_SEMANTIC_CLIP_DISTANCE)
         pair.producer->info[GIR_INFO_clip_distances] =
            pair.producer->info[GIR_INFO_cull_distances] = 0;
      *output = (struct gir_variable){ output->name, output->type, GIR_MODE_SHADER_TEMP,
                                       output->access, .precision = output->precision };
      return;
   }

   output->location = next->slot;
   next->slot += is_used(output) ? count : 0;
   if (is_generic(output)) {
      output->semantic_index = *next_index(next, output);
      *next_index(next, output) += is_used(output) ? count : 0;
   }
}

static bool link_varyings(struct pair pair)
{
   pair.shares_slots = has_components(pair.producer, GIR_MODE_OUTPUT) ||
                       has_components(pair.consumer, GIR_MODE_INPUT);
   for_each_variable (input, pair.consumer, GIR_MODE_INPUT) {
      if (!check_varying(pair, input))
         return false;
   }
   for_each_variable (output, pair.producer, GIR_MODE_OUTPUT)
      output->location = stays(pair, output) ? output->location : UNPLACED;

   uint32_t first = GIR_MAX(end_of_staying(pair, pair.producer, GIR_MODE_OUTPUT),
                            end_of_staying(pair, pair.consumer, GIR_MODE_INPUT));
   struct places next = { first, first, first };
   place_inputs(pair, &next);
   for_each_variable (output, pair.producer, GIR_MODE_OUTPUT) {
      if (output->location == UNPLACED)
         place_other_output(pair, output, &next);
   }
   return true;
}

/* SPIR-V lets either stage say each of these. */
static void share_tessellation(uint32_t *control, uint32_t *evaluation)
{
   for (unsigned field = GIR_INFO_tcs_vertices_out; field <= GIR_INFO_tess_point_mode; field++) {
      uint32_t unsaid = field == GIR_INFO_tess_spacing ? GIR_SPACING_EQUAL : 0;
      control[field] = evaluation[field] =
         control[field] == unsaid ? evaluation[field] : control[field];
   }
}

/* ---- Tidying ---- */

static bool drop_unused_variables(struct gir_shader *shader)
{
   bool *kept = GIR_NEW_UNSET(shader->arena, bool, shader->variables.count);
   for (uint32_t i = 0; i < shader->variables.count; i++)
      kept[i] = is_used(&shader->variables.items[i]);
   gir_keep_variables(shader, kept);
   return gir_check_pass(shader);
}

static bool link_to_earlier(const struct gir_program *program, enum gir_stage stage)
{
   struct pair pair = { NULL, program->stages[stage] };
   for (enum gir_stage earlier = 0; earlier < stage; earlier++) {
      if (!program->stages[earlier])
         continue;
      pair.producer = program->stages[earlier];
      if (!link_uniforms(pair))
         return false;
   }
   if (stage == GIR_STAGE_TESS_EVAL && program->stages[GIR_STAGE_TESS_CTRL])
      share_tessellation(pair.producer->info, pair.consumer->info);
   return !pair.producer || link_varyings(pair);
}

bool gir_link_program(const struct gir_program *program)
{
   const uint32_t *locations[GIR_STAGE_COUNT] = { 0 };
   for (enum gir_stage stage = 0; stage < GIR_STAGE_COUNT; stage++) {
      if (!program->stages[stage])
         continue;
      locations[stage] = gir_note_locations(program->stages[stage]);
      if (stage != GIR_STAGE_COMPUTE && !link_to_earlier(program, stage))
         return false;
   }

   for (enum gir_stage stage = 0; stage < GIR_STAGE_COUNT; stage++) {
      if (!locations[stage])
         continue;
      gir_follow_locations(program->stages[stage], locations[stage]);
      if (!drop_unused_variables(program->stages[stage]))
         return false;
   }
   return true;
}
