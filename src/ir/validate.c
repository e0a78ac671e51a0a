#include "ir/validate.h"

bool gir_validate(const struct gir_shader *shader, enum gallite_error error)
{
   for (uint32_t i = 0; i < shader->functions.count; i++) {
      const struct gir_function *function = shader->functions.items[i];
      if (function->impl && function->impl->function != function)
         return gir_fail(shader->diag, gir_place_of(shader, 0), error,
                         "the impl of %s belongs to another function", function->name);
   }
   return true;
}
