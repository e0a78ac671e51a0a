/* Copies impls from the library into a kernel, and with them the callees, variables and types that
 * they name. A copy's instructions are all at the place of the kernel's call that first needed it.
 */
#include "clc/clc.h"
#include "ir/clone.h"
#include "ir/validate.h"

struct import {
   struct gir_function *function;
   const struct gir_function *original;
   uint32_t loc;
};

/* The maps go from the library's index to the kernel's, plus 1. */
struct linking {
   struct gir_shader *kernel;
   const struct gir_shader *library;
   uint32_t *types, *variables, *functions;
   GIR_ARRAY(struct import) imports;
};

static uint32_t loc_of_first_call(const struct gir_shader *kernel,
                                  const struct gir_function *callee)
{
   for (uint32_t i = 0; i < kernel->functions.count; i++) {
      const struct gir_impl *impl = kernel->functions.items[i]->impl;
      for (gir_def def = 1; impl && def < impl->instrs.count; def++) {
         const struct gir_instr *instr = gir_instr(impl, def);
         if (instr->type == GIR_INSTR_CALL && *gir_words(impl, instr) == callee->index)
            return instr->loc;
      }
   }
   return 0;
}

struct gir_place gir_clc_first_call(const struct gir_shader *kernel,
                                    const struct gir_function *callee)
{
   return gir_place_of(kernel, loc_of_first_call(kernel, callee));
}

static gir_type_id link_type(struct linking *l, gir_type_id id)
{
   if (l->types[id])
      return l->types[id] - 1;

   struct gir_type type = *gir_type(l->library, id);
   if (type.kind == GIR_TYPE_ARRAY)
      type.element = link_type(l, type.element);
   if (type.kind == GIR_TYPE_STRUCT) {
      struct gir_member *members =
         gir_memdup(l->kernel->arena, type.members, type.length, sizeof(*members));
      for (uint32_t i = 0; i < type.length; i++)
         members[i].type = link_type(l, members[i].type);
      type.members = members;
   }
   l->types[id] = 1 + (type.kind == GIR_TYPE_VECTOR
                          ? gir_vector_type(l->kernel, type.scalar, type.bit_size, type.length)
                          : gir_add_type(l->kernel, type));
   return l->types[id] - 1;
}

static uint32_t link_variable(struct linking *l, uint32_t index)
{
   if (!l->variables[index]) {
      struct gir_variable variable = l->library->variables.items[index];
      variable.type = link_type(l, variable.type);
      if (variable.mode == GIR_MODE_UNIFORM)
         variable.location = gir_count_slots(l->kernel, GIR_MODE_UNIFORM);
      l->variables[index] = gir_add_variable(l->kernel, variable) + 1;
   }
   return l->variables[index] - 1;
}

static void add_import(struct linking *l, struct import import)
{
   l->functions[import.original->index] = import.function->index + 1;
   *GIR_PUSH(l->kernel->arena, l->imports) = import;
}

static uint32_t link_function(struct linking *l, uint32_t index, uint32_t loc)
{
   if (!l->functions[index]) {
      const struct gir_function *original = l->library->functions.items[index];
      struct gir_function *function = gir_add_function(l->kernel, original->name);
      function->num_params = original->num_params;
      function->params = original->params;
      add_import(l, (struct import){ function, original, loc });
   }
   return l->functions[index] - 1;
}

static void copy_impl(struct linking *l, struct import import)
{
   struct gir_impl *impl = gir_clone_impl(l->kernel->arena, import.original->impl);
   gir_for_each_def (def, impl) {
      struct gir_instr *instr = gir_instr(impl, def);
      uint32_t *words = gir_words(impl, instr);
      instr->loc = import.loc;
      if (instr->type == GIR_INSTR_CALL)
         *words = link_function(l, *words, import.loc);
      if (instr->type == GIR_INSTR_DEREF)
         words[GIR_DEREF_WORD_TYPE] = link_type(l, words[GIR_DEREF_WORD_TYPE]);
      if (instr->type == GIR_INSTR_DEREF && instr->op == GIR_DEREF_VAR)
         words[GIR_DEREF_WORD_INDEX] = link_variable(l, words[GIR_DEREF_WORD_INDEX]);
   }
   gir_function_set_impl(import.function, impl);
}

static const struct gir_function *find_match(const struct gir_shader *library,
                                             const struct gir_function *wanted)
{
   for (uint32_t i = 0; i < library->functions.count; i++) {
      const struct gir_function *function = library->functions.items[i];
      if (!strcmp(function->name, wanted->name) && function->num_params == wanted->num_params &&
          (!wanted->num_params ||
           !memcmp(function->params, wanted->params, wanted->num_params * sizeof(*wanted->params))))
         return function;
   }
   return NULL;
}

static bool lacks(const struct gir_shader *kernel, const struct gir_function *function,
                  uint32_t loc)
{
   return gir_fail(kernel->diag, gir_place_of(kernel, loc), GALLITE_ERROR_LINK,
                   "libclc does not define %s", function->name);
}

bool gir_clc_link(struct gir_shader *kernel, const struct gir_shader *library)
{
   struct linking l = { kernel, library };
   l.types = GIR_NEW(kernel->arena, uint32_t, library->types.count);
   l.variables = GIR_NEW(kernel->arena, uint32_t, library->variables.count);
   l.functions = GIR_NEW(kernel->arena, uint32_t, library->functions.count);

   for (uint32_t i = 0; i < kernel->functions.count; i++) {
      struct gir_function *function = kernel->functions.items[i];
      if (function->impl)
         continue;
      struct import import = { function, find_match(library, function),
                               loc_of_first_call(kernel, function) };
      if (!import.original)
         return lacks(kernel, function, import.loc);
      add_import(&l, import);
   }

   for (uint32_t i = 0; i < l.imports.count; i++) {
      if (!l.imports.items[i].original->impl)
         return lacks(kernel, l.imports.items[i].function, l.imports.items[i].loc);
      if (!gir_validate_function(library, l.imports.items[i].original->index,
                                 GALLITE_ERROR_INVALID))
         return false;
      copy_impl(&l, l.imports.items[i]);
   }
   return gir_validate(kernel, GALLITE_ERROR_LINK);
}
