/* The rest of GLSL.std.450: what packs numbers or takes them apart, and what has operands of
 * several types. */
#include "spirv/memory.h"

#include <spirv/unified1/GLSL.std.450.h>

enum { FIRST = SPIRV_WORD_FIRST_OPERAND, SECOND };

/* ---- Packing ---- */

static double largest_field(unsigned count, bool is_signed)
{
   return gir_mask(32 / count - is_signed);
}

static struct gir_src field_offsets(struct gir_builder *b, unsigned count)
{
   uint64_t width = 32 / count;
   return gir_build_const(b, (uint64_t[]){ 0, width, 2 * width, 3 * width }, count, 32);
}

static struct gir_src pack_normalized(struct spirv_reader *r, unsigned count, bool is_signed)
{
   struct gir_builder *b = r->b;
   struct gir_src x = spirv_words_at(r, FIRST, GIR_FLOAT, count);
   x = GIR_ALU(b, fmax, x, gir_imm_float(b, is_signed ? -1 : 0));
   x = GIR_ALU(b, fmin, x, gir_imm_float(b, 1));
   x = GIR_ALU(b, fmul, x, gir_float_like(b, largest_field(count, is_signed), x));
   x = GIR_ALU(b, f2i, GIR_ALU(b, fround_even, x));
   if (is_signed)
      x = GIR_ALU(b, iand, x, gir_imm_int(b, (int32_t)gir_mask(32 / count)));
   return spirv_reduce(b, GIR_OP_ior, GIR_ALU(b, ishl, x, field_offsets(b, count)));
}

static struct gir_src unpack_normalized(struct spirv_reader *r, unsigned count, bool is_signed)
{
   struct gir_builder *b = r->b;
   struct gir_src srcs[3] = { spirv_words_at(r, FIRST, GIR_INT, 1) };
   srcs[1] = field_offsets(b, count);
   srcs[2] = gir_imm_int(b, 32 / (int32_t)count);

   struct gir_src x =
      gir_build_alu(b, is_signed ? GIR_OP_ibitfield_extract : GIR_OP_ubitfield_extract, 32, srcs);
   x = GIR_ALU(b, i2f, x);
   x = GIR_ALU(b, fdiv, x, gir_float_like(b, largest_field(count, is_signed), x));
   return is_signed ? GIR_ALU(b, fmax, x, gir_imm_float(b, -1)) : x;
}

static struct gir_src pack_halves(struct spirv_reader *r)
{
   struct gir_src x = spirv_words_at(r, FIRST, GIR_FLOAT, 2);
   return GIR_ALU(r->b, pack_half_2x16_split, gir_channel(x, 0), gir_channel(x, 1));
}

static struct gir_src unpack_halves(struct spirv_reader *r)
{
   struct gir_src word = spirv_words_at(r, FIRST, GIR_INT, 1), lanes[2];
   lanes[0] = GIR_ALU(r->b, unpack_half_2x16_split_x, word);
   lanes[1] = GIR_ALU(r->b, unpack_half_2x16_split_y, word);
   return gir_vec(r->b, lanes, 2);
}

/* ---- Two results ---- */

/* The exponent is in the top word of a double. Subnormal numbers count as zero. */
static void split_exponent(struct gir_builder *b, struct gir_src x, struct gir_src parts[2])
{
   unsigned bit_size = x.bit_size;
   bool is_double = bit_size == 64;
   int32_t shift = is_double ? 20 : 23, all = is_double ? 0x7ff : 0xff, half = all / 2 - 1;
   x = is_double ? x : spirv_resize(b, GIR_OP_f2f, 32, x);

   struct gir_src top = is_double ? GIR_ALU(b, unpack_64_2x32_split_y, x) : x;
   struct gir_src field = GIR_ALU(b, ushr, top, gir_imm_int(b, shift));
   field = GIR_ALU(b, iand, field, gir_imm_int(b, all));
   struct gir_src zero = gir_imm_int(b, 0), is_zero = GIR_ALU(b, ieq, field, zero);
   parts[1] = GIR_ALU(b, bcsel, is_zero, zero, GIR_ALU(b, iadd, field, gir_imm_int(b, -half)));

   struct gir_src sign = GIR_ALU(b, iand, top, gir_imm_int(b, INT32_MIN));
   top = GIR_ALU(b, iand, top, gir_imm_int(b, ~(all << shift)));
   top = GIR_ALU(b, bcsel, is_zero, sign, GIR_ALU(b, ior, top, gir_imm_int(b, half << shift)));
   if (is_double) {
      struct gir_src low = GIR_ALU(b, bcsel, is_zero, zero, GIR_ALU(b, unpack_64_2x32_split_x, x));
      top = gir_build_alu(b, GIR_OP_pack_64_2x32_split, 64, (struct gir_src[]){ low, top });
   }
   parts[0] = spirv_resize(b, GIR_OP_f2f, bit_size, top);
}

static void read_two_results(struct spirv_reader *r, bool is_frexp, bool gives_struct)
{
   struct gir_src x = spirv_src_at(r, FIRST, GIR_FLOAT, 0), parts[2];
   if (is_frexp) {
      split_exponent(r->b, x, parts);
   } else {
      parts[1] = GIR_ALU(r->b, ftrunc, x);
      parts[0] = GIR_ALU(r->b, fadd, x, GIR_ALU(r->b, fneg, parts[1]));
   }

   if (gives_struct) {
      spirv_set_pair(r, parts[0], parts[1]);
   } else {
      const struct spirv_pointer *second = spirv_pointer_at(r, SECOND);
      spirv_store(r, second, spirv_vector_value(r, second->pointee, parts[1]));
      spirv_set_src(r, parts[0]);
   }
}

/* ---- The others ---- */

static struct gir_src interpolate(struct spirv_reader *r, enum gir_intrinsic load,
                                  struct gir_src at)
{
   const struct spirv_pointer *input = spirv_pointer_at(r, FIRST);
   spirv_expect_stages(r, 1 << GIR_STAGE_FRAGMENT, "interpolation");
   spirv_expect_vector(r, input->pointee, GIR_FLOAT, 0);
   if (input->storage != SpvStorageClassInput || spirv_is_system_value(r, input->globals))
      spirv_invalid(r, "only a varying can be interpolated");
   return spirv_load_slots(r, input, load, at);
}

static struct gir_src find_bit(struct spirv_reader *r, enum gir_op op)
{
   struct gir_src x = spirv_words_at(r, FIRST, GIR_INT, 0);
   return gir_build_alu(r->b, op, 32, &x);
}

static struct gir_src read_one_result(struct spirv_reader *r, uint32_t number)
{
   switch (number) {
   case GLSLstd450PackSnorm4x8: return pack_normalized(r, 4, true);
   case GLSLstd450PackUnorm4x8: return pack_normalized(r, 4, false);
   case GLSLstd450PackSnorm2x16: return pack_normalized(r, 2, true);
   case GLSLstd450PackUnorm2x16: return pack_normalized(r, 2, false);
   case GLSLstd450UnpackSnorm4x8: return unpack_normalized(r, 4, true);
   case GLSLstd450UnpackUnorm4x8: return unpack_normalized(r, 4, false);
   case GLSLstd450UnpackSnorm2x16: return unpack_normalized(r, 2, true);
   case GLSLstd450UnpackUnorm2x16: return unpack_normalized(r, 2, false);
   case GLSLstd450PackHalf2x16: return pack_halves(r);
   case GLSLstd450UnpackHalf2x16: return unpack_halves(r);
   case GLSLstd450PackDouble2x32:
      return gir_bitcast(r->b, spirv_words_at(r, FIRST, GIR_INT, 2), 64);
   case GLSLstd450UnpackDouble2x32:
      return gir_bitcast(r->b, spirv_like_at(r, FIRST, GIR_FLOAT, gir_undef(1, 64)), 32);
   case GLSLstd450FindILsb: return find_bit(r, GIR_OP_find_lsb);
   case GLSLstd450FindSMsb: return find_bit(r, GIR_OP_ifind_msb);
   case GLSLstd450FindUMsb: return find_bit(r, GIR_OP_ufind_msb);
   case GLSLstd450Ldexp: {
      struct gir_src x = spirv_src_at(r, FIRST, GIR_FLOAT, 0);
      return GIR_ALU(r->b, ldexp, x, spirv_counts_at(r, SECOND, x.num_components));
   }
   case GLSLstd450InterpolateAtCentroid:
      return interpolate(r, GIR_INTRINSIC_load_input_at_centroid, GIR_NO_SRC);
   case GLSLstd450InterpolateAtSample:
      return interpolate(r, GIR_INTRINSIC_load_input_at_sample, spirv_counts_at(r, SECOND, 1));
   case GLSLstd450InterpolateAtOffset:
      return interpolate(r, GIR_INTRINSIC_load_input_at_offset,
                         spirv_resize(r->b, GIR_OP_f2f, 32, spirv_src_at(r, SECOND, GIR_FLOAT, 2)));
   default: return GIR_NO_SRC;
   }
}

bool spirv_read_glsl_bits(struct spirv_reader *r, uint32_t number)
{
   switch (number) {
   case GLSLstd450Determinant: spirv_read_determinant(r, FIRST); return true;
   case GLSLstd450MatrixInverse: spirv_read_inverse(r, FIRST); return true;
   case GLSLstd450Modf:
   case GLSLstd450ModfStruct: read_two_results(r, false, number != GLSLstd450Modf); return true;
   case GLSLstd450Frexp:
   case GLSLstd450FrexpStruct: read_two_results(r, true, number != GLSLstd450Frexp); return true;
   default: break;
   }

   struct gir_src result = read_one_result(r, number);
   if (result.num_components)
      spirv_set_src(r, result);
   return result.num_components;
}
