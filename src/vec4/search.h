/* A compiler can try again with other weights in its heuristics, and keep the best result. Attempt
 * 0 has the usual ones. The others follow from their number alone, so a search is deterministic. */
#pragma once

#include "vec4/program.h"

/* Any bits; but 0 in attempt 0. */
static inline uint32_t v4_noise(uint32_t attempt, uint32_t salt)
{
   if (!attempt)
      return 0;
   uint32_t bits = (attempt * 0x9e3779b1 ^ salt) * 0x85ebca6b;
   return (bits ^ bits >> 15) * 0xc2b2ae35 >> 8;
}

struct v4_knob {
   uint8_t usual, least, most;
};

/* Each knob keeps its usual setting in half the attempts. */
static inline void v4_turn_knobs(uint32_t attempt, const struct v4_knob *knobs, unsigned count,
                                 uint8_t *settings)
{
   for (unsigned i = 0; i < count; i++) {
      uint32_t noise = v4_noise(attempt, i << 16 | knobs[i].usual << 8 | knobs[i].most);
      settings[i] = noise & 1 ? knobs[i].least + (noise >> 1) % (knobs[i].most - knobs[i].least + 1)
                              : knobs[i].usual;
   }
}

/* How many attempts a search makes. Together they take about the same time for any large program.
 */
static inline uint32_t v4_search_length(uint32_t num_ops)
{
   enum { BUDGET = 40000, LEAST = 2, MOST = 400 };
   return GIR_MAX(LEAST, GIR_MIN(MOST, BUDGET / (num_ops + 1)));
}
