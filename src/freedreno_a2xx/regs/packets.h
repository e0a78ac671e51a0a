/* PM4, the packets of the command processor. */
#pragma once

#include "freedreno_a2xx/regs/word.h"

enum a2xx_packet_type {
   A2XX_PACKET_REGISTERS = 0,
   A2XX_PACKET_FILLER = 2,
   A2XX_PACKET_COMMAND = 3
};

#define A2XX_FILLER 0x80000000u

/* clang-format off */
/*    name, opcode, fewest words of payload */
#define A2XX_COMMANDS(C)                                                                       \
   C(NOP,                   0x10, 1)                                                           \
   C(DRAW_INDX,             0x22, 2) /* 0, initiator, a22x: count, [address, bytes] */         \
   C(WAIT_FOR_IDLE,         0x26, 1)                                                           \
   C(IM_LOAD_IMMEDIATE,     0x2b, 2) /* enum a2xx_stage, size in words, the code */            \
   C(SET_CONSTANT,          0x2d, 1) /* space and offset, the values */                        \
   C(LOAD_CONSTANT_CONTEXT, 0x2e, 3) /* address of offset 0, space and offset, words */        \
   C(DRAW_INDX_BIN,         0x34, 4) /* 0, initiator, first bin byte, bin bytes, [as above] */ \
   C(INDIRECT_BUFFER_PFD,   0x37, 2) /* address, words */                                      \
   C(INVALIDATE_STATE,      0x3b, 1)                                                           \
   C(MEM_WRITE,             0x3d, 2) /* address, the values */                                 \
   C(REG_TO_MEM,            0x3e, 2) /* register, address */                                   \
   C(EVENT_WRITE,           0x46, 1) /* enum a2xx_event, [address, value] */                   \
   C(SET_SHADER_BASES,      0x4a, 1)                                                           \
   C(SET_BIN_BASE_OFFSET,   0x4b, 1) /* a20x: the address of the bin bytes. a22x: 0 */         \
   C(WAIT_REG_EQ,           0x52, 4) /* register, value, mask, poll interval */

#define A2XX_PACKET_FIELDS(F)                                                                  \
   /* Headers. The count is of the payload's words, less one. */                               \
   F(PACKET_TYPE, 30, 2) F(PACKET_COUNT, 16, 14) F(PACKET_REGISTER, 0, 15)                     \
   F(PACKET_ONE_REGISTER, 15, 1) F(PACKET_OPCODE, 8, 7) F(PACKET_PREDICATED, 0, 1)             \
   /* SET_CONSTANT and LOAD_CONSTANT_CONTEXT. The offset is in words. */                       \
   F(CONSTANT_OFFSET, 0, 16) F(CONSTANT_SPACE, 16, 16)                                         \
   F(PROGRAM_WORDS, 0, 16) F(PROGRAM_START, 16, 16)                                            \
   /* SET_SHADER_BASES, in slots. The store has 32 << BASES_STORE_SIZE. */                     \
   F(BASES_PIXEL, 0, 12) F(BASES_VERTEX, 16, 12) F(BASES_STORE_SIZE, 29, 3)                    \
   F(REG_TO_MEM_REGISTER, 0, 15) F(REG_TO_MEM_ADDS, 31, 1)                                     \
   /* A draw's initiator. Indices have 16 bits unless one of the two flags is set. */          \
   F(DRAW_PRIMITIVE, 0, 6) F(DRAW_SOURCE, 6, 2) F(DRAW_VISIBILITY, 8, 3)                       \
   F(DRAW_INDEX_32, 11, 1) F(DRAW_NOT_END, 12, 1) F(DRAW_INDEX_8, 13, 1)                       \
   F(DRAW_A20X_CULL_BY_BIN, 14, 2) /* 0 or 3 */ F(DRAW_A20X_COUNT, 16, 16)                     \
   F(DRAW_A22X_ONE, 14, 1) F(DRAW_A22X_MORE_INSTANCES, 24, 8)                                  \
   /* A bin byte, and VGT_CURRENT_BIN_ID_MIN and _MAX. */                                      \
   F(BIN_COLUMN, 0, 3) F(BIN_ROW, 3, 3)

/*    name, number, the register at which it appears, words */
#define A2XX_SPACES(S)            \
   S(FLOATS,   0, 0x4000, 2048)   \
   S(FETCH,    1, 0x4800, 192)    \
   S(BOOLS,    2, 0x4900, 8)      \
   S(LOOPS,    3, 0x4908, 56)     \
   S(CONTEXT,  4, 0x2000, 1024)
/* clang-format on */

A2XX_PACKET_FIELDS(A2XX_AS_FIELD)

#define A2XX_AS_COMMAND(NAME, opcode, words) A2XX_CP_##NAME = opcode,
enum a2xx_command { A2XX_COMMANDS(A2XX_AS_COMMAND) };

#define A2XX_AS_SPACE(NAME, number, first, words) A2XX_SPACE_##NAME = number,
enum a2xx_space { A2XX_SPACES(A2XX_AS_SPACE) A2XX_SPACE_COUNT };

#define A2XX_AS_SPACE_BASE(NAME, number, first, words) A2XX_FIRST_OF_##NAME = first,
enum { A2XX_SPACES(A2XX_AS_SPACE_BASE) };

enum a2xx_event { A2XX_EVENT_FLUSH_AND_STORE = 4, A2XX_EVENT_FLUSH = 6 };
enum { A2XX_INVALIDATE_PROGRAMS = 0x300, A2XX_INVALIDATE_ALL = 0x7fff };
enum a2xx_index_source { A2XX_INDICES_IN_MEMORY = 0, A2XX_INDICES_COUNTED = 2 };

enum a2xx_primitive {
   A2XX_PRIMITIVE_POINTS = 1,
   A2XX_PRIMITIVE_LINES,
   A2XX_PRIMITIVE_LINE_STRIP,
   A2XX_PRIMITIVE_TRIANGLES,
   A2XX_PRIMITIVE_TRIANGLE_FAN,
   A2XX_PRIMITIVE_TRIANGLE_STRIP,
   A2XX_PRIMITIVE_LINE_LOOP,  /* a22x only */
   A2XX_PRIMITIVE_RECTANGLES, /* three vertices each, the right angle first */
};

#define A2XX_MAX_DRAW_INDICES 32766 /* longer draws have hung the GPU */

/* The header before `words` values for global registers, from `first` on. */
static inline uint32_t a2xx_registers_header(unsigned first, unsigned words)
{
   return a2xx_put(A2XX_PACKET_COUNT, words - 1) | a2xx_put(A2XX_PACKET_REGISTER, first);
}

static inline uint32_t a2xx_command_header(enum a2xx_command command, unsigned words)
{
   return a2xx_put(A2XX_PACKET_TYPE, A2XX_PACKET_COMMAND) | a2xx_put(A2XX_PACKET_COUNT, words - 1) |
          a2xx_put(A2XX_PACKET_OPCODE, command);
}

static inline uint32_t a2xx_constant_place(enum a2xx_space space, unsigned offset)
{
   return a2xx_put(A2XX_CONSTANT_SPACE, space) | a2xx_put(A2XX_CONSTANT_OFFSET, offset);
}
