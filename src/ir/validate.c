/* Validates what a shader declares: its types, variables and functions, and who calls whom. */
#include "ir/validator.h"

#include <inttypes.h>

struct type_facts {
   uint32_t depth;
   bool exceeds_slot; /* it holds a vector that four 32-bit lanes cannot */
};

static struct gir_place place_of(const struct gir_validator *v)
{
   const struct gir_shader *shader = v->shader;
   uint32_t loc = v->instr && v->instr->loc < shader->places.count ? v->instr->loc : 0;
   return shader->places.count ? gir_place_of(shader, loc) : (struct gir_place){ 0 };
}

bool gir_invalid(const struct gir_validator *v, const char *format, ...)
{
   struct gir_text cause = { .arena = v->shader->arena };
   va_list args;
   va_start(args, format);
   gir_text_vprintf(&cause, format, args);
   va_end(args);

   if (v->instr)
      gir_text_printf(&cause, " (instruction %td of %s)", v->instr - v->impl->instrs.items,
                      v->impl->function->name);
   else if (v->subject)
      gir_text_printf(&cause, " (%s %" PRIu32 ")", v->subject, v->index);
   return gir_fail(v->shader->diag, place_of(v), v->error, "invalid IR: %s",
                   gir_text_string(&cause));
}

bool gir_within_limit(const struct gir_validator *v, const char *what, uint64_t needs,
                      uint64_t limit)
{
   return needs <= limit || gir_fail_limit(v->shader->diag, place_of(v), what, needs, limit);
}

static bool check_aggregate(const struct gir_validator *v, const struct gir_type *type,
                            struct type_facts *facts)
{
   bool is_array = type->kind == GIR_TYPE_ARRAY;
   if (!GIR_RULE(v, is_array ? type->length : !type->length || type->members,
                 "a type needs its elements or members"))
      return false;

   uint64_t slots = 0, samplers = 0, repeats = is_array ? type->length : 1;
   struct type_facts *own = &facts[v->index];
   for (uint32_t i = 0; i < (is_array ? 1 : type->length); i++) {
      gir_type_id part = is_array ? type->element : type->members[i].type;
      if (!GIR_RULE(v, part < v->index, "a type may refer only to earlier ones"))
         return false;
      slots += repeats * gir_type(v->shader, part)->num_slots;
      samplers += repeats * gir_type(v->shader, part)->num_samplers;
      own->depth = GIR_MAX(own->depth, facts[part].depth + 1);
      own->exceeds_slot |= facts[part].exceeds_slot;
   }
   return gir_within_limit(v, "nested types", own->depth, GIR_MAX_NESTING) &&
          GIR_RULE(v,
                   type->num_slots == GIR_MIN(slots, UINT32_MAX) &&
                      type->num_samplers == GIR_MIN(samplers, UINT32_MAX),
                   "a type's slots and samplers must be those of its parts") &&
          GIR_RULE(v,
                   !type->is_matrix ||
                      (is_array && gir_type(v->shader, type->element)->kind == GIR_TYPE_VECTOR),
                   "a matrix must be an array of vectors");
}

static bool check_type(const struct gir_validator *v, struct type_facts *facts)
{
   const struct gir_type *type = gir_type(v->shader, v->index);
   switch (type->kind) {
   case GIR_TYPE_VECTOR:
      facts[v->index].exceeds_slot = type->length > 4 || type->bit_size > 32;
      return GIR_RULE(v,
                      type->scalar >= GIR_FLOAT && type->scalar <= GIR_BOOL &&
                         gir_is_shape(type->length, type->bit_size) &&
                         gir_size_suits(type->scalar, type->bit_size),
                      "there is no such vector type") &&
             GIR_RULE(v, type->num_slots == 1 && !type->num_samplers, "a vector takes one slot");
   case GIR_TYPE_SAMPLER:
   case GIR_TYPE_IMAGE:
      return GIR_RULE(v,
                      type->dim < GIR_DIM_COUNT &&
                         gir_are_tex_flags(type->tex_flags & ~GIR_TEX_STATE) &&
                         !(type->tex_flags & ~(GIR_TEX_TYPE_FLAGS | GIR_TEX_STATE)),
                      "there is no such sampler or image type") &&
             GIR_RULE(v, !type->num_slots && type->num_samplers == (type->kind == GIR_TYPE_SAMPLER),
                      "a sampler takes one unit, and an image none");
   case GIR_TYPE_ARRAY:
   case GIR_TYPE_STRUCT: return check_aggregate(v, type, facts);
   }
   return gir_invalid(v, "there is no such kind of type");
}

static bool check_variable(const struct gir_validator *v, const struct type_facts *facts)
{
   const struct gir_variable *variable = &v->shader->variables.items[v->index];
   if (!GIR_RULE(v, variable->type < v->shader->types.count, "there is no such type"))
      return false;

   const struct gir_type *type = gir_type(v->shader, variable->type);
   bool in_slots = gir_mode_has_slots(variable->mode);
   uint64_t first_slot = variable->mode >= GIR_MODE_INPUT ? variable->location : 0;
   return GIR_RULE(v, variable->mode < GIR_MODE_COUNT, "there is no such mode") &&
          GIR_RULE(v, variable->access < 2 * GIR_ACCESS_NON_UNIFORM, "there is no such access") &&
          GIR_RULE(v, variable->semantic < GIR_SEMANTIC_COUNT, "there is no such semantic") &&
          GIR_RULE(v, variable->interpolation < GIR_INTERP_COUNT,
                   "there is no such interpolation") &&
          GIR_RULE(v, variable->precision <= GIR_PRECISION_RELAXED, "there is no such precision") &&
          GIR_RULE(v, variable->sampling <= GIR_AT_SAMPLE, "there is no such sampling") &&
          GIR_RULE(v, variable->format < GIR_FORMAT_COUNT, "there is no such format") &&
          GIR_RULE(v, variable->unused_lanes < 1 << 4 && variable->streams < 1 << 8,
                   "a slot has four lanes") &&
          GIR_RULE(v, (variable->mode == GIR_MODE_IMAGE) == (type->kind == GIR_TYPE_IMAGE),
                   "an image, and nothing else, has the mode `image`") &&
          gir_within_limit(v, "bindings", variable->binding + 1ull, GIR_MAX_SLOTS) &&
          GIR_RULE(v, !variable->initializer || variable->mode == GIR_MODE_UNIFORM,
                   "only a uniform may have an initializer") &&
          GIR_RULE(v, !in_slots || !facts[variable->type].exceeds_slot,
                   "a slot holds at most four lanes of 32 bits") &&
          gir_within_limit(v, "slots", first_slot + type->num_slots, GIR_MAX_SLOTS) &&
          gir_within_limit(v, "texture units",
                           (uint64_t)variable->texture_unit + type->num_samplers, GIR_MAX_SLOTS);
}

static bool check_function(const struct gir_validator *v)
{
   const struct gir_function *function = v->shader->functions.items[v->index];
   bool ok = GIR_RULE(v, function && function->index == v->index,
                      "a function's index must be its place in the shader") &&
             GIR_RULE(v, function->name, "a function needs a name") &&
             GIR_RULE(v, !function->impl || function->impl->function == function,
                      "the impl of %s does not link back to it", function->name) &&
             GIR_RULE(v, !function->num_params || function->params, "the parameters are missing") &&
             gir_within_limit(v, "parameters", function->num_params, UINT16_MAX);
   for (uint32_t i = 0; ok && i < function->num_params; i++) {
      struct gir_param param = function->params[i];
      ok = GIR_RULE(v, gir_is_shape(param.num_components, param.bit_size),
                    "parameter %" PRIu32 " has no valid shape", i);
   }
   return ok;
}

static bool check_root(const struct gir_validator *v, const struct gir_function *root,
                       const char *role)
{
   return !root || (GIR_RULE(v,
                             root->index < v->shader->functions.count &&
                                v->shader->functions.items[root->index] == root,
                             "the %s is not among the shader's functions", role) &&
                    GIR_RULE(v, root->impl, "the %s has no impl", role) &&
                    GIR_RULE(v, !root->num_params, "the %s cannot have parameters", role));
}

static bool check_info(const struct gir_validator *v)
{
   bool ok = true;
   for (unsigned i = 0; ok && i < GIR_INFO_COUNT; i++)
      ok = gir_within_limit(v, gir_info_names[i], v->shader->info[i], gir_info_limits[i]);
   return ok;
}

static bool check_declarations(struct gir_validator *v)
{
   const struct gir_shader *shader = v->shader;
   struct type_facts *facts = GIR_NEW(shader->arena, struct type_facts, shader->types.count);
   bool ok = GIR_RULE(v, shader->stage < GIR_STAGE_COUNT, "there is no such stage") &&
             GIR_RULE(v, shader->places.count, "the shader has no place for its file") &&
             check_info(v);

   v->subject = "type";
   for (v->index = 0; ok && v->index < shader->types.count; v->index++)
      ok = check_type(v, facts);
   v->subject = "variable";
   for (v->index = 0; ok && v->index < shader->variables.count; v->index++)
      ok = check_variable(v, facts);
   v->subject = "function";
   for (v->index = 0; ok && v->index < shader->functions.count; v->index++)
      ok = check_function(v);
   v->subject = NULL;

   return ok && check_root(v, shader->entry, "entry point") &&
          check_root(v, shader->preamble, "preamble") &&
          GIR_RULE(v, !shader->entry || shader->entry != shader->preamble,
                   "the entry point cannot be the preamble");
}

/* A function in a depth-first walk of the calls. */
struct visit {
   struct visit *caller;
   gir_def position;
   bool open;
};

static bool check_calls_from(struct gir_validator *v, struct visit *visits, uint32_t root)
{
   for (struct visit *visit = &visits[root]; visit;) {
      v->impl = v->shader->functions.items[visit - visits]->impl;
      visit->open = v->impl && visit->position < v->impl->instrs.count;
      if (!visit->open) {
         visit = visit->caller;
         continue;
      }

      v->instr = gir_instr(v->impl, visit->position++);
      if (v->instr->type != GIR_INSTR_CALL)
         continue;

      uint32_t callee = *gir_words(v->impl, v->instr);
      if (visits[callee].open)
         return gir_invalid(v, "%s is called recursively",
                            v->shader->functions.items[callee]->name);
      visits[callee].caller = visit;
      visit = &visits[callee];
   }
   return true;
}

bool gir_validate_declarations(const struct gir_shader *shader, enum gallite_error error)
{
   return check_declarations(&(struct gir_validator){ shader, error });
}

bool gir_validate_function(const struct gir_shader *shader, uint32_t index,
                           enum gallite_error error)
{
   struct gir_validator v = { shader, error, "function", index,
                              shader->functions.items[index]->impl };
   return !v.impl || gir_validate_impl(&v);
}

bool gir_validate(const struct gir_shader *shader, enum gallite_error error)
{
   if (!gir_validate_declarations(shader, error))
      return false;
   for (uint32_t i = 0; i < shader->functions.count; i++) {
      if (!gir_validate_function(shader, i, error))
         return false;
   }

   struct gir_validator v = { shader, error, "function" };
   struct visit *visits = GIR_NEW(shader->arena, struct visit, shader->functions.count);
   for (uint32_t i = 0; i < shader->functions.count; i++) {
      visits[i].caller = NULL;
      if (!check_calls_from(&v, visits, i))
         return false;
   }
   return true;
}
