/* Keeps instructions in step with variables that move or go. */
#pragma once

#include "ir/shader.h"

/* Each variable's location, by index. Take these before moving any. */
uint32_t *gir_note_locations(const struct gir_shader *shader);

/* Then call this, before any variable is removed. Variables that shared a slot must still do so.
 * It is for a reader's output, where only per-vertex accesses and interpolation have no deref. */
void gir_follow_locations(const struct gir_shader *shader, const uint32_t *before);

/* Removes the others, which nothing may name. Each deref takes the mode that its variable has now.
 */
void gir_keep_variables(struct gir_shader *shader, const bool *kept);
