/* The scanner of the assembler. It never reads past the end of the text. */
#include "lima_pp/isa/scan.h"

#include "util/half.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define LONGEST_NUMBER 63

static bool is_name_char(char c)
{
   return isalnum((unsigned char)c) || c == '_';
}

static size_t name_length(const struct pp_scanner *s)
{
   size_t length = 0;
   while (s->at + length < s->end && is_name_char(s->at[length]))
      length++;
   return length;
}

static void advance(struct pp_scanner *s, size_t length)
{
   if (length && *s->at == '\n') {
      s->line++;
      s->line_start = s->at + 1;
   }
   s->at += length;
   while (s->at < s->end && (*s->at == ' ' || *s->at == '\t' || *s->at == '\r'))
      s->at++;
   if (s->at < s->end && *s->at == ';') {
      const char *line_end = memchr(s->at, '\n', s->end - s->at);
      s->at = line_end ? line_end : s->end;
   }
}

struct pp_scanner pp_scan_start(struct pp_assembly source, struct gir_diag *diag)
{
   static const char byte_order_mark[] = "\xef\xbb\xbf";
   const char *text = source.length ? source.text : "";
   struct pp_scanner s = { text, text + source.length, .line = 1, source.file, diag };
   if (pp_scan_peek(&s, byte_order_mark))
      s.at += strlen(byte_order_mark);
   s.line_start = s.at;
   advance(&s, 0);
   return s;
}

struct gir_place pp_scan_place(const struct pp_scanner *s)
{
   return (struct gir_place){ s->file, s->line, s->at - s->line_start + 1 };
}

void pp_scan_fail(struct pp_scanner *s, struct gir_place place, const char *format, ...)
{
   if (s->failed)
      return;
   s->failed = true;
   s->at = s->end;

   va_list args;
   va_start(args, format);
   gir_vfail(s->diag, place, GALLITE_ERROR_SYNTAX, format, args);
   va_end(args);
}

void pp_scan_expected(struct pp_scanner *s, const char *what)
{
   struct gir_place place = pp_scan_place(s);
   int shown = (int)GIR_MIN(GIR_MAX(name_length(s), 1), 40);
   if (s->at == s->end || *s->at == '\n')
      pp_scan_fail(s, place, "expected %s, found the end of the line", what);
   else if (!isgraph((unsigned char)*s->at))
      pp_scan_fail(s, place, "expected %s, found byte 0x%02x", what, (unsigned char)*s->at);
   else
      pp_scan_fail(s, place, "expected %s, found '%.*s'", what, shown, s->at);
}

bool pp_scan_peek(const struct pp_scanner *s, const char *word)
{
   size_t length = strlen(word), left = s->end - s->at;
   if (length > left || memcmp(s->at, word, length) != 0)
      return false;
   return length == left || !is_name_char(word[length - 1]) || !is_name_char(s->at[length]);
}

bool pp_scan_accept(struct pp_scanner *s, const char *word)
{
   if (!pp_scan_peek(s, word))
      return false;
   advance(s, strlen(word));
   return true;
}

void pp_scan_expect(struct pp_scanner *s, const char *word)
{
   if (!pp_scan_accept(s, word)) {
      struct gir_text quoted = { .arena = s->diag->log.arena };
      gir_text_printf(&quoted, "'%s'", word);
      pp_scan_expected(s, gir_text_string(&quoted));
   }
}

int pp_scan_accept_any(struct pp_scanner *s, const char *const *words, size_t count)
{
   int found = -1;
   size_t length = 0;
   for (size_t i = 0; i < count; i++) {
      if (words[i] && pp_scan_peek(s, words[i]) && strlen(words[i]) > length) {
         found = (int)i;
         length = strlen(words[i]);
      }
   }
   advance(s, length);
   return found;
}

struct pp_name pp_scan_name(struct pp_scanner *s, const char *what)
{
   struct pp_name name = { s->at, name_length(s), pp_scan_place(s) };
   if (!name.length)
      pp_scan_expected(s, what);
   advance(s, name.length);
   return name;
}

bool pp_scan_accept_label(struct pp_scanner *s, struct pp_name *name)
{
   size_t length = name_length(s);
   if (!length || s->at + length == s->end || s->at[length] != ':')
      return false;
   *name = pp_scan_name(s, "a label");
   return pp_scan_accept(s, ":");
}

/* The C library wants a null at the end, and would skip over a line end. */
static void copy_number(const struct pp_scanner *s, char number[LONGEST_NUMBER + 1])
{
   size_t length = 0;
   for (; length < LONGEST_NUMBER && s->at + length < s->end; length++) {
      if (!isgraph((unsigned char)s->at[length]))
         break;
      number[length] = s->at[length];
   }
   number[length] = '\0';
}

int64_t pp_scan_integer(struct pp_scanner *s, const char *what, int64_t min, int64_t max)
{
   char number[LONGEST_NUMBER + 1], *end;
   copy_number(s, number);
   int64_t value = strtoll(number, &end, strncmp(number, "0x", 2) ? 10 : 16);
   if (end == number)
      pp_scan_expected(s, what);
   else if (value < min || value > max)
      pp_scan_fail(s, pp_scan_place(s), "expected %s from %" PRId64 " to %" PRId64 ", found %.*s",
                   what, min, max, (int)(end - number), number);
   if (s->failed)
      return 0;
   advance(s, end - number);
   return value;
}

uint16_t pp_scan_half(struct pp_scanner *s)
{
   char number[LONGEST_NUMBER + 1], *end;
   copy_number(s, number);
   uint16_t half = gir_float_to_half(strtof(number, &end));
   *end = '\0';
   if (end == number)
      pp_scan_expected(s, "a number");
   else if (isinf(gir_half_to_float(half)) && !strcasestr(number, "inf"))
      pp_scan_fail(s, pp_scan_place(s), "%s is too large for fp16", number);
   else
      advance(s, end - number);
   return half;
}
