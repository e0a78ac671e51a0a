#include "ir/algebra.h"

struct gir_src gir_simplify(struct gir_builder *b, enum gir_op op, unsigned bit_size,
                            const struct gir_src *srcs)
{
   (void)b, (void)bit_size;
   return op == GIR_OP_mov ? srcs[0] : GIR_NO_SRC;
}
