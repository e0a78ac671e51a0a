#include "ir/clone.h"

/* Gives an array that was copied by value its own items. */
#define UNSHARE(arena, array)                                                                \
   ((array).items = gir_memdup(arena, (array).items, (array).count, sizeof(*(array).items)), \
    (array).capacity = (array).count)

static const char *clone_string(struct gir_arena *arena, const char *string)
{
   return string ? gir_strndup(arena, string, strlen(string)) : NULL;
}

struct gir_impl *gir_clone_impl(struct gir_arena *arena, const struct gir_impl *impl)
{
   struct gir_impl *copy = gir_memdup(arena, impl, 1, sizeof(*impl));
   copy->function = NULL;
   copy->known_live = NULL;
   UNSHARE(arena, copy->instrs);
   UNSHARE(arena, copy->srcs);
   UNSHARE(arena, copy->words);
   return copy;
}

static void clone_types(struct gir_shader *copy)
{
   UNSHARE(copy->arena, copy->types);
   for (gir_type_id id = 0; id < copy->types.count; id++) {
      struct gir_type *type = &copy->types.items[id];
      if (type->kind != GIR_TYPE_STRUCT)
         continue;

      struct gir_member *members =
         gir_memdup(copy->arena, type->members, type->length, sizeof(*members));
      for (uint32_t i = 0; i < type->length; i++)
         members[i].name = clone_string(copy->arena, members[i].name);
      type->members = members;
   }
}

static void clone_variables(struct gir_shader *copy)
{
   UNSHARE(copy->arena, copy->variables);
   for (uint32_t i = 0; i < copy->variables.count; i++) {
      struct gir_variable *variable = &copy->variables.items[i];
      variable->name = clone_string(copy->arena, variable->name);
      if (variable->initializer)
         variable->initializer =
            gir_memdup(copy->arena, variable->initializer,
                       gir_type(copy, variable->type)->num_slots, sizeof(uint32_t[4]));
   }
}

static void clone_function(struct gir_shader *copy, const struct gir_shader *shader,
                           const struct gir_function *old)
{
   struct gir_function *function = gir_add_function(copy, clone_string(copy->arena, old->name));
   function->num_params = old->num_params;
   function->params = gir_memdup(copy->arena, old->params, old->num_params, sizeof(*old->params));
   if (old->impl)
      gir_function_set_impl(function, gir_clone_impl(copy->arena, old->impl));
   if (old == shader->entry)
      copy->entry = function;
   if (old == shader->preamble)
      copy->preamble = function;
}

struct gir_shader *gir_clone_shader(struct gir_arena *arena, struct gir_diag *diag,
                                    const struct gir_shader *shader)
{
   struct gir_shader *copy = gir_memdup(arena, shader, 1, sizeof(*shader));
   copy->arena = arena;
   copy->diag = diag;
   clone_types(copy);
   clone_variables(copy);

   UNSHARE(arena, copy->places);
   const struct gir_place *old = shader->places.items;
   struct gir_place *places = copy->places.items;
   for (uint32_t i = 0; i < copy->places.count; i++) {
      bool same_file = i && old[i].file == old[i - 1].file;
      places[i].file = same_file ? places[i - 1].file : clone_string(arena, old[i].file);
   }

   copy->functions.count = copy->functions.capacity = 0;
   for (uint32_t i = 0; i < shader->functions.count; i++)
      clone_function(copy, shader, shader->functions.items[i]);
   return copy;
}
