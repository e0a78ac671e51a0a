/* A line on a terminal that counts the files done. Anywhere else it shows nothing. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct cli_progress {
   bool enabled, visible;
   size_t total;
};

struct cli_progress cli_progress_start(size_t total);
void cli_progress_show(struct cli_progress *progress, size_t done, size_t failed);

/* Call this before printing anything else, and at the end. */
void cli_progress_hide(struct cli_progress *progress);
