/* Runs command streams on an Adreno 2xx.
 *
 * Another process may run between any two submissions, so each starts with no registers set and
 * with rubbish in GMEM. Whatever would hang a board, reach the wrong memory, or rely on a register
 * or value that no open driver has used is a fault, which names its packet. No stream is unsafe. */
#pragma once

#include "model/common/memory.h"
#include "util/diag.h"

struct a2xx_stream {
   uint32_t address, words;
};

struct a2xx_submission {
   unsigned gpu_id; /* one of A2XX_CHIPS */
   struct model_memory readable, writable;
   const struct a2xx_stream *streams;
   unsigned stream_count;
   const char *defect; /* if not NULL, an operation that pixel programs get wrong */
   bool excuses_mesa;  /* see excuses.c */

   /* Out: ALU and fetch instructions, for each vertex shaded and each pixel covered. */
   uint64_t vertex_instructions, pixel_instructions;
};

/* Stops at the first fault. The arena must be guarded. */
bool a2xx_run_submission(struct a2xx_submission *submission, struct gir_arena *arena,
                         struct gir_diag *diag);
