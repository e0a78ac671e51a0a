#include "ir/text/scan.h"

#include "ir/src.h"
#include "ir/validator.h"

struct gir_scanner gir_scan_begin(struct gir_arena *arena, struct gir_diag *diag, const char *file,
                                  const char *text, size_t length)
{
   static const char byte_order_mark[] = "\xef\xbb\xbf";
   size_t mark_length = strlen(byte_order_mark);
   bool marked = length >= mark_length && memcmp(text, byte_order_mark, mark_length) == 0;
   const char *start = marked ? text + mark_length : text;
   return (struct gir_scanner){ arena, diag, file, start, text + length, start, .line = 1 };
}

int gir_scan_peek(struct gir_scanner *s)
{
   while (s->at < s->end && (*s->at == ' ' || *s->at == '\t' || *s->at == '\r'))
      s->at++;
   if (s->at < s->end && *s->at == ';') {
      const char *newline = memchr(s->at, '\n', s->end - s->at);
      s->at = newline ? newline : s->end;
   }
   return s->at < s->end ? (unsigned char)*s->at : '\n';
}

struct gir_place gir_scan_place(struct gir_scanner *s)
{
   gir_scan_peek(s);
   return (struct gir_place){ s->file, s->line, s->at - s->line_start + 1 };
}

void gir_scan_fail(struct gir_scanner *s, struct gir_place place, const char *format, ...)
{
   va_list args;
   va_start(args, format);
   if (!s->failed)
      gir_vfail(s->diag, place, GALLITE_ERROR_SYNTAX, format, args);
   va_end(args);
   s->failed = true;
   s->at = s->end;
}

static struct gir_name peek_word(struct gir_scanner *s)
{
   gir_scan_peek(s);
   struct gir_name word = { s->at };
   while (s->at + word.length < s->end && gir_is_word_char(s->at[word.length]))
      word.length++;
   return word;
}

void gir_scan_expected(struct gir_scanner *s, const char *what)
{
   struct gir_place place = gir_scan_place(s);
   struct gir_name found = peek_word(s);
   int next = gir_scan_peek(s);
   found.length = GIR_MAX(found.length, 1);
   if (next == '\n')
      gir_scan_fail(s, place, "expected %s before the end of the line", what);
   else if (next < ' ' || next > '~')
      gir_scan_fail(s, place, "expected %s, found the byte 0x%02x", what, next);
   else
      gir_scan_fail(s, place, "expected %s, found `%.*s`", what, GIR_NAME_ARGS(found));
}

bool gir_scan_next_line(struct gir_scanner *s)
{
   while (gir_scan_peek(s) == '\n' && s->at < s->end) {
      s->line_start = ++s->at;
      s->line++;
   }
   return s->at < s->end;
}

void gir_scan_end_line(struct gir_scanner *s)
{
   if (gir_scan_peek(s) != '\n')
      gir_scan_expected(s, "the end of the line");
}

bool gir_scan_accept(struct gir_scanner *s, const char *token)
{
   if (gir_scan_peek(s) != *token)
      return false;

   size_t length = gir_is_word_char(*token) ? peek_word(s).length : 1;
   if (length != strlen(token) || memcmp(s->at, token, length) != 0)
      return false;
   s->at += length;
   return true;
}

void gir_scan_expect(struct gir_scanner *s, const char *token)
{
   if (gir_scan_accept(s, token))
      return;

   struct gir_text quoted = { .arena = s->arena };
   gir_text_printf(&quoted, "`%s`", token);
   gir_scan_expected(s, gir_text_string(&quoted));
}

bool gir_scan_key(struct gir_scanner *s, const char *key)
{
   bool found = gir_scan_accept(s, key);
   if (found)
      gir_scan_expect(s, "=");
   return found;
}

int gir_scan_accept_word(struct gir_scanner *s, const struct gir_words *words)
{
   for (unsigned i = 0; i < words->count; i++) {
      if (gir_scan_accept(s, words->names[i]))
         return (int)i;
   }
   return -1;
}

unsigned gir_scan_word(struct gir_scanner *s, const struct gir_words *words)
{
   int found = gir_scan_accept_word(s, words);
   if (found < 0)
      gir_scan_expected(s, words->what);
   return GIR_MAX(found, 0);
}

unsigned gir_scan_mask(struct gir_scanner *s, const struct gir_words *words)
{
   unsigned mask = 0;
   do
      mask |= 1u << gir_scan_word(s, words);
   while (gir_scan_accept(s, "|"));
   return mask;
}

struct gir_name gir_scan_name(struct gir_scanner *s)
{
   struct gir_name name = peek_word(s);
   s->at += name.length;
   if (!name.length)
      gir_scan_expected(s, "a name");
   return name;
}

/* Takes the digits at the start of `word`. Gives more than UINT32_MAX for none or too many. */
static uint64_t take_digits(struct gir_name *word)
{
   const char *start = word->chars;
   uint64_t value = 0;
   for (; word->length && *word->chars >= '0' && *word->chars <= '9' && value <= UINT32_MAX;
        word->chars++, word->length--)
      value = 10 * value + (*word->chars - '0');
   return word->chars > start ? value : UINT64_MAX;
}

static bool take_char(struct gir_name *word, char c)
{
   bool found = word->length && *word->chars == c;
   word->chars += found;
   word->length -= found;
   return found;
}

uint32_t gir_scan_uint(struct gir_scanner *s)
{
   struct gir_name word = peek_word(s);
   uint64_t value = take_digits(&word);
   if (word.length || value > UINT32_MAX) {
      gir_scan_expected(s, "a whole number of at most 32 bits");
      return 0;
   }
   s->at = word.chars;
   return value;
}

struct gir_src gir_scan_shape(struct gir_scanner *s, enum gir_alu_type *scalar)
{
   struct gir_name word = peek_word(s);
   enum gir_alu_type letter = GIR_BOOL;
   while (letter != GIR_NONE && !take_char(&word, GIR_SCALAR_LETTERS[letter]))
      letter--;
   if (scalar)
      *scalar = letter;

   uint64_t size = take_digits(&word), width = take_char(&word, 'x') ? take_digits(&word) : 1;
   if (word.length || (scalar && letter == GIR_NONE) || width > GIR_MAX_COMPONENTS || size > 64 ||
       !gir_is_shape(width, size) || (scalar && !gir_size_suits(letter, size))) {
      gir_scan_expected(s, scalar ? "a type" : "a shape such as 32x4");
      return gir_undef(1, 32);
   }
   s->at = word.chars;
   return gir_undef(width, size);
}

unsigned gir_scan_lanes(struct gir_scanner *s, uint8_t lanes[GIR_MAX_COMPONENTS])
{
   static const char letters[] = GIR_LANE_LETTERS;
   struct gir_name word = peek_word(s);
   unsigned count = 0;
   for (; count < GIR_MIN(word.length, GIR_MAX_COMPONENTS) && strchr(letters, word.chars[count]);
        count++)
      lanes[count] = strchr(letters, word.chars[count]) - letters;

   s->at += count == word.length ? count : 0;
   if (!count || count < word.length)
      gir_scan_expected(s, "lanes such as xyzw");
   return count;
}

static int hex_digit(const struct gir_scanner *s, size_t offset)
{
   static const char digits[] = "0123456789abcdef";
   const char *found = offset < (size_t)(s->end - s->at) ? strchr(digits, s->at[offset]) : NULL;
   return found && *found ? (int)(found - digits) : -1;
}

const char *gir_scan_string(struct gir_scanner *s)
{
   struct gir_text string = { .arena = s->arena };
   struct gir_place start = gir_scan_place(s);
   gir_scan_expect(s, "\"");
   while (s->at < s->end && *s->at != '"' && *s->at != '\n') {
      char c = *s->at;
      if (c == '\\') {
         int high = hex_digit(s, 1), low = hex_digit(s, 2);
         c = (char)(high < 0 || low < 0 ? 0 : 16 * high + low);
      }
      if (!c) {
         gir_scan_fail(s, gir_scan_place(s), "expected an escape from \\01 to \\ff");
         break;
      }
      s->at += *s->at == '\\' ? 3 : 1;
      gir_text_append(&string, &c, 1);
   }
   if (!gir_scan_accept(s, "\""))
      gir_scan_fail(s, start, "the string is never closed");
   return gir_text_string(&string);
}
