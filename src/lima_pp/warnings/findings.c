#include "lima_pp/warnings/findings.h"

#include <stdlib.h>

const char *const pp_warning_names[PP_WARNING_COUNT] = {
   [PP_WARN_COORDINATE] = "fp16-coordinate",
   [PP_WARN_HIGHP] = "fp16-highp",
   [PP_WARN_RANGE] = "fp16-range",
};

struct pp_finding {
   struct gir_place place;
   enum pp_warning warning;
   const char *format; /* tells the findings on one line apart */
   const char *text;
   uint32_t order;
};

void pp_find(struct pp_findings *findings, enum pp_warning warning, struct gir_place place,
             const char *format, ...)
{
   if (!(findings->wanted >> warning & 1))
      return;
   struct gir_text text = { findings->arena };
   va_list args;
   va_start(args, format);
   gir_text_vprintf(&text, format, args);
   va_end(args);
   struct pp_finding finding = { place, warning, format, gir_text_string(&text),
                                 findings->all.count };
   *GIR_PUSH(findings->arena, findings->all) = finding;
}

static int compare_lines(struct gir_place a, struct gir_place b)
{
   int order = strcmp(a.file ? a.file : "", b.file ? b.file : "");
   uint32_t at_a = a.line ? a.line : a.word, at_b = b.line ? b.line : b.word;
   return order ? order : (at_a > at_b) - (at_a < at_b);
}

static int compare_findings(const void *left, const void *right)
{
   const struct pp_finding *a = left, *b = right;
   int order = compare_lines(a->place, b->place);
   return order ? order : (a->order > b->order) - (a->order < b->order);
}

/* Inlining and unrolling repeat a line, and its findings with it. */
void pp_report_findings(struct pp_findings *findings, struct gir_diag *diag)
{
   struct pp_finding *all = findings->all.items;
   if (findings->all.count)
      qsort(all, findings->all.count, sizeof(*all), compare_findings);

   for (uint32_t i = 0, first = 0, told = 0; i < findings->all.count; i++) {
      if (compare_lines(all[first].place, all[i].place) != 0)
         first = told = i;
      uint32_t twin = first;
      while (twin < told && all[twin].format != all[i].format)
         twin++;
      if (twin < told)
         continue;
      gir_warn(diag, all[i].place, "%s [-W%s]", all[i].text, pp_warning_names[all[i].warning]);
      all[told++] = all[i];
   }
}
