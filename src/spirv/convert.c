/* Reads conversions, with OpenCL's saturation and rounding modes, and casts of bits and pointers.
 */
#include "ir/bytes.h"
#include "spirv/reader.h"

#include <math.h>

static uint64_t greatest(unsigned bit_size, bool is_signed)
{
   return UINT64_MAX >> (64 - bit_size + is_signed);
}

static struct gir_src clamp_integer(struct gir_builder *b, struct gir_src x, bool is_signed,
                                    unsigned to_size, bool to_signed)
{
   uint64_t most = greatest(to_size, to_signed);
   if (is_signed && (!to_signed || to_size < x.bit_size))
      x = GIR_ALU(b, imax, x, gir_int_like(b, to_signed ? (int64_t)~most : 0, x));
   if (most >= greatest(x.bit_size, is_signed))
      return x;

   struct gir_src srcs[] = { x, gir_int_like(b, (int64_t)most, x) };
   return gir_build_alu(b, is_signed ? GIR_OP_imin : GIR_OP_umin, 0, srcs);
}

static struct gir_src between_integers(struct spirv_reader *r, bool is_signed, bool to_signed)
{
   unsigned bit_size = spirv_result_vector(r, GIR_INT)->bit_size;
   struct gir_src x = spirv_src_at(r, 3, GIR_INT, 0);
   if (is_signed != to_signed || spirv_result_notes(r)->saturates)
      x = clamp_integer(r->b, x, is_signed, bit_size, to_signed);
   return spirv_resize(r->b, is_signed ? GIR_OP_i2i : GIR_OP_u2u, bit_size, x);
}

/* NaN gives 0. */
static struct gir_src saturate(struct gir_builder *b, struct gir_src x, struct gir_src whole,
                               bool is_signed)
{
   uint64_t most = greatest(whole.bit_size, is_signed);
   double beyond = ldexp(1, whole.bit_size - is_signed);
   struct gir_src is_high = GIR_ALU(b, fge, x, gir_float_like(b, beyond, x));
   struct gir_src is_low = GIR_ALU(b, fge, gir_float_like(b, is_signed ? -beyond : 0, x), x);
   struct gir_src is_nan = GIR_ALU(b, fneu, x, x);
   whole = GIR_ALU(b, bcsel, is_high, gir_int_like(b, (int64_t)most, whole), whole);
   whole = GIR_ALU(b, bcsel, is_low, gir_int_like(b, is_signed ? (int64_t)~most : 0, whole), whole);
   return GIR_ALU(b, bcsel, is_nan, gir_int_like(b, 0, whole), whole);
}

static struct gir_src to_integer(struct spirv_reader *r, bool is_signed)
{
   static const uint8_t roundings[] = { [SpvFPRoundingModeRTE] = GIR_OP_fround_even,
                                        [SpvFPRoundingModeRTZ] = GIR_OP_ftrunc,
                                        [SpvFPRoundingModeRTP] = GIR_OP_fceil,
                                        [SpvFPRoundingModeRTN] = GIR_OP_ffloor };
   const struct spirv_notes *notes = spirv_result_notes(r);
   struct gir_src x = spirv_src_at(r, 3, GIR_FLOAT, 0);
   if (notes->has_rounding)
      x = gir_build_alu(r->b, roundings[notes->rounding], 0, &x);

   struct gir_src whole = gir_convert(r->b, is_signed ? GIR_OP_f2i : GIR_OP_f2u,
                                      spirv_result_vector(r, GIR_INT)->bit_size, x);
   return notes->saturates ? saturate(r->b, x, whole, is_signed) : whole;
}

static struct gir_src to_float(struct spirv_reader *r, enum gir_op op)
{
   const struct spirv_notes *notes = spirv_result_notes(r);
   unsigned bit_size = spirv_result_vector(r, GIR_FLOAT)->bit_size;
   struct gir_src x = spirv_src_at(r, 3, gir_op_infos[op].src_types[0], 0);
   if (notes->has_rounding && notes->rounding != SpvFPRoundingModeRTE && bit_size <= x.bit_size)
      spirv_unsupported(r, "a conversion to a float that does not round to the nearest");
   return gir_convert(r->b, op, bit_size, x);
}

static struct gir_src quantize(struct spirv_reader *r)
{
   struct gir_builder *b = r->b;
   struct gir_src x = spirv_words_at(r, 3, GIR_FLOAT, 0);
   struct gir_src half =
      GIR_ALU(b, unpack_half_2x16_split_x, GIR_ALU(b, pack_half_2x16_split, x, x));
   struct gir_src size = GIR_ALU(b, fabs, x);
   struct gir_src is_tiny = GIR_ALU(b, flt, size, gir_imm_float(b, 0x1p-14f));
   return GIR_ALU(b, bcsel, is_tiny, GIR_ALU(b, iand, x, gir_imm_int(b, INT32_MIN)), half);
}

static struct gir_src cast_bits(struct spirv_reader *r)
{
   const struct spirv_type *type = spirv_result_vector(r, GIR_ANY);
   struct gir_src x = spirv_src_at(r, 3, GIR_ANY, 0);
   if (x.num_components * x.bit_size != type->length * type->bit_size ||
       (x.bit_size == 1) != (type->bit_size == 1))
      spirv_invalid(r, "a cast cannot change the number of bits");
   return gir_bitcast(r->b, x, type->bit_size);
}

static struct gir_src convert(struct spirv_reader *r)
{
   switch (r->op) {
   case SpvOpConvertFToU: return to_integer(r, false);
   case SpvOpConvertFToS: return to_integer(r, true);
   case SpvOpConvertSToF: return to_float(r, GIR_OP_i2f);
   case SpvOpConvertUToF: return to_float(r, GIR_OP_u2f);
   case SpvOpFConvert: return to_float(r, GIR_OP_f2f);
   case SpvOpSConvert: return between_integers(r, true, true);
   case SpvOpSatConvertSToU: return between_integers(r, true, false);
   case SpvOpSatConvertUToS: return between_integers(r, false, true);
   case SpvOpUConvert:
   case SpvOpConvertPtrToU:
   case SpvOpConvertUToPtr: return between_integers(r, false, false);
   case SpvOpQuantizeToF16: return quantize(r);
   case SpvOpPtrCastToGeneric: /* an address is the same in each space that holds it */
   case SpvOpGenericCastToPtr:
   case SpvOpBitcast: return cast_bits(r);
   default: return GIR_NO_SRC;
   }
}

bool spirv_read_conversion(struct spirv_reader *r)
{
   struct gir_src result = convert(r);
   if (result.num_components)
      spirv_set_src(r, result);
   return result.num_components;
}
