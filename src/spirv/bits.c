/* Reads bit fields, counts and extended arithmetic. The IR has these on 32 bits alone. */
#include "spirv/reader.h"

static struct gir_src half_of(struct gir_builder *b, struct gir_src x, bool high)
{
   return high ? GIR_ALU(b, ushr, x, gir_imm_int(b, 32))
               : GIR_ALU(b, iand, x, gir_int_like(b, UINT32_MAX, x));
}

/* By long multiplication of 32-bit digits. */
static struct gir_src multiply_high_64(struct gir_builder *b, struct gir_src x, struct gir_src y)
{
   struct gir_src products[4];
   for (unsigned i = 0; i < 4; i++) {
      struct gir_src digit = half_of(b, x, i & 1);
      products[i] = GIR_ALU(b, imul, digit, half_of(b, y, i & 2));
   }
   struct gir_src first = GIR_ALU(b, iadd, products[1], half_of(b, products[0], true));
   struct gir_src second = GIR_ALU(b, iadd, products[2], half_of(b, first, false));
   struct gir_src high = GIR_ALU(b, iadd, products[3], half_of(b, first, true));
   return GIR_ALU(b, iadd, high, half_of(b, second, true));
}

struct gir_src spirv_multiply_high(struct gir_builder *b, bool is_signed, struct gir_src x,
                                   struct gir_src y)
{
   if (x.bit_size == 32)
      return is_signed ? GIR_ALU(b, imul_high, x, y) : GIR_ALU(b, umul_high, x, y);

   if (x.bit_size < 32) {
      enum gir_op widen = is_signed ? GIR_OP_i2i : GIR_OP_u2u;
      struct gir_src product = gir_convert(b, widen, 32, x);
      product = GIR_ALU(b, imul, product, gir_convert(b, widen, 32, y));
      return gir_convert(b, GIR_OP_u2u, x.bit_size,
                         GIR_ALU(b, ushr, product, gir_imm_int(b, x.bit_size)));
   }

   /* Read as unsigned, a negative factor is too great by 2 to the 64th. */
   struct gir_src high = multiply_high_64(b, x, y), factors[] = { x, y };
   for (unsigned i = 0; is_signed && i < 2; i++) {
      struct gir_src negative = GIR_ALU(b, ishr, factors[i], gir_imm_int(b, 63));
      high = GIR_ALU(b, iadd, high, GIR_ALU(b, ineg, GIR_ALU(b, iand, negative, factors[!i])));
   }
   return high;
}

struct gir_src spirv_count_bits(struct gir_builder *b, struct gir_src x)
{
   if (x.bit_size != 64)
      return GIR_ALU(b, bit_count, spirv_resize(b, GIR_OP_u2u, 32, x));
   struct gir_src low = GIR_ALU(b, bit_count, GIR_ALU(b, unpack_64_2x32_split_x, x));
   return GIR_ALU(b, iadd, low, GIR_ALU(b, bit_count, GIR_ALU(b, unpack_64_2x32_split_y, x)));
}

static struct gir_src reverse(struct gir_builder *b, struct gir_src x)
{
   if (x.bit_size == 64) {
      struct gir_src halves[2] = { GIR_ALU(b, bitfield_reverse,
                                           GIR_ALU(b, unpack_64_2x32_split_y, x)) };
      halves[1] = GIR_ALU(b, bitfield_reverse, GIR_ALU(b, unpack_64_2x32_split_x, x));
      return gir_build_alu(b, GIR_OP_pack_64_2x32_split, 64, halves);
   }
   struct gir_src word = GIR_ALU(b, bitfield_reverse, spirv_resize(b, GIR_OP_u2u, 32, x));
   if (x.bit_size < 32)
      word = GIR_ALU(b, ushr, word, gir_imm_int(b, 32 - x.bit_size));
   return spirv_resize(b, GIR_OP_u2u, x.bit_size, word);
}

/* A narrow field is one of a word too. */
static struct gir_src read_field(struct spirv_reader *r, enum gir_op op)
{
   unsigned num_srcs = gir_op_infos[op].num_srcs;
   struct gir_src srcs[GIR_MAX_ALU_SRCS], base = spirv_src_at(r, 3, GIR_INT, 0);
   if (base.bit_size == 64)
      spirv_unsupported(r, "a bit field of a 64-bit number");

   for (unsigned i = 0; i < num_srcs; i++)
      srcs[i] = i + 2 >= num_srcs
                   ? spirv_counts_at(r, 3 + i, 1)
                   : spirv_resize(r->b, GIR_OP_u2u, 32, spirv_like_at(r, 3 + i, GIR_INT, base));
   return spirv_resize(r->b, GIR_OP_u2u, base.bit_size, gir_build_alu(r->b, op, 32, srcs));
}

static void read_extended(struct spirv_reader *r)
{
   struct gir_builder *b = r->b;
   struct gir_src x = spirv_src_at(r, 3, GIR_INT, 0), y = spirv_like_at(r, 4, GIR_INT, x);
   struct gir_src low, high;
   if (r->op == SpvOpIAddCarry) {
      low = GIR_ALU(b, iadd, x, y);
      high = gir_convert(b, GIR_OP_b2i, x.bit_size, GIR_ALU(b, ult, low, x));
   } else if (r->op == SpvOpISubBorrow) {
      low = GIR_ALU(b, iadd, x, GIR_ALU(b, ineg, y));
      high = gir_convert(b, GIR_OP_b2i, x.bit_size, GIR_ALU(b, ult, x, y));
   } else {
      low = GIR_ALU(b, imul, x, y);
      high = spirv_multiply_high(b, r->op == SpvOpSMulExtended, x, y);
   }
   spirv_set_pair(r, low, high);
}

bool spirv_read_bits(struct spirv_reader *r)
{
   switch (r->op) {
   case SpvOpBitFieldInsert: spirv_set_src(r, read_field(r, GIR_OP_bitfield_insert)); break;
   case SpvOpBitFieldSExtract: spirv_set_src(r, read_field(r, GIR_OP_ibitfield_extract)); break;
   case SpvOpBitFieldUExtract: spirv_set_src(r, read_field(r, GIR_OP_ubitfield_extract)); break;
   case SpvOpBitReverse: spirv_set_src(r, reverse(r->b, spirv_src_at(r, 3, GIR_INT, 0))); break;
   case SpvOpBitCount: {
      struct gir_src count = spirv_count_bits(r->b, spirv_src_at(r, 3, GIR_INT, 0));
      spirv_set_src(
         r, spirv_resize(r->b, GIR_OP_u2u, spirv_result_vector(r, GIR_INT)->bit_size, count));
      break;
   }
   case SpvOpIAddCarry:
   case SpvOpISubBorrow:
   case SpvOpUMulExtended:
   case SpvOpSMulExtended: read_extended(r); break;
   default: return false;
   }
   return true;
}
