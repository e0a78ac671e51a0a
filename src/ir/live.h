/* Which instructions are needed, and which of their lanes. */
#pragma once

#include "ir/blocks.h"

/* Returns the live components of each def. A needed instruction without a def has 1. An `if` is
 * needed if it holds anything that is; loops and jumps always are. Other markers are not set. */
uint16_t *gir_find_live_lanes(struct gir_arena *arena, const struct gir_impl *impl,
                              const struct gir_blocks *blocks);

/* The lanes of source `index` that are read to compute the components `live`. */
unsigned gir_src_lanes_needed(const struct gir_impl *impl, const struct gir_instr *instr,
                              unsigned index, unsigned live);
