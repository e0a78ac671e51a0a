/* The builder's rewrite rules. */
#pragma once

#include "ir/builder.h"

/* Gives the sources of an `op` that a rule may regroup. */
static inline bool gir_match_inexact(const struct gir_impl *impl, struct gir_src src,
                                     enum gir_op op, struct gir_src srcs[GIR_MAX_ALU_SRCS])
{
   return !(gir_instr(impl, src.def)->flags & GIR_EXACT) && gir_match(impl, src, op, srcs);
}

/* Returns a simpler way to compute `op`, or GIR_NO_SRC. The sources are equally wide and not all
 * constant, and a commutative opcode has its constant second. */
struct gir_src gir_simplify(struct gir_builder *b, enum gir_op op, unsigned bit_size,
                            const struct gir_src *srcs);

static inline bool gir_is_opaque(const struct gir_instr *instr)
{
   _Static_assert(GIR_INSTR_UNDEF < GIR_INSTR_ALU && GIR_INSTR_CONST < GIR_INSTR_ALU, "");
   return instr->type == GIR_INSTR_ALU ? instr->op != GIR_OP_vec && instr->op != GIR_OP_fneg
                                       : instr->type > GIR_INSTR_ALU;
}

/* A quick test that no rule applies. Those for sums and products all start from a constant, a
 * gather, a negation or equal operands. */
static inline bool gir_is_beyond_algebra(const struct gir_impl *impl, enum gir_op op,
                                         const struct gir_src *srcs)
{
   return (op == GIR_OP_fadd || op == GIR_OP_fmul ||
           (op == GIR_OP_fdot && srcs[0].num_components > 1)) &&
          srcs[0].def != srcs[1].def && gir_is_opaque(gir_instr(impl, srcs[0].def)) &&
          gir_is_opaque(gir_instr(impl, srcs[1].def));
}

/* The same for integers, booleans and conversions from them; it also sees each `bcsel` first. */
struct gir_src gir_simplify_int(struct gir_builder *b, enum gir_op op, unsigned bit_size,
                                const struct gir_src *srcs);
