#include "pipe/common/format.h"

#include <math.h>

#define FORMAT(name, class, size, family, ...)                                            \
   {                                                                                      \
      GALLITE_FORMAT_##name, PIPE_##class, size, { __VA_ARGS__ }, GALLITE_FORMAT_##family \
   }

/* clang-format off */
static const struct pipe_format formats[] = {
   /*     name               class       size  family             shift and bits of R, G, B, A */
   FORMAT(B8G8R8A8_UNORM,    RGB,           4, B8G8R8A8_UNORM,    {16, 8}, {8, 8}, {0, 8}, {24, 8}),
   FORMAT(B8G8R8X8_UNORM,    RGB,           4, B8G8R8A8_UNORM,    {16, 8}, {8, 8}, {0, 8}),
   FORMAT(B8G8R8A8_SRGB,     SRGB,          4, B8G8R8A8_UNORM,    {16, 8}, {8, 8}, {0, 8}, {24, 8}),
   FORMAT(R8G8B8A8_UNORM,    RGB,           4, R8G8B8A8_UNORM,    {0, 8}, {8, 8}, {16, 8}, {24, 8}),
   FORMAT(R8G8B8X8_UNORM,    RGB,           4, R8G8B8A8_UNORM,    {0, 8}, {8, 8}, {16, 8}),
   FORMAT(R8G8B8A8_SRGB,     SRGB,          4, R8G8B8A8_UNORM,    {0, 8}, {8, 8}, {16, 8}, {24, 8}),
   FORMAT(B5G5R5A1_UNORM,    RGB,           2, B5G5R5A1_UNORM,    {10, 5}, {5, 5}, {0, 5}, {15, 1}),
   FORMAT(B5G5R5X1_UNORM,    RGB,           2, B5G5R5A1_UNORM,    {10, 5}, {5, 5}, {0, 5}),
   FORMAT(B4G4R4A4_UNORM,    RGB,           2, B4G4R4A4_UNORM,    {8, 4}, {4, 4}, {0, 4}, {12, 4}),
   FORMAT(B4G4R4X4_UNORM,    RGB,           2, B4G4R4A4_UNORM,    {8, 4}, {4, 4}, {0, 4}),
   FORMAT(B5G6R5_UNORM,      RGB,           2, B5G6R5_UNORM,      {11, 5}, {5, 6}, {0, 5}),
   FORMAT(L8_UNORM,          GRAY,          1, L8_UNORM,          {0, 8}, {0, 8}, {0, 8}),
   FORMAT(A8_UNORM,          GRAY,          1, A8_UNORM,          {0}, {0}, {0}, {0, 8}),
   FORMAT(L8A8_UNORM,        GRAY,          2, L8A8_UNORM,        {0, 8}, {0, 8}, {0, 8}, {8, 8}),
   FORMAT(Z16_UNORM,         DEPTH_STENCIL, 2, Z16_UNORM,         {0, 16}),
   FORMAT(Z24_UNORM_S8_UINT, DEPTH_STENCIL, 4, Z24_UNORM_S8_UINT, {0, 24}, {24, 8}),
   FORMAT(Z24X8_UNORM,       DEPTH_STENCIL, 4, Z24_UNORM_S8_UINT, {0, 24}),
   FORMAT(S8_UINT_Z24_UNORM, DEPTH_STENCIL, 4, S8_UINT_Z24_UNORM, {8, 24}, {0, 8}),
   FORMAT(X8Z24_UNORM,       DEPTH_STENCIL, 4, S8_UINT_Z24_UNORM, {8, 24}),
};
/* clang-format on */

const struct pipe_format *pipe_format(enum gallite_format format)
{
   for (unsigned i = 0; i < GIR_COUNT_OF(formats); i++) {
      if (formats[i].format == format)
         return &formats[i];
   }
   return NULL;
}

unsigned gallite_format_size(enum gallite_format format)
{
   return pipe_format(format) ? pipe_format(format)->size : 0;
}

static unsigned native_uses(const struct pipe_caps *caps, enum gallite_format format)
{
   for (uint32_t i = 0; i < caps->num_formats; i++) {
      if (caps->formats[i].format == format)
         return caps->formats[i].uses;
   }
   return 0;
}

const struct pipe_format *pipe_format_storage(const struct pipe_caps *caps,
                                              const struct pipe_format *format, unsigned *uses)
{
   bool is_depth = format->class == PIPE_DEPTH_STENCIL;
   unsigned wanted = GALLITE_USE_TEXTURE | (is_depth ? GALLITE_USE_DEPTH_STENCIL : 0) |
                     (format->class == PIPE_RGB ? GALLITE_USE_COLOR_BUFFER : 0);
   const enum gallite_format choices[] = {
      format->format,
      format->family,
      is_depth ? GALLITE_FORMAT_Z24_UNORM_S8_UINT : GALLITE_FORMAT_R8G8B8A8_UNORM,
      is_depth ? GALLITE_FORMAT_S8_UINT_Z24_UNORM : GALLITE_FORMAT_NONE,
   };
   for (unsigned i = 0; i < GIR_COUNT_OF(choices); i++) {
      if ((native_uses(caps, choices[i]) & wanted) == wanted) {
         *uses = wanted;
         return pipe_format(choices[i]);
      }
   }
   *uses = native_uses(caps, format->format) & wanted;
   return *uses ? format : NULL;
}

static uint32_t load(const struct pipe_format *format, const uint8_t *texel)
{
   uint32_t word = 0;
   for (unsigned i = 0; i < format->size; i++)
      word |= (uint32_t)texel[i] << 8 * i;
   return word;
}

/* Doubles keep all 24 bits of a depth through a float and back. */
void pipe_unpack(const struct pipe_format *format, const uint8_t *texel, float channels[4])
{
   uint32_t word = load(format, texel);
   for (unsigned i = 0; i < 4; i++) {
      uint32_t one = gir_mask(format->channels[i].bits);
      channels[i] = one ? (float)((double)(word >> format->channels[i].shift & one) / one)
                        : (float)(i == PIPE_ALPHA);
   }
}

/* Red comes last, and so it is the luminance. */
void pipe_pack(const struct pipe_format *format, uint8_t *texel, const float channels[4],
               unsigned mask)
{
   uint32_t word = load(format, texel);
   for (unsigned i = 4; i-- > 0;) {
      unsigned shift = format->channels[i].shift;
      uint32_t one = mask >> i & 1 ? gir_mask(format->channels[i].bits) : 0;
      uint32_t value = (uint32_t)((double)pipe_saturate(channels[i]) * one + 0.5);
      word = (word & ~(one << shift)) | value << shift;
   }
   for (unsigned i = 0; i < format->size; i++)
      texel[i] = (uint8_t)(word >> 8 * i);
}

void pipe_convert(const struct pipe_format *to_format, uint8_t *to,
                  const struct pipe_format *from_format, const uint8_t *from, uint32_t count)
{
   memset(to, 0, (size_t)count * to_format->size);
   for (; count--; to += to_format->size, from += from_format->size) {
      float channels[4];
      pipe_unpack(from_format, from, channels);
      pipe_pack(to_format, to, channels, GALLITE_CHANNEL_RGBA);
   }
}

float pipe_srgb_to_linear(float value)
{
   return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

float pipe_linear_to_srgb(float value)
{
   return value <= 0.0031308f ? value * 12.92f : 1.055f * powf(value, 1 / 2.4f) - 0.055f;
}
