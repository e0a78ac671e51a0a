/* The steps of pp_compile(), in order. */
#pragma once

#include "lima_pp/compiler/compile.h"
#include "lima_pp/isa/isa.h"
#include "vec4/program.h"

enum { PP_OUTPUT_COLOR, PP_OUTPUT_DEPTH, PP_OUTPUT_COUNT };

/* Rewrites float code into the operations that the PP has. */
bool pp_lower(struct gir_shader *shader, bool y_follows_rows);

/* The PP's operation for one that pp_lower() leaves. It takes `slt` with the operands swapped. */
enum pp_op pp_op_of(const struct v4_op *op);

/* Joins each lookup and product to the operation that can take it from a pipeline register. */
void pp_form_chains(struct v4_program *program);

/* Packs the program into instructions, allocates registers and encodes it. What must stay in a
 * register across control flow may take `pinnable_regs` of them; it fails if that leaves too few.
 * It uses up the program, whatever the outcome. */
bool pp_schedule(struct v4_program *program, unsigned pinnable_regs, struct pp_binary *binary);
