/* The two halves of the GP. On the GPU they run side by side. Here the VS finishes first, which
 * gives the same result as long as no two draws share their vertices' memory. */
#pragma once

#include "lima_pp/regs/gp_job.h"
#include "model/utgard/reader.h"

/* What the VS tells the PLBU of one draw, through the semaphores. */
struct gp_handover {
   bool indexed, has_point_sizes;
   uint32_t point_sizes;
};

struct gp_job {
   struct mali_job *job;
   const uint32_t *frame;
   GIR_ARRAY(struct gp_handover) handovers;
};

typedef void gp_command(void *state, const struct mali_reader *r, const uint32_t *words);

/* Runs the stream that starts at this word of the frame, up to its end or the first fault. */
bool gp_run_stream(const struct gp_job *gp, enum mali_gp_frame_word start, const char *name,
                   gp_command *run, void *state);

bool gp_run_vs(struct gp_job *gp);
bool gp_run_plbu(const struct gp_job *gp);

#define GP_ONLY(r, words, ...) \
   MALI_ONLY(r, words, MALI_COMMAND_WORDS, MALI_COMMAND_KIND, __VA_ARGS__)
#define GP_VALUE MALI_WORD(0)
