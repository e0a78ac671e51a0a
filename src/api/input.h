/* Hands each source to its reader, links them, and picks a stage. */
#pragma once

#include "api/request.h"

/* Returns NULL after reporting an error. Without `optimize`, the shader says just what its sources
 * do: a reference for checks. `stages`, unless NULL, gets all that were linked. */
struct gir_shader *api_read(const struct api_request *request, bool optimize,
                            struct gir_arena *arena, struct gir_diag *diag,
                            struct gir_program *stages);

/* The source without the byte order mark that some editors put before text. */
struct gallite_source api_without_bom(struct gallite_source source);
