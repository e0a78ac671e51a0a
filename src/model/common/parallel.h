/* Runs independent tasks, such as tiles, on several cores.
 *
 * Threads last only for the call. A model is preloaded into programs that fork and that count on
 * being idle, and a pool such as OpenMP's hangs in the child and spins between jobs. */
#pragma once

#include <stdbool.h>

#define MODEL_MAX_WORKERS 8

/* No two tasks run at once with the same `worker`, so it can pick scratch memory. */
typedef bool model_task(void *data, unsigned worker, unsigned index);

struct model_failure {
   bool failed;
   unsigned worker, index;
};

/* Tasks start in order, and none starts once one has given false. The failure given back is that of
 * the lowest index, whatever the timing, and was its worker's last task. A thread costs about as
 * much as shading a thousand pixels, so pass `worthwhile` = false for less work than that. */
struct model_failure model_run_parallel(model_task *task, void *data, unsigned count,
                                        bool worthwhile);
