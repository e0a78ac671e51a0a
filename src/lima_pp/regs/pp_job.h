/* A PP job: the frame's registers, the write-back units, and the lists of tiles to draw. */
#pragma once

#include "lima_pp/regs/table.h"

#define MALI_PP_REGISTER_WORDS 23
#define MALI_WRITE_BACK_WORDS 12
#define MALI_WRITE_BACK_UNITS 3
#define MALI_DLBU_WORDS 4
#define MALI_TILE_WORDS 4
#define MALI_400_MAX_CORES 4
#define MALI_450_MAX_CORES 8
#define MALI_STACK_SLOT_BYTES 1024 /* for each core */

/* Where the parts of a submitted frame start. Streams and stacks have one address a core. */
enum mali_pp_frame_word {
   MALI_PP_CORES = MALI_PP_REGISTER_WORDS,
   MALI_PP_WRITE_BACK,

   MALI_400_TILE_STREAMS = MALI_PP_WRITE_BACK + MALI_WRITE_BACK_UNITS * MALI_WRITE_BACK_WORDS,
   MALI_400_STACKS = MALI_400_TILE_STREAMS + MALI_400_MAX_CORES,
   MALI_400_PP_FRAME_WORDS = MALI_400_STACKS + MALI_400_MAX_CORES,

   MALI_450_USE_DLBU = MALI_400_TILE_STREAMS,
   MALI_450_PAD,
   MALI_450_TILE_STREAMS, /* or the DLBU's registers */
   MALI_450_STACKS = MALI_450_TILE_STREAMS + MALI_450_MAX_CORES,
   MALI_450_PP_FRAME_WORDS = MALI_450_STACKS + MALI_450_MAX_CORES,
};

/* clang-format off */
#define MALI_FRAME_FIELDS(F)                                                                    \
   F(FRAME_TILE_STREAM, 0, 0, 32)  /* the kernel's to fill */                                   \
   F(FRAME_DEFAULT_STATE, 1, 6, 26)                                                             \
   F(FRAME_FP16, 3, 0, 1) F(FRAME_EARLY_DEPTH, 3, 1, 1) /* the latter always */                 \
   F(FRAME_DEPTH, 4, 0, 24) F(FRAME_STENCIL, 5, 0, 8)                                           \
   /* RGBA8 four times; for fp16, 16-bit unorm RG and BA and then zeros. */                     \
   F(FRAME_COLOR, 6, 0, 32) F(FRAME_COLOR_1, 7, 0, 32)                                          \
   F(FRAME_COLOR_2, 8, 0, 32) F(FRAME_COLOR_3, 9, 0, 32)                                        \
   F(FRAME_LAST_COLUMN, 10, 0, 14) F(FRAME_LAST_ROW, 11, 0, 14)                                 \
   F(FRAME_STACK, 12, 0, 32)       /* the kernel's to fill */                                   \
   F(FRAME_STACK_SIZE, 13, 0, 16) F(FRAME_STACK_POINTER, 13, 16, 16) /* equal, in slots */      \
   F(FRAME_ORIGIN_X, 16, 0, 32)                                                                 \
   F(FRAME_ORIGIN_Y, 17, 0, 32)    /* 2 * height - 1 */                                         \
   F(FRAME_SUBPIXEL, 18, 0, 32) F(FRAME_TIE_BREAK, 19, 0, 32) F(FRAME_BLOCK_SHAPE, 20, 0, 32)   \
   F(FRAME_SCALE_AND_FLIP, 21, 0, 32)                                                           \
   F(FRAME_CHANNEL_BITS, 22, 0, 16) /* kept in the tile buffer: a nibble each for RGBA */

#define MALI_WRITE_BACK_FIELDS(F)                                                               \
   F(WB_SOURCE, 0, 0, 2) F(WB_ADDRESS, 1, 3, 29) F(WB_FORMAT, 2, 0, 4) F(WB_LAYOUT, 4, 0, 2)    \
   F(WB_PITCH, 5, 0, 16)           /* linear: bytes / 8; tiled: tiles */                        \
   F(WB_SWAP_RED_BLUE, 6, 2, 1)                                                                 \
   F(WB_SAMPLES, 7, 0, 4)          /* 0: averaged; 0xf: an image each */                        \
   F(WB_SAMPLE_STRIDE, 8, 0, 32)

#define MALI_DLBU_FIELDS(F)                                                                     \
   F(DLBU_BLOCKS, 0, 0, 32) F(DLBU_FRAME_LAST_X, 1, 0, 8) F(DLBU_FRAME_LAST_Y, 1, 16, 8)        \
   F(DLBU_SHIFT_X, 2, 0, 6) F(DLBU_SHIFT_Y, 2, 16, 6) F(DLBU_BLOCK_SIZE, 2, 28, 2)              \
   F(DLBU_LAST_X, 3, 16, 8) F(DLBU_LAST_Y, 3, 24, 8)

/* An item of a tile stream. The last has only its kind, MALI_TILE_STREAM_END. */
#define MALI_TILE_FIELDS(F)                                                                     \
   F(TILE_X, 1, 0, 8) F(TILE_Y, 1, 8, 8) F(TILE_KIND, 1, 24, 8)                                 \
   F(TILE_CALL_LOW, 2, 0, 2) F(TILE_BLOCK, 2, 2, 27) F(TILE_CALL_HIGH, 2, 29, 3)                \
   F(TILE_FINISH, 3, 24, 8)
/* clang-format on */
MALI_FRAME_FIELDS(MALI_AS_FIELD)
MALI_WRITE_BACK_FIELDS(MALI_AS_FIELD)
MALI_DLBU_FIELDS(MALI_AS_FIELD)
MALI_TILE_FIELDS(MALI_AS_FIELD)

/* The only values known to work. With them a fragment's y is height - (row + 0.5). */
#define MALI_FRAME_ORIGIN_X_VALUE 1
#define MALI_FRAME_SUBPIXEL_VALUE 0x77
#define MALI_FRAME_TIE_BREAK_VALUE 1
#define MALI_FRAME_SCALE_AND_FLIP_VALUE 0xe0c

#define MALI_TILE_BEGIN 0xb8
#define MALI_TILE_STREAM_END 0xbc
#define MALI_TILE_CALL_LOW_VALUE 2
#define MALI_TILE_CALL_HIGH_VALUE 7
#define MALI_TILE_FINISH_VALUE 0xb0

enum mali_write_back_source { MALI_WB_OFF, MALI_WB_DEPTH_STENCIL, MALI_WB_COLOR };
enum mali_write_back_layout { MALI_WB_LINEAR = 0, MALI_WB_TILED = 2 };

/* From the lowest bit, without the swap. */
enum mali_pixel_format {
   MALI_PIXEL_B5G6R5 = 0x0,
   MALI_PIXEL_B5G5R5A1 = 0x1,
   MALI_PIXEL_B4G4R4A4 = 0x2,
   MALI_PIXEL_B8G8R8A8 = 0x3,
   MALI_PIXEL_B8 = 0x4,
   MALI_PIXEL_B8G8 = 0x5,
   MALI_PIXEL_BGRA_F16 = 0x6,
   MALI_PIXEL_B_F16 = 0x7,
   MALI_PIXEL_BG_F16 = 0x8,
   MALI_PIXEL_Z16 = 0xe,
   MALI_PIXEL_Z24S8 = 0xf,
};
