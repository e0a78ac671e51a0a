/* Loads and stores the temporaries of indexed arrays, which are variables. */
#include "tgsi/translator.h"

static struct gir_src deref_element(struct tgsi_translator *t, const struct tgsi_operand *operand)
{
   unsigned id = tgsi_array_of(t, operand);
   struct gir_src index =
      tgsi_read_address(t, operand, operand->index - t->program->arrays.items[id].first);
   return gir_deref_array(&t->b, gir_deref_var(&t->b, t->array_variables[id]), index);
}

struct gir_src tgsi_load_element(struct tgsi_translator *t, const struct tgsi_operand *source)
{
   struct gir_src deref = deref_element(t, source);
   return gir_build_intrinsic(&t->b, GIR_INTRINSIC_load_deref, 4, 32, &deref,
                              &(struct gir_indices){ 0 });
}

void tgsi_store_element(struct tgsi_translator *t, const struct tgsi_operand *dst,
                        struct gir_src value)
{
   struct gir_src srcs[] = { deref_element(t, dst), value };
   gir_build_intrinsic(&t->b, GIR_INTRINSIC_store_deref, 0, 0, srcs,
                       &(struct gir_indices){ .write_mask = dst->channels });
}
