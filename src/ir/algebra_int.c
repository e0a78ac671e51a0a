#include "ir/algebra.h"

struct gir_src gir_simplify_int(struct gir_builder *b, enum gir_op op, unsigned bit_size,
                                const struct gir_src *srcs)
{
   struct gir_src inner[GIR_MAX_ALU_SRCS];
   (void)bit_size;
   return op == GIR_OP_inot && gir_match(b->impl, srcs[0], op, inner) ? inner[0] : GIR_NO_SRC;
}
