/* The render state: all that the PP knows of a draw. It is aligned to its size. */
#pragma once

#include "lima_pp/regs/table.h"

#define MALI_RENDER_STATE_WORDS 16
#define MALI_SAMPLES 4

/* clang-format off */
/* Those that start with STENCIL are relative to word MALI_RS_STENCIL_FRONT or _BACK. */
#define MALI_STENCIL_FIELDS(F)                                                                  \
   F(STENCIL_FUNC, 0, 0, 3) F(STENCIL_FAIL, 0, 3, 3) F(STENCIL_DEPTH_FAIL, 0, 6, 3)             \
   F(STENCIL_PASS, 0, 9, 3) F(STENCIL_REF, 0, 16, 8) F(STENCIL_MASK, 0, 24, 8)

#define MALI_RENDER_STATE_FIELDS(F)                                                             \
   F(RS_BLEND_BLUE, 0, 0, 8) F(RS_BLEND_GREEN, 0, 16, 8)                                        \
   F(RS_BLEND_RED, 1, 0, 8) F(RS_BLEND_ALPHA, 1, 16, 8)                                         \
   F(RS_RGB_EQUATION, 2, 0, 3) F(RS_ALPHA_EQUATION, 2, 3, 3)                                    \
   F(RS_RGB_SOURCE, 2, 6, 5) F(RS_RGB_DEST, 2, 11, 5)                                           \
   F(RS_ALPHA_SOURCE, 2, 16, 4) F(RS_ALPHA_DEST, 2, 20, 4)                                      \
   F(RS_BLEND_MAGIC, 2, 24, 4) F(RS_COLOR_MASK, 2, 28, 4)                                       \
                                                                                                \
   F(RS_DEPTH_WRITE, 3, 0, 1) F(RS_DEPTH_FUNC, 3, 1, 3)                                         \
   F(RS_IGNORE_NEAR, 3, 4, 1) F(RS_IGNORE_FAR, 3, 5, 1)                                         \
   F(RS_DEPTH_REGISTER, 3, 6, 4) F(RS_DEPTH_PACKED, 3, 10, 1)                                   \
   F(RS_SHADER_DEPTH, 3, 11, 1) F(RS_SHADER_STENCIL, 3, 12, 1)                                  \
   F(RS_OFFSET_FACTOR, 3, 16, 8)   /* signed quarters */                                        \
   F(RS_OFFSET_UNITS, 3, 24, 8)    /* signed halves */                                          \
   F(RS_NEAR, 4, 0, 16) F(RS_FAR, 4, 16, 16)                                                    \
   F(RS_FRONT_WRITE_MASK, 7, 0, 8) F(RS_BACK_WRITE_MASK, 7, 8, 8) F(RS_ALPHA_REF, 7, 16, 8)     \
                                                                                                \
   F(RS_ALPHA_FUNC, 8, 0, 3) F(RS_MULTISAMPLE, 8, 3, 4)                                         \
   F(RS_ALPHA_TO_COVERAGE, 8, 7, 1) F(RS_ALPHA_TO_ONE, 8, 8, 1)                                 \
   F(RS_PRIMITIVE, 8, 10, 2) F(RS_SAMPLE_MASK, 8, 12, 4)                                        \
   F(RS_COLOR_REGISTERS, 8, 16, 16) /* the register times 0x1111 */                             \
   F(RS_FIRST_LENGTH, 9, 0, 5) F(RS_SHADER, 9, 5, 27)                                           \
   F(RS_VARYING_TYPES, 10, 0, 32) F(RS_VARYING_TYPES_HIGH, 15, 0, 4) /* three bits a slot */    \
   F(RS_UNIFORM_COUNT_LOG2, 11, 0, 4)                                                           \
   F(RS_UNIFORM_POINTER, 11, 4, 28) /* the address of the address of fp16 vec4s */              \
   F(RS_TEXTURE_LIST, 12, 4, 28)    /* of descriptors' addresses */                             \
                                                                                                \
   F(RS_VARYING_STRIDE, 13, 0, 5)   /* bytes / 8 */                                             \
   F(RS_HAS_TEXTURES, 13, 5, 1) F(RS_HAS_UNIFORMS, 13, 7, 1)                                    \
   F(RS_EARLY_DEPTH_TOO, 13, 8, 1) F(RS_EARLY_DEPTH, 13, 9, 1) F(RS_PIXEL_KILL, 13, 12, 1)      \
   F(RS_SAMPLER_COUNT, 13, 14, 14) F(RS_SECOND_COLOR_REGISTER, 13, 28, 4)                       \
   F(RS_FRONT_IS_NEGATIVE, 14, 12, 1) F(RS_DITHER, 14, 13, 1) F(RS_HAS_UNIFORMS_TOO, 14, 16, 1) \
   F(RS_VARYINGS, 15, 4, 28)
/* clang-format on */
MALI_STENCIL_FIELDS(MALI_AS_FIELD)
MALI_RENDER_STATE_FIELDS(MALI_AS_FIELD)

#define MALI_RS_STENCIL_FRONT 5
#define MALI_RS_STENCIL_BACK 6
#define MALI_RS_BLEND_MAGIC_VALUE 0xc /* 0 for the rectangle */
#define MALI_RS_MULTISAMPLE_VALUE 0xd
#define MALI_VARYING_TYPE_BITS 3

enum mali_compare {
   MALI_NEVER,
   MALI_LESS,
   MALI_EQUAL,
   MALI_LESS_EQUAL,
   MALI_GREATER,
   MALI_NOT_EQUAL,
   MALI_GREATER_EQUAL,
   MALI_ALWAYS,
};

enum mali_stencil_op {
   MALI_STENCIL_KEEP,
   MALI_STENCIL_REPLACE,
   MALI_STENCIL_ZERO,
   MALI_STENCIL_INVERT,
   MALI_STENCIL_INCREMENT_WRAP,
   MALI_STENCIL_DECREMENT_WRAP,
   MALI_STENCIL_INCREMENT,
   MALI_STENCIL_DECREMENT,
};

enum mali_blend_equation {
   MALI_BLEND_SUBTRACT,
   MALI_BLEND_REVERSE_SUBTRACT,
   MALI_BLEND_ADD,
   MALI_BLEND_LOGIC, /* bit 2 * source + destination of the source factor is the result */
   MALI_BLEND_MIN,   /* of the sum and the bare destination */
   MALI_BLEND_MAX,
};

/* One of the first six, or-ed with flags. */
enum mali_blend_factor {
   MALI_FACTOR_SOURCE,
   MALI_FACTOR_DEST,
   MALI_FACTOR_CONSTANT,
   MALI_FACTOR_ZERO,
   MALI_FACTOR_SATURATE,
   MALI_FACTOR_SECOND_SOURCE,
   MALI_FACTOR_INVERT = 8,
   MALI_FACTOR_ALPHA = 16,
   MALI_FACTOR_ONE = MALI_FACTOR_ZERO | MALI_FACTOR_INVERT,
};

/* The rectangle counts as points. */
enum mali_primitive { MALI_PRIMITIVE_POINTS, MALI_PRIMITIVE_LINES, MALI_PRIMITIVE_TRIANGLES };

enum mali_varying_type { MALI_VARYING_4_F32, MALI_VARYING_2_F32 };
