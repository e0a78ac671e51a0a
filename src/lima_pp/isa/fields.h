/* Where each member of `struct pp_instr` lies in the machine code. The encoder, the decoder, the
 * assembler and the disassembler all expand these rows: (part, member, first bit, width).
 *
 * An instruction is a control word, then the enabled units' fields with no gaps between them. A
 * layout's rows cover every bit of its unit exactly once. */
#pragma once

#include "lima_pp/isa/isa.h"
#include "util/field.h"

#define PP_TARGET_BITS 27

/* clang-format off */
#define PP_SCALAR(F, p, src, at) F(p, src.swizzle, at, 2) F(p, src.reg, (at) + 2, 4)
#define PP_VECTOR(F, p, src, at) F(p, src.reg, at, 4) F(p, src.swizzle, (at) + 4, 8)
#define PP_MODIFIERS(F, p, src, at) F(p, src.abs, at, 1) F(p, src.neg, (at) + 1, 1)

#define PP_CONTROL_FIELDS(F, p)                                             \
   F(p, length, 0, 5) F(p, stop, 5, 1) F(p, sync, 6, 1) F(p, units, 7, 12)  \
   F(p, next_length, 19, 6) F(p, prefetch, 25, 1) F(p, reserved, 26, 6)

#define PP_VARYING_COMMON(F, p) \
   F(p, source, 0, 4) F(p, dest, 24, 4) F(p, mask, 28, 4) F(p, reserved[3], 32, 2)

#define PP_VARYING_MEMORY_FIELDS(F, p) PP_VARYING_COMMON(F, p)       \
   F(p, reserved[0], 4, 1) F(p, size, 5, 2) F(p, reserved[1], 7, 3)  \
   F(p, src.reg, 10, 4) F(p, reserved[2], 14, 2) F(p, src.swizzle, 16, 2) F(p, index, 18, 6)

#define PP_VARYING_REGISTER_FIELDS(F, p) PP_VARYING_COMMON(F, p)  \
   F(p, reserved[0], 4, 6)                                        \
   F(p, src.reg, 10, 4) F(p, src.neg, 14, 1) F(p, src.abs, 15, 1) F(p, src.swizzle, 16, 8)

#define PP_SAMPLER_FIELDS(F, p)                                                \
   PP_SCALAR(F, p, lod, 0) PP_SCALAR(F, p, offset, 6) F(p, reserved[0], 12, 5) \
   F(p, lod_mode, 17, 2) F(p, reserved[1], 19, 5) F(p, type, 24, 5)            \
   F(p, has_offset, 29, 1) F(p, index, 30, 12) F(p, magic, 42, 20)

#define PP_ACCESS_COMMON(F, p)                                   \
   F(p, space, 0, 2) F(p, size, 10, 2) F(p, reserved[1], 12, 6)  \
   PP_SCALAR(F, p, offset, 18) F(p, has_offset, 24, 1) F(p, index, 25, 16)

#define PP_UNIFORM_FIELDS(F, p) PP_ACCESS_COMMON(F, p) F(p, reserved[0], 2, 8)
#define PP_STORE_FIELDS(F, p)   PP_ACCESS_COMMON(F, p) F(p, kind, 2, 2) PP_SCALAR(F, p, src, 4)

#define PP_VMUL_FIELDS(F, p)                           \
   PP_VECTOR(F, p, a, 0)  PP_MODIFIERS(F, p, a, 12)    \
   PP_VECTOR(F, p, b, 14) PP_MODIFIERS(F, p, b, 26)    \
   F(p, dest, 28, 4) F(p, mask, 32, 4) F(p, outmod, 36, 2) F(p, opcode, 38, 5)

#define PP_SMUL_FIELDS(F, p)                           \
   PP_SCALAR(F, p, a, 0) PP_MODIFIERS(F, p, a, 6)      \
   PP_SCALAR(F, p, b, 8) PP_MODIFIERS(F, p, b, 14)     \
   F(p, lane, 16, 2) F(p, dest, 18, 4) F(p, mask, 22, 1) F(p, outmod, 23, 2) F(p, opcode, 25, 5)

#define PP_VADD_FIELDS(F, p) PP_VMUL_FIELDS(F, p) F(p, from_mul, 43, 1)
#define PP_SADD_FIELDS(F, p) PP_SMUL_FIELDS(F, p) F(p, from_mul, 30, 1)

/* Combine's two form bits choose the shape of operand B and of the result independently. */
#define PP_COMBINE_COMMON(F, p) F(p, form, 0, 2) PP_MODIFIERS(F, p, a, 14) PP_SCALAR(F, p, a, 16)
#define PP_SCALAR_B(F, p)    F(p, opcode, 2, 4) PP_MODIFIERS(F, p, b, 6) PP_SCALAR(F, p, b, 8)
#define PP_VECTOR_B(F, p)    F(p, b.swizzle, 2, 8) F(p, b.reg, 10, 4)
#define PP_SCALAR_DEST(F, p) F(p, outmod, 22, 2) F(p, lane, 24, 2) F(p, dest, 26, 4)
#define PP_VECTOR_DEST(F, p) F(p, mask, 22, 4) F(p, dest, 26, 4)

#define PP_FUNCTION_FIELDS(F, p) PP_COMBINE_COMMON(F, p) PP_SCALAR_B(F, p) PP_SCALAR_DEST(F, p)
#define PP_ATAN_FIELDS(F, p)     PP_COMBINE_COMMON(F, p) PP_SCALAR_B(F, p) PP_VECTOR_DEST(F, p)
#define PP_ATAN_END_FIELDS(F, p) PP_COMBINE_COMMON(F, p) PP_VECTOR_B(F, p) PP_SCALAR_DEST(F, p)
#define PP_MULTIPLY_FIELDS(F, p) PP_COMBINE_COMMON(F, p) PP_VECTOR_B(F, p) PP_VECTOR_DEST(F, p)

#define PP_BRANCH_FIELDS(F, p)                                                           \
   F(p, kind, 0, 4) PP_SCALAR(F, p, b, 4) PP_SCALAR(F, p, a, 10) F(p, condition, 16, 3)  \
   F(p, magic, 19, 22) F(p, target, 41, PP_TARGET_BITS) F(p, target_length, 68, 5)

#define PP_CONST0_FIELDS(F, p) F(p, [0], 0, 16) F(p, [1], 16, 16) F(p, [2], 32, 16) F(p, [3], 48, 16)
#define PP_CONST1_FIELDS PP_CONST0_FIELDS

/*   layout            unit     part of the instruction */
#define PP_LAYOUTS(L)                            \
   L(VARYING_MEMORY,   VARYING, varying.)        \
   L(VARYING_REGISTER, VARYING, varying.)        \
   L(SAMPLER,          SAMPLER, sampler.)        \
   L(UNIFORM,          UNIFORM, uniform.)        \
   L(VMUL,             VMUL,    alu[0].)         \
   L(SMUL,             SMUL,    alu[1].)         \
   L(VADD,             VADD,    alu[2].)         \
   L(SADD,             SADD,    alu[3].)         \
   L(FUNCTION,         COMBINE, alu[4].)         \
   L(ATAN,             COMBINE, alu[4].)         \
   L(ATAN_END,         COMBINE, alu[4].)         \
   L(MULTIPLY,         COMBINE, alu[4].)         \
   L(STORE,            STORE,   store.)          \
   L(BRANCH,           BRANCH,  branch.)         \
   L(CONST0,           CONST0,  constants[0])    \
   L(CONST1,           CONST1,  constants[1])
/* clang-format on */

#define PP_AS_LAYOUT(LAYOUT, UNIT, part) PP_LAYOUT_##LAYOUT,
enum pp_layout { PP_LAYOUTS(PP_AS_LAYOUT) PP_LAYOUT_CONTROL, PP_LAYOUT_COUNT };

static inline enum pp_layout pp_layout_of(const struct pp_instr *instr, enum pp_unit unit)
{
   if (unit == PP_UNIT_VARYING)
      return PP_LAYOUT_VARYING_MEMORY + pp_source_reads_reg(instr->varying.source);
   if (unit < PP_UNIT_COMBINE)
      return PP_LAYOUT_SAMPLER + (unit - PP_UNIT_SAMPLER);
   if (unit == PP_UNIT_COMBINE)
      return PP_LAYOUT_FUNCTION + PP_ALU(instr, unit)->form;
   return PP_LAYOUT_STORE + (unit - PP_UNIT_STORE);
}

/* One row, for code that walks the table. */
struct pp_field {
   const char *name;
   struct gir_field bits;
   uint16_t member_offset, member_size;
};

/* Each list ends with a row that has no name. */
extern const struct pp_field *const pp_layout_fields[PP_LAYOUT_COUNT];

#define pp_for_each_field(field, layout) \
   for (const struct pp_field *field = pp_layout_fields[layout]; field->name; field++)

uint32_t pp_member_get(const struct pp_instr *instr, const struct pp_field *field);
void pp_member_set(struct pp_instr *instr, const struct pp_field *field, uint32_t value);
