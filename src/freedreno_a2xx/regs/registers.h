/* The registers that Mesa or Linux has written on silicon, and their fields. Those from 0x2000 up
 * belong to a context and are written by SET_CONSTANT; the others by a packet of type 0. */
#pragma once

#include "freedreno_a2xx/regs/word.h"

/* clang-format off */
/* R(name, number), then its fields: F(name, first bit, width). One without fields holds a float or
 * a plain number, or shares the fields of the row above. */
#define A2XX_GLOBAL_REGISTERS(R, F)                                                                \
   R(RBBM_PM_OVERRIDE1, 0x039c) R(RBBM_PM_OVERRIDE2, 0x039d) R(CP_PERFMON_CNTL, 0x0444)            \
   R(SCRATCH_REG6, 0x057e) R(SCRATCH_REG7, 0x057f) R(RBBM_STATUS, 0x05d0)                          \
   R(SQ_INST_STORE_MANAGMENT, 0x0d02) F(STORE_PIXEL_BASE, 0, 12) F(STORE_VERTEX_BASE, 16, 12)      \
   R(TC_CNTL_STATUS, 0x0e00) F(TC_INVALIDATE, 0, 1)                                                \
   R(TP0_CHICKEN, 0x0e1e) F(TP_STRIDES_IN_BYTES, 1, 1)                                             \
   R(RB_BC_CONTROL, 0x0f01)

/* Addresses are given in pages of 4 KiB. */
#define A2XX_SURFACE_REGISTERS(R, F)                                                               \
   R(RB_SURFACE_INFO, 0x2000) F(SURFACE_PITCH, 0, 14) F(SURFACE_LOG2_SAMPLES, 14, 2)               \
   R(RB_COLOR_INFO, 0x2001) F(COLOR_FORMAT, 0, 4) F(COLOR_ROUNDING, 4, 2) F(COLOR_LINEAR, 6, 1)    \
      F(COLOR_BYTE_SWAP, 7, 2) F(COLOR_EXCHANGE, 9, 2) F(COLOR_PAGE, 12, 20)                       \
   R(RB_DEPTH_INFO, 0x2002) F(DEPTH_24_8, 0, 1) F(DEPTH_PAGE, 12, 20)                              \
   R(A22X_AFTER_DRAW, 0x2010)                                                                      \
   R(RB_MODECONTROL, 0x2208) F(RB_MODE, 0, 3)                                                      \
   R(A220_RB_LRZ_VSC_CONTROL, 0x2209) R(RB_SAMPLE_POS, 0x220a) R(CLEAR_COLOR, 0x220b)              \
   R(RB_COPY_CONTROL, 0x2318) F(COPY_SAMPLE, 0, 3) F(COPY_CLEARS_DEPTH, 3, 1)                      \
      F(COPY_CLEAR_BYTES, 4, 4)                                                                    \
   R(RB_COPY_DEST_BASE, 0x2319) F(COPY_PAGE, 12, 20)                                               \
   R(RB_COPY_DEST_PITCH, 0x231a) F(COPY_PITCH_32, 0, 9)                                            \
   R(RB_COPY_DEST_INFO, 0x231b) F(COPY_BYTE_SWAP, 0, 3) F(COPY_LINEAR, 3, 1) F(COPY_FORMAT, 4, 4)  \
      F(COPY_EXCHANGE, 8, 2) F(COPY_DITHER, 10, 4) F(COPY_MASK, 14, 4)                             \
   R(RB_COPY_DEST_OFFSET, 0x231c) F(COPY_X, 0, 13) F(COPY_Y, 13, 13)                               \
   R(RB_DEPTH_CLEAR, 0x231d) R(RB_COLOR_DEST_MASK, 0x2326)

#define A2XX_SHADER_REGISTERS(R, F)                                                                \
   R(VGT_MAX_VTX_INDX, 0x2100) F(VERTEX_INDEX, 0, 24)                                              \
   R(VGT_MIN_VTX_INDX, 0x2101) R(VGT_INDX_OFFSET, 0x2102)                                          \
   R(SQ_PROGRAM_CNTL, 0x2180) F(SQ_LAST_VERTEX_REG, 0, 6) F(SQ_NO_VERTEX_REGS, 7, 1)               \
      F(SQ_LAST_PIXEL_REG, 8, 6) F(SQ_NO_PIXEL_REGS, 15, 1) F(SQ_RESOURCES, 16, 2) /* 3 */         \
      F(SQ_PARAM_GEN, 18, 1) F(SQ_COUNT_PIXELS, 19, 1) F(SQ_LAST_PARAMETER, 20, 4)                 \
      F(SQ_VERTEX_EXPORTS, 24, 3) F(SQ_PIXEL_EXPORTS, 27, 4) F(SQ_COUNT_VERTICES, 31, 1)           \
   R(SQ_CONTEXT_MISC, 0x2181) F(SQ_SCREEN_XY, 1, 1) F(SQ_SAMPLE_AT, 2, 2) /* 1: centres */         \
      F(SQ_PARAM_GEN_POS, 8, 8)                                                                    \
   R(SQ_INTERPOLATOR_CNTL, 0x2182) F(SQ_SMOOTH, 0, 16) F(SQ_AT_CENTRE, 16, 16)                     \
   R(SQ_WRAPPING_0, 0x2183) R(SQ_WRAPPING_1, 0x2184)                                               \
   R(VGT_CURRENT_BIN_ID_MAX, 0x2203) R(VGT_CURRENT_BIN_ID_MIN, 0x2207)                             \
   R(SQ_VS_CONST, 0x2307) F(WINDOW_BASE, 0, 9) F(WINDOW_SIZE, 12, 9)                               \
   R(SQ_PS_CONST, 0x2308)                                                                          \
   R(VGT_VERTEX_REUSE_BLOCK_CNTL, 0x2316) F(VERTEX_REUSE_DEPTH, 0, 3)                              \
   R(VGT_OUT_DEALLOC_CNTL, 0x2317)

/* A scissor's second corner is exclusive. Sizes of points and lines are halved, in 1/16 pixel. */
#define A2XX_RASTER_REGISTERS(R, F)                                                                \
   R(PA_SC_SCREEN_SCISSOR_TL, 0x200e) F(SCREEN_X, 0, 15) F(SCREEN_Y, 16, 15)                       \
   R(PA_SC_SCREEN_SCISSOR_BR, 0x200f) R(PA_SC_WINDOW_OFFSET, 0x2080) /* signed */                  \
   R(PA_SC_WINDOW_SCISSOR_TL, 0x2081) F(WINDOW_X, 0, 14) F(WINDOW_Y, 16, 14)                       \
      F(WINDOW_NO_OFFSET, 31, 1)                                                                   \
   R(PA_SC_WINDOW_SCISSOR_BR, 0x2082)                                                              \
   R(PA_CL_VPORT_XSCALE, 0x210f) R(PA_CL_VPORT_XOFFSET, 0x2110) R(PA_CL_VPORT_YSCALE, 0x2111)      \
   R(PA_CL_VPORT_YOFFSET, 0x2112) R(PA_CL_VPORT_ZSCALE, 0x2113) R(PA_CL_VPORT_ZOFFSET, 0x2114)     \
   R(PA_CL_CLIP_CNTL, 0x2204) F(CLIP_DISABLE, 16, 1) F(CLIP_NEAR_AT_0, 19, 1)                      \
   R(PA_SU_SC_MODE_CNTL, 0x2205) F(SU_CULL_FRONT, 0, 1) F(SU_CULL_BACK, 1, 1)                      \
      F(SU_POSITIVE_IS_FRONT, 2, 1) F(SU_POLYGON_MODES, 3, 2) F(SU_FRONT_MODE, 5, 3)               \
      F(SU_BACK_MODE, 8, 3) F(SU_OFFSET_FRONT, 11, 1) F(SU_OFFSET_BACK, 12, 1)                     \
      F(SU_OFFSET_POINTS_AND_LINES, 13, 1) F(SU_MULTISAMPLE, 15, 1) F(SU_WINDOW_OFFSET, 16, 1)     \
      F(SU_LINE_STIPPLE, 18, 1) F(SU_LAST_PROVOKES, 19, 1) F(SU_NO_PERSPECTIVE, 20, 1)             \
      F(SU_PRIMITIVE_RESTART, 21, 1) F(SU_DISCARD_ALL, 30, 1) F(SU_WRITE_FACINGS, 31, 1)           \
   R(PA_CL_VTE_CNTL, 0x2206) F(VTE_APPLY, 0, 6) /* x scale, x offset, y scale, ... */              \
      F(VTE_XY_DIVIDED, 8, 1) F(VTE_Z_DIVIDED, 9, 1) F(VTE_REAL_W, 10, 1)                          \
   R(PA_SU_POINT_SIZE, 0x2280) F(POINT_HALF_HEIGHT, 0, 16) F(POINT_HALF_WIDTH, 16, 16)             \
   R(PA_SU_POINT_MINMAX, 0x2281) F(POINT_HALF_MIN, 0, 16) F(POINT_HALF_MAX, 16, 16)                \
   R(PA_SU_LINE_CNTL, 0x2282) F(LINE_HALF_WIDTH, 0, 16)                                            \
   R(PA_SC_LINE_STIPPLE, 0x2283) F(STIPPLE_PATTERN, 0, 16) F(STIPPLE_LAST_REPEAT, 16, 8)           \
      F(STIPPLE_BIT_ORDER, 28, 1) F(STIPPLE_RESTART, 29, 2)                                        \
   R(PA_SC_VIZ_QUERY, 0x2293) R(PA_SC_LINE_CNTL, 0x2300)                                           \
   R(PA_SC_AA_CONFIG, 0x2301) F(AA_LAST_SAMPLE, 0, 3)                                              \
   R(PA_SU_VTX_CNTL, 0x2302) F(VTX_HALF_CENTRES, 0, 1)                                             \
   R(PA_CL_GB_VERT_CLIP_ADJ, 0x2303) R(PA_CL_GB_VERT_DISC_ADJ, 0x2304)                             \
   R(PA_CL_GB_HORZ_CLIP_ADJ, 0x2305) R(PA_CL_GB_HORZ_DISC_ADJ, 0x2306)                             \
   R(PA_SC_AA_MASK, 0x2312) F(AA_MASK, 0, 16)                                                      \
   R(PA_SU_POLY_OFFSET_FRONT_SCALE, 0x2380) R(PA_SU_POLY_OFFSET_FRONT_OFFSET, 0x2381)              \
   R(PA_SU_POLY_OFFSET_BACK_SCALE, 0x2382) R(PA_SU_POLY_OFFSET_BACK_OFFSET, 0x2383)

/* Functions and stencil operations are numbered as in Gallium. */
#define A2XX_FRAGMENT_REGISTERS(R, F)                                                              \
   R(RB_COLOR_MASK, 0x2104) F(COLOR_MASK, 0, 4)                                                    \
   R(RB_BLEND_RED, 0x2105) F(BLEND_CONSTANT, 0, 8)                                                 \
   R(RB_BLEND_GREEN, 0x2106) R(RB_BLEND_BLUE, 0x2107) R(RB_BLEND_ALPHA, 0x2108)                    \
   R(RB_STENCILREFMASK_BF, 0x210c) F(STENCIL_REFERENCE, 0, 8) F(STENCIL_COMPARE_MASK, 8, 8)        \
      F(STENCIL_WRITE_MASK, 16, 8) F(STENCIL_IN_USE, 24, 8) /* 0xff while the test is on */        \
   R(RB_STENCILREFMASK, 0x210d) R(RB_ALPHA_REF, 0x210e)                                            \
   R(RB_DEPTHCONTROL, 0x2200) F(STENCIL_TEST, 0, 1) F(DEPTH_TEST, 1, 1) F(DEPTH_WRITE, 2, 1)       \
      F(DEPTH_EARLY, 3, 1) F(DEPTH_FUNCTION, 4, 3) F(STENCIL_TWO_SIDED, 7, 1)                      \
      F(STENCIL_FRONT, 8, 12) F(STENCIL_BACK, 20, 12) /* each of these four: */                    \
      F(STENCIL_FUNCTION, 0, 3) F(STENCIL_ON_FAIL, 3, 3) F(STENCIL_ON_PASS, 6, 3)                  \
      F(STENCIL_ON_DEPTH_FAIL, 9, 3)                                                               \
   R(RB_BLEND_CONTROL, 0x2201) F(BLEND_COLOR, 0, 13) F(BLEND_ALPHA, 16, 13) /* each of these: */   \
      F(BLEND_SOURCE, 0, 5) F(BLEND_EQUATION, 5, 3) F(BLEND_DEST, 8, 5)                            \
   R(RB_COLORCONTROL, 0x2202) F(ALPHA_FUNCTION, 0, 3) F(ALPHA_TEST, 3, 1)                          \
      F(ALPHA_TO_COVERAGE, 4, 1) F(BLEND_DISABLE, 5, 1) F(LOGIC_OP, 8, 4) F(DITHER_MODE, 12, 2)

#define A2XX_REGISTERS(R, F)                                                                       \
   A2XX_GLOBAL_REGISTERS(R, F) A2XX_SURFACE_REGISTERS(R, F) A2XX_SHADER_REGISTERS(R, F)            \
   A2XX_RASTER_REGISTERS(R, F) A2XX_FRAGMENT_REGISTERS(R, F)
/* clang-format on */

#define A2XX_SKIP_ROW(...)
#define A2XX_AS_REGISTER(NAME, number) A2XX_##NAME = number,
enum a2xx_register { A2XX_REGISTERS(A2XX_AS_REGISTER, A2XX_SKIP_ROW) };
A2XX_REGISTERS(A2XX_SKIP_ROW, A2XX_AS_FIELD)

enum a2xx_rb_mode {
   A2XX_RB_NOTHING = 0,
   A2XX_RB_COLOR_AND_DEPTH = 4,
   A2XX_RB_DEPTH_ONLY = 5,
   A2XX_RB_COPY = 6, /* a rectangle copies the colour surface out of GMEM */
};

enum { A2XX_GROUPER_BUSY = 0x1000, A2XX_SHADER_UNITS_BUSY = 0x5f601000 }; /* in RBBM_STATUS */

enum { A2XX_A22X_CLEARING = 0x84 }; /* in A220_RB_LRZ_VSC_CONTROL */
enum { A2XX_EXPORTS_POSITION = 0, A2XX_EXPORTS_POINT_SIZE = 2, A2XX_EXPORTS_COLOR = 2 };
enum a2xx_polygon_mode { A2XX_POLYGON_POINTS, A2XX_POLYGON_LINES, A2XX_POLYGON_FILLED };
enum { A2XX_LOGIC_COPY = 12 }; /* bit 2 * source + destination of the code is the result */

/* From SOURCE_COLOR to CONSTANT_ALPHA, the next code is one minus the factor. */
enum a2xx_blend_factor {
   A2XX_FACTOR_ZERO = 0,
   A2XX_FACTOR_ONE = 1,
   A2XX_FACTOR_SOURCE_COLOR = 4,
   A2XX_FACTOR_SOURCE_ALPHA = 6,
   A2XX_FACTOR_DEST_COLOR = 8,
   A2XX_FACTOR_DEST_ALPHA = 10,
   A2XX_FACTOR_CONSTANT_COLOR = 12,
   A2XX_FACTOR_CONSTANT_ALPHA = 14,
   A2XX_FACTOR_SATURATE = 16, /* does not work for alpha */
};

enum a2xx_blend_equation {
   A2XX_BLEND_ADD,
   A2XX_BLEND_SUBTRACT,
   A2XX_BLEND_MIN,
   A2XX_BLEND_MAX,
   A2XX_BLEND_REVERSE_SUBTRACT,
};
