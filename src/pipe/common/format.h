/* Texel formats: what each holds, and conversion between them. */
#pragma once

#include "pipe/common/driver.h"

/* A depth format has these two in place of red and green. */
enum { PIPE_DEPTH, PIPE_STENCIL, PIPE_ALPHA = 3 };

enum pipe_format_class { PIPE_RGB, PIPE_SRGB, PIPE_GRAY, PIPE_DEPTH_STENCIL };

struct pipe_format {
   enum gallite_format format;
   enum pipe_format_class class;
   unsigned size;
   struct pipe_channel {
      uint8_t shift, bits; /* no bits if it is absent */
   } channels[4];
   enum gallite_format family; /* the formats of one can stand for each other in a view */
};

/* NULL for a number that is no format. */
const struct pipe_format *pipe_format(enum gallite_format format);

static inline bool pipe_format_has(const struct pipe_format *format, unsigned channel)
{
   return format->channels[channel].bits;
}

/* The format in which a GPU keeps texels of this one, and the uses that it then has; or NULL. */
const struct pipe_format *pipe_format_storage(const struct pipe_caps *caps,
                                              const struct pipe_format *format, unsigned *uses);

/* Channels run from 0 to 1, and sRGB stays encoded. An absent one is that of (0, 0, 0, 1). */
void pipe_unpack(const struct pipe_format *format, const uint8_t *texel, float channels[4]);

/* Changes only the channels of `mask`. */
void pipe_pack(const struct pipe_format *format, uint8_t *texel, const float channels[4],
               unsigned mask);

void pipe_convert(const struct pipe_format *to_format, uint8_t *to,
                  const struct pipe_format *from_format, const uint8_t *from, uint32_t count);

float pipe_srgb_to_linear(float value);
float pipe_linear_to_srgb(float value);

/* NaN gives 0. */
static inline float pipe_saturate(float value)
{
   return value > 0 ? GIR_MIN(value, 1) : 0;
}
