/* Fills tables of origins: the uniforms or constants that a program reads. */
#pragma once

#include "vec4/program.h"

/* Start with `{ .arena = arena }`. */
struct v4_table {
   struct gir_arena *arena;
   GIR_ARRAY(struct v4_slot) slots;
   const struct v4_table_array *arrays;
   uint32_t num_arrays;
};

static inline uint32_t v4_hash_origin(struct v4_origin origin)
{
   enum { GOLDEN = 0x61c88647 };
   return (origin.value + ((uint32_t)origin.kind << 20)) * GOLDEN >> 24;
}

/* Puts the lanes of `mask` anywhere in a slot, where they are not already. Returns how many it
 * adds, or -1 if they do not fit; the slot may then have changed. */
int v4_fit_origins(struct v4_slot *slot, const struct v4_slot *origins, unsigned mask,
                   v4_swizzle *lanes);

/* Adds consecutive slots, and returns the first. */
uint32_t v4_table_add_array(struct v4_table *table, enum v4_origin_kind kind, uint32_t base,
                            uint32_t count);

/* Adds every slot that a V4_LOAD may read, once, and then says where a load's first is. */
void v4_table_add_loaded(struct v4_table *table, const struct v4_program *program);
uint32_t v4_table_find_loaded(const struct v4_table *table, const struct v4_op *load);
