/* What some instructions depend on: through their operands, the branches and loops around them,
 * registers and outputs. Unlike ir/live.h, it needs no effect and no loop for its own sake. Each
 * instruction is visited once for each of its lanes, at most. */
#pragma once

#include "dxil_tess/tess/outputs.h"

struct dxil_slice {
   uint16_t *lanes; /* by def; it can stand for the rewriter's `live` */
   bool *reads;     /* by group: its stores are in the slice, because of a load */

   /* Private. */
   const struct gir_rewriter *rw;
   const struct dxil_outputs *outputs;
   bool points_are_given;
   gir_def *first_bound; /* by def: a store to this register, or a jump of this loop */
   gir_def *first_store; /* by group */
   gir_def *next;        /* by def: another like it */
   GIR_ARRAY(gir_def) pending;
};

/* With `points_are_given`, a read of a control point's final value depends on no store. */
struct dxil_slice dxil_begin_slice(const struct gir_rewriter *rw,
                                   const struct dxil_outputs *outputs, bool points_are_given);

/* Adds an instruction, and all that it depends on. */
void dxil_extend_slice(struct dxil_slice *slice, gir_def root);
