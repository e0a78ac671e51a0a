/* Reads TGSI, as text or as tokens, into the IR. See docs/tgsi-input.md. */
#pragma once

#include "ir/shader.h"

/* Whether these start as tokens do, which no text does. */
bool tgsi_are_tokens(const void *bytes, size_t size);

/* Returns a shader with one function, or NULL after reporting an error. Text needs no terminator.
 * Only indexed temporary arrays still have derefs. Without `optimize`, the IR says just what the
 * input does, as a reference for checks. */
struct gir_shader *tgsi_read(struct gir_arena *arena, struct gir_diag *diag, const char *file,
                             const void *bytes, size_t size, bool optimize);
