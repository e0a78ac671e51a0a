#include "cli/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

struct cli_progress cli_progress_start(size_t total)
{
   const char *terminal = getenv("TERM");
   bool is_dumb = terminal && strcmp(terminal, "dumb") == 0;
   struct cli_progress progress = { isatty(STDERR_FILENO) && !is_dumb, .total = total };
   cli_progress_show(&progress, 0, 0);
   return progress;
}

void cli_progress_show(struct cli_progress *progress, size_t done, size_t failed)
{
   if (!progress->enabled)
      return;
   fprintf(stderr, ERASE_LINE "[%zu/%zu] %zu failed", done, progress->total, failed);
   progress->visible = true;
}

void cli_progress_hide(struct cli_progress *progress)
{
   if (progress->visible)
      fputs(ERASE_LINE, stderr);
   progress->visible = false;
}
