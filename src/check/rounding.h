/* Makes the interpreter's arithmetic as wrong as a correct GPU's may be.
 *
 * Values that have few significant bits are left alone, since arithmetic on those is exact in any
 * order: a loop counter still reaches its bound, and 1.0 still equals 1.0. */
#pragma once

#include "check/outcome.h"
#include "check/random.h"

struct check_noise {
   enum check_precision precision;
   float size; /* relative; 0 rounds to the nearest instead */
   struct check_random random;
};

/* Later attempts are noisier, up to a few units in the last place. */
struct check_noise check_make_noise(enum check_precision precision, unsigned attempt,
                                    uint64_t seed);

/* The value as a register might hold it. */
float check_blur(struct check_noise *noise, float value);

void check_blur_step(struct check_noise *noise, struct gir_float_step *step);

/* Marks the results that are not finite, or that GLSL leaves undefined. */
void check_mark_undefined(struct gir_float_step *step);
