#include "pipe/freedreno/stream.h"

/* The size of an indirect buffer has 20 bits. */
enum { LONG_PIECE = 1 << 19 };

static uint32_t *append(struct fd_stream *stream, uint32_t header, uint32_t count)
{
   GIR_RESERVE(stream->arena, stream->words, 1 + count);
   uint32_t *packet = stream->words.items + stream->words.count;
   stream->words.count += 1 + count;
   packet[0] = header;
   return packet + 1;
}

uint32_t *fd_packet(struct fd_stream *stream, enum a2xx_command command, uint32_t count)
{
   return append(stream, a2xx_command_header(command, count), count);
}

uint32_t *fd_constants(struct fd_stream *stream, enum a2xx_space space, uint32_t offset,
                       uint32_t count)
{
   uint32_t *payload = fd_packet(stream, A2XX_CP_SET_CONSTANT, 1 + count);
   payload[0] = a2xx_constant_place(space, offset);
   return payload + 1;
}

void fd_put_packet(struct fd_stream *stream, enum a2xx_command command, const uint32_t *words,
                   uint32_t count)
{
   memcpy(fd_packet(stream, command, count), words, count * sizeof(*words));
}

void fd_put_registers(struct fd_stream *stream, enum a2xx_register first, const uint32_t *values,
                      uint32_t count)
{
   uint32_t number = first;
   uint32_t *payload =
      number < A2XX_FIRST_OF_CONTEXT
         ? append(stream, a2xx_registers_header(number, count), count)
         : fd_constants(stream, A2XX_SPACE_CONTEXT, number - A2XX_FIRST_OF_CONTEXT, count);
   memcpy(payload, values, count * sizeof(*values));
}

void fd_end_group(struct fd_stream *stream, enum fd_group group, uint32_t start)
{
   const uint32_t *words = stream->words.items;
   uint32_t count = stream->words.count - start;
   if (count && count == stream->groups[group].count &&
       memcmp(words + start, words + stream->groups[group].start, count * sizeof(*words)) == 0) {
      stream->words.count = start;
   } else {
      stream->groups[group].start = start;
      stream->groups[group].count = count;
   }
}

void fd_cut_if_long(struct fd_stream *stream)
{
   uint32_t start = stream->cuts.count ? stream->cuts.items[stream->cuts.count - 1].position : 0;
   if (stream->words.count - start >= LONG_PIECE)
      *GIR_PUSH(stream->arena, stream->cuts) = (struct fd_cut){ stream->words.count };
}

void fd_call(struct fd_stream *stream, uint32_t address, uint32_t count)
{
   FD_PACKET(stream, INDIRECT_BUFFER_PFD, address, count);
   append(stream, A2XX_FILLER, 0);
}
