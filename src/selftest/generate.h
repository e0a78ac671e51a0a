/* Writes random shaders, as TGSI, whose colour does not depend on how a GPU rounds.
 *
 * Each value has a known range. It is either exact, on a grid that fp16 holds, or has a bounded
 * error; and only an exact one reaches an operation with a step in it, such as a comparison. What
 * nothing else reads is folded into the colour, so a wrong result anywhere is likely to show. */
#pragma once

#include "check/random.h"
#include "util/text.h"

enum {
   SELFTEST_SIZE = 16,     /* of the picture, in pixels */
   SELFTEST_CELL = 4,      /* of the squares that it is drawn as */
   SELFTEST_TOLERANCE = 8, /* of 255 */
   SELFTEST_CONSTANTS = 80,
};

/* What each lane of a constant must be: a multiple of 1/4, from -2 to 2. */
static inline float selftest_random_constant(struct check_random *random)
{
   return check_random_below(random, 17) / 4.0f - 2;
}

/* A texture must be filtered, and change by no more than 1 over a whole coordinate. */
enum selftest_unit {
   SELFTEST_UNIT_PLAIN,
   SELFTEST_UNIT_CUBE,
   SELFTEST_UNIT_MIPMAPPED, /* its first level is as large as the picture */
   SELFTEST_UNITS,
};

/* What a shader has besides exact arithmetic. It has each of those that it is given. */
enum selftest_ingredient {
   SELFTEST_FUNCTIONS = 1 << 0, /* sin, rcp and the like */
   SELFTEST_LOOKUPS = 1 << 1,
   SELFTEST_CUBE_LOOKUPS = 1 << 2,
   SELFTEST_BIASED_LOOKUPS = 1 << 3,
   SELFTEST_LEVEL_LOOKUPS = 1 << 4,
   SELFTEST_GRADIENT_LOOKUPS = 1 << 5,
   SELFTEST_DERIVATIVES = 1 << 6,
   SELFTEST_BUILT_INS = 1 << 7, /* the pixel's position and face */
   SELFTEST_DISCARDS = 1 << 8,  /* not beside derivatives, or lookups that need them */
   SELFTEST_BRANCHES = 1 << 9,
   SELFTEST_UNIFORM_LOOPS = 1 << 10,
   SELFTEST_DIVERGENT_LOOPS = 1 << 11,
   SELFTEST_INDEXED_CONSTANTS = 1 << 12,
   SELFTEST_LOCAL_ARRAYS = 1 << 13,
   SELFTEST_MANY_CONSTANTS = 1 << 14,

   /* These are about the whole shader. */
   SELFTEST_PRESSURE = 1 << 15, /* more live values than a Mali has registers */
   SELFTEST_DEPTH_OUTPUT = 1 << 16,
   SELFTEST_IN_VERTICES = 1 << 17, /* the vertex shader computes the colour, once for each cell */
};

/* The vertex shader takes a clip position, and its cell's column and row. */
struct selftest_shaders {
   const char *vertex, *fragment;
};

struct selftest_shaders selftest_generate(struct gir_arena *arena, struct check_random *random,
                                          unsigned ingredients, unsigned num_statements);

/* Shaders that only stretch the texture of the first unit over the picture. `target` is TGSI's, and
 * `face` chooses a cube's face or a place among the slices. */
struct selftest_shaders selftest_show_texture(struct gir_arena *arena, const char *target,
                                              unsigned face);
