/* Writes a finished tile to memory, as far as it lies in the frame. Narrow formats are rounded to
 * nearest, and nothing is dithered. Of a pixel's depths, the first sample's stands for all. */
#include "lima_pp/regs/texture.h"
#include "model/utgard/frame/frame.h"

#define PITCH_UNIT 8

static const struct texel_format formats[] = {
   [MALI_PIXEL_B5G6R5] = { TEXEL_UNORM, { 5, 6, 5 } },
   [MALI_PIXEL_B5G5R5A1] = { TEXEL_UNORM, { 5, 5, 5, 1 } },
   [MALI_PIXEL_B4G4R4A4] = { TEXEL_UNORM, { 4, 4, 4, 4 } },
   [MALI_PIXEL_B8G8R8A8] = { TEXEL_UNORM, { 8, 8, 8, 8 } },
   [MALI_PIXEL_B8] = { TEXEL_UNORM, { 8 } },
   [MALI_PIXEL_B8G8] = { TEXEL_UNORM, { 8, 8 } },
   [MALI_PIXEL_BGRA_F16] = { TEXEL_FLOAT, { 16, 16, 16, 16 } },
   [MALI_PIXEL_B_F16] = { TEXEL_FLOAT, { 16 } },
   [MALI_PIXEL_BG_F16] = { TEXEL_FLOAT, { 16, 16 } },
   [MALI_PIXEL_Z16] = { TEXEL_UNORM, { 16 } },
   [MALI_PIXEL_Z24S8] = { TEXEL_UNORM, { 24, 8 } },
};

void write_back_decode(struct write_back *unit, const struct mali_reader *r, const uint32_t *words)
{
   unit->place = *MALI_AT(r, MALI_WB_ADDRESS);
   unit->source =
      mali_get_code(r, words, MALI_WB_SOURCE, MALI_CODES_UP_TO(MALI_WB_COLOR), "write-back source");
   if (unit->source == MALI_WB_OFF)
      return;

   MALI_ONLY(r, words, MALI_WRITE_BACK_WORDS, MALI_WRITE_BACK_FIELDS(MALI_AS_ITEM));
   unit->pixel_format =
      mali_get_code(r, words, MALI_WB_FORMAT,
                    unit->source == MALI_WB_COLOR ? MALI_CODES_UP_TO(MALI_PIXEL_BG_F16)
                                                  : 1 << MALI_PIXEL_Z16 | 1 << MALI_PIXEL_Z24S8,
                    "for this source, pixel format");
   unit->format = formats[unit->pixel_format];
   unit->swap_red_blue = gir_field_get(words, MALI_WB_SWAP_RED_BLUE);
   unit->tiled = mali_get_code(r, words, MALI_WB_LAYOUT, 1 << MALI_WB_LINEAR | 1 << MALI_WB_TILED,
                               "layout") == MALI_WB_TILED;
   unit->pitch = gir_field_get(words, MALI_WB_PITCH) *
                 (unit->tiled ? TILE_PIXELS * texel_bytes(unit->format) : PITCH_UNIT);

   bool each =
      mali_get_code(r, words, MALI_WB_SAMPLES, 1 | 1 << gir_mask(MALI_SAMPLES), "sample set");
   unit->image_count = each ? MALI_SAMPLES : 1;
   for (unsigned i = 0; i < unit->image_count; i++) {
      unit->images[i] =
         model_rest_of_buffer(r->job->memory, mali_get_address(words, MALI_WB_ADDRESS) +
                                                 i * gir_field_get(words, MALI_WB_SAMPLE_STRIDE));
   }
}

static inline uint64_t offset_of(const struct write_back *unit, unsigned x, unsigned y,
                                 unsigned bytes)
{
   if (!unit->tiled)
      return (uint64_t)y * unit->pitch + (uint64_t)x * bytes;
   return (uint64_t)(y / MALI_TILE_SIZE) * unit->pitch +
          (uint64_t)(x / MALI_TILE_SIZE * TILE_PIXELS + mali_index_in_tile(x, y)) * bytes;
}

/* The commonest cases, which need no arithmetic. */
static inline uint32_t word_of(const struct write_back *unit, const struct tile_sample *sample,
                               unsigned index)
{
   uint32_t zs = sample->depth_stencil[index], rgba = sample->colour[0][index];
   if (unit->source == MALI_WB_DEPTH_STENCIL)
      return zs >> 8 | zs << 24;
   return unit->swap_red_blue ? rgba : swap_red_blue(rgba);
}

static float4 value_of(const struct write_back *unit, const struct tile_sample *samples,
                       unsigned count, unsigned index, bool fp16)
{
   if (unit->source == MALI_WB_DEPTH_STENCIL)
      return float4_all((float)(samples->depth_stencil[index] >> 8) / (float)gir_mask(24));
   float4 sum = { 0 };
   for (unsigned i = 0; i < count; i++)
      sum += tile_colour(&samples[i], index, fp16);
   sum /= (float)count;
   return unit->swap_red_blue ? sum : (float4){ sum[2], sum[1], sum[0], sum[3] };
}

static void write_image(struct write_back unit, uint8_t *image, struct raster_rect bounds,
                        const struct tile_sample *samples, unsigned count, bool fp16)
{
   unsigned bytes = texel_bytes(unit.format);
   bool plain = unit.pixel_format == MALI_PIXEL_Z24S8 ||
                (unit.pixel_format == MALI_PIXEL_B8G8R8A8 && count == 1 && !fp16);
   for (int y = bounds.y0; y < bounds.y1; y++) {
      for (int x = bounds.x0; x < bounds.x1 && plain; x++) {
         uint32_t word = word_of(&unit, samples, tile_index(x, y));
         memcpy(image + offset_of(&unit, x, y, sizeof(word)), &word, sizeof(word));
      }
      for (int x = bounds.x0; x < bounds.x1 && !plain; x++) {
         texel_pack(unit.format, value_of(&unit, samples, count, tile_index(x, y), fp16),
                    image + offset_of(&unit, x, y, bytes));
      }
   }
}

bool write_back_run(const struct write_back *unit, const struct tile *tile, bool fp16,
                    struct mali_job *job)
{
   struct mali_reader r = unit->place;
   r.job = job;
   struct raster_rect bounds = tile->bounds;
   unsigned bytes = texel_bytes(unit->format);
   uint64_t end = unit->tiled
                     ? offset_of(unit, bounds.x0, bounds.y0, bytes) + (uint64_t)TILE_PIXELS * bytes
                     : offset_of(unit, bounds.x1, bounds.y1 - 1, bytes);
   for (unsigned i = 0; i < unit->image_count; i++) {
      if (end > unit->images[i].size)
         return mali_fault(&r,
                           "bad address: pixel %d, %d of the image at 0x%08x is outside its buffer",
                           bounds.x1 - 1, bounds.y1 - 1, unit->images[i].address);
      write_image(*unit, unit->images[i].data, bounds, &tile->samples[tile->multisampled ? i : 0],
                  tile->multisampled && unit->image_count == 1 ? MALI_SAMPLES : 1, fp16);
   }
   return true;
}
