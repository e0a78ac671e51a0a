#include "tgsi/scan.h"

#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <stdlib.h>

#define SAME(c) [c] = (c)
#define LETTER(c) SAME(c), [(c) - 'A' + 'a'] = (c)
#define FIVE(KIND, c) KIND(c), KIND((c) + 1), KIND((c) + 2), KIND((c) + 3), KIND((c) + 4)
const char tgsi_word_chars[256] = {
   FIVE(SAME, '0'),   FIVE(SAME, '5'),   FIVE(LETTER, 'A'), FIVE(LETTER, 'F'), FIVE(LETTER, 'K'),
   FIVE(LETTER, 'P'), FIVE(LETTER, 'U'), LETTER('Z'),       SAME('_'),
};

static char upper(char c)
{
   return tgsi_word_chars[(unsigned char)c];
}

struct tgsi_scanner tgsi_scanner_create(struct gir_arena *arena, struct gir_diag *diag,
                                        const char *file, const char *text, size_t length)
{
   static const char byte_order_mark[] = "\xef\xbb\xbf";

   /* Over vtest, the length counts a terminator. */
   while (length && !text[length - 1])
      length--;

   char *copy = GIR_NEW_UNSET(arena, char, length + TGSI_SCAN_PADDING);
   if (length)
      memcpy(copy, text, length);
   memset(copy + length, 0, TGSI_SCAN_PADDING);

   size_t mark = sizeof(byte_order_mark) - 1;
   const char *start = memcmp(copy, byte_order_mark, mark) == 0 ? copy + mark : copy;
   return (struct tgsi_scanner){ start, copy + length, start, 1, file, diag };
}

void tgsi_skip_space(struct tgsi_scanner *s)
{
   const char *at = s->at;
   for (; *at == ' ' || *at == '\n' || *at == '\t' || *at == '\r'; at++) {
      if (*at == '\n') {
         s->line++;
         s->line_start = at + 1;
      }
   }
   s->at = at;
}

static struct gir_place place_of(const struct tgsi_scanner *s, const char *at)
{
   struct tgsi_position position = tgsi_position_of(s, GIR_MAX(at, s->line_start));
   return (struct gir_place){ s->file, position.line, position.column };
}

bool tgsi_fail_at(const struct tgsi_scanner *s, const char *at, enum gallite_error error,
                  const char *format, ...)
{
   va_list args;
   va_start(args, format);
   gir_vfail(s->diag, place_of(s, at), error, format, args);
   va_end(args);
   return false;
}

bool tgsi_fail_expected(const struct tgsi_scanner *s, const char *what)
{
   unsigned char found = *s->at;
   if (s->at == s->end)
      return tgsi_fail_at(s, s->at, GALLITE_ERROR_SYNTAX, "expected %s, but the text ends", what);
   if (found < ' ' || found > '~')
      return tgsi_fail_at(s, s->at, GALLITE_ERROR_SYNTAX, "expected %s, found byte 0x%02x", what,
                          found);
   return tgsi_fail_at(s, s->at, GALLITE_ERROR_SYNTAX, "expected %s, found '%c'", what, found);
}

bool tgsi_word_is_long(const char *chars, size_t length, const tgsi_name name)
{
   if (length >= sizeof(tgsi_name) || name[length])
      return false;
   if (memcmp(chars, name, length) == 0)
      return true;
   for (size_t i = sizeof(uint64_t); i < length; i++) {
      if (upper(chars[i]) != name[i])
         return false;
   }
   return true;
}

bool tgsi_strip_suffix(struct tgsi_word *word, const char *suffix)
{
   size_t length = strlen(suffix);
   if (word->length <= length)
      return false;
   for (size_t i = 0; i < length; i++) {
      if (upper(word->chars[word->length - length + i]) != suffix[i])
         return false;
   }

   word->length -= length;
   if (word->length < sizeof(word->head))
      word->head &= ((uint64_t)1 << 8 * word->length) - 1;
   return true;
}

bool tgsi_fail_unknown(struct tgsi_scanner *s, const char *what, const struct tgsi_word *word)
{
   if (!word->length) {
      struct gir_text wanted = { s->diag->log.arena };
      gir_text_printf(&wanted, "%s %s", strchr("aeiou", what[0]) ? "an" : "a", what);
      return tgsi_fail_expected(s, gir_text_string(&wanted));
   }
   return tgsi_fail_at(s, word->chars, GALLITE_ERROR_SYNTAX, "unknown %s '%.*s'", what,
                       (int)GIR_MIN(word->length, sizeof(tgsi_name)), word->chars);
}

bool tgsi_read_name(struct tgsi_scanner *s, const struct tgsi_vocabulary *vocabulary,
                    uint8_t *number)
{
   struct tgsi_word word = tgsi_scan_word(s);
   int found = tgsi_find_name(vocabulary, &word);
   *number = found;
   return found >= 0 || tgsi_fail_unknown(s, vocabulary->what, &word);
}

bool tgsi_read_mask(struct tgsi_scanner *s, unsigned *mask)
{
   *mask = TGSI_ALL_CHANNELS;
   if (*s->at != '.')
      return true;

   const char *start = ++s->at;
   for (*mask = 0; tgsi_is_channel(*s->at) && *mask < 1u << (*s->at & 3); s->at++)
      *mask |= 1u << (*s->at & 3);
   return (*mask && !upper(*s->at)) ||
          tgsi_fail_at(s, start, GALLITE_ERROR_SYNTAX, "a mask is a part of xyzw, in that order");
}

static bool exceeds_64_bits(const char *digits)
{
   errno = 0;
   return strtoull(digits, NULL, 10) == UINT64_MAX && errno == ERANGE;
}

static bool read_decimal(struct tgsi_scanner *s, uint64_t limit, uint64_t *value)
{
   enum { SAFE_DIGITS = 19 };
   *value = 0;
   if (!tgsi_is_digit(tgsi_peek(s)))
      return tgsi_fail_expected(s, "a number");

   const char *at = s->at;
   uint64_t sum = 0;
   for (unsigned digit; (digit = (unsigned char)*at - '0') <= 9; at++)
      sum = 10 * sum + digit;
   if (sum > limit || (at - s->at > SAFE_DIGITS && exceeds_64_bits(s->at)))
      return tgsi_fail_at(s, s->at, GALLITE_ERROR_LIMIT,
                          "this number is too large; the limit is %" PRIu64, limit);
   s->at = at;
   *value = sum;
   return true;
}

bool tgsi_read_uint(struct tgsi_scanner *s, uint32_t limit, uint32_t *value)
{
   uint64_t wide;
   bool ok = read_decimal(s, limit, &wide);
   *value = wide;
   return ok;
}

static bool read_bit_pattern(struct tgsi_scanner *s, unsigned max_digits, uint64_t *bits)
{
   const char *digits = s->at + 2, *at = digits;
   *bits = 0;
   for (char c; (c = upper(*at)) && c <= 'F'; at++)
      *bits = *bits << 4 | (tgsi_is_digit(c) ? c - '0' : c - 'A' + 10);
   if (at == digits || (size_t)(at - digits) > max_digits)
      return tgsi_fail_at(s, s->at, GALLITE_ERROR_SYNTAX, "a bit pattern has 1 to %u hex digits",
                          max_digits);
   s->at = at;
   return true;
}

static bool read_float(struct tgsi_scanner *s, bool is_double, uint64_t *bits)
{
   /* The application's locale may have a decimal comma. */
   locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
   if (!plain)
      gir_arena_exhausted(s->diag->log.arena);

   char *end;
   *bits = is_double ? gir_lane_from_float(strtod_l(s->at, &end, plain), 64)
                     : gir_float_bits(strtof_l(s->at, &end, plain));
   freelocale(plain);
   if (end == s->at)
      return tgsi_fail_expected(s, "a number");
   s->at = end;
   return true;
}

static bool read_bits(struct tgsi_scanner *s, enum tgsi_number_type type, uint64_t *bits)
{
   bool is_wide = tgsi_number_words(type) == 2;
   if (tgsi_peek(s) == '0' && upper(s->at[1]) == 'X')
      return read_bit_pattern(s, is_wide ? 16 : 8, bits);
   if (type == TGSI_NUMBER_TYPE_FLT32 || type == TGSI_NUMBER_TYPE_FLT64)
      return read_float(s, is_wide, bits);

   bool is_signed = type == TGSI_NUMBER_TYPE_INT32 || type == TGSI_NUMBER_TYPE_INT64;
   bool negative = is_signed && tgsi_accept(s, '-');
   uint64_t greatest = (is_wide ? UINT64_MAX : UINT32_MAX) >> is_signed;
   bool ok = read_decimal(s, greatest + negative, bits);
   *bits = negative ? -*bits : *bits;
   return ok;
}

bool tgsi_read_number(struct tgsi_scanner *s, enum tgsi_number_type type, uint32_t *words)
{
   uint64_t bits;
   bool ok = read_bits(s, type, &bits);
   words[0] = bits;
   if (tgsi_number_words(type) == 2)
      words[1] = bits >> 32;
   return ok;
}
