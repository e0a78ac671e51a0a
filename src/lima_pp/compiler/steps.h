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

/* Over the operands of a whole chain. */
#define pp_for_each_temporary(src, op)                                                 \
   for (struct v4_op *src##_link = (op); src##_link; src##_link = src##_link->chained) \
      v4_for_each_src (src, src##_link)                                                \
         if (src->value->kind == V4_TEMP)

struct pp_lifetimes {
   struct pp_residence *values; /* each with its first `live` and `next_read` */
   unsigned peak;               /* of the lanes that are live at once */
};

/* Also sets the `dies` and `next_read` of each operand that is a temporary. Where a chain reads a
 * value more than once, the first operand has the next chain that does. */
struct pp_lifetimes pp_find_lifetimes(const struct v4_program *program);

/* Computes values again, so that the others fit into about this many lanes. If it gives true, the
 * lifetimes, which it needs, must be found anew. Otherwise it has changed nothing. */
bool pp_recompute(struct v4_program *program, unsigned comfortable_lanes);

/* Packs the program into instructions, allocates registers and encodes it. What must stay in a
 * register across control flow may take `pinnable_regs` of them; it fails if that leaves too few.
 * It uses up the program, whatever the outcome. */
bool pp_schedule(struct v4_program *program, struct pp_lifetimes lifetimes, unsigned pinnable_regs,
                 struct pp_binary *binary);
