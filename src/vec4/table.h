/* Fills tables of origins: the uniforms or constants that a program reads. */
#pragma once

#include "vec4/program.h"

/* Start with `{ .arena = arena }`. */
struct v4_table {
   struct gir_arena *arena;
   GIR_ARRAY(struct v4_slot) slots;
   GIR_ARRAY(struct v4_table_array) arrays;
};

/* Puts the lanes of `mask` anywhere in a slot, where they are not already. Returns how many it
 * adds, or -1 if they do not fit; the slot may then have changed. */
int v4_fit_origins(struct v4_slot *slot, const struct v4_slot *origins, unsigned mask,
                   struct v4_home *home);

/* Finds or adds, in order, the slots that a V4_LOAD may read. Returns the first. */
uint32_t v4_table_array(struct v4_table *table, const struct v4_op *load);
