/* The arithmetic of OpenCL.std that libclc leaves to its consumer. The half_ and native_ functions
 * may be rough, so they are the IR's own opcodes. */
#include "spirv/reader.h"

#include <math.h>
#include <spirv/unified1/OpenCL.std.h>

/* `is_signed` is that of the table's row. */
typedef struct gir_src expansion(struct gir_builder *b, const struct gir_src *x, bool is_signed);

#define EXPANSION(name)                                                       \
   static struct gir_src name(struct gir_builder *b, const struct gir_src *x, \
                              __attribute__((unused)) bool is_signed)

static struct gir_src sign_bit(struct gir_builder *b, struct gir_src like)
{
   return gir_int_like(b, (int64_t)(UINT64_C(1) << (like.bit_size - 1)), like);
}

static struct gir_src is_negative(struct gir_builder *b, struct gir_src x)
{
   return GIR_ALU(b, ilt, x, gir_int_like(b, 0, x));
}

static struct gir_src minus(struct gir_builder *b, struct gir_src x, struct gir_src y)
{
   return GIR_ALU(b, iadd, x, GIR_ALU(b, ineg, y));
}

static struct gir_src times(struct gir_builder *b, struct gir_src x, double factor)
{
   return GIR_ALU(b, fmul, x, gir_float_like(b, factor, x));
}

/* The bits of `ones` where the mask is set, and those of `zeros` elsewhere. */
static struct gir_src blend(struct gir_builder *b, struct gir_src zeros, struct gir_src ones,
                            struct gir_src mask)
{
   return GIR_ALU(b, ixor, zeros, GIR_ALU(b, iand, GIR_ALU(b, ixor, zeros, ones), mask));
}

static struct gir_src with_sign(struct gir_builder *b, struct gir_src size, struct gir_src sign)
{
   return blend(b, size, sign, sign_bit(b, size));
}

/* ---- Floats ---- */

EXPANSION(expand_copysign)
{
   return with_sign(b, x[0], x[1]);
}
EXPANSION(expand_bitselect)
{
   return blend(b, x[0], x[1], x[2]);
}
EXPANSION(expand_fclamp)
{
   return GIR_ALU(b, fmin, GIR_ALU(b, fmax, x[0], x[1]), x[2]);
}
EXPANSION(expand_exp)
{
   return GIR_ALU(b, fexp2, times(b, x[0], M_LOG2E));
}
EXPANSION(expand_exp10)
{
   return GIR_ALU(b, fexp2, times(b, x[0], M_LN10 * M_LOG2E));
}
EXPANSION(expand_log)
{
   return times(b, GIR_ALU(b, flog2, x[0]), M_LN2);
}
EXPANSION(expand_log10)
{
   return times(b, GIR_ALU(b, flog2, x[0]), M_LN2 * M_LOG10E);
}
EXPANSION(expand_nan)
{
   return GIR_ALU(b, ior, x[0], gir_float_like(b, NAN, x[0]));
}

EXPANSION(expand_tan)
{
   struct gir_src sine = GIR_ALU(b, fsin, x[0]);
   return GIR_ALU(b, fdiv, sine, GIR_ALU(b, fcos, x[0]));
}

EXPANSION(expand_fdim)
{
   struct gir_src difference = GIR_ALU(b, fadd, x[0], GIR_ALU(b, fneg, x[1]));
   struct gir_src zero = gir_float_like(b, 0, x[0]);
   return GIR_ALU(b, bcsel, GIR_ALU(b, fge, x[1], x[0]), zero, difference);
}

/* Halves go away from zero. */
EXPANSION(expand_round)
{
   struct gir_src whole = GIR_ALU(b, ftrunc, x[0]);
   struct gir_src rest = GIR_ALU(b, fabs, GIR_ALU(b, fadd, x[0], GIR_ALU(b, fneg, whole)));
   struct gir_src goes_on = GIR_ALU(b, fge, rest, gir_float_like(b, 0.5, rest));
   struct gir_src step = gir_convert(b, GIR_OP_b2f, whole.bit_size, goes_on);
   return GIR_ALU(b, fadd, whole, with_sign(b, step, x[0]));
}

static struct gir_src by_magnitude(struct gir_builder *b, const struct gir_src *x, bool greater)
{
   struct gir_src sizes[2] = { GIR_ALU(b, fabs, x[0]) };
   sizes[1] = GIR_ALU(b, fabs, x[1]);
   struct gir_src result = gir_build_alu(b, greater ? GIR_OP_fmax : GIR_OP_fmin, 0, x);
   for (unsigned i = 0; i < 2; i++)
      result =
         GIR_ALU(b, bcsel, GIR_ALU(b, flt, sizes[i ^ greater], sizes[i ^ !greater]), x[i], result);
   return result;
}

EXPANSION(expand_maxmag)
{
   return by_magnitude(b, x, true);
}
EXPANSION(expand_minmag)
{
   return by_magnitude(b, x, false);
}

EXPANSION(expand_nextafter)
{
   struct gir_src zero = gir_float_like(b, 0, x[0]), one = gir_int_like(b, 1, x[0]);
   struct gir_src rises = GIR_ALU(b, flt, x[0], x[1]), falls = GIR_ALU(b, flt, x[1], x[0]);
   struct gir_src shrinks = GIR_ALU(b, ixor, rises, GIR_ALU(b, flt, zero, x[0]));
   struct gir_src next =
      GIR_ALU(b, iadd, x[0], GIR_ALU(b, bcsel, shrinks, GIR_ALU(b, ineg, one), one));
   struct gir_src least = with_sign(b, one, x[1]);
   next = GIR_ALU(b, bcsel, GIR_ALU(b, feq, x[0], zero), least, next);

   struct gir_src moves = GIR_ALU(b, ior, rises, falls);
   struct gir_src otherwise = GIR_ALU(b, bcsel, GIR_ALU(b, fneu, x[0], x[0]), x[0], x[1]);
   return GIR_ALU(b, bcsel, moves, next, otherwise);
}

/* ---- Integers ---- */

static struct gir_src extreme(struct gir_builder *b, struct gir_src x, struct gir_src y,
                              bool is_signed, bool greater)
{
   static const uint8_t ops[2][2] = { { GIR_OP_umin, GIR_OP_umax }, { GIR_OP_imin, GIR_OP_imax } };
   return gir_build_alu(b, ops[is_signed][greater], 0, (struct gir_src[]){ x, y });
}

static struct gir_src halve(struct gir_builder *b, struct gir_src x, bool is_signed)
{
   struct gir_src srcs[] = { x, gir_imm_int(b, 1) };
   return gir_build_alu(b, is_signed ? GIR_OP_ishr : GIR_OP_ushr, 0, srcs);
}

/* A signed sum overflows if its sign is neither term's, and then has gone the way of the first. */
static struct gir_src saturate(struct gir_builder *b, struct gir_src first, struct gir_src result,
                               struct gir_src overflow_sign)
{
   struct gir_src limit = GIR_ALU(b, ushr, first, gir_imm_int(b, first.bit_size - 1));
   limit = GIR_ALU(b, iadd, limit, GIR_ALU(b, inot, sign_bit(b, first)));
   struct gir_src changed = GIR_ALU(b, iand, GIR_ALU(b, ixor, first, result), overflow_sign);
   return GIR_ALU(b, bcsel, is_negative(b, changed), limit, result);
}

EXPANSION(expand_add_sat)
{
   if (!is_signed)
      return GIR_ALU(b, iadd, x[0], GIR_ALU(b, umin, x[1], GIR_ALU(b, inot, x[0])));
   struct gir_src sum = GIR_ALU(b, iadd, x[0], x[1]);
   return saturate(b, x[0], sum, GIR_ALU(b, ixor, x[1], sum));
}

EXPANSION(expand_sub_sat)
{
   if (!is_signed)
      return minus(b, x[0], GIR_ALU(b, umin, x[0], x[1]));
   struct gir_src difference = minus(b, x[0], x[1]);
   return saturate(b, x[0], difference, GIR_ALU(b, ixor, x[0], x[1]));
}

EXPANSION(expand_abs_diff)
{
   struct gir_src greater = extreme(b, x[0], x[1], is_signed, true);
   return minus(b, greater, extreme(b, x[0], x[1], is_signed, false));
}

EXPANSION(expand_hadd)
{
   struct gir_src half = halve(b, GIR_ALU(b, ixor, x[0], x[1]), is_signed);
   return GIR_ALU(b, iadd, half, GIR_ALU(b, iand, x[0], x[1]));
}

EXPANSION(expand_rhadd)
{
   struct gir_src half = halve(b, GIR_ALU(b, ixor, x[0], x[1]), is_signed);
   return minus(b, GIR_ALU(b, ior, x[0], x[1]), half);
}

EXPANSION(expand_clamp)
{
   return extreme(b, extreme(b, x[0], x[1], is_signed, true), x[2], is_signed, false);
}

EXPANSION(expand_mul_hi)
{
   return spirv_multiply_high(b, is_signed, x[0], x[1]);
}
EXPANSION(expand_mad_hi)
{
   return GIR_ALU(b, iadd, expand_mul_hi(b, x, is_signed), x[2]);
}
EXPANSION(expand_mad24)
{
   return GIR_ALU(b, iadd, GIR_ALU(b, imul, x[0], x[1]), x[2]);
}

EXPANSION(expand_popcount)
{
   return spirv_resize(b, GIR_OP_u2u, x->bit_size, spirv_count_bits(b, x[0]));
}

EXPANSION(expand_ctz)
{
   struct gir_src below = GIR_ALU(b, iadd, x[0], gir_int_like(b, -1, x[0]));
   below = GIR_ALU(b, iand, below, GIR_ALU(b, inot, x[0]));
   return expand_popcount(b, &below, false);
}

/* A word with no bit has its highest at -1, and so does that word plus 32, by bits. */
EXPANSION(expand_clz)
{
   struct gir_src highest = GIR_ALU(b, ufind_msb, spirv_resize(b, GIR_OP_u2u, 32, x[0]));
   if (x->bit_size == 64) {
      struct gir_src high = GIR_ALU(b, ufind_msb, GIR_ALU(b, unpack_64_2x32_split_y, x[0]));
      highest = GIR_ALU(b, imax, highest, GIR_ALU(b, ior, high, gir_imm_int(b, 32)));
   }
   struct gir_src count = minus(b, gir_imm_int(b, x->bit_size - 1), highest);
   return spirv_resize(b, GIR_OP_u2u, x->bit_size, count);
}

/* The IR's shifts wrap their counts. */
EXPANSION(expand_rotate)
{
   struct gir_src count = spirv_resize(b, GIR_OP_u2u, 32, x[1]);
   struct gir_src left = GIR_ALU(b, ishl, x[0], count);
   return GIR_ALU(b, ior, left, GIR_ALU(b, ushr, x[0], GIR_ALU(b, ineg, count)));
}

EXPANSION(expand_upsample)
{
   unsigned bit_size = GIR_MIN(2 * x->bit_size, 64);
   struct gir_src high = gir_convert(b, GIR_OP_u2u, bit_size, x[0]);
   high = GIR_ALU(b, ishl, high, gir_imm_int(b, x->bit_size));
   return GIR_ALU(b, ior, high, gir_convert(b, GIR_OP_u2u, bit_size, x[1]));
}

#define OP(name, op) [OpenCLstd_##name] = { GIR_OP_##op }
#define ROUGH_OP(name, op) OP(Half_##name, op), OP(Native_##name, op)
#define EXPAND(name, expand, count, scalar) [OpenCLstd_##name] = { 0, count, GIR_##scalar, expand }
#define ROUGH(name) \
   EXPAND(Half_##name, expand_##name, 1, FLOAT), EXPAND(Native_##name, expand_##name, 1, FLOAT)
#define BOTH_SIGNS(name, expand, count) \
   EXPAND(S##name, expand, count, INT), EXPAND(U##name, expand, count, UINT)

/* A function is one opcode, whose row gives the operands, or else an expansion. */
/* clang-format off */
static const struct function {
   uint8_t op, num_operands, scalar;
   expansion *expand;
} functions[] = {
   OP(Ceil, fceil), OP(Floor, ffloor), OP(Trunc, ftrunc), OP(Rint, fround_even), OP(Fabs, fabs),
   OP(Fma, ffma), OP(Mad, ffma), OP(Sqrt, fsqrt), OP(Rsqrt, frsq),
   OP(Fmax, fmax), OP(Fmin, fmin), OP(FMax_common, fmax), OP(FMin_common, fmin),
   OP(SMax, imax), OP(SMin, imin), OP(UMax, umax), OP(UMin, umin),
   OP(SAbs, iabs), OP(SMul24, imul), OP(UMul24, imul),
   ROUGH_OP(sin, fsin), ROUGH_OP(cos, fcos), ROUGH_OP(exp2, fexp2), ROUGH_OP(log2, flog2),
   ROUGH_OP(sqrt, fsqrt), ROUGH_OP(rsqrt, frsq), ROUGH_OP(recip, frcp), ROUGH_OP(divide, fdiv),
   ROUGH_OP(powr, fpow),
   ROUGH(exp), ROUGH(exp10), ROUGH(log), ROUGH(log10), ROUGH(tan),
   EXPAND(Copysign, expand_copysign, 2, FLOAT),
   EXPAND(FClamp, expand_fclamp, 3, FLOAT),
   EXPAND(Fdim, expand_fdim, 2, FLOAT),
   EXPAND(Maxmag, expand_maxmag, 2, FLOAT),
   EXPAND(Minmag, expand_minmag, 2, FLOAT),
   EXPAND(Nextafter, expand_nextafter, 2, FLOAT),
   EXPAND(Round, expand_round, 1, FLOAT),
   EXPAND(Nan, expand_nan, 1, UINT),
   EXPAND(Bitselect, expand_bitselect, 3, ANY),
   EXPAND(Clz, expand_clz, 1, UINT),
   EXPAND(Ctz, expand_ctz, 1, UINT),
   EXPAND(Popcount, expand_popcount, 1, UINT),
   EXPAND(Rotate, expand_rotate, 2, UINT),
   BOTH_SIGNS(Abs_diff, expand_abs_diff, 2),
   BOTH_SIGNS(Add_sat, expand_add_sat, 2),
   BOTH_SIGNS(Sub_sat, expand_sub_sat, 2),
   BOTH_SIGNS(Hadd, expand_hadd, 2),
   BOTH_SIGNS(Rhadd, expand_rhadd, 2),
   BOTH_SIGNS(Clamp, expand_clamp, 3),
   BOTH_SIGNS(Mul_hi, expand_mul_hi, 2),
   BOTH_SIGNS(Mad_hi, expand_mad_hi, 3),
   BOTH_SIGNS(Mad24, expand_mad24, 3),
   BOTH_SIGNS(_Upsample, expand_upsample, 2),
};
/* clang-format on */

/* A vector is chosen by the top bit of each lane, and a scalar by any bit. */
static struct gir_src read_select(struct spirv_reader *r)
{
   enum { IF_FALSE = SPIRV_WORD_FIRST_OPERAND, IF_TRUE, CONDITION };
   struct gir_builder *b = r->b;
   struct gir_src if_false = spirv_src_at(r, IF_FALSE, GIR_ANY, 0);
   struct gir_src if_true = spirv_like_at(r, IF_TRUE, GIR_ANY, if_false);
   struct gir_src bits = spirv_src_at(r, CONDITION, GIR_INT, if_true.num_components);
   return GIR_ALU(b, bcsel,
                  bits.num_components > 1 ? is_negative(b, bits)
                                          : GIR_ALU(b, ine, bits, gir_int_like(b, 0, bits)),
                  if_true, if_false);
}

static struct gir_src read_shuffle(struct spirv_reader *r, unsigned num_vectors)
{
   struct gir_builder *b = r->b;
   struct gir_src first = spirv_src_at(r, SPIRV_WORD_FIRST_OPERAND, GIR_ANY, 0);
   struct gir_src last =
      spirv_like_at(r, SPIRV_WORD_FIRST_OPERAND + num_vectors - 1, GIR_ANY, first);
   struct gir_src picks = spirv_counts_at(r, SPIRV_WORD_FIRST_OPERAND + num_vectors, 0);
   struct gir_src lanes[GIR_MAX_COMPONENTS], zero = gir_imm_int(b, 0);

   for (unsigned i = 0; i < picks.num_components; i++) {
      struct gir_src pick = gir_channel(picks, i);
      struct gir_src lane = GIR_ALU(b, iand, pick, gir_imm_int(b, first.num_components - 1));
      struct gir_src which = GIR_ALU(b, iand, pick, gir_imm_int(b, first.num_components));
      struct gir_src choices[] = { GIR_ALU(b, ieq, which, zero), GIR_NO_SRC, GIR_NO_SRC };
      choices[1] = spirv_extract_lane(b, first, lane);
      choices[2] = spirv_extract_lane(b, last, lane);
      lanes[i] = gir_build_alu(b, GIR_OP_bcsel, 0, choices);
   }
   return gir_vec(b, lanes, picks.num_components);
}

static struct gir_src read_function(struct spirv_reader *r, uint32_t number)
{
   if (number == OpenCLstd_Select)
      return read_select(r);
   if (number == OpenCLstd_Shuffle || number == OpenCLstd_Shuffle2)
      return read_shuffle(r, number == OpenCLstd_Shuffle ? 1 : 2);
   if (number == OpenCLstd_UAbs)
      return spirv_src_at(r, SPIRV_WORD_FIRST_OPERAND, GIR_INT, 0);
   if (number >= GIR_COUNT_OF(functions) || (!functions[number].op && !functions[number].expand))
      return GIR_NO_SRC;

   struct function function = functions[number];
   if (function.op) {
      function.num_operands = gir_op_infos[function.op].num_srcs;
      function.scalar = gir_op_infos[function.op].src_types[0];
   }
   struct gir_src x[GIR_MAX_ALU_SRCS] = { spirv_src_at(r, SPIRV_WORD_FIRST_OPERAND, function.scalar,
                                                       0) };
   for (unsigned i = 1; i < function.num_operands; i++)
      x[i] = spirv_like_at(r, SPIRV_WORD_FIRST_OPERAND + i, function.scalar, x[0]);
   if (x->bit_size < 16 && number == OpenCLstd_Nan)
      spirv_invalid(r, "no float has 8 bits");
   return function.expand ? function.expand(r->b, x, function.scalar == GIR_INT)
                          : gir_build_alu(r->b, function.op, 0, x);
}

bool spirv_read_opencl_arithmetic(struct spirv_reader *r, uint32_t number)
{
   struct gir_src result = read_function(r, number);
   if (result.num_components)
      spirv_set_src(r, result);
   return result.num_components;
}
