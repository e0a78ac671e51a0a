/* The fragment processor's units, and the operations that each can do. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* clang-format off */
/* In the order of their enable bits and fields. A stage sees what earlier ones wrote.
 *   enumerator name  bits stage */
#define PP_UNITS(U)            \
   U(VARYING, varying, 34, 1)  \
   U(SAMPLER, sampler, 62, 2)  \
   U(UNIFORM, uniform, 41, 3)  \
   U(VMUL,    vmul,    43, 4)  \
   U(SMUL,    smul,    30, 4)  \
   U(VADD,    vadd,    44, 5)  \
   U(SADD,    sadd,    31, 5)  \
   U(COMBINE, combine, 30, 6)  \
   U(STORE,   store,   41, 6)  \
   U(BRANCH,  branch,  73, 6)  \
   U(CONST0,  const0,  64, 0)  \
   U(CONST1,  const1,  64, 0)

/* An opcode of -1 means that those units lack the operation. Combine's multiply and the second
 * half of its arctangent are forms, not opcodes.
 *                                 opcode in the
 *    enumerator name  operands  multipliers adders combine  proven on */
#define PP_OPS(OP)                                                      \
   OP(MOV,      mov,      1,     31, 31,  1,  PP_MULS | PP_ADDS)        \
   OP(MUL,      mul,      2,      0, -1, -1,  PP_MULS | PP_COMBINER)    \
   OP(MUL_X2,   mul_x2,   2,      1, -1, -1,  0)                        \
   OP(MUL_X4,   mul_x4,   2,      2, -1, -1,  0)                        \
   OP(MUL_X8,   mul_x8,   2,      3, -1, -1,  0)                        \
   OP(MUL_D16,  mul_d16,  2,      4, -1, -1,  0)                        \
   OP(MUL_D8,   mul_d8,   2,      5, -1, -1,  0)                        \
   OP(MUL_D4,   mul_d4,   2,      6, -1, -1,  0)                        \
   OP(MUL_D2,   mul_d2,   2,      7, -1, -1,  0)                        \
   OP(NOT,      not,      1,      8, -1, -1,  0)                        \
   OP(AND,      and,      2,      9, -1, -1,  0)                        \
   OP(OR,       or,       2,     10, -1, -1,  0)                        \
   OP(XOR,      xor,      2,     11, -1, -1,  0)                        \
   OP(NE,       ne,       2,     12,  8, -1,  PP_MULS | PP_ADDS)        \
   OP(GT,       gt,       2,     13,  9, -1,  PP_MULS | PP_ADDS)        \
   OP(GE,       ge,       2,     14, 10, -1,  PP_MULS | PP_ADDS)        \
   OP(EQ,       eq,       2,     15, 11, -1,  PP_MULS | PP_ADDS)        \
   OP(MIN,      min,      2,     16, 14, -1,  PP_MULS | PP_ADDS)        \
   OP(MAX,      max,      2,     17, 15, -1,  PP_MULS | PP_ADDS)        \
   OP(ADD,      add,      2,     -1,  0, -1,  PP_ADDS)                  \
   OP(FRACT,    fract,    1,     -1,  4, -1,  PP_ADDS)                  \
   OP(FLOOR,    floor,    1,     -1, 12, -1,  PP_ADDS)                  \
   OP(CEIL,     ceil,     1,     -1, 13, -1,  PP_ADDS)                  \
   OP(SUM3,     sum3,     1,     -1, 16, -1,  1 << PP_UNIT_VADD)        \
   OP(SUM4,     sum4,     1,     -1, 17, -1,  1 << PP_UNIT_VADD)        \
   OP(DFDX,     dfdx,     2,     -1, 20, -1,  PP_ADDS) /* of v: v, -v */ \
   OP(DFDY,     dfdy,     2,     -1, 21, -1,  PP_ADDS) /* of v: -v, v */ \
   OP(SEL,      sel,      2,     -1, 23, -1,  PP_ADDS) /* ^smul ? A : B */ \
   OP(RCP,      rcp,      1,     -1, -1,  0,  PP_COMBINER)              \
   OP(SQRT,     sqrt,     1,     -1, -1,  2,  PP_COMBINER)              \
   OP(RSQRT,    rsqrt,    1,     -1, -1,  3,  PP_COMBINER)              \
   OP(EXP2,     exp2,     1,     -1, -1,  4,  PP_COMBINER)              \
   OP(LOG2,     log2,     1,     -1, -1,  5,  PP_COMBINER)              \
   OP(SIN,      sin,      1,     -1, -1,  6,  PP_COMBINER) /* of turns */ \
   OP(COS,      cos,      1,     -1, -1,  7,  PP_COMBINER) /* of turns */ \
   OP(ATAN,     atan,     1,     -1, -1,  8,  0)                        \
   OP(ATAN2,    atan2,    2,     -1, -1,  9,  0)                        \
   OP(ATAN_END, atan_end, 2,     -1, -1, -1,  0)                        \
   OP(UNKNOWN,  op,       2,     -1, -1, -1,  0)
/* clang-format on */

#define PP_AS_UNIT(NAME, name, bits, stage) PP_UNIT_##NAME,
enum pp_unit { PP_UNITS(PP_AS_UNIT) PP_UNIT_COUNT };

/* Sets of units. */
enum {
   PP_MULS = 1 << PP_UNIT_VMUL | 1 << PP_UNIT_SMUL,
   PP_ADDS = 1 << PP_UNIT_VADD | 1 << PP_UNIT_SADD,
   PP_COMBINER = 1 << PP_UNIT_COMBINE,
   PP_ALUS = PP_MULS | PP_ADDS | PP_COMBINER,
};
#define PP_ALU_COUNT (PP_UNIT_COMBINE - PP_UNIT_VMUL + 1)

#define PP_AS_OP(NAME, ...) PP_OP_##NAME,
enum pp_op { PP_OPS(PP_AS_OP) PP_OP_COUNT };

struct pp_unit_info {
   const char *name;
   uint8_t bits, stage;
};

struct pp_op_info {
   const char *name;
   uint8_t operands;
   int8_t opcodes[PP_ALU_COUNT];
   uint16_t proven_units;
};

extern const struct pp_unit_info pp_unit_infos[PP_UNIT_COUNT];
extern const struct pp_op_info pp_op_infos[PP_OP_COUNT];

/* The opcode of `op` in an ALU unit, or -1. */
static inline int pp_opcode(enum pp_unit unit, enum pp_op op)
{
   return pp_op_infos[op].opcodes[unit - PP_UNIT_VMUL];
}
