/* The target-independent pipeline. */
#include "ir/passes/deref_path.h"
#include "ir/passes/passes.h"

/* Needs a shader with no derefs, since it renumbers the variables. */
static void drop_temporaries(struct gir_shader *shader)
{
   uint32_t kept = 0;
   for (uint32_t i = 0; i < shader->variables.count; i++) {
      const struct gir_variable *variable = &shader->variables.items[i];
      if (!gir_is_temporary(variable) && kept++ != i)
         shader->variables.items[kept - 1] = *variable;
   }
   shader->variables.count = kept;
}

bool gir_optimize(struct gir_shader *shader)
{
   const struct gir_impl *preamble = shader->preamble ? shader->preamble->impl : NULL;
   if (preamble &&
       (gir_impl_has(preamble, GIR_INSTR_CALL) || gir_impl_has(preamble, GIR_INSTR_DEREF))) {
      return gir_fail(shader->diag, gir_place_of(shader, 0), GALLITE_ERROR_UNSUPPORTED,
                      "a preamble cannot have calls or derefs");
   }
   if (!gir_inline_functions(shader))
      return false;

   /* Only unrolling needs its counters in SSA form before the last variable goes. */
   bool has_loops = shader->entry->impl->contains & GIR_CONTAINS_LOOP;
   if (has_loops && !(gir_vars_to_ssa(shader) && gir_unroll_loops(shader)))
      return false;

   /* An array that had to wait may hold the bound of an inner loop. */
   bool had_to_wait = has_loops && gir_impl_has(shader->entry->impl, GIR_INSTR_DEREF);
   if (!gir_lower_variables(shader) || (had_to_wait && !gir_unroll_loops(shader)))
      return false;

   drop_temporaries(shader);
   return true;
}
