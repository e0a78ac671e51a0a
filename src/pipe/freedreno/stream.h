/* A stream of PM4 packets, gathered in host memory. */
#pragma once

#include "freedreno_a2xx/regs/packets.h"
#include "freedreno_a2xx/regs/registers.h"
#include "util/arena.h"
#include "util/bits.h"

/* State that a draw sends whole, unless the stream has it already. */
enum fd_group {
   FD_GROUP_PROGRAMS,
   FD_GROUP_VERTEX_CONSTANTS,
   FD_GROUP_PIXEL_CONSTANTS,
   FD_GROUP_RESOURCES,
   FD_GROUP_FIXED_FUNCTIONS,
   FD_GROUP_COUNT
};

/* The stream is sent in pieces. Between two, a pixel constant can be given the tile's corner. */
struct fd_cut {
   uint32_t position; /* in words */
   uint32_t constant;
   float value[4];
   uint8_t adds[2]; /* the lanes that add the tile's column, and its row; none for a plain cut */
};

struct fd_stream {
   struct gir_arena *arena;
   GIR_ARRAY(uint32_t) words;
   GIR_ARRAY(struct fd_cut) cuts;
   struct {
      uint32_t start, count;
   } groups[FD_GROUP_COUNT]; /* where each was last sent */
   uint32_t pixel_base;      /* the split of the instruction store; 0 while it is the usual one */
};

/* These give the room for the payload, which lasts until the next packet. */
uint32_t *fd_packet(struct fd_stream *stream, enum a2xx_command command, uint32_t count);
uint32_t *fd_constants(struct fd_stream *stream, enum a2xx_space space, uint32_t offset,
                       uint32_t count);

void fd_put_packet(struct fd_stream *stream, enum a2xx_command command, const uint32_t *words,
                   uint32_t count);
void fd_put_registers(struct fd_stream *stream, enum a2xx_register first, const uint32_t *values,
                      uint32_t count);

#define FD_WORDS(...) \
   (const uint32_t[]){ __VA_ARGS__ }, sizeof((uint32_t[]){ __VA_ARGS__ }) / sizeof(uint32_t)
#define FD_PACKET(stream, NAME, ...) fd_put_packet(stream, A2XX_CP_##NAME, FD_WORDS(__VA_ARGS__))

/* Writes the register, and with more values those after it. */
#define FD_SET(stream, NAME, ...) fd_put_registers(stream, A2XX_##NAME, FD_WORDS(__VA_ARGS__))
#define FD_FIELD(NAME, value) a2xx_put(A2XX_##NAME, value)

/* Ends a group that began at word `start`, and takes it back if it only repeats the last one. */
void fd_end_group(struct fd_stream *stream, enum fd_group group, uint32_t start);

static inline void fd_forget_group(struct fd_stream *stream, enum fd_group group)
{
   stream->groups[group].count = 0;
}

/* Cuts here if the piece has grown near to the most that an indirect buffer holds. */
void fd_cut_if_long(struct fd_stream *stream);

void fd_call(struct fd_stream *stream, uint32_t address, uint32_t count);
