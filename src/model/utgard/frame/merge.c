/* Merges a quad into the tile buffer. */
#include "model/utgard/frame/worker.h"

typedef uint32_t word4 __attribute__((vector_size(16), aligned(4), may_alias));

static inline word4 pack_rgba8(const float4 lanes[4])
{
   word4 words = { 0 };
   for (unsigned lane = 0; lane < 4; lane++)
      words |= (word4) __builtin_convertvector(lanes[lane] * 255.0f + 0.5f, int4) << 8 * lane;
   return words;
}

void worker_test_depth_stencil(struct worker *w, struct pending_quad *quad, const float4 outputs[4])
{
   const struct draw *draw = &w->draw;
   if (!draw->tests_depth_stencil)
      return;
   struct model_depth_stencil state = draw->depth_stencil[quad->facet.front];
   word4 packed = outputs && draw->depth_packed ? pack_rgba8(outputs) : (word4){ 0 };
   unsigned first = tile_index(quad->at.x, quad->at.y), passed = 0;
   gir_for_each_bit (bit, worker_samples(w, quad)) {
      unsigned sample = bit / 4, pixel = bit % 4;
      uint32_t depth;
      if (!outputs || !draw->shader_depth)
         depth = texel_to_unorm(quad->at.z[pixel] + quad->facet.sample_depths[sample], 24);
      else
         depth = draw->depth_packed ? packed[pixel] & gir_mask(24)
                                    : texel_to_unorm(outputs[0][pixel], 24);
      if (draw->shader_stencil)
         state.reference = packed[pixel] >> 24;
      passed |= model_test_depth_stencil(&state, depth,
                                         &w->tile.samples[sample].depth_stencil[first + pixel])
                << bit;
   }
   quad->coverage = passed;
}

static inline float4 pixel_of(const float4 lanes[4], unsigned pixel)
{
   return (float4){ lanes[0][pixel], lanes[1][pixel], lanes[2][pixel], lanes[3][pixel] };
}

static inline void store(uint32_t *at, word4 words, unsigned pixels, uint32_t bits)
{
   word4 mask = (word4)(((int32_t)pixels & (int4){ 1, 2, 4, 8 }) != 0) & bits;
   *(word4 *)at = (words & mask) | (*(word4 *)at & ~mask);
}

/* Gives each pixel's new colour in the tile buffer's two words. */
static void blend(const struct worker *w, const struct tile_sample *sample, unsigned first,
                  unsigned pixels, const float4 colour[4], const float4 second[4], word4 words[2])
{
   bool fp16 = w->frame->fp16;
   gir_for_each_bit (pixel, pixels) {
      float4 value = pixel_of(colour, pixel);
      if (w->draw.colour_op == COLOUR_BLEND)
         value = model_blend(&w->draw.blend, value, pixel_of(second, pixel),
                             tile_colour(sample, first + pixel, fp16));
      uint32_t halves[2] = { texel_pack_rgba8(value) };
      if (fp16)
         texel_pack(TILE_FP16, float4_saturate(value), halves);
      words[0][pixel] = halves[0];
      words[1][pixel] = halves[1];
   }
}

void worker_write_colour(struct worker *w, const struct pending_quad *quad, const float4 colour[4],
                         const float4 second[4])
{
   const struct draw *draw = &w->draw;
   bool fp16 = w->frame->fp16;
   unsigned first = tile_index(quad->at.x, quad->at.y), mask = draw->colour_mask;
   struct tile_sample *sample = w->tile.samples;
   for (unsigned left = mask ? worker_samples(w, quad) : 0; left; left >>= 4, sample++) {
      word4 words[2] = { 0 };
      if (fp16 || draw->colour_op == COLOUR_BLEND)
         blend(w, sample, first, left & 0xf, colour, second, words);
      else
         words[0] = pack_rgba8(colour);

      for (unsigned i = 0; i <= fp16; i++) {
         uint32_t *stored = &sample->colour[i][first];
         for (unsigned pixel = 0; pixel < 4 && draw->colour_op == COLOUR_LOGIC; pixel++)
            words[i][pixel] = model_logic_op(draw->logic_table, words[i][pixel], stored[pixel]);
         store(stored, words[i], left & 0xf, draw->written_bits[i]);
      }
   }
}
