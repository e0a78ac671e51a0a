/* A set of instructions that finds one by its value: the heart of CSE. */
#pragma once

#include "ir/instr.h"

/* All zeros is empty. Entries leave in the reverse order of their arrival, as scopes close. */
struct gir_instr_set {
   GIR_ARRAY(struct gir_instr_set_entry) entries;
   uint32_t *buckets; /* each is the newest entry's index plus 1 */
   uint32_t bucket_mask;
};

/* Whether two such instructions with equal keys always give the same value. */
bool gir_instr_can_cse(const struct gir_impl *impl, gir_def def);

/* Returns an instruction equal to `def`, or else adds `def` and returns it.
 *
 * The key is the whole instruction but its location and its `divergent` and `exact` flags. The one
 * that is found inherits `exact`. The operands of a commutative `def` are first put in order. Phis
 * are equal only within one block, so they need a set for each. */
gir_def gir_instr_set_add(struct gir_instr_set *set, struct gir_arena *arena, struct gir_impl *impl,
                          gir_def def);

/* Forgets all but the first `count` entries. */
void gir_instr_set_truncate(struct gir_instr_set *set, uint32_t count);
