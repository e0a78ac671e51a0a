/* Which instructions are needed, and which of their lanes. */
#pragma once

#include "ir/blocks.h"
#include "ir/intrinsic.h"

/* The same as below, where the defs that are marked in `given` need no sources. */
uint16_t *gir_find_live_lanes_given(struct gir_arena *arena, const struct gir_impl *impl,
                                    const struct gir_blocks *blocks, const uint8_t *given);

/* Returns the live components of each def. A needed instruction without a def has 1. An `if` is
 * needed if it holds anything that is; loops and jumps always are. Other markers are not set. */
static inline uint16_t *gir_find_live_lanes(struct gir_arena *arena, const struct gir_impl *impl,
                                            const struct gir_blocks *blocks)
{
   return gir_find_live_lanes_given(arena, impl, blocks, NULL);
}

/* Adds what the live components of one def read. */
void gir_mark_live_sources(const struct gir_impl *impl, gir_def def, uint16_t *live);

/* The lanes of source `index` that are read to compute the components `live`. */
static inline unsigned gir_src_lanes_needed(const struct gir_impl *impl,
                                            const struct gir_instr *instr, unsigned index,
                                            unsigned live)
{
   if (gir_is_lanewise(instr) || instr->type == GIR_INSTR_PHI)
      return live;
   if (gir_is_alu(instr, GIR_OP_vec))
      return live >> index & 1;

   /* A masked store has one source of several lanes: its value. */
   unsigned width = gir_srcs(impl, instr)[index].num_components;
   if (width > 1 && instr->type == GIR_INSTR_INTRINSIC &&
       gir_has_index(instr->op, GIR_INDEX_write_mask))
      return gir_index(impl, instr, GIR_INDEX_write_mask);
   return gir_mask(width);
}
