/* A screen's latest failure. */
#include "pipe/common/screen.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum gallite_error gallite_screen_error(const struct gallite_screen *screen, const char **message)
{
   if (message)
      *message = screen->error ? screen->message : "";
   return screen->error;
}

bool pipe_fail(struct gallite_screen *screen, enum gallite_error error, const char *format, ...)
{
   va_list args;
   va_start(args, format);
   vsnprintf(screen->message, sizeof(screen->message), format, args);
   va_end(args);
   screen->error = error;
   return false;
}

bool pipe_fail_errno(struct gallite_screen *screen, const char *what)
{
   return pipe_fail(screen, errno == ENOMEM ? GALLITE_ERROR_OUT_OF_MEMORY : GALLITE_ERROR_DEVICE,
                    "%s: %s", what, strerror_l(errno, screen->c_locale));
}

bool pipe_fail_memory(struct gallite_screen *screen)
{
   return pipe_fail(screen, GALLITE_ERROR_OUT_OF_MEMORY, "out of memory");
}

bool pipe_fail_limit(struct gallite_screen *screen, const char *what, uint64_t needs,
                     uint64_t limit)
{
   return pipe_fail(screen, GALLITE_ERROR_LIMIT, "%s: needs %" PRIu64 ", the limit is %" PRIu64,
                    what, needs, limit);
}

void *pipe_calloc(struct gallite_screen *screen, size_t count, size_t size)
{
   void *memory = calloc(GIR_MAX(count, 1), size);
   if (!memory)
      pipe_fail_memory(screen);
   return memory;
}

bool pipe_check_zeros(struct gallite_screen *screen, const uint32_t *words, size_t count)
{
   for (size_t i = 0; i < count; i++) {
      if (words[i])
         return pipe_fail_argument(screen, "a reserved word is not 0");
   }
   return true;
}

void pipe_run_compiler(struct gallite_screen *screen, struct gir_diag *diag,
                       void (*work)(void *data), void *data)
{
   locale_t callers = uselocale(screen->c_locale);
   if (!gir_arena_guard(diag->log.arena, work, data))
      diag->error = GALLITE_ERROR_OUT_OF_MEMORY;
   uselocale(callers);
}

bool pipe_fail_diag(struct gallite_screen *screen, const struct gir_diag *diag)
{
   if (diag->error == GALLITE_ERROR_OUT_OF_MEMORY)
      return pipe_fail_memory(screen);

   const char *log = gir_text_string(&diag->log);
   int length = (int)GIR_MIN(strlen(log), sizeof(screen->message));
   length -= length && log[length - 1] == '\n';
   return pipe_fail(screen, diag->error, "%.*s", length, log);
}

bool pipe_check_stage(struct gallite_screen *screen, enum gallite_stage stage)
{
   return (unsigned)stage < PIPE_STAGES ||
          pipe_fail_argument(screen, "there is no stage %u", stage);
}
