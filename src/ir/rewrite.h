/* Nearly every pass is a rewrite: it sends an impl through the builder into a new one, and changes
 * some instructions on the way. So each also folds, simplifies, does CSE, and drops dead code and
 * dead lanes, and none needs use lists or insertion. */
#pragma once

#include "ir/blocks.h"
#include "ir/builder.h"

struct gir_rewriter;

/* Sees each live instruction but phis and closing markers, with the builder's location and flags
 * set from it. Returns false to have it copied. Otherwise it has set `map[def]`, if there is a def;
 * and for an `if` or `loop` it has dealt with all up to the phis after the closing marker. */
typedef bool gir_rewrite_hook(struct gir_rewriter *rw, gir_def def);

struct gir_rewriter {
   struct gir_builder *b;
   const struct gir_impl *old;
   struct gir_blocks blocks;
   uint16_t *live;         /* by old def: see live.h */
   struct gir_src *map;    /* by old def: its new value, equally wide. Dead lanes hold anything. */
   gir_slot *phi_slots;    /* by old def */
   gir_rewrite_hook *hook; /* or NULL */
   void *data;
   /* If set, it stands for gir_rewrite_src() on a phi's sources, and may emit code on the edge. */
   struct gir_src (*phi_src_hook)(struct gir_rewriter *rw, gir_def phi, struct gir_src src);
   unsigned boolean_bit_size; /* of the phis and undefs that had 1 bit; normally 1 */

   /* With gir_rewrite_only_changes(), by old def: whether the hook might take it. NULL for all. */
   const bool *marked;

   gir_def *copies; /* private. By old def: its copy, if that is as it was; or 0 */
};

/* Replaces a function's impl. It stops early, and returns false, once the shader has an error. */
bool gir_rewrite(struct gir_shader *shader, struct gir_function *function, gir_rewrite_hook *hook,
                 void *data);

/* The same in steps, for a pass that wants the analyses first or emits something at the end. */
struct gir_rewriter *gir_rewrite_begin(struct gir_shader *shader, const struct gir_impl *old,
                                       gir_rewrite_hook *hook, void *data);
void gir_rewrite_all(struct gir_rewriter *rw);
bool gir_rewrite_end(struct gir_rewriter *rw);

/* For a pass that keeps the control flow, and whose changes give little to simplify: whatever its
 * hook leaves, and that reads nothing changed, is copied without the builder. That is several times
 * as fast, but such a copy takes no part in CSE. */
void gir_rewrite_only_changes(struct gir_rewriter *rw);

/* All of such a rewrite, of the entry point. */
bool gir_rewrite_changes(struct gir_shader *shader, gir_rewrite_hook *hook, void *data);

/* A rewriter that emits into a builder already at work, as inlining needs. It can run many times.
 */
struct gir_rewriter *gir_rewrite_into(struct gir_builder *b, const struct gir_impl *old,
                                      gir_rewrite_hook *hook, void *data);

/* ---- For hooks ---- */

static inline struct gir_src gir_rewrite_src(const struct gir_rewriter *rw, struct gir_src src)
{
   if (src.def == GIR_UNDEF)
      return gir_undef(src.num_components, src.bit_size == 1 ? rw->boolean_bit_size : src.bit_size);
   return gir_swizzle(rw->map[src.def], src.swizzle, src.num_components);
}

/* The new sources of an ALU instruction other than `vec`, cut down to its live lanes; and the way
 * to map it to a result of that width. */
void gir_rewrite_alu_srcs(const struct gir_rewriter *rw, gir_def def,
                          struct gir_src srcs[GIR_MAX_ALU_SRCS]);
void gir_rewrite_alu_result(struct gir_rewriter *rw, gir_def def, struct gir_src result);

/* A texture instruction with its new sources. */
struct gir_tex gir_rewrite_tex(const struct gir_rewriter *rw, gir_def def);

/* What happens when the hook returns false. */
void gir_rewrite_copy(struct gir_rewriter *rw, gir_def def);

/* Copies an `if` with another condition, or a `loop` that also carries the pass's own slots. */
void gir_rewrite_if(struct gir_rewriter *rw, gir_def marker, struct gir_src condition);
void gir_rewrite_loop(struct gir_rewriter *rw, gir_def marker, const struct gir_carry *carried,
                      uint32_t num_carried);

/* Rewrites from `first` up to `end`, which are in one arm or body. */
void gir_rewrite_range(struct gir_rewriter *rw, gir_def first, gir_def end);

/* Rewrites what lies between a marker and the partner that ends its arm or body. */
void gir_rewrite_body(struct gir_rewriter *rw, gir_def marker);

/* Phis travel in slots. Open those after a marker before the first edge to them; leave a block by
 * its edge, which writes them; take them to map them; and retire them after the last time. */
void gir_rewrite_open_phis(struct gir_rewriter *rw, gir_def marker);
void gir_rewrite_edge(struct gir_rewriter *rw, const struct gir_block *from);
void gir_rewrite_take_phis(struct gir_rewriter *rw, gir_def marker);
void gir_rewrite_retire_phis(struct gir_rewriter *rw, gir_def marker);
