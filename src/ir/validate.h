/* Checks every rule that the IR's headers state. */
#pragma once

#include "ir/shader.h"

/* Safe on any shader, however damaged. A broken rule is reported with the code `error`. */
bool gir_validate(const struct gir_shader *shader, enum gallite_error error);

/* Ends every reader and pass. */
static inline bool gir_check_pass(const struct gir_shader *shader)
{
   return !GIR_CHECKED || gir_validate(shader, GALLITE_ERROR_INTERNAL);
}
