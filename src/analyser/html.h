/* Text in an HTML page. */
#pragma once

#include "util/text.h"

/* Appends markup, text, and more markup. The text stays text, between tags or in quotes. */
void an_print_between(struct gir_text *out, const char *before, const char *text,
                      const char *after);
