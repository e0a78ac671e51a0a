/* Makes the interpreter's arithmetic as wrong as a correct GPU's may be.
 *
 * Values that have few significant bits are left alone, since arithmetic on those is exact in any
 * order: a loop counter still reaches its bound, and 1.0 still equals 1.0. */
#pragma once

#include "check/outcome.h"
#include "check/random.h"

struct check_noise {
   enum check_precision precision;
   float size; /* relative; 0 only rounds to the nearest */
   /* Whether each step ends in the format, inner ones too. It need not: a compiler may drop a step,
    * or leave it to the host or the sampler. */
   bool every_step;
   uint64_t seed;
   struct check_random random;

   /* The GPU adds a half to an angle in turns, and 1.5 to a place on a cube's face. Small ones are
    * then no more precise than large ones. */
   bool adds_offsets;
};

/* Attempts differ in their size, up to a few units in the last place. */
struct check_noise check_make_noise(enum check_precision precision, unsigned attempt,
                                    uint64_t seed);

/* The value as a register might hold it. */
float check_blur(struct check_noise *noise, float value);

/* Also marks what GLSL leaves undefined though C does not, such as pow(-3, 2). Shaders rely on
 * these, so a GPU may well agree with the plain run, but it need not. */
void check_blur_direction(struct check_noise *noise, float direction[3]);

void check_blur_step(struct check_noise *noise, struct gir_float_step *step);

/* Marks the results that are not finite as undefined. */
void check_mark_non_finite(struct gir_float_step *step);

/* Marks the results of float operands that have the bits of a small integer. A stray index into the
 * uniforms gives these. */
void check_mark_integer_operands(struct gir_float_step *step);

/* The difference from `expected` that is excused once a noisy run has strayed this far. */
float check_slack_of(float expected, float strayed);

/* Whether agreeing within this slack tells anything. */
bool check_slack_confirms(float expected, float slack);
