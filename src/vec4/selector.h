/* What the files of selection share. */
#pragma once

#include "ir/intrinsic.h"
#include "ir/legacy.h"
#include "vec4/program.h"

struct v4_selector {
   struct v4_program *program;
   const struct v4_target *target;
   bool gather_varyings;
   const struct gir_impl *impl;
   struct gir_legacy legacy;
   struct v4_operand *defs; /* by def or decl: where each of its components is */
   uint32_t block, loc, position;
   GIR_ARRAY(const struct gir_instr *) stores; /* of outputs */
};

/* Appends a copy to the current block. */
struct v4_op *v4_append(struct v4_selector *s, const struct v4_op *op);

static inline struct v4_op *v4_add_op(struct v4_selector *s, enum v4_op_kind kind, unsigned op)
{
   return v4_append(s, &(struct v4_op){ kind, op });
}

/* A value that the current block is about to write. */
struct v4_value *v4_new_temp(struct v4_selector *s, unsigned mask);

/* Only the lanes of the mask `lanes` mean anything. */
struct v4_operand v4_operand_of(struct v4_selector *s, struct gir_src src, unsigned lanes);
struct v4_operand v4_alu_operand(struct v4_selector *s, gir_def alu, unsigned index,
                                 unsigned lanes);

/* Makes one operand of single lanes, with the moves that this needs. Lanes outside `mask` hold
 * anything. */
struct v4_operand v4_gather(struct v4_selector *s, const struct gir_legacy_alu_src *lanes,
                            unsigned mask);

/* Moves single lanes to the same components of `dest`. */
void v4_gather_into(struct v4_selector *s, struct v4_value *dest,
                    const struct gir_legacy_alu_src *lanes, unsigned mask);

/* Lane i of `src` goes to component i of `dest`, for each lane of `mask`. */
void v4_move(struct v4_selector *s, struct v4_value *dest, unsigned mask, struct v4_operand src);

/* Ends the last block. */
void v4_select_outputs(struct v4_selector *s);
