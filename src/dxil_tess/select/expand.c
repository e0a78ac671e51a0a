/* The ALU opcodes that DXIL lacks, or has only for floats, in terms of the others. */
#include "dxil_tess/select/selector.h"

#include <float.h>
#include <math.h>

#define ALU(op, ...) DXIL_ALU(s, op, __VA_ARGS__)
#define INT(value) dxil_int(s, value)
#define LIKE(x, value) dxil_number_like(s, value, x)

/* Of the high word of a double. */
enum { EXPONENT_SHIFT = 20, EXPONENT_MASK = 0x7ff, EXPONENT_BIAS = DBL_MAX_EXP - 1 };

static bc_value subtract(struct dxil_selector *s, bc_value a, bc_value b)
{
   return bc_binary(s->m, BC_SUB, a, b, s->fast && bc_is_float(bc_type_of(s->m, a)));
}

static bc_value resize(struct dxil_selector *s, enum gir_op op, unsigned bit_size, bc_value x)
{
   return dxil_alu(s, op, bit_size, (const bc_value[GIR_MAX_ALU_SRCS]){ x });
}

static bc_value one_if(struct dxil_selector *s, bc_value condition, bc_value like)
{
   return ALU(bcsel, condition, LIKE(like, 1), LIKE(like, 0));
}

static bc_value sign(struct dxil_selector *s, enum gir_op less, bc_value x)
{
   const bc_value above[GIR_MAX_ALU_SRCS] = { LIKE(x, 0), x },
                  below[GIR_MAX_ALU_SRCS] = { x, *above };
   bc_value positive = one_if(s, dxil_alu(s, less, 1, above), x);
   return ALU(bcsel, dxil_alu(s, less, 1, below), LIKE(x, -1), positive);
}

/* ---- Floats ---- */

/* The exponent must be that of a normal number. */
static bc_value power_of_two(struct dxil_selector *s, bc_value exponent, bc_type type)
{
   if (type == BC_F32)
      return ALU(ishl, ALU(iadd, exponent, INT(FLT_MAX_EXP - 1)), INT(FLT_MANT_DIG - 1));
   bc_value high = ALU(ishl, ALU(iadd, exponent, INT(EXPONENT_BIAS)), INT(EXPONENT_SHIFT));
   return DXIL_CALL(s, MakeDouble, BC_F64, INT(0), high);
}

/* In two steps, since 2 to the whole exponent may overflow where the result does not. */
static bc_value scale(struct dxil_selector *s, bc_value x, bc_value exponent)
{
   bc_type type = bc_type_of(s->m, x);
   int greatest = (type == BC_F32 ? FLT_MAX_EXP : DBL_MAX_EXP) - 1;
   exponent = ALU(imax, ALU(imin, exponent, INT(2 * greatest)), INT(2 - 2 * greatest));
   bc_value half = ALU(ishr, exponent, INT(1));
   x = ALU(fmul, x, power_of_two(s, half, type));
   return ALU(fmul, x, power_of_two(s, subtract(s, exponent, half), type));
}

/* From 2^52 on, doubles are whole. */
static bc_value round_double(struct dxil_selector *s, bc_value x)
{
   bc_value whole = ALU(bcsel, ALU(flt, x, LIKE(x, 0)), LIKE(x, -0x1p52), LIKE(x, 0x1p52));
   bc_value rounded = subtract(s, ALU(fadd, x, whole), whole);
   return ALU(bcsel, ALU(flt, ALU(fabs, x), LIKE(x, 0x1p52)), rounded, x);
}

static bc_value floor_double(struct dxil_selector *s, bc_value x)
{
   bc_value nearest = round_double(s, x);
   return subtract(s, nearest, one_if(s, ALU(flt, x, nearest), x));
}

static bc_value truncate_double(struct dxil_selector *s, bc_value x)
{
   bc_value magnitude = floor_double(s, ALU(fabs, x)), negative = ALU(fneg, magnitude);
   return ALU(bcsel, ALU(flt, x, LIKE(x, 0)), negative, magnitude);
}

/* Takes an even power of two out, starts from a float's estimate, and twice doubles its digits. */
static bc_value root_of_double(struct dxil_selector *s, bc_value x, bool reciprocal)
{
   bc_value high = ALU(unpack_64_2x32_split_y, x);
   bc_value biased = ALU(iand, ALU(ushr, high, INT(EXPONENT_SHIFT)), INT(EXPONENT_MASK));
   bc_value half = ALU(ishr, ALU(iadd, biased, INT(-EXPONENT_BIAS)), INT(1));
   bc_value shrink = power_of_two(s, ALU(ineg, half), BC_F64);
   bc_value near_one = ALU(fmul, ALU(fmul, x, shrink), shrink);

   bc_value y = resize(s, GIR_OP_f2f, 64, ALU(frsq, ALU(f2f, near_one)));
   for (unsigned step = 0; step < 2; step++) {
      bc_value error = ALU(ffma, ALU(fneg, ALU(fmul, near_one, y)), y, LIKE(x, 1));
      y = ALU(ffma, ALU(fmul, y, LIKE(x, 0.5)), error, y);
   }
   if (reciprocal) {
      y = ALU(fmul, y, shrink);
   } else {
      bc_value root = ALU(fmul, near_one, y), error = ALU(ffma, ALU(fneg, root), root, near_one);
      root = ALU(ffma, ALU(fmul, y, LIKE(x, 0.5)), error, root);
      y = ALU(fmul, root, power_of_two(s, half, BC_F64));
   }
   y = ALU(bcsel, ALU(feq, x, LIKE(x, 0)), LIKE(x, reciprocal ? INFINITY : 0), y);
   return ALU(bcsel, ALU(feq, x, LIKE(x, INFINITY)), LIKE(x, reciprocal ? 0 : INFINITY), y);
}

/* These rely on how each step rounds. */
static bc_value expand_exactly(struct dxil_selector *s, enum gir_op op, const bc_value *x)
{
   switch (op) {
   case GIR_OP_ldexp: return scale(s, x[0], x[1]);
   case GIR_OP_fround_even: return round_double(s, x[0]);
   case GIR_OP_ffloor: return floor_double(s, x[0]);
   case GIR_OP_fceil: return ALU(fneg, floor_double(s, ALU(fneg, x[0])));
   case GIR_OP_ftrunc: return truncate_double(s, x[0]);
   case GIR_OP_ffract: return subtract(s, x[0], floor_double(s, x[0]));
   case GIR_OP_fsqrt:
   case GIR_OP_frsq: return root_of_double(s, x[0], op == GIR_OP_frsq);
   case GIR_OP_ffma:
      s->program->needs |= DXIL_NEEDS_DOUBLE_EXTENSIONS;
      return dxil_call(s, DXIL_OP_Fma, BC_F64, x, 3);
   default:
      dxil_refuse(s, "there is no DXIL for %s at %u bits", gir_op_infos[op].name,
                  bc_bit_size(bc_type_of(s->m, x[0])));
      return x[0];
   }
}

static bc_value interpolate(struct dxil_selector *s, const bc_value *x)
{
   bc_value first = ALU(fmul, x[0], subtract(s, LIKE(x[0], 1), x[2]));
   return ALU(fadd, first, ALU(fmul, x[1], x[2]));
}

/* ---- Integers ---- */

/* By halves, since integers of 64 bits are an optional feature. */
static bc_value high_product(struct dxil_selector *s, const bc_value *x)
{
   bc_value low[2], high[2];
   for (unsigned i = 0; i < 2; i++) {
      low[i] = ALU(iand, x[i], INT(UINT16_MAX));
      high[i] = ALU(ushr, x[i], INT(16));
   }
   bc_value carry = ALU(ushr, ALU(imul, low[0], low[1]), INT(16));
   bc_value middle = ALU(iadd, ALU(imul, high[0], low[1]), carry);
   bc_value other = ALU(imul, low[0], high[1]);
   other = ALU(iadd, other, ALU(iand, middle, INT(UINT16_MAX)));

   bc_value sum = ALU(imul, high[0], high[1]);
   sum = ALU(iadd, sum, ALU(ushr, middle, INT(16)));
   return ALU(iadd, sum, ALU(ushr, other, INT(16)));
}

static bc_value signed_high_product(struct dxil_selector *s, const bc_value *x)
{
   bc_value product = high_product(s, x);
   for (unsigned i = 0; i < 2; i++)
      product = subtract(s, product, ALU(iand, ALU(ishr, x[i], INT(31)), x[!i]));
   return product;
}

/* DXIL counts from the top, and also gives -1 for none. */
static bc_value highest_bit(struct dxil_selector *s, enum dxil_op op, bc_value x)
{
   bc_value from_top = dxil_call(s, op, BC_I32, &x, 1), index = subtract(s, INT(31), from_top);
   return ALU(bcsel, ALU(ilt, from_top, INT(0)), from_top, index);
}

/* DXIL takes a field's width modulo 32. */
static bc_value unless_whole(struct dxil_selector *s, bc_value width, bc_value field,
                             bc_value whole)
{
   return ALU(bcsel, ALU(uge, width, INT(32)), whole, field);
}

static bc_value half_of(struct dxil_selector *s, bc_value wide, unsigned half)
{
   if (bc_type_of(s->m, wide) == BC_F64)
      return bc_extract(s->m, DXIL_CALL(s, SplitDouble, BC_F64, wide), half);
   return ALU(u2u, half ? ALU(ushr, wide, INT(32)) : wide);
}

static bc_value join(struct dxil_selector *s, bc_value low, bc_value high, unsigned shift)
{
   return ALU(ior, low, ALU(ishl, high, INT(shift)));
}

bc_value dxil_expand(struct dxil_selector *s, enum gir_op op, const bc_value *x)
{
   bc_value a = x[0], low;
   switch (op) {
   case GIR_OP_fneg: return subtract(s, LIKE(a, -0.0), a);
   case GIR_OP_fsign: return sign(s, GIR_OP_flt, a);
   case GIR_OP_frcp: return ALU(fdiv, LIKE(a, 1), a);
   case GIR_OP_fsin_turns: return ALU(fsin, ALU(fmul, a, LIKE(a, 2 * M_PI)));
   case GIR_OP_fcos_turns: return ALU(fcos, ALU(fmul, a, LIKE(a, 2 * M_PI)));
   case GIR_OP_fmod: return subtract(s, a, ALU(fmul, x[1], ALU(ffloor, ALU(fdiv, a, x[1]))));
   case GIR_OP_fpow: return ALU(fexp2, ALU(fmul, ALU(flog2, a), x[1]));
   case GIR_OP_flrp: return interpolate(s, x);
   case GIR_OP_fcsel: return ALU(bcsel, ALU(fneu, a, LIKE(a, 0)), x[1], x[2]);
   case GIR_OP_slt: return one_if(s, ALU(flt, a, x[1]), a);
   case GIR_OP_sge: return one_if(s, ALU(fge, a, x[1]), a);
   case GIR_OP_seq: return one_if(s, ALU(feq, a, x[1]), a);
   case GIR_OP_sne: return one_if(s, ALU(fneu, a, x[1]), a);

   case GIR_OP_ineg: return subtract(s, LIKE(a, 0), a);
   case GIR_OP_iabs: return ALU(imax, a, ALU(ineg, a));
   case GIR_OP_isign: return sign(s, GIR_OP_ilt, a);
   case GIR_OP_inot: return ALU(ixor, a, LIKE(a, -1));
   case GIR_OP_umul_high: return high_product(s, x);
   case GIR_OP_imul_high: return signed_high_product(s, x);
   case GIR_OP_ufind_msb: return highest_bit(s, DXIL_OP_FirstbitHi, a);
   case GIR_OP_ifind_msb: return highest_bit(s, DXIL_OP_FirstbitSHi, a);
   case GIR_OP_ibitfield_extract:
      return unless_whole(s, x[2], DXIL_CALL(s, Ibfe, BC_I32, x[2], x[1], a), a);
   case GIR_OP_ubitfield_extract:
      return unless_whole(s, x[2], DXIL_CALL(s, Ubfe, BC_I32, x[2], x[1], a), a);
   case GIR_OP_bitfield_insert:
      return unless_whole(s, x[3], DXIL_CALL(s, Bfi, BC_I32, x[3], x[2], x[1], a), x[1]);

   case GIR_OP_pack_half_2x16_split:
      low = DXIL_CALL(s, LegacyF32ToF16, BC_VOID, a);
      return join(s, low, DXIL_CALL(s, LegacyF32ToF16, BC_VOID, x[1]), 16);
   case GIR_OP_unpack_half_2x16_split_x: return DXIL_CALL(s, LegacyF16ToF32, BC_VOID, a);
   case GIR_OP_unpack_half_2x16_split_y:
      return DXIL_CALL(s, LegacyF16ToF32, BC_VOID, ALU(ushr, a, INT(16)));
   case GIR_OP_pack_64_2x32_split:
      low = resize(s, GIR_OP_u2u, 64, a);
      return join(s, low, resize(s, GIR_OP_u2u, 64, x[1]), 32);
   case GIR_OP_unpack_64_2x32_split_x: return half_of(s, a, 0);
   case GIR_OP_unpack_64_2x32_split_y: return half_of(s, a, 1);
   default: break;
   }

   bool fast = s->fast;
   s->fast = false;
   bc_value result = expand_exactly(s, op, x);
   s->fast = fast;
   return result;
}
