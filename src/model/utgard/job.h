/* Runs the Mali-400/450's jobs, from the frames that the kernel is given.
 *
 * Any words are safe. Whatever would stop the real GPU, and whatever is not known to work on it,
 * ends the job with a diagnostic that names the structure, its address and the word. */
#pragma once

#include "model/common/memory.h"
#include "util/diag.h"

/* Roughly what a board does before the kernel gives up on it, in fragment instructions. */
#define MALI_TIME_LIMIT (UINT64_C(1) << 32)

struct mali_job {
   const struct model_memory *memory;
   struct gir_arena *arena;
   struct gir_diag *diag;
   bool is_mali450;
   uint64_t time_limit;
   const char *defect; /* a PP operation that is to go wrong, or NULL */

   uint64_t time, executed; /* out: all work, and the shaders' instructions alone */
};

/* The caller has checked what the kernel checks. */
bool mali_run_gp(struct mali_job *job, const uint32_t *frame);
bool mali_run_pp(struct mali_job *job, const uint32_t *frame);
