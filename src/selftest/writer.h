/* A shader as it is being generated: its text, and the values that later statements may read. */
#pragma once

#include "selftest/generate.h"

/* Every lane is from -bound to bound. If `error` is 0, it is a multiple of `step` on any GPU. */
struct selftest_range {
   float bound, step, error;
};

/* A register, or an operand that names one. */
struct selftest_name {
   char text[40];
};

struct selftest_value {
   struct selftest_name name;
   unsigned lanes; /* the first so many are set */
   struct selftest_range range;
   bool unread;
};

struct selftest_operand {
   struct selftest_name name;
   struct selftest_range range;
   uint32_t value; /* its place among the writer's */
};

struct selftest_writer {
   struct check_random *random;
   unsigned ingredients;
   struct gir_text immediates, code;
   unsigned num_immediates, num_temps;

   GIR_ARRAY(struct selftest_value) values; /* those in scope */
   unsigned inexact_left;                   /* how many more the colour's tolerance allows */

   /* The colour comes from these. The hashes are the first values, and always SELFTEST_HASH. */
   unsigned num_hashes;
   struct selftest_name inexact_sum;

   struct selftest_name place; /* whole numbers from 0 to 15, which are linear over the picture */
   unsigned depth;
   bool may_leave; /* inside a loop whose pixels may differ */
};

#define SELFTEST_HASH ((struct selftest_range){ 1, 1.0f / 16 }) /* not negative, and never 1 */
#define SELFTEST_QUARTERS ((struct selftest_range){ 2, 0.25f })
#define SELFTEST_INTERPOLATED ((struct selftest_range){ 2, .error = 0x1p-9f })

enum {
   SELFTEST_FEW_CONSTANTS = 16,
   SELFTEST_ARRAY_LENGTH = 4, /* the local array is the first temporaries */
};

struct selftest_name selftest_name(const char *format, ...) GIR_PRINTF(1, 2);
void selftest_line(struct selftest_writer *w, const char *format, ...) GIR_PRINTF(2, 3);
struct selftest_name selftest_temp(struct selftest_writer *w);
struct selftest_name selftest_vector(struct selftest_writer *w, float x, float y, float z, float a);
struct selftest_name selftest_number(struct selftest_writer *w, float number);

/* The range of a result that the GPU may have rounded. */
struct selftest_range selftest_rounded(struct selftest_range range);

/* Brings a register into scope. Unless it is an input, the colour will depend on it. */
void selftest_define(struct selftest_writer *w, struct selftest_name name, unsigned lanes,
                     struct selftest_range range, bool is_input);

/* Some value, with some swizzle and modifiers. Take it to say that a statement does read it. */
struct selftest_operand selftest_pick(struct selftest_writer *w, bool exact);
const char *selftest_take(struct selftest_writer *w, const struct selftest_operand *operand);
struct selftest_name selftest_pick_hash(struct selftest_writer *w);

/* Folds the unread values from the `first` on into the colour, and takes them all out of scope. */
void selftest_fold(struct selftest_writer *w, uint32_t first);

/* Each adds a statement: the first two in arithmetic.c, and the rest in inputs.c. */
typedef void selftest_adder(struct selftest_writer *w);
selftest_adder selftest_add_arithmetic, selftest_add_function, selftest_add_lookup,
   selftest_add_cube_lookup, selftest_add_biased_lookup, selftest_add_level_lookup,
   selftest_add_gradient_lookup, selftest_add_derivative, selftest_add_built_in,
   selftest_add_indexed_constant, selftest_add_array_access, selftest_add_many_constants;

/* flow.c. A quarter of the statements are of those ingredients that the shader has too. */
void selftest_add_statements(struct selftest_writer *w, unsigned count, unsigned ingredients);
void selftest_add_each_ingredient(struct selftest_writer *w);
