/* The warnings by name, and a list that tells each once for a line, in the order of the source. */
#pragma once

#include "util/diag.h"

enum pp_warning { PP_WARN_COORDINATE, PP_WARN_HIGHP, PP_WARN_RANGE, PP_WARNING_COUNT };

extern const char *const pp_warning_names[PP_WARNING_COUNT];

/* Start with `{ arena, wanted }`. */
struct pp_findings {
   struct gir_arena *arena;
   unsigned wanted; /* a bit for each enum pp_warning */
   GIR_ARRAY(struct pp_finding) all;
};

void pp_find(struct pp_findings *findings, enum pp_warning warning, struct gir_place place,
             const char *format, ...) GIR_PRINTF(4, 5);
void pp_report_findings(struct pp_findings *findings, struct gir_diag *diag);
