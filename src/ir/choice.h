/* Values that a boolean chooses between two constants: masks, `b2i`, `b2f` and selects of
 * constants, in any mixture through a `vec`. Untyped code keeps its booleans in these, and an
 * operation on one can be done on the constants instead. */
#pragma once

#include "ir/builder.h"

struct gir_choice {
   unsigned num_lanes, bit_size;
   struct gir_src conditions[GIR_MAX_SWIZZLE]; /* GIR_NO_SRC for a lane that is constant */
   uint64_t values[2][GIR_MAX_SWIZZLE];        /* by the condition's value, then by lane */
};

bool gir_match_choice(const struct gir_impl *impl, struct gir_src src, struct gir_choice *choice);

/* Whether every lane is 0 or one other value, which is then `*truth`, and is so when its condition
 * holds. The second gives those conditions. */
bool gir_choice_is_flag(const struct gir_choice *choice, uint64_t *truth);
struct gir_src gir_choice_conditions(struct gir_builder *b, const struct gir_choice *choice);

/* `truth` where the condition holds and 0 elsewhere, in the cheapest spelling. */
struct gir_src gir_build_flag(struct gir_builder *b, struct gir_src condition, uint64_t truth,
                              unsigned bit_size);

/* A lanewise `op` as one choice, if its sources are choices that agree on each lane's condition.
 * Otherwise GIR_NO_SRC. */
struct gir_src gir_fold_choices(struct gir_builder *b, enum gir_op op, unsigned bit_size,
                                const struct gir_choice *srcs);
