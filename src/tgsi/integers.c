/* Spells out the integer opcodes that the IR has no opcode for: wide products and bit fields. */
#include "tgsi/translator.h"

/* `x op constant`. */
static struct gir_src with(struct gir_builder *b, enum gir_op op, struct gir_src x,
                           int64_t constant)
{
   struct gir_src srcs[] = { x, gir_imm_int(b, (int32_t)constant) };
   return gir_build_alu(b, op, 32, srcs);
}

static struct gir_src high_product(struct gir_builder *b, enum gir_op widen,
                                   const struct gir_src *srcs)
{
   struct gir_src x = gir_convert(b, widen, 64, srcs[0]), y = gir_convert(b, widen, 64, srcs[1]);
   return gir_convert(b, GIR_OP_u2u, 32, with(b, GIR_OP_ushr, GIR_ALU(b, imul, x, y), 32));
}

/* Shift counts are taken modulo 32, so -n stands for 32 - n. */
static struct gir_src extract_field(struct gir_builder *b, enum gir_op shift_down,
                                    struct gir_src value, struct gir_src offset,
                                    struct gir_src bits)
{
   struct gir_src above = GIR_ALU(b, ineg, GIR_ALU(b, iadd, offset, bits));
   struct gir_src at_top = GIR_ALU(b, ishl, value, above);
   struct gir_src srcs[] = { at_top, GIR_ALU(b, ineg, bits) };
   struct gir_src field = gir_build_alu(b, shift_down, 32, srcs);
   struct gir_src empty = with(b, GIR_OP_ieq, bits, 0);
   return GIR_ALU(b, bcsel, empty, gir_imm_int(b, 0), field);
}

static struct gir_src insert_field(struct gir_builder *b, const struct gir_src *srcs)
{
   struct gir_src ones = gir_imm_int(b, -1), zero = gir_imm_int(b, 0);
   struct gir_src mask =
      GIR_ALU(b, ishl, extract_field(b, GIR_OP_ushr, ones, zero, srcs[3]), srcs[2]);
   struct gir_src changed = GIR_ALU(b, ixor, srcs[0], GIR_ALU(b, ishl, srcs[1], srcs[2]));
   return GIR_ALU(b, ixor, srcs[0], GIR_ALU(b, iand, changed, mask));
}

/* The lower half of each group of 2 * `width` bits. */
static uint32_t lower_halves(unsigned width)
{
   return UINT32_MAX / ((1u << width) + 1);
}

static struct gir_src count_ones(struct gir_builder *b, struct gir_src x)
{
   for (unsigned width = 1; width < 32; width *= 2) {
      struct gir_src low = with(b, GIR_OP_iand, x, lower_halves(width));
      x = GIR_ALU(b, iadd, low,
                  with(b, GIR_OP_iand, with(b, GIR_OP_ushr, x, width), lower_halves(width)));
   }
   return x;
}

static struct gir_src reverse_bits(struct gir_builder *b, struct gir_src x)
{
   for (unsigned width = 1; width < 32; width *= 2) {
      struct gir_src raised =
         with(b, GIR_OP_ishl, with(b, GIR_OP_iand, x, lower_halves(width)), width);
      x = GIR_ALU(b, ior, raised,
                  with(b, GIR_OP_iand, with(b, GIR_OP_ushr, x, width), lower_halves(width)));
   }
   return x;
}

/* -1 for 0. */
static struct gir_src highest_one(struct gir_builder *b, struct gir_src x)
{
   for (unsigned width = 1; width < 32; width *= 2)
      x = GIR_ALU(b, ior, x, with(b, GIR_OP_ushr, x, width));
   return with(b, GIR_OP_iadd, count_ones(b, x), -1);
}

struct gir_src tgsi_expand_integer(struct gir_builder *b, enum tgsi_opcode opcode,
                                   const struct gir_src *srcs)
{
   struct gir_src x = srcs[0];
   switch (opcode) {
   case TGSI_OP_UMAD: return GIR_ALU(b, iadd, GIR_ALU(b, imul, x, srcs[1]), srcs[2]);
   case TGSI_OP_IMUL_HI: return high_product(b, GIR_OP_i2i, srcs);
   case TGSI_OP_UMUL_HI: return high_product(b, GIR_OP_u2u, srcs);
   case TGSI_OP_IBFE: return extract_field(b, GIR_OP_ishr, x, srcs[1], srcs[2]);
   case TGSI_OP_UBFE: return extract_field(b, GIR_OP_ushr, x, srcs[1], srcs[2]);
   case TGSI_OP_BFI: return insert_field(b, srcs);
   case TGSI_OP_BREV: return reverse_bits(b, x);
   case TGSI_OP_POPC: return count_ones(b, x);
   case TGSI_OP_LSB: return highest_one(b, GIR_ALU(b, iand, x, GIR_ALU(b, ineg, x)));
   case TGSI_OP_IMSB: return highest_one(b, GIR_ALU(b, ixor, x, with(b, GIR_OP_ishr, x, 31)));
   default: return highest_one(b, x);
   }
}
