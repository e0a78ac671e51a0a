/* The serialized form of the IR, the same bytes on every host: see docs/file-formats.md. */
#pragma once

#include "ir/shader.h"

/* The shader must be valid. The bytes live in its arena. */
const void *gir_serialize(const struct gir_shader *shader, size_t *size);

/* Gives a valid shader, or NULL after an error. The bytes need no alignment, and are not kept. */
struct gir_shader *gir_deserialize(struct gir_arena *arena, struct gir_diag *diag, const char *file,
                                   const void *bytes, size_t size);

/* The same, but each impl needs gir_validate_function() before any other use. */
struct gir_shader *gir_deserialize_library(struct gir_arena *arena, struct gir_diag *diag,
                                           const char *file, const void *bytes, size_t size);
