/* Reads TGSI text, as Mesa sends it, into the IR. See docs/tgsi-input.md. */
#pragma once

#include "ir/shader.h"

/* Returns a shader with one function, or NULL after reporting an error. The text needs no
 * terminator. Only indexed temporary arrays still have derefs. Without `optimize`, the IR says just
 * what the text does, as a reference for checks. */
struct gir_shader *tgsi_read(struct gir_arena *arena, struct gir_diag *diag, const char *file,
                             const char *text, size_t length, bool optimize);
