/* A PP job, decoded, and the tile buffer in which it is drawn. */
#pragma once

#include "lima_pp/regs/pp_job.h"
#include "lima_pp/regs/render_state.h"
#include "model/common/texel.h"
#include "model/utgard/lists.h"
#include "model/utgard/reader.h"

#define TILE_PIXELS (MALI_TILE_SIZE * MALI_TILE_SIZE)

struct write_back {
   struct mali_reader place;
   enum mali_write_back_source source;
   enum mali_pixel_format pixel_format;
   struct texel_format format;
   bool swap_red_blue, tiled;
   uint32_t pitch; /* bytes from one row of pixels, or of tiles, to the next */
   unsigned image_count;
   struct model_region images[MALI_SAMPLES];
};

struct frame_tile {
   struct mali_reader place; /* of what names it */
   uint8_t x, y;
   uint32_t block;
};

struct frame {
   struct raster_rect bounds;
   float height; /* from which the shader's y counts */
   bool fp16;
   uint32_t initial_colour[2], initial_depth_stencil;
   unsigned stack_slots;
   uint64_t defects;
   struct write_back write_backs[MALI_WRITE_BACK_UNITS];
   GIR_ARRAY(struct frame_tile) tiles;
};

/* Pixels are in the order of their quads. */
struct tile {
   struct raster_rect bounds; /* within the frame's */
   bool multisampled;         /* if not, the first sample stands for all */
   struct tile_sample {
      uint32_t colour[2][TILE_PIXELS]; /* RGBA8 in the first; or RG, then BA, in fp16 */
      uint32_t depth_stencil[TILE_PIXELS];
   } samples[MALI_SAMPLES];
};

static inline unsigned tile_index(unsigned x, unsigned y)
{
   return (y & 14) * MALI_TILE_SIZE + (x & 14) * 2 + (y & 1) * 2 + (x & 1);
}

static inline uint32_t swap_red_blue(uint32_t rgba)
{
   return (rgba & 0xff00ff00) | (rgba >> 16 & 0xff) | (rgba & 0xff) << 16;
}

#define TILE_FP16 ((struct texel_format){ TEXEL_FLOAT, { 16, 16, 16, 16 } })

static inline float4 tile_colour(const struct tile_sample *sample, unsigned index, bool fp16)
{
   uint32_t words[] = { sample->colour[0][index], fp16 ? sample->colour[1][index] : 0 };
   return fp16 ? texel_unpack(TILE_FP16, words) : texel_unpack_rgba8(words[0]);
}

bool frame_decode(struct frame *frame, struct mali_job *job, const uint32_t *words);

void write_back_decode(struct write_back *unit, const struct mali_reader *r, const uint32_t *words);
/* Faults are `job`'s. */
bool write_back_run(const struct write_back *unit, const struct tile *tile, bool fp16,
                    struct mali_job *job);
