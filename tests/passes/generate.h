/* Random shaders, as a reader would make them. */
#pragma once

#include "ir/shader.h"

/* Advances the state, and returns a number below `bound`. */
static inline uint32_t random_below(uint64_t *state, uint32_t bound)
{
   *state = *state * 6364136223846793005u + 1442695040888963407u;
   return (uint32_t)(*state >> 33) % bound;
}

/* A fragment shader with variables of every mode, calls, early returns, loops and discards. It
 * always ends, and computes on integers, so every correct pass keeps its results to the bit. */
struct gir_shader *generate_shader(struct gir_arena *arena, struct gir_diag *diag, uint64_t seed);
