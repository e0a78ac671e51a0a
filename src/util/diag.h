/* Collects errors and warnings, each with its place. The first error's code sticks. */
#pragma once

#include "util/text.h"

#include <gallite/gallite.h>

/* Text has a line and perhaps a column, both from 1. Binary input has a word offset instead. */
struct gir_place {
   const char *file;
   uint32_t line, column;
   uint32_t word;
   bool in_binary;
};

/* Start with `{ .log.arena = arena }`. */
struct gir_diag {
   enum gallite_error error;
   struct gir_text log; /* one `file:line:column: error: text` a line */
};

/* Returns false, for `return gir_fail(...)`. */
bool gir_fail(struct gir_diag *diag, struct gir_place place, enum gallite_error error,
              const char *format, ...) GIR_PRINTF(4, 5);
bool gir_vfail(struct gir_diag *diag, struct gir_place place, enum gallite_error error,
               const char *format, va_list args) GIR_PRINTF(4, 0);
bool gir_fail_limit(struct gir_diag *diag, struct gir_place place, const char *what, uint64_t needs,
                    uint64_t limit);
void gir_warn(struct gir_diag *diag, struct gir_place place, const char *format, ...)
   GIR_PRINTF(3, 4);
