/* Builds the command stream of a frame. Its words are Mesa's, written out as numbers, so that they
 * do not depend on the tables that the model uses. */
#pragma once

#include "fixture.h"

#include "model/a2xx/gpu/gpu.h"

#include <stdlib.h>

#define SIZE 64 /* of the target, which is RGBA8 */

enum { COMMANDS, CALLED, DATA, TARGET, BUFFER_COUNT };
#define BUFFER_BYTES 0x10000
#define ADDRESS(buffer) (0x01000000u + (buffer)*0x100000u)

/* In the data buffer. Its first bytes stay zero, for the dummy draw. */
enum {
   RECTANGLE_AT = 0x40,
   VERTICES_AT = 0x100,
   INDICES_AT = 0x800,
   BINS_AT = 0x900,
   TEXTURE_AT = 0x1000
};

struct frame {
   struct fixture *f;
   struct model_region regions[BUFFER_COUNT];
   struct a2xx_submission submission;
   unsigned writing; /* COMMANDS or CALLED */
   uint32_t lengths[2];
};

static inline uint32_t *words_of(const struct frame *frame, unsigned buffer)
{
   return (uint32_t *)frame->regions[buffer].data;
}

static inline void append(struct frame *frame, struct isa_code words)
{
   memcpy(words_of(frame, frame->writing) + frame->lengths[frame->writing], words.words,
          words.word_count * sizeof(uint32_t));
   frame->lengths[frame->writing] += words.word_count;
}

static inline void append_packet(struct frame *frame, uint32_t opcode, struct isa_code payload)
{
   append(frame, CODE(0xc0000000 | (payload.word_count - 1) << 16 | opcode << 8));
   append(frame, payload);
}

#define PACKET(frame, opcode, ...) append_packet(frame, opcode, CODE(__VA_ARGS__))
#define SET(frame, first, ...) PACKET(frame, 0x2d, 0x40000 + (first)-0x2000, __VA_ARGS__)
#define SET_GLOBAL(frame, number, value) append(frame, CODE(number, value))
#define F(value) gir_float_bits(value)

static inline void load_program(struct frame *frame, enum a2xx_stage stage, const char *text)
{
   struct isa_code code = assemble(frame->f, text);
   append(frame, CODE(0xc0002b00 | (code.word_count + 1) << 16, stage, code.word_count));
   append(frame, code);
}

/* A vertex is a position and one parameter. */
#define FETCH_VERTEX                                                     \
   "exec\nserialize vfetch r1 = f32x4 buffer[20, 0], r0.x {stride=32}\n" \
   "vfetch r0 = f32x4 buffer[20, 0], r0.x {stride=32, offset=16}\n"
#define EXPORT_POSITION "alloc position\nexec\nserialize vector position = max r1, r1\n"
#define PASS_VERTEX FETCH_VERTEX EXPORT_POSITION "alloc out\nexec_end\nvector out0 = max r0, r0"
#define SHOW(reg) "alloc out\nexec_end\nserialize vector out0 = max " reg ", " reg
#define SHOW_TEXTURE "exec\ntfetch r0 = texture[0], r0 {computed_lod}\n" SHOW("r0")

static inline void put_data(struct frame *frame, uint32_t at, const void *bytes, size_t size)
{
   memcpy(frame->regions[DATA].data + at, bytes, size);
}

#define PUT_FLOATS(frame, at, ...) \
   put_data(frame, at, (float[]){ __VA_ARGS__ }, sizeof((float[]){ __VA_ARGS__ }))

static inline void use_vertices(struct frame *frame, uint32_t at)
{
   PACKET(frame, 0x2d, 0x10078, ADDRESS(DATA) + at + 3, 0x400);
}

static inline bool is_a20x(const struct frame *frame)
{
   return frame->submission.gpu_id != 220;
}

static inline void tune(struct frame *frame)
{
   SET_GLOBAL(frame, 0x039c, 0xffffffff);
   SET_GLOBAL(frame, 0x039d, 0xfff);
   if (is_a20x(frame)) {
      SET_GLOBAL(frame, 0x0f01, 0x1c004046);
      SET(frame, 0x2293, 0x20);
      SET(frame, 0x2317, 2);
   }
}

static inline void split_store(struct frame *frame, uint32_t pixel_base)
{
   PACKET(frame, 0x52, 0x5d0, 0, 0x5f601000, 1);
   PACKET(frame, 0x3b, 0x300);
   SET_GLOBAL(frame, 0x0d02, pixel_base);
   PACKET(frame, 0x4a, 0x80000000 | pixel_base);
}

/* The whole target is one tile, with depth and stencil at 0x8000, and nothing is tested. */
static inline void start_batch(struct frame *frame)
{
   tune(frame);
   split_store(frame, 0x180);
   SET_GLOBAL(frame, 0x0e1e, 2);
   SET(frame, 0x2307, 0x00100020, 0x000e0120);
   SET(frame, 0x2100, 0xffffffff, 0, 0);
   SET(frame, 0x2180, 0x10030303, 0x106, 0xffffffff, 0, 0);
   SET(frame, 0x2300, 0, 0, 1);
   SET(frame, 0x2312, 0xffff);
   SET(frame, 0x2316, 2);
   SET(frame, 0x2326, 0xffffffff);
   SET(frame, 0x2104, 0xf, 0, 0, 0, 0xff);
   SET(frame, 0x2200, 0, 0x10001, 0xc27, 0, 0, 0x90240, 0x43f, 0, 4);
   SET(frame, 0x2000, SIZE, 5, 0x8001);
   SET(frame, 0x200e, 0, SIZE << 16 | SIZE);
   SET(frame, 0x2080, 0, 0, SIZE << 16 | SIZE);
   SET(frame, 0x210f, F(SIZE / 2.0f), F(SIZE / 2.0f), F(SIZE / 2.0f), F(SIZE / 2.0f), F(0.5f),
       F(0.5f));
   load_program(frame, A2XX_STAGE_VERTEX, PASS_VERTEX);
   load_program(frame, A2XX_STAGE_PIXEL, SHOW("r0"));
   use_vertices(frame, VERTICES_AT);
}

/* Each buffer is allocated alone, so that a sanitizer sees any access beyond it. */
static inline struct frame new_frame(struct fixture *f, unsigned gpu_id)
{
   struct frame frame = { f, .submission.gpu_id = gpu_id };
   for (unsigned i = 0; i < BUFFER_COUNT; i++)
      frame.regions[i] = (struct model_region){ ADDRESS(i), BUFFER_BYTES, calloc(1, BUFFER_BYTES) };
   PUT_FLOATS(&frame, RECTANGLE_AT, -1, 1, 1, 1, 0, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0, -1, -1, 1, 1,
              0, 0, 0, 0);
   /* A triangle over all of the target, whose parameter is (column, row, 0, 1) / 64 at whole
    * numbers. */
   PUT_FLOATS(&frame, VERTICES_AT, -1, -1, 0, 1, 0, 0, 0, 1, 3, -1, 0, 1, 2, 0, 0, 1, -1, 3, 0, 1,
              0, 2, 0, 1);
   start_batch(&frame);
   return frame;
}

static inline void free_frame(struct frame *frame)
{
   for (unsigned i = 0; i < BUFFER_COUNT; i++)
      free(frame->regions[i].data);
}

static inline void before_draw(struct frame *frame)
{
   SET_GLOBAL(frame, 0x0e00, 1);
   if (is_a20x(frame)) {
      PACKET(frame, 0x52, 0x5d0, 0, 0x1000, 1);
      PACKET(frame, 0x34, 0, 0x0003c004, 0, 3, ADDRESS(DATA), 6);
   } else {
      PACKET(frame, 0x26, 0);
   }
}

static inline void after_draw(struct frame *frame)
{
   if (is_a20x(frame))
      PACKET(frame, 0x26, 0);
   else
      SET(frame, 0x2010, 0);
   for (unsigned i = 0; i < 12; i++)
      PACKET(frame, 0x46, 6);
}

static inline void draw_packet(struct frame *frame, uint32_t primitive, uint32_t count)
{
   if (is_a20x(frame))
      PACKET(frame, 0x22, 0, count << 16 | 0x80 | primitive);
   else
      PACKET(frame, 0x22, 0, 0x4080 | primitive, count);
}

static inline void draw(struct frame *frame, uint32_t primitive, uint32_t count)
{
   before_draw(frame);
   draw_packet(frame, primitive, count);
   after_draw(frame);
}

static inline void draw_rectangle(struct frame *frame)
{
   use_vertices(frame, RECTANGLE_AT);
   draw_packet(frame, 8, 3);
   use_vertices(frame, VERTICES_AT);
}

/* Copies the RGBA8 surface at `base` of GMEM to (x, y) of the target. */
static inline void resolve(struct frame *frame, uint32_t base, uint32_t x, uint32_t y)
{
   SET(frame, 0x2001, base | 5);
   SET(frame, 0x2080, 0);
   SET(frame, 0x2208, 6);
   SET(frame, 0x2318, 0, ADDRESS(TARGET), SIZE / 32, 0x3c058, y << 13 | x);
   if (!is_a20x(frame))
      PACKET(frame, 0x26, 0);
   draw_rectangle(frame);
   SET(frame, 0x2208, 4);
}

static inline bool submit(struct frame *frame)
{
   struct a2xx_stream stream = { ADDRESS(COMMANDS), frame->lengths[COMMANDS] };
   struct a2xx_submission *s = &frame->submission;
   s->readable = (struct model_memory){ frame->regions, BUFFER_COUNT };
   s->writable = (struct model_memory){ frame->regions + DATA, BUFFER_COUNT - DATA };
   s->streams = &stream;
   s->stream_count = 1;
   bool ran = a2xx_run_submission(s, &frame->f->arena, &frame->f->diag);
   s->streams = NULL;
   return ran;
}

static inline uint32_t pixel(const struct frame *frame, unsigned x, unsigned y)
{
   return words_of(frame, TARGET)[y * SIZE + x];
}

/* One byte for each of the triangle's vertices, for tiles of 32 pixels. */
static inline void run_binning_pass(struct frame *frame)
{
   float scale = 32.0f / 255, offset = 2 * scale + 0.001f;
   PACKET(frame, 0x2d, 4, F(20000), F(1), F(0.5f), 0, 0, 0, 0, 0,
          0x40000000 | (ADDRESS(DATA) + BINS_AT) >> 2, 0, 0x4b00d000, 0x4b000003);
   PACKET(frame, 0x2d, 0x80 + 4 * 67, F(offset), F(offset), F(0.5f), 0, F(scale), F(scale), 0, 0);
   load_program(frame, A2XX_STAGE_VERTEX,
                format(frame->f,
                       "alloc out\n" FETCH_VERTEX EXPORT_POSITION
                       "scalar r5.x = recip r1.w\nvector r5 = mul r1, r5.x\n"
                       "alloc memory\nexec_end {count=2}\nslot %u, %u, %u\nslot %u, %u, %u",
                       BIN_ADDRESS, BIN_DATA));
   SET(frame, 0x2180, 0x90030305);
   SET(frame, 0x2205, 0x40000000);
   draw(frame, 4, 3);
   start_batch(frame);
}

static inline void draw_binned(struct frame *frame)
{
   before_draw(frame);
   PACKET(frame, 0x34, 0, 0x0003c084, 0, 3);
   after_draw(frame);
}

static inline void choose_bin(struct frame *frame, uint32_t column, uint32_t row)
{
   SET(frame, 0x2203, row << 3 | column);
   SET(frame, 0x2207, row << 3 | column);
   PACKET(frame, 0x4b, ADDRESS(DATA) + BINS_AT);
}

/* RGBA8 with repeat and nearest filters; `word3` and `word4` add to those words. */
static inline void bind_texture(struct frame *frame, uint32_t width, uint32_t height,
                                uint32_t word3, uint32_t word4)
{
   uint32_t address = ADDRESS(DATA) + TEXTURE_AT;
   PACKET(frame, 0x2d, 0x10000, (width + 31) / 32 << 22, address | 0x806,
          (height - 1) << 13 | (width - 1), 0xd10 | word3, word4, (address + 0x8000) | 0x200);
}
