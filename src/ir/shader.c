#include "ir/shader.h"

#define AS_NAME(stage, name) name,
const char *const gir_stage_names[GIR_STAGE_COUNT] = { GIR_STAGES(AS_NAME) };

#define AS_INFO_NAME(name, greatest) #name,
#define AS_INFO_LIMIT(name, greatest) greatest,
const char *const gir_info_names[GIR_INFO_COUNT] = { GIR_INFO_FIELDS(AS_INFO_NAME) };
const uint32_t gir_info_limits[GIR_INFO_COUNT] = { GIR_INFO_FIELDS(AS_INFO_LIMIT) };

struct gir_shader *gir_shader_create(struct gir_arena *arena, struct gir_diag *diag,
                                     enum gir_stage stage, const char *file)
{
   struct gir_shader *shader = GIR_NEW_UNSET(arena, struct gir_shader, 1);
   *shader = (struct gir_shader){ .arena = arena, .diag = diag, .stage = stage };
   gir_add_place(shader, (struct gir_place){ .file = file });
   return shader;
}

static uint32_t saturate(uint64_t count)
{
   return GIR_MIN(count, UINT32_MAX);
}

static void add_parts(struct gir_type *whole, const struct gir_type *part, uint64_t count)
{
   whole->num_slots = saturate(whole->num_slots + count * part->num_slots);
   whole->num_samplers = saturate(whole->num_samplers + count * part->num_samplers);
}

gir_type_id gir_add_type(struct gir_shader *shader, struct gir_type type)
{
   type.num_slots = type.kind == GIR_TYPE_VECTOR;
   type.num_samplers = type.kind == GIR_TYPE_SAMPLER;
   if (type.kind == GIR_TYPE_ARRAY)
      add_parts(&type, gir_type(shader, type.element), type.length);
   for (uint32_t i = 0; type.kind == GIR_TYPE_STRUCT && i < type.length; i++)
      add_parts(&type, gir_type(shader, type.members[i].type), 1);

   *GIR_PUSH(shader->arena, shader->types) = type;
   return shader->types.count - 1;
}

/* A duplicate type is harmless, so the search is bounded. */
static gir_type_id find_or_add_type(struct gir_shader *shader, struct gir_type type)
{
   enum { MAX_SEARCH = 64 };
   for (gir_type_id id = 0; id < GIR_MIN(shader->types.count, MAX_SEARCH); id++) {
      const struct gir_type *other = gir_type(shader, id);
      if (other->kind == type.kind && other->length == type.length && !other->is_matrix &&
          other->scalar == type.scalar && other->bit_size == type.bit_size &&
          other->element == type.element)
         return id;
   }
   return gir_add_type(shader, type);
}

gir_type_id gir_vector_type(struct gir_shader *shader, enum gir_alu_type scalar, unsigned bit_size,
                            unsigned num_components)
{
   return find_or_add_type(shader, (struct gir_type){ GIR_TYPE_VECTOR, num_components,
                                                      .scalar = scalar, .bit_size = bit_size });
}

gir_type_id gir_array_type(struct gir_shader *shader, gir_type_id element, uint32_t length)
{
   return find_or_add_type(shader, (struct gir_type){ GIR_TYPE_ARRAY, length, .element = element });
}

uint32_t gir_add_variable(struct gir_shader *shader, struct gir_variable variable)
{
   *GIR_PUSH(shader->arena, shader->variables) = variable;
   return shader->variables.count - 1;
}

struct gir_function *gir_add_function(struct gir_shader *shader, const char *name)
{
   struct gir_function *function = GIR_NEW(shader->arena, struct gir_function, 1);
   function->name = name;
   function->index = shader->functions.count;
   *GIR_PUSH(shader->arena, shader->functions) = function;
   return function;
}

void gir_function_set_impl(struct gir_function *function, struct gir_impl *impl)
{
   if (function->impl)
      function->impl->function = NULL;
   if (impl && impl->function)
      impl->function->impl = NULL;
   if (impl)
      impl->function = function;
   function->impl = impl;
}

const struct gir_variable *gir_variable_at(const struct gir_shader *shader, enum gir_mode mode,
                                           uint32_t slot)
{
   for (uint32_t i = 0; i < shader->variables.count; i++) {
      const struct gir_variable *variable = &shader->variables.items[i];
      if (variable->mode == mode && slot >= variable->location &&
          slot - variable->location < gir_type(shader, variable->type)->num_slots)
         return variable;
   }
   return NULL;
}

uint32_t gir_count_slots(const struct gir_shader *shader, enum gir_mode mode)
{
   uint64_t count = 0;
   for (uint32_t i = 0; i < shader->variables.count; i++) {
      const struct gir_variable *variable = &shader->variables.items[i];
      uint64_t end = (uint64_t)variable->location + gir_type(shader, variable->type)->num_slots;
      if (variable->mode == mode && end > variable->location)
         count = GIR_MAX(count, end);
   }
   return saturate(count);
}
