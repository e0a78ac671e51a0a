/* What filling a batch needs of the queue. */
#pragma once

#include "pipe/common/screen.h"

/* Opens the next batch, empty; NULL after a failure. */
struct pipe_queued *pipe_queue_open(struct gallite_screen *screen);

/* Closes the open batch, and runs it unless `discard` is set. */
bool pipe_queue_close(struct gallite_screen *screen, bool discard);
