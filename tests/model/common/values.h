/* Compares vectors with values that were worked out by hand. */
#pragma once

#include "../../isa/fixture.h"

#include "model/common/vector.h"

#include <math.h>

static inline void check_near(float4 got, float4 wanted, int line)
{
   for (unsigned i = 0; i < 4; i++) {
      if (got[i] != wanted[i] && !(fabsf(got[i] - wanted[i]) <= 1e-6f))
         fail_msg("line %d: got (%.8g, %.8g, %.8g, %.8g)", line, got[0], got[1], got[2], got[3]);
   }
}

#define assert_near(got, ...) check_near(got, (float4){ __VA_ARGS__ }, __LINE__)

/* Any bits, with the awkward values far more often than by chance. */
static inline float hostile_float(uint32_t *seed)
{
   static const float awkward[] = { 0,     -0.0f,  1,       -1,       0.5f,      1e-40f,
                                    3e38f, -3e38f, 0x1p31f, INFINITY, -INFINITY, NAN };
   uint32_t pick = random_below(seed, 3 * GIR_COUNT_OF(awkward));
   return pick < GIR_COUNT_OF(awkward)       ? awkward[pick]
          : pick < 2 * GIR_COUNT_OF(awkward) ? (float)random_below(seed, 400) / 100 - 2
                                             : gir_bits_float(next_random(seed));
}
