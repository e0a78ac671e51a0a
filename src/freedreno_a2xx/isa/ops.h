/* Every opcode, with the feature that a program relies on by using it: NONE if it is proven. */
#pragma once

#include "freedreno_a2xx/isa/features.h"

#include <stdbool.h>

/* What an ALU operation does besides giving a result, even with an empty write mask. */
enum a2xx_effect { A2XX_EFFECT_NONE, A2XX_EFFECT_PREDICATE, A2XX_EFFECT_KILL, A2XX_EFFECT_ADDRESS };

enum a2xx_cf_form {
   A2XX_FORM_BARE,
   A2XX_FORM_EXEC,
   A2XX_FORM_LOOP,
   A2XX_FORM_JUMP,
   A2XX_FORM_ALLOC
};

/* clang-format off */
/*    enumerator           name            code  form   feature */
#define A2XX_CF_OPS(OP)                                                  \
   OP(NOP,                 nop,              0,  BARE,  NONE)            \
   OP(EXEC,                exec,             1,  EXEC,  NONE)            \
   OP(EXEC_END,            exec_end,         2,  EXEC,  NONE)            \
   OP(BOOL_EXEC,           bool_exec,        3,  EXEC,  BOOL_CONSTANTS)  \
   OP(BOOL_EXEC_END,       bool_exec_end,    4,  EXEC,  BOOL_CONSTANTS)  \
   OP(PRED_EXEC,           pred_exec,        5,  EXEC,  SKIPPED_CLAUSES) \
   OP(PRED_EXEC_END,       pred_exec_end,    6,  EXEC,  SKIPPED_CLAUSES) \
   OP(LOOP_START,          loop_start,       7,  LOOP,  COUNTED_LOOPS)   \
   OP(LOOP_END,            loop_end,         8,  LOOP,  COUNTED_LOOPS)   \
   OP(CALL,                call,             9,  JUMP,  CALLS)           \
   OP(RETURN,              return,          10,  BARE,  CALLS)           \
   OP(JUMP,                jump,            11,  JUMP,  NONE)            \
   OP(ALLOC,               alloc,           12,  ALLOC, NONE)            \
   OP(CLEAN_EXEC,          clean_exec,      13,  EXEC,  UNKNOWN)         \
   OP(CLEAN_EXEC_END,      clean_exec_end,  14,  EXEC,  UNKNOWN)         \
   OP(FETCHES_DONE,        fetches_done,    15,  BARE,  EXTRA_OPCODES)

/*    enumerator     name         code sources effect  feature */
#define A2XX_VECTOR_OPS(OP)                                              \
   OP(ADD,           add,           0, 2, NONE,      NONE)               \
   OP(MUL,           mul,           1, 2, NONE,      NONE)               \
   OP(MAX,           max,           2, 2, NONE,      NONE)               \
   OP(MIN,           min,           3, 2, NONE,      NONE)               \
   OP(SETE,          sete,          4, 2, NONE,      NONE)               \
   OP(SETGT,         setgt,         5, 2, NONE,      NONE)               \
   OP(SETGTE,        setgte,        6, 2, NONE,      NONE)               \
   OP(SETNE,         setne,         7, 2, NONE,      NONE)               \
   OP(FRAC,          frac,          8, 1, NONE,      NONE)               \
   OP(TRUNC,         trunc,         9, 1, NONE,      NONE)               \
   OP(FLOOR,         floor,        10, 1, NONE,      NONE)               \
   OP(MULADD,        muladd,       11, 3, NONE,      NONE)               \
   OP(CNDE,          cnde,         12, 3, NONE,      NONE)               \
   OP(CNDGTE,        cndgte,       13, 3, NONE,      NONE)               \
   OP(CNDGT,         cndgt,        14, 3, NONE,      EXTRA_OPCODES)      \
   OP(DOT4,          dot4,         15, 2, NONE,      NONE)               \
   OP(DOT3,          dot3,         16, 2, NONE,      NONE)               \
   OP(DOT2ADD,       dot2add,      17, 3, NONE,      NONE)               \
   OP(CUBE,          cube,         18, 2, NONE,      NONE)               \
   OP(MAX4,          max4,         19, 1, NONE,      EXTRA_OPCODES)      \
   OP(PUSH_E,        push_e,       20, 2, PREDICATE, EXTRA_OPCODES)      \
   OP(PUSH_NE,       push_ne,      21, 2, PREDICATE, NONE)               \
   OP(PUSH_GT,       push_gt,      22, 2, PREDICATE, EXTRA_OPCODES)      \
   OP(PUSH_GTE,      push_gte,     23, 2, PREDICATE, EXTRA_OPCODES)      \
   OP(KILLE,         kille,        24, 2, KILL,      EXTRA_OPCODES)      \
   OP(KILLGT,        killgt,       25, 2, KILL,      EXTRA_OPCODES)      \
   OP(KILLGTE,       killgte,      26, 2, KILL,      EXTRA_OPCODES)      \
   OP(KILLNE,        killne,       27, 2, KILL,      EXTRA_OPCODES)      \
   OP(DST,           dst,          28, 2, NONE,      EXTRA_OPCODES)      \
   OP(MOVA,          mova,         29, 2, ADDRESS,   ADDRESS_REGISTER)

/* A scalar operation's operands are all lanes of source 3, except in the _CONST forms. */
#define A2XX_SCALAR_OPS(OP)                                              \
   OP(ADD,           add,           0, 2, NONE,      NONE)               \
   OP(ADD_PREV,      add_prev,      1, 1, NONE,      PREVIOUS_SCALAR)    \
   OP(MUL,           mul,           2, 2, NONE,      NONE)               \
   OP(MUL_PREV,      mul_prev,      3, 1, NONE,      PREVIOUS_SCALAR)    \
   OP(MUL_PREV2,     mul_prev2,     4, 2, NONE,      PREVIOUS_SCALAR)    \
   OP(MAX,           max,           5, 2, NONE,      NONE)               \
   OP(MIN,           min,           6, 2, NONE,      NONE)               \
   OP(SETE,          sete,          7, 1, NONE,      EXTRA_OPCODES)      \
   OP(SETGT,         setgt,         8, 1, NONE,      EXTRA_OPCODES)      \
   OP(SETGTE,        setgte,        9, 1, NONE,      EXTRA_OPCODES)      \
   OP(SETNE,         setne,        10, 1, NONE,      EXTRA_OPCODES)      \
   OP(FRAC,          frac,         11, 1, NONE,      NONE)               \
   OP(TRUNC,         trunc,        12, 1, NONE,      NONE)               \
   OP(FLOOR,         floor,        13, 1, NONE,      NONE)               \
   OP(EXP,           exp,          14, 1, NONE,      NONE)               \
   OP(LOG_CLAMP,     log_clamp,    15, 1, NONE,      EXTRA_OPCODES)      \
   OP(LOG,           log,          16, 1, NONE,      NONE)               \
   OP(RECIP_CLAMP,   recip_clamp,  17, 1, NONE,      EXTRA_OPCODES)      \
   OP(RECIP_FF,      recip_ff,     18, 1, NONE,      EXTRA_OPCODES)      \
   OP(RECIP,         recip,        19, 1, NONE,      NONE)               \
   OP(RSQ_CLAMP,     rsq_clamp,    20, 1, NONE,      EXTRA_OPCODES)      \
   OP(RSQ_FF,        rsq_ff,       21, 1, NONE,      EXTRA_OPCODES)      \
   OP(RSQ,           rsq,          22, 1, NONE,      NONE)               \
   OP(MOVA,          mova,         23, 2, ADDRESS,   ADDRESS_REGISTER)   \
   OP(MOVA_FLOOR,    mova_floor,   24, 2, ADDRESS,   ADDRESS_REGISTER)   \
   OP(SUB,           sub,          25, 2, NONE,      EXTRA_OPCODES)      \
   OP(SUB_PREV,      sub_prev,     26, 1, NONE,      PREVIOUS_SCALAR)    \
   OP(PRED_E,        pred_e,       27, 1, PREDICATE, EXTRA_OPCODES)      \
   OP(PRED_NE,       pred_ne,      28, 1, PREDICATE, NONE)               \
   OP(PRED_GT,       pred_gt,      29, 1, PREDICATE, EXTRA_OPCODES)      \
   OP(PRED_GTE,      pred_gte,     30, 1, PREDICATE, EXTRA_OPCODES)      \
   OP(PRED_INV,      pred_inv,     31, 1, PREDICATE, NONE)               \
   OP(PRED_POP,      pred_pop,     32, 1, PREDICATE, NONE)               \
   OP(PRED_CLEAR,    pred_clear,   33, 0, PREDICATE, EXTRA_OPCODES)      \
   OP(PRED_RESTORE,  pred_restore, 34, 1, PREDICATE, EXTRA_OPCODES)      \
   OP(KILLE,         kille,        35, 1, KILL,      NONE)               \
   OP(KILLGT,        killgt,       36, 1, KILL,      EXTRA_OPCODES)      \
   OP(KILLGTE,       killgte,      37, 1, KILL,      EXTRA_OPCODES)      \
   OP(KILLNE,        killne,       38, 1, KILL,      NONE)               \
   OP(KILLONE,       killone,      39, 1, KILL,      EXTRA_OPCODES)      \
   OP(SQRT,          sqrt,         40, 1, NONE,      NONE)               \
   OP(MUL_CONST_0,   mul_const,    42, 2, NONE,      EXTRA_OPCODES)      \
   OP(MUL_CONST_1,   mul_const,    43, 2, NONE,      EXTRA_OPCODES)      \
   OP(ADD_CONST_0,   add_const,    44, 2, NONE,      EXTRA_OPCODES)      \
   OP(ADD_CONST_1,   add_const,    45, 2, NONE,      EXTRA_OPCODES)      \
   OP(SUB_CONST_0,   sub_const,    46, 2, NONE,      EXTRA_OPCODES)      \
   OP(SUB_CONST_1,   sub_const,    47, 2, NONE,      EXTRA_OPCODES)      \
   OP(SIN,           sin,          48, 1, NONE,      NONE)               \
   OP(COS,           cos,          49, 1, NONE,      NONE)               \
   OP(RETAIN_PREV,   retain_prev,  50, 0, NONE,      PREVIOUS_SCALAR)

/*    enumerator      name           code  source lanes  feature */
#define A2XX_FETCH_OPS(OP)                                       \
   OP(VERTEX,         vfetch,          0,  1, NONE)              \
   OP(TEXTURE,        tfetch,          1,  3, NONE)              \
   OP(GET_BORDER,     get_border,     16,  3, EXTRA_OPCODES)     \
   OP(GET_LOD,        get_lod,        17,  3, EXTRA_OPCODES)     \
   OP(GET_GRADIENTS,  get_gradients,  18,  2, GRADIENTS)         \
   OP(GET_WEIGHTS,    get_weights,    19,  3, EXTRA_OPCODES)     \
   OP(SET_LOD,        set_lod,        24,  1, NONE)              \
   OP(SET_GRADIENT_H, set_gradient_h, 25,  3, EXPLICIT_GRADIENTS) \
   OP(SET_GRADIENT_V, set_gradient_v, 26,  3, EXPLICIT_GRADIENTS)

/* A packed format has 0 bits.
 *   enumerator   name        code  lanes bits float */
#define A2XX_VERTEX_FORMATS(F)                      \
   F(8,           i8,           2,  1,   8, false)  \
   F(8X2,         i8x2,        10,  2,   8, false)  \
   F(8X4,         i8x4,         6,  4,   8, false)  \
   F(16,          i16,         24,  1,  16, false)  \
   F(16X2,        i16x2,       25,  2,  16, false)  \
   F(16X4,        i16x4,       26,  4,  16, false)  \
   F(32,          i32,         33,  1,  32, false)  \
   F(32X2,        i32x2,       34,  2,  32, false)  \
   F(32X4,        i32x4,       35,  4,  32, false)  \
   F(F16,         f16,         30,  1,  16, true)   \
   F(F16X2,       f16x2,       31,  2,  16, true)   \
   F(F16X4,       f16x4,       32,  4,  16, true)   \
   F(F32,         f32,         36,  1,  32, true)   \
   F(F32X2,       f32x2,       37,  2,  32, true)   \
   F(F32X3,       f32x3,       57,  3,  32, true)   \
   F(F32X4,       f32x4,       38,  4,  32, true)   \
   F(10_10_10_2,  i10_10_10_2,  7,  4,   0, false)

#define A2XX_AS_CF_OP(NAME, name, code, ...)     A2XX_CF_##NAME = (code),
#define A2XX_AS_VECTOR_OP(NAME, name, code, ...) A2XX_VOP_##NAME = (code),
#define A2XX_AS_SCALAR_OP(NAME, name, code, ...) A2XX_SOP_##NAME = (code),
#define A2XX_AS_FETCH_OP(NAME, name, code, ...)  A2XX_FETCH_##NAME = (code),
#define A2XX_AS_FORMAT(NAME, name, code, ...)    A2XX_FORMAT_##NAME = (code),

/* Each _CODES is the number of values that the field can hold. */
enum a2xx_cf_op     { A2XX_CF_OPS(A2XX_AS_CF_OP)          A2XX_CF_CODES = 16 };
enum a2xx_vector_op { A2XX_VECTOR_OPS(A2XX_AS_VECTOR_OP)  A2XX_VOP_CODES = 32 };
enum a2xx_scalar_op { A2XX_SCALAR_OPS(A2XX_AS_SCALAR_OP)  A2XX_SOP_CODES = 64 };
enum a2xx_fetch_op  { A2XX_FETCH_OPS(A2XX_AS_FETCH_OP)    A2XX_FETCH_CODES = 32 };
enum a2xx_format    { A2XX_VERTEX_FORMATS(A2XX_AS_FORMAT) A2XX_FORMAT_CODES = 64 };
/* clang-format on */

/* In every table, an undefined code has no name. */
struct a2xx_op_info {
   const char *name;
   uint32_t feature; /* enum a2xx_feature */
   uint8_t sources;
   uint8_t effect; /* ALU only: enum a2xx_effect */
   uint8_t form;   /* control flow only: enum a2xx_cf_form */
};

extern const struct a2xx_op_info a2xx_cf_ops[A2XX_CF_CODES], a2xx_vector_ops[A2XX_VOP_CODES],
   a2xx_scalar_ops[A2XX_SOP_CODES], a2xx_fetch_ops[A2XX_FETCH_CODES];

struct a2xx_format_info {
   const char *name;
   uint8_t lanes, bits;
   bool is_float;
};

extern const struct a2xx_format_info a2xx_formats[A2XX_FORMAT_CODES];
