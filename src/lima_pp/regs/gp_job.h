/* A GP job: its frame, and the command streams of its two halves. The VS shades vertices into
 * memory; the PLBU sorts primitives into one list for each block of tiles.
 *
 * A command is two words. Word 0 is usually an address or a value; word 1 says what it is. */
#pragma once

#include "lima_pp/regs/table.h"

/* Ends are exclusive. A half whose stream is empty is not started. */
enum mali_gp_frame_word {
   MALI_GP_VS_START,
   MALI_GP_VS_END,
   MALI_GP_PLBU_START,
   MALI_GP_PLBU_END,
   MALI_GP_HEAP_START,
   MALI_GP_HEAP_END,
   MALI_GP_FRAME_WORDS,
};

#define MALI_COMMAND_WORDS 2
#define MALI_STREAM_WORDS 2 /* of a descriptor of an attribute or an output */

#define MALI_TILE_SIZE 16
#define MALI_MAX_TILES 256 /* a side */
#define MALI_MAX_BLOCKS_ACROSS 255
#define MALI_MAX_BLOCK_SHIFT 8
#define MALI_400_MAX_BLOCKS 512 /* in all */
#define MALI_450_MAX_BLOCKS 4096
#define MALI_BLOCK_SIZE_CODE 2 /* the only one in use */
#define MALI_BLOCK_BYTES (128 << MALI_BLOCK_SIZE_CODE)

/* clang-format off */
#define MALI_COMMAND_FIELDS(F)                                                                 \
   F(COMMAND_KIND, 1, 28, 4)                                                                   \
   F(COMMAND_REGISTER, 1, 0, 28)  /* of a SET, whose word 0 is the value */                    \
                                                                                               \
   F(VS_SHADE_INDEXED, 0, 0, 1) F(VS_SHADE_COUNT, 0, 24, 24)                                   \
   F(VS_LOAD_COUNT, 1, 16, 12)    /* vec4s of uniforms, or instructions */                     \
   F(VS_STREAMS_ARE_OUTPUTS, 1, 3, 1) F(VS_STREAM_COUNT, 1, 17, 11)                            \
   F(VS_LAST_INSTRUCTION, 0, 10, 10) F(VS_LAST_ATTRIBUTE_READ, 0, 20, 10)                      \
   F(VS_LAST_OUTPUT, 0, 8, 4) F(VS_LAST_ATTRIBUTE, 0, 24, 4)                                   \
                                                                                               \
   F(STREAM_ADDRESS, 0, 0, 32) F(STREAM_LAST_LANE, 1, 0, 2) F(STREAM_TYPE, 1, 2, 4)            \
   F(STREAM_FRACTION_BITS, 1, 6, 5) F(STREAM_STRIDE, 1, 11, 21)                                \
                                                                                               \
   /* The base is subtracted from each index, and ignored without indices. */                  \
   F(DRAW_BASE, 0, 0, 24) F(DRAW_COUNT, 0, 24, 24) F(DRAW_MODE, 1, 16, 5)                      \
   F(DRAW_INDEXED, 1, 21, 1)                                                                   \
   F(STATE_ADDRESS, 0, 0, 32) F(STATE_POSITIONS, 1, 0, 28) /* both addresses */                \
   F(SCISSOR_FIRST_ROW, 0, 0, 15) F(SCISSOR_LAST_ROW, 0, 15, 15)                               \
   F(SCISSOR_FIRST_COLUMN, 0, 30, 15) F(SCISSOR_LAST_COLUMN, 1, 13, 15)                        \
   F(BLOCK_TABLE_LAST, 1, 0, 27)  /* (blocks - 1) | 1 */                                       \
   F(BLOCK_TABLE_MARK, 1, 27, 1)  /* always 1 */                                               \
   F(BLOCKS_PER_ROW, 0, 0, 8)                                                                  \
   F(LAST_TILE_Y, 0, 8, 8) F(LAST_TILE_X, 0, 24, 8)                                            \
   /* The shape of a block is also a word of the PP's frame. MIN is min(X, Y, 2). */           \
   F(BLOCK_SHIFT_X, 0, 0, 6) F(BLOCK_SHIFT_Y, 0, 16, 6) F(BLOCK_SHIFT_MIN, 0, 28, 2)           \
                                                                                               \
   F(SETUP_BLOCK_SIZE, 0, 8, 2) F(SETUP_INDEX_SIZE_LOG2, 0, 10, 2)                             \
   F(SETUP_FIXED_SIZE, 0, 12, 1)  /* for all lines, and for points without their own sizes */  \
   F(SETUP_ORDINARY, 0, 13, 1)    /* for all but the rectangle */                              \
   F(SETUP_CULL_POSITIVE, 0, 17, 1) F(SETUP_CULL_NEGATIVE, 0, 18, 1) /* by area in pixels */
/* clang-format on */
MALI_COMMAND_FIELDS(MALI_AS_FIELD)

enum mali_vs_kind {
   MALI_VS_SHADE = 0,
   MALI_VS_SET = 1,
   MALI_VS_STREAMS = 2,
   MALI_VS_UNIFORMS = 3,
   MALI_VS_PROGRAM = 4,
   MALI_VS_SEMAPHORE = 5,
   MALI_VS_FLUSH = 6,
};

enum mali_vs_register {
   MALI_VS_PROGRAM_INFO = 0x40,
   MALI_VS_MAGIC = 0x41,
   MALI_VS_STREAM_COUNTS = 0x42,
};
#define MALI_VS_MAGIC_VALUE 3

/* Only the patterns of the semaphores are known, not what their bits mean. */
enum mali_semaphore {
   MALI_VS_BEFORE_ARRAYS_1 = 0x28000,
   MALI_VS_BEFORE_ARRAYS_2 = 0x1,
   MALI_VS_AFTER_ARRAYS = 0x0,
   MALI_VS_AFTER_INDEXED = 0x18000,
   MALI_PLBU_BEFORE_ARRAYS = 0x10002,
   MALI_PLBU_TAKE_VERTICES = 0x10001, /* after a draw of arrays, or before an indexed one */
};

enum mali_stream_type {
   MALI_STREAM_F32 = 0,
   MALI_STREAM_S32 = 1,
   MALI_STREAM_U32 = 2,
   MALI_STREAM_F16 = 3,
   MALI_STREAM_S16 = 4,
   MALI_STREAM_U16 = 5,
   MALI_STREAM_S8 = 6,
   MALI_STREAM_U8 = 7,
   MALI_STREAM_SNORM8 = 8,
   MALI_STREAM_UNORM8 = 9,
   MALI_STREAM_SNORM16 = 10,
   MALI_STREAM_UNORM16 = 11,
   MALI_STREAM_SNORM32 = 13,
   MALI_STREAM_UNORM32 = 14,
};

/* The whole of word 1, for the two special outputs. */
#define MALI_OUTPUT_POSITION 0x8020u
#define MALI_OUTPUT_POINT_SIZE 0x2021u

enum mali_plbu_kind {
   MALI_PLBU_DRAW = 0,
   MALI_PLBU_SET = 1,
   MALI_PLBU_BLOCK_TABLE = 2,
   MALI_PLBU_BLOCK_STRIDE = 3,
   MALI_PLBU_END = 5,
   MALI_PLBU_SEMAPHORE = 6,
   MALI_PLBU_SCISSOR = 7,
   MALI_PLBU_STATE = 8,
};

enum mali_plbu_register {
   MALI_PLBU_POSITIONS = 0x100, /* these three are for indexed draws */
   MALI_PLBU_INDICES = 0x101,
   MALI_PLBU_POINT_SIZES = 0x102,
   MALI_PLBU_VIEWPORT_MIN_Y = 0x105,
   MALI_PLBU_VIEWPORT_MAX_Y = 0x106,
   MALI_PLBU_VIEWPORT_MIN_X = 0x107,
   MALI_PLBU_VIEWPORT_MAX_X = 0x108,
   MALI_PLBU_FRAME_SIZE = 0x109,
   MALI_PLBU_MAGIC = 0x10a, /* 0, before each draw */
   MALI_PLBU_SETUP = 0x10b,
   MALI_PLBU_BLOCK_SHAPE = 0x10c,
   MALI_PLBU_FIXED_SIZE = 0x10d,
   MALI_PLBU_DEPTH_MIN = 0x10e,
   MALI_PLBU_DEPTH_MAX = 0x10f,
};

/* A count that leaves a primitive incomplete hangs the GPU. */
enum mali_draw_mode {
   MALI_POINTS,
   MALI_LINES,
   MALI_LINE_LOOP,
   MALI_LINE_STRIP,
   MALI_TRIANGLES,
   MALI_TRIANGLE_STRIP,
   MALI_TRIANGLE_FAN,
   MALI_QUADS,
   MALI_QUAD_STRIP,
   MALI_POLYGON,
   MALI_RECTANGLE = 15, /* the second of three vertices is the corner between the others */
};
