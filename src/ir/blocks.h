/* The blocks of an impl and the edges between them, derived from its markers in one sweep. */
#pragma once

#include "ir/instr.h"

struct gir_block {
   gir_def start;   /* the marker before its instructions; 0 for the first block */
   gir_def end;     /* the marker after them, or the number of instructions */
   gir_def partner; /* of `start`: if > else > endif > if, and loop > endloop > loop */
   gir_def parent;  /* the innermost `if` or `loop` around it, or 0 */
   gir_def loop;    /* the innermost `loop` around it, or 0 */

   /* Its way out leads to the block after the marker `target`, whose phis take their source
    * number `edge`. The target is 0 if it is unreachable, returns, or ends at an `if`. */
   gir_def target;
   uint32_t edge;
   uint32_t num_preds;
   bool reachable;
};

struct gir_blocks {
   struct gir_block *items; /* in program order */
   uint32_t count;
   uint32_t
      *index_of; /* by def; a marker belongs to the block that it starts. NULL if one block. */
};

/* The markers must nest, and each `break` and `continue` be inside a loop. */
struct gir_blocks gir_find_blocks(struct gir_arena *arena, const struct gir_impl *impl);

static inline struct gir_block *gir_block_of(const struct gir_blocks *blocks, gir_def def)
{
   return &blocks->items[blocks->index_of ? blocks->index_of[def] : 0];
}

static inline gir_def gir_partner(const struct gir_blocks *blocks, gir_def marker)
{
   return gir_block_of(blocks, marker)->partner;
}

/* The `endif` of an `if`, or the `endloop` of a `loop`. */
static inline gir_def gir_closer(const struct gir_impl *impl, const struct gir_blocks *blocks,
                                 gir_def opener)
{
   gir_def partner = gir_partner(blocks, opener);
   return gir_instr(impl, opener)->op == GIR_CF_IF ? gir_partner(blocks, partner) : partner;
}

/* The last block of the arm or body that begins at `marker`. */
static inline struct gir_block *gir_last_block(const struct gir_blocks *blocks, gir_def marker)
{
   return gir_block_of(blocks, gir_partner(blocks, marker)) - 1;
}

/* Whether any edge leads back to a `loop`. If none does, it only gives its body early exits. */
static inline bool gir_loop_repeats(const struct gir_blocks *blocks, gir_def loop)
{
   return gir_block_of(blocks, loop)->num_preds > 1;
}

/* The jump that ends a block, or NULL. */
static inline const struct gir_instr *gir_block_jump(const struct gir_impl *impl,
                                                     const struct gir_block *block)
{
   const struct gir_instr *last = gir_instr(impl, block->end - 1);
   return last->type == GIR_INSTR_JUMP ? last : NULL;
}

/* Whether the arm or body that begins at `marker` can come to its end. */
static inline bool gir_falls_through(const struct gir_impl *impl, const struct gir_blocks *blocks,
                                     gir_def marker)
{
   const struct gir_block *last = gir_last_block(blocks, marker);
   return last->reachable && !gir_block_jump(impl, last);
}

/* The marker that begins the arm or body around an instruction, or 0. */
static inline gir_def gir_scope_of(const struct gir_blocks *blocks, gir_def def)
{
   gir_def parent = gir_block_of(blocks, def)->parent;
   return parent && def >= gir_partner(blocks, parent) ? gir_partner(blocks, parent) : parent;
}

/* The marker that ends it, or the number of instructions. */
static inline gir_def gir_scope_end(const struct gir_blocks *blocks, gir_def def)
{
   gir_def marker = gir_scope_of(blocks, def);
   return marker ? gir_partner(blocks, marker) : blocks->items[blocks->count - 1].end;
}
