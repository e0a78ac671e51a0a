#include "util/diag.h"

#include <inttypes.h>

GIR_PRINTF(4, 0)
static void report(struct gir_text *log, struct gir_place place, const char *severity,
                   const char *format, va_list args)
{
   gir_text_printf(log, "%s:", place.file ? place.file : "gallite");
   if (place.in_binary)
      gir_text_printf(log, "word %" PRIu32 ":", place.word);
   if (place.line)
      gir_text_printf(log, "%" PRIu32 ":%" PRIu32 ":", place.line, place.column ? place.column : 1);
   gir_text_printf(log, " %s: ", severity);
   gir_text_vprintf(log, format, args);
   gir_text_append(log, "\n", 1);
}

bool gir_vfail(struct gir_diag *diag, struct gir_place place, enum gallite_error error,
               const char *format, va_list args)
{
   if (!diag->error)
      diag->error = error;
   report(&diag->log, place, "error", format, args);
   return false;
}

bool gir_fail(struct gir_diag *diag, struct gir_place place, enum gallite_error error,
              const char *format, ...)
{
   va_list args;
   va_start(args, format);
   gir_vfail(diag, place, error, format, args);
   va_end(args);
   return false;
}

bool gir_fail_limit(struct gir_diag *diag, struct gir_place place, const char *what, uint64_t needs,
                    uint64_t limit)
{
   return gir_fail(diag, place, GALLITE_ERROR_LIMIT, "%s: needs %" PRIu64 ", the limit is %" PRIu64,
                   what, needs, limit);
}

void gir_warn(struct gir_diag *diag, struct gir_place place, const char *format, ...)
{
   va_list args;
   va_start(args, format);
   report(&diag->log, place, "warning", format, args);
   va_end(args);
}
