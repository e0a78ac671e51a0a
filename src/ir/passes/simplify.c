#include "ir/passes/passes.h"
#include "ir/rewrite.h"

bool gir_opt_simplify(struct gir_shader *shader)
{
   return gir_rewrite(shader, shader->entry, NULL, NULL);
}
