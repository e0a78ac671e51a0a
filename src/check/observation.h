/* All that a run of any stage leaves behind, as one list of words. */
#pragma once

#include "check/reference.h"
#include "check/world.h"

/* Each invocation has a word for how it ended, its outputs, and its first effects. Memory follows.
 */
struct check_layout {
   struct check_world *world;
   uint32_t num_words;
};

struct check_layout check_lay_out(const struct check_reference *source);

/* `noise` may be NULL. After more than `max_steps`, returns false and leaves all undefined. */
bool check_observe(const struct check_reference *shader, const struct check_layout *layout,
                   const struct check_scene *scene, struct check_noise *noise, uint32_t max_steps,
                   struct check_word *words);

const char *check_word_name(const struct check_layout *layout, uint32_t index,
                            struct gir_arena *arena);
