/* Links a vertex shader to a fragment shader, and drops the variables that the program never uses.
 * The outcome depends only on what the sources mention, and not on what was optimised away. */
#include "glsl/glsl.h"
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
   return variable->access != GIR_ACCESS_UNUSED;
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
   struct gir_shader *vertex, *fragment;
};

static bool same_type(struct pair pair, gir_type_id in_vertex, gir_type_id in_fragment)
{
   const struct gir_type *a = gir_type(pair.vertex, in_vertex);
   const struct gir_type *b = gir_type(pair.fragment, in_fragment);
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
      gir_for_each_def (def, impl) {
         const struct gir_instr *instr = gir_instr(impl, def);
         if (instr->type == GIR_INSTR_DEREF && instr->op == GIR_DEREF_VAR &&
             &shader->variables.items[gir_words(impl, instr)[GIR_DEREF_WORD_INDEX]] == variable)
            return gir_place_of(shader, instr->loc);
      }
   }
   return gir_place_of(shader, 0);
}

/* `variable` is the fragment shader's. */
static bool mismatch(struct pair pair, const struct gir_variable *variable, const char *fault)
{
   struct gir_diag *diag = pair.fragment->diag;
   struct gir_place place = place_of_use(pair.fragment, variable);
   const char *kind = variable->mode == GIR_MODE_UNIFORM ? "uniform" : "varying";
   if (variable->name)
      return gir_fail(diag, place, GALLITE_ERROR_LINK, "the %s '%s' %s in the vertex shader", kind,
                      variable->name, fault);
   return gir_fail(diag, place, GALLITE_ERROR_LINK, "the %s at location %u %s in the vertex shader",
                   kind, variable->semantic_index, fault);
}

static bool link_uniform(struct pair pair, struct gir_variable *theirs, struct gir_variable *ours)
{
   if (!same_type(pair, theirs->type, ours->type))
      return mismatch(pair, ours, "has another type");

   size_t size = sizeof(uint32_t[4]) * slots_of(pair.fragment, ours);
   if (theirs->initializer && ours->initializer &&
       memcmp(theirs->initializer, ours->initializer, size) != 0)
      return mismatch(pair, ours, "has another initialiser");

   ours->initializer = theirs->initializer =
      ours->initializer ? ours->initializer : theirs->initializer;
   return true;
}

static bool link_uniforms(struct pair pair)
{
   for_each_variable (ours, pair.fragment, GIR_MODE_UNIFORM) {
      for_each_variable (theirs, pair.vertex, GIR_MODE_UNIFORM) {
         if (ours->name && same_name(ours->name, theirs->name) && !link_uniform(pair, theirs, ours))
            return false;
      }
   }
   return true;
}

/* ---- Varyings ---- */

static bool feeds(const struct gir_variable *output, const struct gir_variable *input)
{
   if (output->semantic != input->semantic)
      return false;
   if (input->semantic == GIR_SEMANTIC_GENERIC && (input->name || output->name))
      return same_name(input->name, output->name);
   return output->semantic_index == input->semantic_index;
}

static struct gir_variable *find_output(struct pair pair, const struct gir_variable *input)
{
   for_each_variable (output, pair.vertex, GIR_MODE_OUTPUT) {
      if (feeds(output, input))
         return output;
   }
   return NULL;
}

/* Whether the rasteriser takes an output that feeds no input directly. */
static bool rasteriser_reads(struct pair pair, const struct gir_variable *output)
{
   if (output->semantic != GIR_SEMANTIC_BACK_COLOR)
      return output->semantic == GIR_SEMANTIC_POSITION ||
             output->semantic == GIR_SEMANTIC_POINT_SIZE ||
             output->semantic == GIR_SEMANTIC_CLIP_VERTEX;

   for_each_variable (input, pair.fragment, GIR_MODE_INPUT) {
      if (input->semantic == GIR_SEMANTIC_COLOR && input->semantic_index == output->semantic_index)
         return true;
   }
   return false;
}

static bool check_varying(struct pair pair, const struct gir_variable *input)
{
   /* A built-in that nothing writes is undefined, and each stage sizes gl_TexCoord for itself. */
   const struct gir_variable *output = find_output(pair, input);
   if (input->semantic != GIR_SEMANTIC_GENERIC)
      return true;
   if (!output)
      return !is_used(input) || mismatch(pair, input, "is not declared");
   return same_type(pair, output->type, input->type) || mismatch(pair, input, "has another type");
}

static bool link_varyings(struct pair pair)
{
   const uint32_t unplaced = UINT32_MAX;
   for_each_variable (input, pair.fragment, GIR_MODE_INPUT) {
      if (!check_varying(pair, input))
         return false;
   }
   for_each_variable (output, pair.vertex, GIR_MODE_OUTPUT)
      output->location = unplaced;

   uint32_t next = 0;
   for_each_variable (input, pair.fragment, GIR_MODE_INPUT) {
      if (!is_used(input))
         continue;

      struct gir_variable *output = find_output(pair, input);
      input->location = next;
      if (output) {
         output->location = next;
         output->semantic_index = input->semantic_index;
         output->access = 0;
      }
      next += GIR_MAX(slots_of(pair.fragment, input), output ? slots_of(pair.vertex, output) : 0);
   }

   for_each_variable (output, pair.vertex, GIR_MODE_OUTPUT) {
      if (output->location != unplaced)
         continue;
      if (rasteriser_reads(pair, output)) {
         output->location = next;
         next += slots_of(pair.vertex, output);
      } else {
         *output = (struct gir_variable){ output->name, output->type, GIR_MODE_SHADER_TEMP,
                                          output->access, .precision = output->precision };
      }
   }
   return true;
}

/* ---- Tidying ---- */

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

static bool drop_unused_variables(struct gir_shader *shader)
{
   uint32_t *new_index = GIR_NEW_UNSET(shader->arena, uint32_t, shader->variables.count), count = 0;
   for (uint32_t i = 0; i < shader->variables.count; i++) {
      new_index[i] = count;
      if (is_used(&shader->variables.items[i]))
         shader->variables.items[count++] = shader->variables.items[i];
   }
   shader->variables.count = count;

   for (uint32_t i = 0; i < shader->functions.count; i++)
      update_derefs(shader, shader->functions.items[i]->impl, new_index);
   return gir_check_pass(shader);
}

bool gir_link_program(const struct gir_program *program)
{
   struct pair pair = { program->stages[GIR_STAGE_VERTEX], program->stages[GIR_STAGE_FRAGMENT] };
   if (pair.vertex && pair.fragment && !(link_uniforms(pair) && link_varyings(pair)))
      return false;

   for (enum gir_stage stage = 0; stage < GIR_STAGE_COUNT; stage++) {
      if (program->stages[stage] && !drop_unused_variables(program->stages[stage]))
         return false;
   }
   return true;
}
