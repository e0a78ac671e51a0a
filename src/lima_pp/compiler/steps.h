/* The steps of pp_compile(), in order. */
#pragma once

#include "lima_pp/compiler/compile.h"
#include "lima_pp/isa/isa.h"
#include "vec4/program.h"

enum { PP_OUTPUT_COLOR, PP_OUTPUT_DEPTH, PP_OUTPUT_COUNT };

/* Rewrites float code into the operations that the PP has. */
bool pp_lower(struct gir_shader *shader, bool y_follows_rows);

extern const uint8_t pp_ops_by_opcode[GIR_OP_COUNT]; /* plus 1 */

/* The PP's operation for one that pp_lower() leaves. It takes `slt` with the operands swapped. */
static inline enum pp_op pp_op_of(const struct v4_op *op)
{
   _Static_assert(PP_OP_SUM4 == PP_OP_SUM3 + 1, "only a sum reads all the lanes of its source");
   return op->kind == V4_LOAD ? PP_OP_MOV
                              : pp_ops_by_opcode[op->op] - 1 + (op->src_lanes[0] == V4_ALL_LANES);
}

/* Whether it compares by order, or clamps. */
static inline bool pp_has_threshold(const struct v4_op *op)
{
   if (op->kind == V4_ALU)
      return op->op == GIR_OP_slt || op->op == GIR_OP_sge || op->op == GIR_OP_fmin ||
             op->op == GIR_OP_fmax;
   return !op->dest && (op->op == GIR_OP_flt || op->op == GIR_OP_fge);
}

/* The kind of a literal that must not round to 0. No table that leaves the compiler has it. */
#define PP_THRESHOLD ((enum v4_origin_kind)(V4_DRIVER + 1))

/* Marks those among the constants of such an operation. */
void pp_keep_thresholds(struct v4_program *program, struct v4_op *op);
float pp_raised_threshold(struct v4_origin threshold);

/* Joins each lookup and product to the operation that can take it from a pipeline register.
 * It refuses what the PP cannot do. */
bool pp_form_chains(struct v4_program *program);

/* Packs the program into instructions, allocates registers and encodes it. What must stay in a
 * register across control flow may take `pinnable_regs` of them; it fails if that leaves too few.
 * It uses up the program, whatever the outcome. */
bool pp_schedule(struct v4_program *program, unsigned pinnable_regs, struct pp_binary *binary);
