/* What happens to each quad. GMEM is plain bytes, since drivers reinterpret it. The only use of
 * multisampling is to clear four times as fast, so a covered pixel has all of its samples. */
#include "model/a2xx/gpu/backend.h"

static uint8_t *pixel_at(const struct a2xx_surface *surface, const struct raster_quad *quad,
                         unsigned t)
{
   return surface->data + (quad->y + (t >> 1)) * surface->pitch +
          (quad->x + (t & 1)) * surface->step;
}

/* A copy of a size that the compiler knows needs no call. */
static inline void copy_pixel(void *to, const void *from, unsigned bytes)
{
   if (bytes == 4)
      memcpy(to, from, 4);
   else if (bytes == 2)
      memcpy(to, from, 2);
   else
      memcpy(to, from, bytes);
}

void a2xx_test_alpha(const struct a2xx_backend *b, float4 alpha, struct raster_quad *quad)
{
   if (b->format.type != TEXEL_FLOAT)
      alpha = float4_saturate(alpha);
   gir_for_each_bit (t, quad->covered) {
      if (!model_compare(b->alpha_function, alpha[t], b->alpha_reference))
         quad->covered &= ~(1u << t);
   }
}

void a2xx_test_depth(const struct a2xx_backend *b, bool back, struct raster_quad *quad)
{
   /* Sixteen bits of depth are tested as if they had a stencil below them. */
   unsigned bytes = b->depth.bytes, shift = bytes == 2 ? 8 : 0, passed = 0;
   gir_for_each_bit (t, quad->covered) {
      uint32_t depth = texel_to_unorm(quad->z[t], 24 - shift);
      uint8_t *sample = pixel_at(&b->depth, quad, t);
      for (unsigned s = 0; s < b->samples; s++, sample += bytes) {
         uint32_t stored = 0;
         copy_pixel(&stored, sample, bytes);
         stored <<= shift;
         passed |= (unsigned)model_test_depth_stencil(&b->faces[back], depth, &stored) << t;
         stored >>= shift;
         copy_pixel(sample, &stored, bytes);
      }
   }
   quad->covered = passed;
}

static inline float4 in_stored_order(const struct a2xx_backend *b, float4 colour)
{
   return b->exchanges ? (float4){ colour[2], colour[1], colour[0], colour[3] } : colour;
}

static void store_sample(const struct a2xx_backend *b, float4 colour, uint8_t *sample)
{
   uint32_t old[4] = { 0 }, new[4] = { 0 };
   copy_pixel(old, sample, b->colour.bytes);
   if (b->blends) {
      colour = b->format.type == TEXEL_FLOAT ? colour : float4_saturate(colour);
      colour =
         model_blend(&b->blend, colour, colour, in_stored_order(b, texel_unpack(b->format, old)));
   }
   texel_pack(b->format, in_stored_order(b, colour), new);
   for (unsigned i = 0; 4 * i < b->colour.bytes; i++)
      old[i] ^= (old[i] ^ model_logic_op(b->logic_op, new[i], old[i])) & b->write_mask[i];
   copy_pixel(sample, old, b->colour.bytes);
}

static void store_plainly(const struct a2xx_backend *b, const struct raster_quad *quad,
                          const float4 colour[4])
{
   typedef uint32_t words4 __attribute__((vector_size(16)));
   words4 words = { 0 };
   for (unsigned i = 0; i < 4; i++) {
      float4 channel = float4_saturate(colour[b->exchanges && i % 2 == 0 ? 2 - i : i]);
      words |= (words4) __builtin_convertvector(channel * 255.0f + 0.5f, int4) << 8 * i;
   }
   gir_for_each_bit (t, quad->covered) {
      uint32_t word = words[t];
      uint8_t *pixel = pixel_at(&b->colour, quad, t);
      for (unsigned s = 0; s < b->samples; s++)
         memcpy(pixel + s * sizeof(word), &word, sizeof(word));
   }
}

void a2xx_store_colour(const struct a2xx_backend *b, const struct raster_quad *quad,
                       const float4 colour[4])
{
   if (b->stores_plainly) {
      store_plainly(b, quad, colour);
      return;
   }
   gir_for_each_bit (t, b->colour.data ? quad->covered : 0) {
      float4 pixel = { colour[0][t], colour[1][t], colour[2][t], colour[3][t] };
      for (unsigned s = 0; s < b->samples; s++)
         store_sample(b, pixel, pixel_at(&b->colour, quad, t) + s * b->colour.bytes);
   }
}

static void clear(const struct a2xx_backend *b, const struct raster_quad *quad)
{
   float4 colour[4];
   for (unsigned i = 0; i < 4; i++)
      colour[i] = float4_all(b->clear_colour[i]);
   a2xx_store_colour(b, quad, colour);

   gir_for_each_bit (t, b->depth.data ? quad->covered : 0) {
      uint8_t *sample = pixel_at(&b->depth, quad, t);
      for (unsigned s = 0; s < b->samples; s++, sample += b->depth.bytes) {
         uint32_t stored = 0;
         copy_pixel(&stored, sample, b->depth.bytes);
         stored ^= (stored ^ b->clear_depth) & b->clear_mask;
         copy_pixel(sample, &stored, b->depth.bytes);
      }
   }
}

void a2xx_take_shortcut(const struct a2xx_backend *b, const struct raster_quad *quad)
{
   if (b->shortcut == A2XX_CLEARS) {
      clear(b, quad);
      return;
   }
   gir_for_each_bit (t, quad->covered)
      copy_pixel(pixel_at(&b->copy, quad, t), pixel_at(&b->colour, quad, t), b->colour.bytes);
}
