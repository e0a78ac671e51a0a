/* Runs jobs, and takes the place of the kernel's log. */
#include "model/drm/environment.h"
#include "model/drm/file.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define MAX_FAULTS_SHOWN 10

GIR_PRINTF(2, 3)
static void append_line(const char *variable, const char *format, ...)
{
   const char *path = getenv(variable);
   int fd = path ? open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666) : -1;
   if (fd < 0)
      return;
   va_list args;
   va_start(args, format);
   vdprintf(fd, format, args);
   va_end(args);
   close(fd);
}

struct job {
   drm_job *work;
   void *data;
   struct gir_diag diag;
   bool succeeded;
};

static void run_guarded(void *data)
{
   struct job *job = data;
   job->succeeded = job->work(job->data, job->diag.log.arena, &job->diag);
}

bool drm_run_job(struct drm_file *file, const char *kind, drm_job *work, void *data)
{
   struct job job = { work, data, { .log.arena = &file->arena } };
   gir_arena_reset(&file->arena);
   file->jobs++;
   bool finished = gir_arena_guard(&file->arena, run_guarded, &job);
   if (finished && job.succeeded)
      return true;

   char line[1024];
   const char *cause = finished ? gir_text_string(&job.diag.log) : "the model ran out of memory";
   snprintf(line, sizeof(line), "%s model: fault in job %u (%s): %.*s", file->kernel->chip,
            file->jobs, kind, (int)strcspn(cause, "\n"), cause);
   if (++file->faults <= MAX_FAULTS_SHOWN)
      dprintf(STDERR_FILENO, "%s\n", line);
   append_line(MODEL_ENV_FAULTS, "%s\n", line);
   return false;
}

void drm_report_frame(struct drm_file *file, uint64_t vertex_instructions,
                      uint64_t fragment_instructions)
{
   append_line(MODEL_ENV_STATISTICS,
               "frame %u: %" PRIu64 " vertex instructions, %" PRIu64 " fragment instructions\n",
               ++file->frames, vertex_instructions, fragment_instructions);
}
