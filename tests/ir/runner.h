/* The two kinds of directive that have files of their own. Both report through the scanner. */
#pragma once

#include "ir/interp/interp.h"
#include "ir/text/scan.h"

struct matcher {
   const char *next;          /* the first line after the last match */
   struct gir_names bindings; /* the number of the def that each `%name` stands for */
};

/* The start of the first line in [matcher->next, end) that holds the rest of the scanner's input,
 * or NULL. */
const char *find_line(struct matcher *matcher, struct gir_scanner *pattern, const char *end,
                      bool bind);

/* Passes may give an undefined value any meaning, so what is undefined is checked before them. */
void check_run(struct gir_scanner *s, const struct gir_shader *shader, bool after_passes);
