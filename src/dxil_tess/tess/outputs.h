/* A function's loads and stores of outputs, and which of them may touch the same slot. */
#pragma once

#include "ir/rewrite.h"

/* Any intrinsic on an input or output slot, in one form. What it lacks is GIR_NO_SRC. */
struct dxil_access {
   struct gir_src value, vertex, offset;
   uint32_t base, range;
   unsigned write_mask;
};

struct dxil_access dxil_access_of(const struct gir_impl *impl, const struct gir_instr *instr);

/* Slots that a variable index ties together, or a single one. */
struct dxil_group {
   uint32_t first, count;
   bool per_vertex;
   gir_def settled; /* no store can run after this instruction */
};

struct dxil_outputs {
   const struct gir_impl *impl;
   GIR_ARRAY(struct dxil_group) groups;
   uint32_t *group_at; /* by slot */
   uint8_t *written;   /* by slot: lanes */
};

/* Looks at the rewriter's live instructions. Returns false after an error. */
bool dxil_find_outputs(const struct gir_rewriter *rw, struct dxil_outputs *outputs);

static inline bool dxil_loads_output(const struct gir_instr *instr)
{
   return gir_is_intrinsic(instr, GIR_INTRINSIC_load_output) ||
          gir_is_intrinsic(instr, GIR_INTRINSIC_load_per_vertex_output);
}

static inline bool dxil_stores_output(const struct gir_instr *instr)
{
   return gir_is_intrinsic(instr, GIR_INTRINSIC_store_output) ||
          gir_is_intrinsic(instr, GIR_INTRINSIC_store_output_indirect) ||
          gir_is_intrinsic(instr, GIR_INTRINSIC_store_per_vertex_output);
}

/* The index of the group that a live load or store of an output names. */
static inline uint32_t dxil_group_of(const struct dxil_outputs *outputs,
                                     const struct gir_instr *instr)
{
   return outputs->group_at[gir_index(outputs->impl, instr, GIR_INDEX_base)];
}

/* Whether a load reads a control point's final value. */
bool dxil_reads_settled_point(const struct dxil_outputs *outputs, gir_def load);

/* The outermost loop that may run an instruction again, or 0. */
gir_def dxil_outermost_repeat(const struct gir_blocks *blocks, gir_def def);
