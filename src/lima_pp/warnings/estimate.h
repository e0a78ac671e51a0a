/* What each lane of a shader's values may come to, and what it is made from.
 *
 * A range here is one that the lane can be expected to cover, not a proof that it stays inside. So
 * it serves warnings, and no optimisation. */
#pragma once

#include "ir/shader.h"

/* The frame that gl_FragCoord is taken to span. */
enum { PP_USUAL_WIDTH = 1920, PP_USUAL_HEIGHT = 1080 };

/* Arithmetic hands these on. */
enum pp_trait {
   PP_ON_GPU = 1 << 0, /* and so in fp16; the host runs the preamble in fp32 */
   PP_OF_VARYING = 1 << 1,
   PP_OF_POSITION = 1 << 2,
   PP_OF_SINE = 1 << 3,
};

struct pp_estimate {
   double least, most;                  /* infinite where nothing is known */
   unsigned traits;                     /* enum pp_trait */
   const struct gir_variable *variable; /* the varying or uniform that it is, unchanged; or NULL */
};

struct pp_estimates {
   const struct gir_shader *shader;
   bool has_preamble;
   struct pp_estimate (*of_defs)[GIR_MAX_SWIZZLE];
};

/* For a shader after gir_optimize(). It knows nothing yet. */
struct pp_estimates pp_start_estimates(const struct gir_shader *shader, bool has_preamble);

/* Call it for each def in turn. */
void pp_estimate_def(struct pp_estimates *estimates, gir_def def);

struct pp_estimate pp_estimate_of(const struct pp_estimates *estimates, struct gir_src src,
                                  unsigned lane);

/* Makes a def's range unknown, so that nothing made from it seems to go wrong too. */
void pp_forget_range(struct pp_estimates *estimates, gir_def def);

/* The greatest magnitude that it is known to reach; 0 if there is none. */
double pp_reach(struct pp_estimate x);
