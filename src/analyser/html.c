#include "analyser/html.h"

void an_print_between(struct gir_text *out, const char *before, const char *text, const char *after)
{
   gir_text_append(out, before, strlen(before));
   for (size_t length; *text; text += length) {
      length = strcspn(text, "<>&\"'");
      gir_text_append(out, text, length);
      if (text[length])
         gir_text_printf(out, "&#%d;", text[length++]);
   }
   gir_text_append(out, after, strlen(after));
}
