/* Checks every rule that the IR's headers state, in time linear in the shader's size. */
#pragma once

#include "ir/shader.h"

/* Bounds the slots of a mode, of one temporary and of one register, and the texture units. */
enum { GIR_MAX_SLOTS = 1 << 16 };

/* Safe on any shader, however damaged, if its pointers lead to as many items as it says. The first
 * broken rule is reported with the code `error`, or as GALLITE_ERROR_LIMIT if it is a limit. With
 * GALLITE_ERROR_INTERNAL the shader is a pass's work, and may nest four times as deep. */
bool gir_validate(const struct gir_shader *shader, enum gallite_error error);

/* Two of its steps, for a library of which little is used. The second needs the first, and does not
 * look for recursion. */
bool gir_validate_declarations(const struct gir_shader *shader, enum gallite_error error);
bool gir_validate_function(const struct gir_shader *shader, uint32_t index,
                           enum gallite_error error);

/* Ends every reader and pass. */
static inline bool gir_check_pass(const struct gir_shader *shader)
{
   return !GIR_CHECKED || gir_validate(shader, GALLITE_ERROR_INTERNAL);
}
