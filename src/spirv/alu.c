/* Reads arithmetic and comparisons on scalars and vectors. */
#include "spirv/reader.h"

#include <float.h>
#include <math.h>

enum twist {
   SWAPPED = 1 << 0,  /* the operands change places */
   INVERTED = 1 << 1, /* the result is the opposite */
   LOGICAL = 1 << 2,  /* a bitwise opcode, on booleans */
   SUBTRACTS = 1 << 3,
};

/* What one IR opcode does nearly alone. Its row gives the operands' types. */
static const struct {
   uint8_t op, twists;
} direct_ops[] = {
   [SpvOpSNegate] = { GIR_OP_ineg },
   [SpvOpFNegate] = { GIR_OP_fneg },
   [SpvOpIAdd] = { GIR_OP_iadd },
   [SpvOpFAdd] = { GIR_OP_fadd },
   [SpvOpISub] = { GIR_OP_iadd, SUBTRACTS },
   [SpvOpFSub] = { GIR_OP_fadd, SUBTRACTS },
   [SpvOpIMul] = { GIR_OP_imul },
   [SpvOpFMul] = { GIR_OP_fmul },
   [SpvOpUDiv] = { GIR_OP_udiv },
   [SpvOpSDiv] = { GIR_OP_idiv },
   [SpvOpFDiv] = { GIR_OP_fdiv },
   [SpvOpUMod] = { GIR_OP_umod },
   [SpvOpSRem] = { GIR_OP_irem },
   [SpvOpFMod] = { GIR_OP_fmod },
   [SpvOpLogicalEqual] = { GIR_OP_ixor, LOGICAL | INVERTED },
   [SpvOpLogicalNotEqual] = { GIR_OP_ixor, LOGICAL },
   [SpvOpLogicalOr] = { GIR_OP_ior, LOGICAL },
   [SpvOpLogicalAnd] = { GIR_OP_iand, LOGICAL },
   [SpvOpLogicalNot] = { GIR_OP_inot, LOGICAL },
   [SpvOpIEqual] = { GIR_OP_ieq },
   [SpvOpINotEqual] = { GIR_OP_ine },
   [SpvOpUGreaterThan] = { GIR_OP_ult, SWAPPED },
   [SpvOpSGreaterThan] = { GIR_OP_ilt, SWAPPED },
   [SpvOpUGreaterThanEqual] = { GIR_OP_uge },
   [SpvOpSGreaterThanEqual] = { GIR_OP_ige },
   [SpvOpULessThan] = { GIR_OP_ult },
   [SpvOpSLessThan] = { GIR_OP_ilt },
   [SpvOpULessThanEqual] = { GIR_OP_uge, SWAPPED },
   [SpvOpSLessThanEqual] = { GIR_OP_ige, SWAPPED },
   [SpvOpFOrdEqual] = { GIR_OP_feq },
   [SpvOpFUnordNotEqual] = { GIR_OP_fneu },
   [SpvOpFOrdLessThan] = { GIR_OP_flt },
   [SpvOpFUnordLessThan] = { GIR_OP_fge, INVERTED },
   [SpvOpFOrdGreaterThan] = { GIR_OP_flt, SWAPPED },
   [SpvOpFUnordGreaterThan] = { GIR_OP_fge, SWAPPED | INVERTED },
   [SpvOpFOrdLessThanEqual] = { GIR_OP_fge, SWAPPED },
   [SpvOpFUnordLessThanEqual] = { GIR_OP_flt, SWAPPED | INVERTED },
   [SpvOpFOrdGreaterThanEqual] = { GIR_OP_fge },
   [SpvOpFUnordGreaterThanEqual] = { GIR_OP_flt, INVERTED },
   [SpvOpShiftRightLogical] = { GIR_OP_ushr },
   [SpvOpShiftRightArithmetic] = { GIR_OP_ishr },
   [SpvOpShiftLeftLogical] = { GIR_OP_ishl },
   [SpvOpBitwiseOr] = { GIR_OP_ior },
   [SpvOpBitwiseXor] = { GIR_OP_ixor },
   [SpvOpBitwiseAnd] = { GIR_OP_iand },
   [SpvOpNot] = { GIR_OP_inot },
   [SpvOpDPdx] = { GIR_OP_fddx },
   [SpvOpDPdy] = { GIR_OP_fddy },
   [SpvOpDPdxFine] = { GIR_OP_fddx_fine },
   [SpvOpDPdyFine] = { GIR_OP_fddy_fine },
   [SpvOpPtrEqual] = { GIR_OP_ieq },
   [SpvOpPtrNotEqual] = { GIR_OP_ine },
   [SpvOpDPdxCoarse] = { GIR_OP_fddx },
   [SpvOpDPdyCoarse] = { GIR_OP_fddy },
};

/* An operand as wide as the result. */
static struct gir_src operand(struct spirv_reader *r, unsigned index, enum gir_alu_type scalar)
{
   return spirv_src_at(r, 3 + index, scalar, spirv_result_vector(r, GIR_ANY)->length);
}

static struct gir_src read_direct(struct spirv_reader *r, enum gir_op op, unsigned twists)
{
   const struct gir_op_info *info = &gir_op_infos[op];
   enum gir_alu_type scalar = twists & LOGICAL ? GIR_BOOL : info->src_types[0];
   struct gir_src srcs[GIR_MAX_ALU_SRCS] = { 0 }, first = operand(r, 0, scalar);
   srcs[twists & SWAPPED ? 1 : 0] = first;
   if (info->num_srcs > 1)
      srcs[twists & SWAPPED ? 0 : 1] = info->properties & GIR_SHIFTS
                                          ? spirv_counts_at(r, 4, first.num_components)
                                          : spirv_like_at(r, 4, scalar, first);

   if (twists & SUBTRACTS)
      srcs[1] = gir_build_alu(r->b, scalar == GIR_FLOAT ? GIR_OP_fneg : GIR_OP_ineg, 32, &srcs[1]);
   struct gir_src result = gir_build_alu(r->b, op, 32, srcs);
   return twists & INVERTED ? GIR_ALU(r->b, inot, result) : result;
}

struct gir_src spirv_reduce(struct gir_builder *b, enum gir_op op, struct gir_src vector)
{
   struct gir_src result = gir_channel(vector, 0);
   for (unsigned i = 1; i < vector.num_components; i++)
      result = gir_build_alu(b, op, 0, (struct gir_src[]){ result, gir_channel(vector, i) });
   return result;
}

static struct gir_src ordered(struct spirv_reader *r)
{
   r->b->alu_flags |= GIR_EXACT;
   struct gir_src less = read_direct(r, GIR_OP_flt, 0);
   return GIR_ALU(r->b, ior, less, read_direct(r, GIR_OP_fge, 0));
}

static struct gir_src ordered_and_unequal(struct spirv_reader *r)
{
   struct gir_src less = read_direct(r, GIR_OP_flt, 0);
   return GIR_ALU(r->b, ior, less, read_direct(r, GIR_OP_flt, SWAPPED));
}

/* The remainder with the sign of the divisor. */
static struct gir_src signed_modulo(struct spirv_reader *r)
{
   struct gir_builder *b = r->b;
   struct gir_src rest = read_direct(r, GIR_OP_irem, 0);
   struct gir_src divisor = operand(r, 1, GIR_INT);
   struct gir_src signs = GIR_ALU(b, imul, rest, GIR_ALU(b, isign, divisor));
   struct gir_src differ = GIR_ALU(b, ilt, signs, gir_int_like(b, 0, gir_channel(signs, 0)));
   return GIR_ALU(b, bcsel, differ, GIR_ALU(b, iadd, rest, divisor), rest);
}

static struct gir_src float_remainder(struct spirv_reader *r)
{
   struct gir_src times = GIR_ALU(r->b, ftrunc, read_direct(r, GIR_OP_fdiv, 0));
   struct gir_src taken = GIR_ALU(r->b, fneg, GIR_ALU(r->b, fmul, times, operand(r, 1, GIR_FLOAT)));
   return GIR_ALU(r->b, fadd, operand(r, 0, GIR_FLOAT), taken);
}

static struct gir_src filter_width(struct spirv_reader *r, enum gir_op in_x, enum gir_op in_y)
{
   struct gir_src across = GIR_ALU(r->b, fabs, read_direct(r, in_x, 0));
   return GIR_ALU(r->b, fadd, across, GIR_ALU(r->b, fabs, read_direct(r, in_y, 0)));
}

/* Exact, or the optimiser could assume the answer. */
static struct gir_src classify_float(struct spirv_reader *r)
{
   struct gir_src x = operand(r, 0, GIR_FLOAT);
   r->b->alu_flags |= GIR_EXACT;
   if (r->op == SpvOpIsNan)
      return GIR_ALU(r->b, fneu, x, x);

   if (r->op == SpvOpSignBitSet)
      return GIR_ALU(r->b, ilt, x, gir_int_like(r->b, 0, x));

   struct gir_src size = GIR_ALU(r->b, fabs, x), infinity = gir_float_like(r->b, INFINITY, x);
   if (r->op == SpvOpIsInf)
      return GIR_ALU(r->b, feq, size, infinity);

   struct gir_src is_finite = GIR_ALU(r->b, flt, size, infinity);
   if (r->op == SpvOpIsFinite)
      return is_finite;

   double least = x.bit_size == 64 ? DBL_MIN : x.bit_size == 32 ? FLT_MIN : 0x1p-14;
   return GIR_ALU(r->b, iand, is_finite, GIR_ALU(r->b, fge, size, gir_float_like(r->b, least, x)));
}

static struct gir_src read_arithmetic(struct spirv_reader *r)
{
   if (r->op < GIR_COUNT_OF(direct_ops) && direct_ops[r->op].op)
      return read_direct(r, direct_ops[r->op].op, direct_ops[r->op].twists);

   switch (r->op) {
   case SpvOpAny: return spirv_reduce(r->b, GIR_OP_ior, spirv_src_at(r, 3, GIR_BOOL, 0));
   case SpvOpAll: return spirv_reduce(r->b, GIR_OP_iand, spirv_src_at(r, 3, GIR_BOOL, 0));
   case SpvOpLessOrGreater:
   case SpvOpFOrdNotEqual: return ordered_and_unequal(r);
   case SpvOpFUnordEqual: return GIR_ALU(r->b, inot, ordered_and_unequal(r));
   case SpvOpSMod: return signed_modulo(r);
   case SpvOpFRem: return float_remainder(r);
   case SpvOpFwidth:
   case SpvOpFwidthCoarse: return filter_width(r, GIR_OP_fddx, GIR_OP_fddy);
   case SpvOpFwidthFine: return filter_width(r, GIR_OP_fddx_fine, GIR_OP_fddy_fine);
   case SpvOpOrdered: return ordered(r);
   case SpvOpUnordered: return GIR_ALU(r->b, inot, ordered(r));
   case SpvOpIsFinite:
   case SpvOpIsNormal:
   case SpvOpSignBitSet:
   case SpvOpIsNan:
   case SpvOpIsInf: return classify_float(r);
   case SpvOpVectorTimesScalar: {
      struct gir_src vector = operand(r, 0, GIR_FLOAT);
      return GIR_ALU(r->b, fmul, vector, spirv_like_at(r, 4, GIR_FLOAT, gir_channel(vector, 0)));
   }
   case SpvOpDot: {
      struct gir_src left = spirv_src_at(r, 3, GIR_FLOAT, 0);
      return GIR_ALU(r->b, fdot, left, spirv_like_at(r, 4, GIR_FLOAT, left));
   }
   default: return GIR_NO_SRC;
   }
}

bool spirv_read_alu(struct spirv_reader *r)
{
   if (r->op >= SpvOpDPdx && r->op <= SpvOpFwidthCoarse && r->shader->stage != GIR_STAGE_FRAGMENT)
      spirv_invalid(r, "only a fragment shader has derivatives");

   struct gir_src result = read_arithmetic(r);
   if (result.num_components)
      spirv_set_src(r, result);
   return result.num_components;
}
