/* The builder's rewrite rules. */
#pragma once

#include "ir/builder.h"

/* Returns a simpler way to compute `op`, or GIR_NO_SRC. The sources are equally wide and not all
 * constant, and a commutative opcode has its constant second. */
struct gir_src gir_simplify(struct gir_builder *b, enum gir_op op, unsigned bit_size,
                            const struct gir_src *srcs);

/* The same for integers, booleans and conversions from them; it also sees each `bcsel` first. */
struct gir_src gir_simplify_int(struct gir_builder *b, enum gir_op op, unsigned bit_size,
                                const struct gir_src *srcs);
