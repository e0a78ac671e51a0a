/* Matches the patterns of `check`, `check-not` and `error` lines. */
#include "runner.h"

#include <stdlib.h>

struct attempt {
   struct matcher *matcher;
   struct gir_arena *arena;
   const char *pattern_end;
   bool bind;
};

static bool matches(const struct attempt *a, const char *pattern, const char *text);

static bool matches_def(const struct attempt *a, const char *pattern, const char *text)
{
   struct gir_name name = { pattern };
   while (gir_is_word_char(pattern[name.length]))
      name.length++;

   char *rest;
   uint32_t number = strtoul(text, &rest, 10);
   uint32_t bound = *gir_names_at(&a->matcher->bindings, a->arena, name);
   if (bound && bound != number)
      return false;

   *gir_names_at(&a->matcher->bindings, a->arena, name) = number;
   bool found = matches(a, pattern + name.length, rest);
   if (!found || !a->bind)
      *gir_names_at(&a->matcher->bindings, a->arena, name) = bound;
   return found;
}

/* No match starts or ends inside a word: `if` is not found in `endif`, nor `1.0` in `1.05`. */
static bool matches_anywhere(const struct attempt *a, const char *pattern, const char *line)
{
   for (const char *text = line;; text++) {
      bool in_word = text > line && gir_is_word_char(text[-1]) && gir_is_word_char(*text);
      if (!in_word && matches(a, pattern, text))
         return true;
      if (!*text || *text == '\n')
         return false;
   }
}

static bool matches(const struct attempt *a, const char *pattern, const char *text)
{
   for (; pattern < a->pattern_end; pattern++, text++) {
      if (strncmp(pattern, "...", strlen("...")) == 0)
         return matches_anywhere(a, pattern + strlen("..."), text);
      if (*pattern != *text)
         return false;
      if (*pattern == '%' && *(text + 1) <= '9' && gir_is_word_char(pattern[1]))
         return matches_def(a, pattern + 1, text + 1);
   }
   return !gir_is_word_char(pattern[-1]) || !gir_is_word_char(*text);
}

const char *find_line(struct matcher *matcher, struct gir_scanner *pattern, const char *end,
                      bool bind)
{
   gir_scan_peek(pattern);
   struct attempt attempt = { matcher, pattern->arena, pattern->end, bind };
   while (attempt.pattern_end > pattern->at && strchr(" \r", attempt.pattern_end[-1]))
      attempt.pattern_end--;

   for (const char *line = matcher->next; line < end; line = strchrnul(line, '\n') + 1) {
      if (matches_anywhere(&attempt, pattern->at, line))
         return line;
   }
   return NULL;
}
