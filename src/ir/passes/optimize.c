/* The target-independent pipeline. Each step runs at most once. */
#include "ir/passes/passes.h"

/* Needs a shader with no derefs, since it renumbers the variables. */
static void drop_temporaries(struct gir_shader *shader)
{
   uint32_t kept = 0;
   for (uint32_t i = 0; i < shader->variables.count; i++) {
      const struct gir_variable *variable = &shader->variables.items[i];
      if (variable->mode != GIR_MODE_FUNCTION_TEMP && variable->mode != GIR_MODE_SHADER_TEMP)
         shader->variables.items[kept++] = *variable;
   }
   shader->variables.count = kept;
}

bool gir_optimize(struct gir_shader *shader)
{
   if (!gir_inline_functions(shader))
      return false;

   /* Only unrolling needs its counters in SSA form before the last variable goes. */
   bool has_loops = shader->entry->impl->contains & GIR_CONTAINS_LOOP;
   if (has_loops && !(gir_vars_to_ssa(shader) && gir_unroll_loops(shader)))
      return false;
   if (!gir_lower_variables(shader))
      return false;

   drop_temporaries(shader);
   return true;
}
