/* The scanner of the assemblers. It never reads past the end of the text. */
#include "isa/scan.h"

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

static size_t name_length(const struct isa_scanner *s)
{
   size_t length = 0;
   while (s->at + length < s->end && is_name_char(s->at[length]))
      length++;
   return length;
}

static void advance(struct isa_scanner *s, size_t length)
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

struct isa_scanner isa_scan_start(struct isa_source source, struct gir_diag *diag)
{
   static const char byte_order_mark[] = "\xef\xbb\xbf";
   const char *text = source.length ? source.text : "";
   struct isa_scanner s = { text, text + source.length, .line = 1, source.file, diag };
   if (isa_scan_peek(&s, byte_order_mark))
      s.at += strlen(byte_order_mark);
   s.line_start = s.at;
   advance(&s, 0);
   return s;
}

struct gir_place isa_scan_place(const struct isa_scanner *s)
{
   return (struct gir_place){ s->file, s->line, s->at - s->line_start + 1 };
}

void isa_scan_fail(struct isa_scanner *s, struct gir_place place, const char *format, ...)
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

void isa_scan_expected(struct isa_scanner *s, const char *what)
{
   struct gir_place place = isa_scan_place(s);
   int shown = (int)GIR_MIN(GIR_MAX(name_length(s), 1), 40);
   if (s->at == s->end || *s->at == '\n')
      isa_scan_fail(s, place, "expected %s, found the end of the line", what);
   else if (!isgraph((unsigned char)*s->at))
      isa_scan_fail(s, place, "expected %s, found byte 0x%02x", what, (unsigned char)*s->at);
   else
      isa_scan_fail(s, place, "expected %s, found '%.*s'", what, shown, s->at);
}

bool isa_scan_peek(const struct isa_scanner *s, const char *word)
{
   size_t length = strlen(word), left = s->end - s->at;
   if (length > left || memcmp(s->at, word, length) != 0)
      return false;
   return length == left || !is_name_char(word[length - 1]) || !is_name_char(s->at[length]);
}

bool isa_scan_accept(struct isa_scanner *s, const char *word)
{
   if (!isa_scan_peek(s, word))
      return false;
   advance(s, strlen(word));
   return true;
}

void isa_scan_expect(struct isa_scanner *s, const char *word)
{
   if (!isa_scan_accept(s, word)) {
      struct gir_text quoted = { .arena = s->diag->log.arena };
      gir_text_printf(&quoted, "'%s'", word);
      isa_scan_expected(s, gir_text_string(&quoted));
   }
}

int isa_scan_accept_any(struct isa_scanner *s, const char *const *words, size_t count)
{
   int found = -1;
   size_t length = 0;
   for (size_t i = 0; i < count; i++) {
      if (words[i] && isa_scan_peek(s, words[i]) && strlen(words[i]) > length) {
         found = (int)i;
         length = strlen(words[i]);
      }
   }
   advance(s, length);
   return found;
}

bool isa_scan_line_ends(struct isa_scanner *s)
{
   bool any = false;
   while (isa_scan_accept(s, "\n"))
      any = true;
   return any || s->at == s->end;
}

bool isa_scan_accept_prefix(struct isa_scanner *s, const char *letters)
{
   size_t length = strlen(letters);
   if (name_length(s) <= length || memcmp(s->at, letters, length) != 0 ||
       !isdigit((unsigned char)s->at[length]))
      return false;
   advance(s, length);
   return true;
}

struct isa_name isa_scan_name(struct isa_scanner *s, const char *what)
{
   struct isa_name name = { s->at, name_length(s), isa_scan_place(s) };
   if (!name.length)
      isa_scan_expected(s, what);
   advance(s, name.length);
   return name;
}

bool isa_scan_accept_label(struct isa_scanner *s, struct isa_name *name)
{
   size_t length = name_length(s);
   if (!length || s->at + length == s->end || s->at[length] != ':')
      return false;
   *name = isa_scan_name(s, "a label");
   return isa_scan_accept(s, ":");
}

/* The C library wants a null at the end, and would skip over a line end. */
static void copy_number(const struct isa_scanner *s, char number[LONGEST_NUMBER + 1])
{
   size_t length = 0;
   for (; length < LONGEST_NUMBER && s->at + length < s->end; length++) {
      if (!isgraph((unsigned char)s->at[length]))
         break;
      number[length] = s->at[length];
   }
   number[length] = '\0';
}

int64_t isa_scan_integer(struct isa_scanner *s, const char *what, int64_t min, int64_t max)
{
   char number[LONGEST_NUMBER + 1], *end;
   copy_number(s, number);
   int64_t value = strtoll(number, &end, strncmp(number, "0x", 2) ? 10 : 16);
   if (end == number)
      isa_scan_expected(s, what);
   else if (value < min || value > max)
      isa_scan_fail(s, isa_scan_place(s), "expected %s from %" PRId64 " to %" PRId64 ", found %.*s",
                    what, min, max, (int)(end - number), number);
   if (s->failed)
      return 0;
   advance(s, end - number);
   return value;
}

uint16_t isa_scan_half(struct isa_scanner *s)
{
   char number[LONGEST_NUMBER + 1], *end;
   copy_number(s, number);
   uint16_t half = gir_float_to_half(strtof(number, &end));
   *end = '\0';
   if (end == number)
      isa_scan_expected(s, "a number");
   else if (isinf(gir_half_to_float(half)) && !strcasestr(number, "inf"))
      isa_scan_fail(s, isa_scan_place(s), "%s is too large for fp16", number);
   else
      advance(s, end - number);
   return half;
}
