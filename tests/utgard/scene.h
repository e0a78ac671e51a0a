/* A frame as Mesa 26.2 submitted it to a Mali-450, word for word but for its size and its vertex
 * program: a textured strip over opaque black. No word comes from the model's own tables. Each
 * buffer is an allocation of its own, so the sanitizers see every stray access. */
#pragma once

#include "fixture.h"

#include "model/utgard/job.h"

#include <stdlib.h>

#define POSITIONS 0xfb68a000u
#define VERTEX_SHADER 0xfb68b000u
#define FRAGMENT_SHADER 0xfb68c000u
#define VERTICES 0xfb68d000u
#define ATTRIBUTES 0xfb68d040u
#define OUTPUTS 0xfb68d0c0u
#define DESCRIPTOR 0xfb68d1c0u
#define STATE 0xfb68d200u
#define VS_STREAM 0xfb68d240u
#define PLBU_STREAM 0xfb68d2c0u
#define SPARE 0xfb68d400u
#define TEXTURE 0xfb78d000u
#define TARGET 0xfb78e000u
#define BLOCK_TABLE 0xfb7ce000u
#define HEAP 0xfc9d6000u
#define BLOCKS 0xfd9d6000u
#define DEFAULT_STATE 0xfdbd6000u
#define NOWHERE 0x10000000u

/* So that a test can name a word of a frame as it names one in memory. */
#define GP_FRAME 0x1000u
#define PP_FRAME 0x2000u

struct scene {
   struct fixture *f;
   unsigned side;
   struct model_region regions[16];
   struct model_memory memory;
   struct mali_job settings;
   uint64_t executed[2]; /* by the GP and the PP */
};

static inline uint32_t *word_at(const struct scene *s, uint32_t address)
{
   uint32_t *word = (void *)model_reach(&s->memory, address, sizeof(*word));
   assert_non_null(word);
   return word;
}

#define PUT(s, address, ...)                                      \
   memcpy(word_at(s, address), (const uint32_t[]){ __VA_ARGS__ }, \
          sizeof((uint32_t[]){ __VA_ARGS__ }))
#define PUT_FLOATS(s, address, ...) \
   memcpy(word_at(s, address), (const float[]){ __VA_ARGS__ }, sizeof((float[]){ __VA_ARGS__ }))

static inline void add_buffer(struct scene *s, uint32_t address, uint32_t size)
{
   s->regions[s->memory.count++] = (struct model_region){ address, size, calloc(1, size) };
}

static inline unsigned tiled_index(unsigned x, unsigned y, unsigned side)
{
   unsigned index = (y / 16 * ((side + 15) / 16) + x / 16) * 256;
   for (unsigned bit = 0; bit < 4; bit++)
      index |= ((x ^ y) >> bit & 1) << 2 * bit | (y >> bit & 1) << (2 * bit + 1);
   return index;
}

/* Of the 8x8 texture, in RGBA order. */
static inline uint32_t texel_at(unsigned x, unsigned y)
{
   return 0xff000000 | y * 32 << 8 | x * 32;
}

static inline void put_geometry(struct scene *s, unsigned tiles)
{
   float side = (float)s->side;
   uint32_t last = s->side - 1;
   PUT(s, VERTEX_SHADER, 0xb00b06b5, 0x4780aacc, 0x0007ff80, 0x000ad500, 0xb40601a1, 0x43802ad3,
       0x4407e400, 0x0008d500, 0x64cb3ad4, 0x038041b2, 0x40026400, 0x000ad508);
   PUT_FLOATS(s, VERTICES, -1, -1, 0, 0, 1, -1, 1, 0, -1, 1, 0, 1, 1, 1, 1, 1);
   PUT(s, ATTRIBUTES, VERTICES, 0x8001, VERTICES + 8, 0x8001);
   PUT_FLOATS(s, 0xfb68d080, side / 2, side / 2, 0.5f, 0, side / 2, side / 2, 0.5f, 0, 1);
   PUT(s, OUTPUTS, POSITIONS, 0x8020, POSITIONS + 0x40, 0x8001);
   /* clang-format off */
   PUT(s, VS_STREAM,
       0x00028000, 0x50000000, 0x00000001, 0x50000000, 0xfb68d080, 0x30030000,
       VERTEX_SHADER, 0x40030000, 0x00100800, 0x10000040, 0x01000100, 0x10000042,
       0x00000003, 0x10000041, ATTRIBUTES, 0x20040000, OUTPUTS, 0x20040008,
       0x04000000, 0x00000000, 0x00000000, 0x60000000, 0x00000000, 0x50000000);
   PUT(s, PLBU_STREAM,
       0x00000200, 0x1000010b, 0x00000000, 0x1000010c, (tiles - 1) * 0x01000100, 0x10000109,
       tiles, 0x30000000, BLOCK_TABLE, 0x28000001 | (tiles * tiles - 1),
       0, 0x10000107, gir_float_bits(side), 0x10000108,
       0, 0x10000105, gir_float_bits(side), 0x10000106,
       0x00010002, 0x60000000, 0x00002200, 0x1000010b, STATE, 0x8fb68a00,
       last << 15, 0x70000000 | last << 13, 0x00000000, 0x1000010a,
       0x00000000, 0x1000010e, 0x3f800000, 0x1000010f,
       0x04000000, 0x00050000, 0x00010001, 0x60000000, 0x00000000, 0x50000000);
   /* clang-format on */
   PUT(s, GP_FRAME, VS_STREAM, 0xfb68d2a0, PLBU_STREAM, 0xfb68d358, HEAP, HEAP + 0x4000);
   for (unsigned i = 0; i < tiles * tiles; i++)
      PUT(s, BLOCK_TABLE + 4 * i, BLOCKS + 512 * i);
}

static inline void put_shader(struct scene *s, struct isa_code code)
{
   memcpy(word_at(s, FRAGMENT_SHADER), code.words, code.word_count * sizeof(*code.words));
   PUT(s, STATE + 36, FRAGMENT_SHADER | (code.words[0] & 31));
}

static inline void put_shading(struct scene *s, unsigned tiles)
{
   PUT(s, STATE, 0, 0, 0xfc3b1ad2, 0x0000003e, 0xffff0000, 0xff000007, 0xff000007, 0x0000ffff,
       0x0000f807, 0xfb68c00a, 1, 0xfb68d143, 0xfb68d180, 0x000052a2, 0x00013000, 0xfb68a040);
   put_shader(s, TINTED_TEXTURE);
   PUT(s, 0xfb68d100, 0x3c003c00, 0x3c003c00);
   PUT(s, 0xfb68d140, 0xfb68d100);
   PUT(s, 0xfb68d180, DESCRIPTOR);
   PUT(s, DESCRIPTOR, 0x96, 0x80000400, 0x02013800, 0x00010040, 0, 0, 0x6000, 0x00fb78d0);
   for (unsigned i = 0; i < 64; i++)
      PUT(s, TEXTURE + 4 * tiled_index(i % 8, i / 8, 8), texel_at(i % 8, i / 8));

   PUT(s, PP_FRAME, 0, DEFAULT_STATE, 0, 2, 0x00ffffff, 0, 0xff000000, 0xff000000, 0xff000000,
       0xff000000, s->side - 1, s->side - 1, 0, 0, 0, 0, 1, 2 * s->side - 1, 0x77, 1, 0, 0xe0c,
       0x8888, 6, 2, TARGET, 3, 0, 2, tiles);
   PUT(s, PP_FRAME + 4 * 60, 1, 0, BLOCKS, (tiles - 1) * 0x10001, 0x20000000,
       (tiles - 1) * 0x01010000);
}

static inline struct scene *new_scene(struct fixture *f, unsigned side)
{
   unsigned tiles = (side + 15) / 16;
   struct scene *s = calloc(1, sizeof(*s));
   *s = (struct scene){ f, side, .memory.regions = s->regions };
   s->settings = (struct mali_job){ &s->memory, &f->arena, &f->diag, true, MALI_TIME_LIMIT };
   add_buffer(s, GP_FRAME, 4 * 6);
   add_buffer(s, PP_FRAME, 4 * 78);
   add_buffer(s, POSITIONS, 0x80);
   add_buffer(s, VERTEX_SHADER, 0x100);
   add_buffer(s, FRAGMENT_SHADER, 0x100);
   add_buffer(s, VERTICES, 0x1000);
   add_buffer(s, TEXTURE, 0x400);
   add_buffer(s, TARGET, tiles * tiles * 1024);
   add_buffer(s, BLOCK_TABLE, tiles * tiles * 4);
   add_buffer(s, HEAP, 0x4000);
   add_buffer(s, BLOCKS, tiles * tiles * 512);
   add_buffer(s, DEFAULT_STATE, 64);
   put_geometry(s, tiles);
   put_shading(s, tiles);
   return s;
}

static inline void free_scene(struct scene *s)
{
   for (uint32_t i = 0; i < s->memory.count; i++)
      free(s->regions[i].data);
   free(s);
}

/* Gives the fault, or "". Like the kernel, it does not start a frame that breaks its rules. */
static inline const char *run_scene(struct scene *s)
{
   uint32_t gp_frame[6], pp_frame[78];
   memcpy(gp_frame, word_at(s, GP_FRAME), sizeof(gp_frame));
   memcpy(pp_frame, word_at(s, PP_FRAME), sizeof(pp_frame));
   if (gp_frame[0] > gp_frame[1] || gp_frame[2] > gp_frame[3] || gp_frame[4] > gp_frame[5] ||
       pp_frame[23] - 1 >= (s->settings.is_mali450 ? 8 : 4))
      return "EINVAL";

   struct mali_job gp = s->settings, pp = s->settings;
   bool done = mali_run_gp(&gp, gp_frame) && mali_run_pp(&pp, pp_frame);
   assert_int_equal(done, !s->f->diag.error);
   s->executed[0] = gp.executed;
   s->executed[1] = pp.executed;
   return take_log(s->f);
}

/* In the order of memory: blue is the low byte. */
static inline uint32_t pixel_at(const struct scene *s, unsigned x, unsigned y)
{
   return *word_at(s, TARGET + 4 * tiled_index(x, y, s->side));
}
