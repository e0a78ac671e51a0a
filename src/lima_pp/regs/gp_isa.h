/* The vertex processor's instructions. Each drives every unit at once: three ports load a vec4,
 * six units make a scalar, and two stores save half a vec4. A result has no register; the next
 * two instructions name it by its unit and age. Only proven codes are listed. */
#pragma once

#include "lima_pp/regs/table.h"

#define GP_INSTR_WORDS 4
#define GP_MAX_INSTRS 512
#define GP_UNIFORMS 304
#define GP_ATTRIBUTES 16
#define GP_REGISTERS 16
#define GP_OUTPUTS 16
#define GP_STORE_DELAY 3 /* instructions until a register's new value may be loaded */

/* clang-format off */
/* Arrays, for mali_nth(): MUL_INPUT and ADD_INPUT are 0.A, 0.B, 1.A, 1.B, with one ADD_NEGATE
 * each. MUL_NEGATE has one item a unit, and STORE_SOURCE one a lane. */
#define MALI_GP_FIELDS(F)                                                                       \
   F(GP_MUL_INPUT, 0, 0, 5) F(GP_MUL_NEGATE, 0, 20, 1)                                          \
   F(GP_ADD_INPUT, 0, 22, 5) F(GP_ADD_NEGATE, 0, 42, 1)                                         \
   F(GP_UNIFORM, 0, 46, 9) F(GP_UNIFORM_OFFSET, 0, 55, 3)                                       \
   F(GP_PORT0, 0, 58, 4) F(GP_PORT0_IS_ATTRIBUTE, 0, 62, 1) F(GP_PORT1, 0, 63, 4)               \
   F(GP_STORE_TEMPORARY, 0, 67, 2) F(GP_BRANCH, 0, 69, 1) F(GP_TARGET_IS_LOW, 0, 70, 1)         \
   F(GP_STORE_SOURCE, 0, 71, 3) F(GP_ADD_OP, 0, 83, 3) F(GP_COMPLEX_OP, 0, 86, 4)               \
   F(GP_STORE_XY, 0, 90, 4) F(GP_STORE_XY_IS_OUTPUT, 0, 94, 1)                                  \
   F(GP_STORE_ZW, 0, 95, 4) F(GP_STORE_ZW_IS_OUTPUT, 0, 99, 1)                                  \
   F(GP_MUL_OP, 0, 100, 3) F(GP_PASS_OP, 0, 103, 3)                                             \
   F(GP_COMPLEX_INPUT, 0, 106, 5) F(GP_PASS_INPUT, 0, 111, 5)                                   \
   F(GP_MODE, 0, 116, 4) F(GP_TARGET, 0, 120, 8)
/* clang-format on */
MALI_GP_FIELDS(MALI_AS_FIELD)

#define GP_NO_OFFSET 7
#define GP_MODE_BRANCH 13

/* A port has four codes, one a lane. */
enum gp_input {
   GP_IN_PORT0 = 0,
   GP_IN_PORT1 = 4,
   GP_IN_UNIFORM = 12,
   GP_IN_ADD0 = 16,
   GP_IN_ADD1,
   GP_IN_MUL0,
   GP_IN_MUL1,
   GP_IN_PASS,
   GP_IN_IDLE,
   GP_IN_COMPLEX,
   GP_IN_IDENTITY = GP_IN_COMPLEX, /* as operand B: 1 to a multiplier, 0 to an adder */
   GP_IN_OLD_PASS,
   GP_IN_OLD_ADD0,
   GP_IN_OLD_ADD1,
   GP_IN_OLD_MUL0,
   GP_IN_OLD_MUL1,
   GP_IN_OLD_PORT0,
   GP_IN_COUNT = GP_IN_OLD_PORT0 + 4,
};

/* As the source of a store. */
enum gp_unit { GP_ADD0, GP_ADD1, GP_MUL0, GP_MUL1, GP_PASS, GP_COMPLEX = 6, GP_NO_UNIT };

enum gp_add_op { GP_ADD, GP_FLOOR, GP_SIGN, GP_GE = 4, GP_LT, GP_MIN, GP_MAX };
enum gp_mul_op { GP_MUL, GP_FINISH_FUNCTION, GP_START_FUNCTION = 3, GP_SELECT };
enum gp_complex_op { GP_IDLE, GP_EXP2 = 2, GP_LOG2, GP_RSQRT, GP_RCP, GP_COMPLEX_MOV = 9 };
enum gp_pass_op { GP_PASS_MOV = 2, GP_BEFORE_EXP2 = 4, GP_AFTER_LOG2 };
