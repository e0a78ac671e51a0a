/* The state that a variant of a shader has built in, and the passes that build it in.
 *
 * A key is hashed as bytes, so it has no padding, and whatever does not apply is 0. State that is
 * only a number goes into extra uniforms instead, after the shader's own. */
#pragma once

#include "ir/builder.h"
#include "pipe/common/driver.h"

struct pipe_unit_key {
   uint8_t swizzles, swizzle[4]; /* enum gallite_swizzle */
   uint8_t compares, compare;    /* enum gallite_compare */
   uint8_t decodes_srgb;
   uint8_t border_axes, clamped_axes; /* masks: where the shader blends the border in; GL_CLAMP */
   uint8_t min_linear, mag_linear;    /* with either of those, or a stack */

   uint8_t stacked;         /* see stack.h */
   uint8_t wrap[3], levels; /* of a stack. A lookup reads 0 (the first), 1 or 2 levels. */
};

struct pipe_key {
   struct pipe_unit_key units[PIPE_MAX_UNITS];
   uint8_t on_cpu, clamps_colors; /* vertex stage */

   uint8_t tests_alpha, alpha_compare;
   uint8_t stipples, stipple_unit;
   uint8_t rounds_points;
   uint8_t drops_depth;
   uint8_t draws_white;
};

/* The extra uniforms of a texture unit. */
enum pipe_unit_uniform {
   PIPE_UNIFORM_SIZE,      /* of the view's first level */
   PIPE_UNIFORM_FULL_SIZE, /* of level 0 */
   PIPE_UNIFORM_INVERSE,   /* 1 / the image's width and height */
   PIPE_UNIFORM_BORDER,
   PIPE_UNIFORM_LOD, /* least, greatest, bias, and the first level */
   PIPE_UNIT_UNIFORMS
};

/* Counted from the first extra one, which has the alpha test's reference in x. */
static inline uint32_t pipe_unit_uniform(uint32_t unit, enum pipe_unit_uniform which)
{
   return 1 + unit * PIPE_UNIT_UNIFORMS + which;
}

struct pipe_lowering {
   const struct pipe_key *key;
   const struct pipe_caps *caps;
   uint32_t first_extra, num_extra; /* uniforms */
};

bool pipe_lower(struct gir_shader *shader, const struct pipe_lowering *lowering);

/* ---- Between the passes' files ---- */

struct gir_src pipe_load_extra(struct gir_builder *b, const struct pipe_lowering *lowering,
                               uint32_t index);

/* A boolean. */
struct gir_src pipe_build_compare(struct gir_builder *b, enum gallite_compare compare,
                                  struct gir_src left, struct gir_src right);

struct gir_src pipe_lower_lookup(struct gir_builder *b, const struct pipe_lowering *lowering,
                                 struct gir_tex tex);

/* `tex` has no projector. A border reads as the edge. */
struct gir_src pipe_look_up_stack(struct gir_builder *b, const struct pipe_lowering *lowering,
                                  const struct gir_tex *tex);
