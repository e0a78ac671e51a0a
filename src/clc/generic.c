/* libclc has no functions for generic pointers, but those for global ones differ only in the memory
 * that their loads and stores may reach. So each is cloned and retyped, and so is any callee that
 * reaches global memory: the library has no global variables, so that is by a pointer it was given.
 */
#include "clc/clc.h"
#include "ir/clone.h"
#include "ir/intrinsic.h"

static const char global_space[] = "U3AS1", generic_space[] = "U3AS4";

struct cloning {
   struct gir_shader *library;
   struct gir_function **variants; /* by function: its clone, itself if it needs none, or NULL */
};

static const char *variant_name(struct gir_arena *arena, const char *name)
{
   struct gir_text text = { arena };
   const char *space = strstr(name, global_space);
   if (space)
      gir_text_printf(&text, "%.*s%s%s", (int)(space - name), name, generic_space,
                      space + strlen(global_space));
   else
      gir_text_printf(&text, "%s__as_generic", name);
   return gir_text_string(&text);
}

static struct gir_function *variant_of(struct cloning *c, uint32_t index, unsigned depth);

/* Changes the instruction in `impl` only if `changes`. Returns whether it needs that. */
static bool retype(struct cloning *c, const struct gir_impl *impl, gir_def def, unsigned depth,
                   bool changes)
{
   const struct gir_instr *instr = gir_instr(impl, def);
   uint32_t *word, wanted;
   if (instr->type == GIR_INSTR_CALL) {
      word = gir_words(impl, instr);
      wanted = variant_of(c, *word, depth + 1)->index;
   } else if (instr->type == GIR_INSTR_INTRINSIC && instr->op != GIR_INTRINSIC_memory_barrier &&
              gir_has_index(instr->op, GIR_INDEX_memory)) {
      word = gir_index_word(impl, instr, GIR_INDEX_memory);
      wanted = *word == GIR_MEMORY_GLOBAL ? GIR_MEMORY_GENERIC : *word;
   } else {
      return false;
   }

   bool differs = *word != wanted;
   if (changes)
      *word = wanted;
   return differs;
}

static struct gir_function *variant_of(struct cloning *c, uint32_t index, unsigned depth)
{
   struct gir_function *function = c->library->functions.items[index];
   if (c->variants[index] || !function->impl || depth > GIR_MAX_NESTING)
      return c->variants[index] ? c->variants[index] : function;

   c->variants[index] = function;
   bool differs = strstr(function->name, global_space);
   gir_for_each_def (def, function->impl)
      differs |= retype(c, function->impl, def, depth, false);
   if (!differs)
      return function;

   struct gir_arena *arena = c->library->arena;
   struct gir_function *variant = gir_add_function(c->library, variant_name(arena, function->name));
   variant->num_params = function->num_params;
   variant->params = function->params;
   gir_function_set_impl(variant, gir_clone_impl(arena, function->impl));
   gir_for_each_def (def, variant->impl)
      retype(c, variant->impl, def, depth, true);
   return c->variants[index] = variant;
}

/* A copy between global and local memory has no generic form. */
void gir_clc_add_generic_variants(struct gir_shader *library)
{
   uint32_t count = library->functions.count;
   struct cloning c = { library, GIR_NEW(library->arena, struct gir_function *, count) };
   for (uint32_t i = 0; i < count; i++) {
      const char *name = library->functions.items[i]->name;
      if (strstr(name, global_space) && !strstr(name, "async_work_group"))
         variant_of(&c, i, 0);
   }
}
