/* A register's lane in every thread of a wave. Instructions are decoded once for the whole wave,
 * and the host computes a quad of threads at a time. */
#pragma once

#include "model/common/vector.h"

/* Of a quad. Pixel t is at column t & 1 and row t >> 1, where row 0 comes first in memory. */
#define A2XX_THREADS 4
#define A2XX_WAVE_QUADS 16 /* as on Xenos; the Adreno's width is not known */
#define A2XX_WAVE_THREADS (A2XX_WAVE_QUADS * A2XX_THREADS)

typedef uint64_t a2xx_threads; /* a mask */
#define A2XX_ALL_THREADS UINT64_MAX

struct a2xx_lane {
   float4 quads[A2XX_WAVE_QUADS];
   a2xx_threads poison;
};

struct a2xx_vector {
   struct a2xx_lane lanes[4];
};

static inline float a2xx_thread_value(const struct a2xx_lane *lane, unsigned thread)
{
   return lane->quads[thread / A2XX_THREADS][thread % A2XX_THREADS];
}

static inline void a2xx_set_thread_value(struct a2xx_lane *lane, unsigned thread, float value)
{
   lane->quads[thread / A2XX_THREADS][thread % A2XX_THREADS] = value;
}

static inline void a2xx_poison_vector(struct a2xx_vector *vector)
{
   for (unsigned i = 0; i < 4; i++)
      vector->lanes[i].poison = A2XX_ALL_THREADS;
}

/* From a comparison in quad `q` to a mask of threads, and back. */
static inline a2xx_threads a2xx_quad_threads(int4 condition, unsigned q)
{
   int4 bits = condition & (int4){ 1, 2, 4, 8 };
   return (a2xx_threads)(bits[0] | bits[1] | bits[2] | bits[3]) << A2XX_THREADS * q;
}

static inline int4 a2xx_quad_condition(a2xx_threads threads, unsigned q)
{
   return ((int32_t)(threads >> A2XX_THREADS * q & 0xf) & (int4){ 1, 2, 4, 8 }) != 0;
}
