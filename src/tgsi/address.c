/* The addresses of indirect operands. Mesa reaches a uniform array through a byte offset, as in
 * `((i << 4) + 16 * k) >> 4`, and this file turns that back into `i + k`. The two differ once the
 * shift overflows, so it is no rule of the algebra; but such an index is out of range anyway. */
#include "tgsi/translator.h"

enum { MAX_TERM_DEPTH = 4 };

static bool is_scalar_constant(const struct gir_impl *impl, struct gir_src src, int64_t *value)
{
   src = gir_chase_lane(impl, src, 0);
   *value = gir_is_const(impl, src) ? gir_const_int(impl, src, 0) : 0;
   return gir_is_const(impl, src);
}

/* `value >> shift`, if it is a sum of terms that are plainly multiples. Otherwise GIR_NO_SRC. */
static struct gir_src divide_exactly(struct gir_builder *b, struct gir_src value, unsigned shift,
                                     unsigned depth)
{
   struct gir_src terms[GIR_MAX_ALU_SRCS];
   int64_t constant, unit = (int64_t)1 << shift;
   value = gir_chase_lane(b->impl, value, 0);

   if (is_scalar_constant(b->impl, value, &constant))
      return constant % unit ? GIR_NO_SRC : gir_int_like(b, constant / unit, value);
   if (gir_match(b->impl, value, GIR_OP_ishl, terms) &&
       is_scalar_constant(b->impl, terms[1], &constant) && (constant & 31) >= shift)
      return GIR_ALU(b, ishl, terms[0], gir_int_like(b, (constant & 31) - shift, value));
   if (gir_match(b->impl, value, GIR_OP_imul, terms) &&
       is_scalar_constant(b->impl, terms[1], &constant) && constant % unit == 0)
      return GIR_ALU(b, imul, terms[0], gir_int_like(b, constant / unit, value));
   if (!depth || !gir_match(b->impl, value, GIR_OP_iadd, terms))
      return GIR_NO_SRC;

   for (unsigned i = 0; i < 2; i++) {
      terms[i] = divide_exactly(b, terms[i], shift, depth - 1);
      if (!terms[i].num_components)
         return GIR_NO_SRC;
   }
   return GIR_ALU(b, iadd, terms[0], terms[1]);
}

static struct gir_src without_byte_offset(struct gir_builder *b, struct gir_src address)
{
   enum { BYTES_PER_REGISTER_LOG2 = 4 };
   struct gir_src srcs[GIR_MAX_ALU_SRCS];
   int64_t shift;
   if (!gir_match(b->impl, gir_chase_lane(b->impl, address, 0), GIR_OP_ushr, srcs) ||
       !is_scalar_constant(b->impl, srcs[1], &shift) || shift != BYTES_PER_REGISTER_LOG2)
      return address;

   struct gir_src index = divide_exactly(b, srcs[0], shift, MAX_TERM_DEPTH);
   return index.num_components ? index : address;
}

static struct gir_src add_address(struct tgsi_translator *t, struct tgsi_address address,
                                  bool counts_slots, int32_t addend)
{
   if (address.file == TGSI_FILE_NULL)
      return gir_imm_int(&t->b, addend);

   struct tgsi_operand holder = { address.index, address.channel, address.file };
   struct gir_src value = tgsi_read_source(t, &holder, 0x1, GIR_INT);
   if (t->b.optimize && counts_slots)
      value = without_byte_offset(&t->b, value);
   return addend ? GIR_ALU(&t->b, iadd, value, gir_imm_int(&t->b, addend)) : value;
}

struct gir_src tgsi_read_address(struct tgsi_translator *t, const struct tgsi_operand *operand,
                                 int32_t addend)
{
   return add_address(t, operand->address, operand->file == TGSI_FILE_CONST, addend);
}

struct gir_src tgsi_read_dimension(struct tgsi_translator *t, const struct tgsi_operand *operand,
                                   int32_t addend)
{
   return add_address(t, operand->dimension_address, false, addend);
}
