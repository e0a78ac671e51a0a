/* The ALU opcodes that are one instruction or operation of DXIL's. */
#include "dxil_tess/select/selector.h"

enum form { EXPANDED, BINARY, COMPARISON, CALL, CALL_AT_32_BITS };

/* clang-format off */
static const struct {
   uint8_t form, code;
} forms[GIR_OP_COUNT] = {
#define ROW(op, form, code) [GIR_OP_##op] = { form, code },
   ROW(fadd, BINARY, BC_ADD)   ROW(fmul, BINARY, BC_MUL)   ROW(fdiv, BINARY, BC_SDIV)
   ROW(iadd, BINARY, BC_ADD)   ROW(imul, BINARY, BC_MUL)   ROW(idiv, BINARY, BC_SDIV)
   ROW(irem, BINARY, BC_SREM)  ROW(udiv, BINARY, BC_UDIV)  ROW(umod, BINARY, BC_UREM)
   ROW(iand, BINARY, BC_AND)   ROW(ior, BINARY, BC_OR)     ROW(ixor, BINARY, BC_XOR)
   ROW(ishl, BINARY, BC_SHL)   ROW(ishr, BINARY, BC_ASHR)  ROW(ushr, BINARY, BC_LSHR)

   ROW(flt, COMPARISON, BC_OLT)  ROW(fge, COMPARISON, BC_OGE)  ROW(feq, COMPARISON, BC_OEQ)
   ROW(fneu, COMPARISON, BC_UNE) ROW(ilt, COMPARISON, BC_SLT)  ROW(ige, COMPARISON, BC_SGE)
   ROW(ult, COMPARISON, BC_ULT)  ROW(uge, COMPARISON, BC_UGE)  ROW(ieq, COMPARISON, BC_EQ)
   ROW(ine, COMPARISON, BC_NE)

   ROW(fabs, CALL, DXIL_OP_FAbs)  ROW(fsat, CALL, DXIL_OP_Saturate)
   ROW(fmin, CALL, DXIL_OP_FMin)  ROW(fmax, CALL, DXIL_OP_FMax)
   ROW(imin, CALL, DXIL_OP_IMin)  ROW(imax, CALL, DXIL_OP_IMax)
   ROW(umin, CALL, DXIL_OP_UMin)  ROW(umax, CALL, DXIL_OP_UMax)

   ROW(ffloor, CALL_AT_32_BITS, DXIL_OP_Round_ni)   ROW(fceil, CALL_AT_32_BITS, DXIL_OP_Round_pi)
   ROW(ftrunc, CALL_AT_32_BITS, DXIL_OP_Round_z)    ROW(ffract, CALL_AT_32_BITS, DXIL_OP_Frc)
   ROW(fround_even, CALL_AT_32_BITS, DXIL_OP_Round_ne)
   ROW(fsqrt, CALL_AT_32_BITS, DXIL_OP_Sqrt)        ROW(frsq, CALL_AT_32_BITS, DXIL_OP_Rsqrt)
   ROW(fexp2, CALL_AT_32_BITS, DXIL_OP_Exp)         ROW(flog2, CALL_AT_32_BITS, DXIL_OP_Log)
   ROW(fsin, CALL_AT_32_BITS, DXIL_OP_Sin)          ROW(fcos, CALL_AT_32_BITS, DXIL_OP_Cos)
   ROW(ffma, CALL_AT_32_BITS, DXIL_OP_FMad)
   ROW(fddx, CALL_AT_32_BITS, DXIL_OP_DerivCoarseX) ROW(fddy, CALL_AT_32_BITS, DXIL_OP_DerivCoarseY)
   ROW(fddx_fine, CALL_AT_32_BITS, DXIL_OP_DerivFineX)
   ROW(fddy_fine, CALL_AT_32_BITS, DXIL_OP_DerivFineY)
   ROW(bitfield_reverse, CALL_AT_32_BITS, DXIL_OP_Bfrev)
   ROW(bit_count, CALL_AT_32_BITS, DXIL_OP_Countbits)
   ROW(find_lsb, CALL_AT_32_BITS, DXIL_OP_FirstbitLo)
#undef ROW
};
/* clang-format on */

static unsigned size_of(const struct dxil_selector *s, bc_value value)
{
   return bc_bit_size(bc_type_of(s->m, value));
}

static bool is_int(const struct dxil_selector *s, bc_value value, uint64_t bits)
{
   return bc_is_constant(s->m, value) && !bc_is_float(bc_type_of(s->m, value)) &&
          bc_constant_bits(s->m, value) == bits;
}

/* The builder folds only whole vectors, and the validator refuses such things as log(0). */
static bc_value fold(const struct dxil_selector *s, enum gir_op op, unsigned bit_size,
                     const bc_value *x)
{
   const struct gir_op_info *info = &gir_op_infos[op];
   uint64_t bits[GIR_MAX_ALU_SRCS], result;
   struct gir_operand operands[GIR_MAX_ALU_SRCS];
   for (unsigned i = 0; i < info->num_srcs; i++) {
      if (!bc_is_constant(s->m, x[i]))
         return BC_NO_VALUE;
      bits[i] = bc_constant_bits(s->m, x[i]);
      operands[i] = (struct gir_operand){ &bits[i], size_of(s, x[i]) };
   }
   if (!gir_op_has(op, GIR_CONVERTS))
      bit_size = info->result_type == GIR_BOOL ? 1 : operands[0].bit_size;
   gir_eval_alu(op, 1, operands, bit_size, &result);
   return bc_constant(s->m, dxil_scalar(info->result_type == GIR_FLOAT, bit_size), result);
}

static bc_value binary(struct dxil_selector *s, enum gir_op op, bc_value a, bc_value b)
{
   bc_type type = bc_type_of(s->m, a);
   if (gir_op_has(op, GIR_SHIFTS)) {
      b = DXIL_ALU(s, iand, b, dxil_int(s, bc_bit_size(type) - 1));
      b = dxil_alu(s, GIR_OP_u2u, bc_bit_size(type), (const bc_value[GIR_MAX_ALU_SRCS]){ b });
   }
   if ((op == GIR_OP_iadd && is_int(s, b, 0)) || (op == GIR_OP_imul && is_int(s, b, 1)))
      return a;
   if (forms[op].code >= BC_UDIV && forms[op].code <= BC_SREM && is_int(s, b, 0))
      return dxil_number_like(s, -1, a);
   if (op == GIR_OP_fdiv && type == BC_F64)
      s->program->needs |= DXIL_NEEDS_DOUBLE_EXTENSIONS;
   return bc_binary(s->m, forms[op].code, a, b, s->fast && bc_is_float(type));
}

static bc_value convert(struct dxil_selector *s, enum gir_op op, unsigned bit_size, bc_value x)
{
   bc_type from = bc_type_of(s->m, x);
   bc_type to = dxil_scalar(gir_op_infos[op].result_type == GIR_FLOAT, bit_size);
   bool narrows = bit_size < bc_bit_size(from);
   if (from == to)
      return x;
   if (op != GIR_OP_b2f && bc_is_float(from) != bc_is_float(to) && (from == BC_F64 || to == BC_F64))
      s->program->needs |= DXIL_NEEDS_DOUBLE_EXTENSIONS;

   switch (op) {
   case GIR_OP_f2f: return bc_cast(s->m, narrows ? BC_FPTRUNC : BC_FPEXT, to, x);
   case GIR_OP_f2i: return bc_cast(s->m, BC_FPTOSI, to, x);
   case GIR_OP_f2u: return bc_cast(s->m, BC_FPTOUI, to, x);
   case GIR_OP_i2f: return bc_cast(s->m, BC_SITOFP, to, x);
   case GIR_OP_u2f: return bc_cast(s->m, BC_UITOFP, to, x);
   case GIR_OP_b2f:
      return bc_select(s->m, x, bc_constant(s->m, to, gir_lane_from_float(1, bit_size)),
                       bc_constant(s->m, to, 0));
   case GIR_OP_i2i:
   case GIR_OP_b2mask: return bc_cast(s->m, narrows ? BC_TRUNC : BC_SEXT, to, x);
   default: return bc_cast(s->m, narrows ? BC_TRUNC : BC_ZEXT, to, x);
   }
}

static bc_value choose(const struct dxil_selector *s, const bc_value *x)
{
   if (bc_is_constant(s->m, x[0]))
      return bc_constant_bits(s->m, x[0]) ? x[1] : x[2];
   return bc_select(s->m, x[0], x[1], dxil_as(s, bc_is_float(bc_type_of(s->m, x[1])), x[2]));
}

bc_value dxil_alu(struct dxil_selector *s, enum gir_op op, unsigned bit_size,
                  const bc_value operands[GIR_MAX_ALU_SRCS])
{
   const struct gir_op_info *info = &gir_op_infos[op];
   if (info->result_type == GIR_ANY)
      return op == GIR_OP_bcsel ? choose(s, operands) : operands[0];
   bc_value folded = fold(s, op, bit_size, operands);
   if (folded)
      return folded;

   bc_value x[GIR_MAX_ALU_SRCS];
   for (unsigned i = 0; i < info->num_srcs; i++)
      x[i] = gir_op_has(op, GIR_SPLITS) ? operands[i]
                                        : dxil_as(s, info->src_types[i] == GIR_FLOAT, operands[i]);
   if (gir_op_has(op, GIR_CONVERTS) && !gir_op_has(op, GIR_ON_WORDS | GIR_SPLITS))
      return convert(s, op, bit_size, x[0]);
   if (gir_op_has(op, GIR_DERIVATIVE) && s->shader->stage != GIR_STAGE_FRAGMENT)
      return dxil_number_like(s, 0, x[0]);

   enum form form = forms[op].form;
   unsigned size = size_of(s, x[0]);
   if (form == BINARY)
      return binary(s, op, x[0], x[1]);
   if (form == COMPARISON)
      return bc_compare(s->m, forms[op].code, x[0], x[1]);
   if (form != EXPANDED && (size == 32 || (size == 64 && form == CALL)))
      return dxil_call(s, forms[op].code, bc_type_of(s->m, x[0]), x, info->num_srcs);
   return dxil_expand(s, op, x);
}

/* ---- Instructions ---- */

static bc_value read_operand(struct dxil_selector *s, struct gir_legacy_alu_src src, unsigned lane)
{
   bc_value value = dxil_read(s, src.src.ssa, lane);
   return src.fneg ? DXIL_ALU(s, fneg, value) : value;
}

/* Only a sum can take a negation in, as a subtraction. */
static bc_value subtract(struct dxil_selector *s, const struct gir_legacy_alu_src *srcs,
                         unsigned lane)
{
   unsigned negated = srcs[1].fneg;
   bc_value minuend = dxil_as(s, true, read_operand(s, srcs[!negated], lane));
   return bc_binary(s->m, BC_SUB, minuend, dxil_read_float(s, srcs[negated].src.ssa, lane),
                    s->fast);
}

static bc_value select_lane(struct dxil_selector *s, const struct gir_legacy_alu_src *srcs,
                            unsigned lane)
{
   enum gir_op op = s->instr->op;
   if (op == GIR_OP_fadd && (srcs[0].fneg || srcs[1].fneg))
      return subtract(s, srcs, lane);

   bool as_float = dxil_prefers_float(s, s->def, 1u << lane);
   bc_value x[GIR_MAX_ALU_SRCS] = { 0 };
   for (unsigned i = 0; i < s->instr->num_srcs; i++) {
      x[i] = read_operand(s, srcs[i], lane);
      if (gir_op_infos[op].src_types[i] == GIR_ANY)
         x[i] = dxil_as(s, as_float, x[i]);
   }
   if (op != GIR_OP_pack_64_2x32_split || !as_float)
      return dxil_alu(s, op, s->instr->bit_size, x);

   bc_value low = dxil_as(s, false, x[0]);
   return DXIL_CALL(s, MakeDouble, BC_F64, low, dxil_as(s, false, x[1]));
}

/* DXIL leaves the order of a dot product's additions open. */
static bc_value reduce(struct dxil_selector *s, const struct gir_legacy_alu_src *srcs)
{
   unsigned width = dxil_src(s, 0).num_components, count = 0;
   bc_value x[2 * GIR_MAX_COMPONENTS];
   for (unsigned i = 0; i < s->instr->num_srcs; i++) {
      for (unsigned lane = 0; lane < width; lane++)
         x[count++] = dxil_as(s, true, read_operand(s, srcs[i], lane));
   }
   bool is_dot = s->instr->op == GIR_OP_fdot;
   if (is_dot && s->fast && s->instr->bit_size == 32 && width >= 2 && width <= 4)
      return dxil_call(s, DXIL_OP_Dot2 + width - 2, BC_F32, x, count);

   bc_value sum = BC_NO_VALUE;
   for (unsigned lane = 0; lane < width; lane++) {
      bc_value term = is_dot ? DXIL_ALU(s, fmul, x[lane], x[width + lane]) : x[lane];
      sum = sum ? DXIL_ALU(s, fadd, sum, term) : term;
   }
   return sum;
}

static bool needs_code(const struct dxil_selector *s)
{
   switch (s->instr->op) {
   case GIR_OP_vec: return false; /* reads see through it */
   case GIR_OP_fneg: return !gir_legacy_float_mod_folds(&s->legacy, s->def);
   case GIR_OP_fsat: return !gir_legacy_fsat_folds(&s->legacy, s->def);
   default: return true;
   }
}

void dxil_select_alu(struct dxil_selector *s)
{
   if (!needs_code(s))
      return;

   struct gir_legacy_alu_src srcs[GIR_MAX_ALU_SRCS];
   for (unsigned i = 0; i < s->instr->num_srcs; i++)
      srcs[i] = gir_legacy_chase_alu_src(&s->legacy, s->def, i);

   struct gir_legacy_alu_dest dest = gir_legacy_chase_alu_dest(&s->legacy, s->def);
   gir_for_each_bit (lane, s->live) {
      bc_value value = gir_is_lanewise(s->instr) ? select_lane(s, srcs, lane) : reduce(s, srcs);
      s->result[lane] = dest.fsat ? DXIL_ALU(s, fsat, value) : value;
   }
   dxil_write(s, dest.dest);
}
