/* The text form of the IR: see docs/file-formats.md. */
#pragma once

#include "ir/shader.h"

enum gir_print_option {
   GIR_PRINT_LOCATIONS = 1 << 0,
   GIR_PRINT_LITERALS = 1 << 1, /* constants as operands; they parse back in another order */
};

/* The shader must be valid. The text lives in its arena, and parses back to the same variables,
 * functions and instructions. */
const char *gir_print(const struct gir_shader *shader);
const char *gir_print_with(const struct gir_shader *shader, unsigned options);

/* Gives a valid shader, or NULL after an error. It keeps `file`, but not `text`. */
struct gir_shader *gir_parse(struct gir_arena *arena, struct gir_diag *diag, const char *file,
                             const char *text, size_t length);
