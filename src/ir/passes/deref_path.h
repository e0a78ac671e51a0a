/* Where each deref points, as a constant offset into its variable plus variable indices. */
#pragma once

#include "ir/rewrite.h"

/* What an offset counts. */
enum gir_measure { GIR_IN_SLOTS, GIR_IN_SAMPLERS, GIR_MEASURE_COUNT };

struct gir_path {
   uint32_t variable;
   uint32_t offsets[GIR_MEASURE_COUNT]; /* with each variable index at 0 */
   gir_def indexed;   /* the last deref on the way with a variable index into an array; or 0 */
   gir_def component; /* the deref itself, if it is one into a vector; or 0 */
   bool out_of_range; /* a constant index was, and counts as 0 */
};

/* Returns the path of each live deref, by def; or NULL after an error. */
struct gir_path *gir_find_paths(const struct gir_rewriter *rw);

/* The vectors or samplers that an access may touch. Each axis at least doubles their number. */
enum { GIR_MAX_AXES = 32 };

struct gir_region {
   uint32_t offset;
   bool out_of_range;
   unsigned num_axes;
   struct gir_axis {
      struct gir_src index;
      uint32_t stride, length;
   } axes[GIR_MAX_AXES];
};

/* With `rewritten` the indices are the new ones, and those that became constant leave no axis. */
void gir_find_region(const struct gir_rewriter *rw, const struct gir_path *paths, gir_def deref,
                     enum gir_measure measure, bool rewritten, struct gir_region *region);

/* Sums the axes, and gives the least bound on the sum. GIR_NO_SRC if there are none. */
struct gir_src gir_region_offset(struct gir_builder *b, const struct gir_region *region,
                                 uint32_t *range);

static inline bool gir_is_temporary(const struct gir_variable *variable)
{
   return variable->mode == GIR_MODE_FUNCTION_TEMP || variable->mode == GIR_MODE_SHADER_TEMP;
}

static inline bool gir_fits_slot(const struct gir_type *vector)
{
   return vector->length <= 4 && (vector->bit_size == 32 || vector->bit_size == 1);
}

/* The type that a deref points to. */
static inline const struct gir_type *gir_pointee(const struct gir_rewriter *rw, gir_def deref)
{
   const uint32_t *words = gir_words(rw->old, gir_instr(rw->old, deref));
   return gir_type(rw->b->shader, words[GIR_DEREF_WORD_TYPE]);
}

/* The vector that a load or store works on, even if it takes only a component. */
static inline const struct gir_type *gir_vector_at(const struct gir_rewriter *rw,
                                                   const struct gir_path *paths, gir_def deref)
{
   gir_def component = paths[deref].component;
   return gir_pointee(rw,
                      component ? gir_srcs(rw->old, gir_instr(rw->old, component))[0].def : deref);
}
