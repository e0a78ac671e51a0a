/* Deep copies. */
#pragma once

#include "ir/shader.h"

/* The copy is tied to no function, and names the same types, variables, callees and places. */
struct gir_impl *gir_clone_impl(struct gir_arena *arena, const struct gir_impl *impl);

/* The copy shares no memory with the shader, so it outlives the shader's arena. */
struct gir_shader *gir_clone_shader(struct gir_arena *arena, struct gir_diag *diag,
                                    const struct gir_shader *shader);
