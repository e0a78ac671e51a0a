/* Numbers, to text and back to the same bits, whatever the program's locale. */
#include "ir/text/scan.h"

#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_DIGITS = 64 };

static locale_t enter_c_locale(void)
{
   return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static void leave_c_locale(locale_t before)
{
   freelocale(uselocale(before));
}

static bool read_number(const char *spelling, struct gir_number *number)
{
   number->negative = *spelling == '-';
   const char *digits = spelling + number->negative;
   bool is_hex = strncmp(digits, "0x", 2) == 0;
   char *end;

   errno = 0;
   number->magnitude = strtoull(digits, &end, is_hex ? 16 : 10);
   if (*digits >= '0' && *digits <= '9' && !errno && (!*end || strcmp(end, "i") == 0)) {
      number->kind = is_hex || *end ? GIR_NUMBER_BITS : GIR_NUMBER_WHOLE;
      number->value = number->negative ? -(double)number->magnitude : (double)number->magnitude;
      return true;
   }

   locale_t locale = enter_c_locale();
   number->kind = GIR_NUMBER_FLOAT;
   number->value = strtod(spelling, &end);
   leave_c_locale(locale);
   return end > spelling && !*end && !is_hex;
}

static struct gir_number scan_number(struct gir_scanner *s)
{
   bool is_true = gir_scan_accept(s, "true");
   struct gir_number number = { GIR_NUMBER_BOOL, .magnitude = is_true };
   if (is_true || gir_scan_accept(s, "false"))
      return number;

   char spelling[MAX_DIGITS + 1] = { 0 };
   size_t length = 0;
   for (; length < MAX_DIGITS && s->at + length < s->end; length++) {
      char c = s->at[length];
      if (!gir_is_word_char(c) && c != '.' && c != '-' && c != '+')
         break;
      spelling[length] = c;
   }
   if (read_number(spelling, &number))
      s->at += length;
   else
      gir_scan_expected(s, "a value");
   return number;
}

struct gir_literal gir_scan_literal(struct gir_scanner *s)
{
   struct gir_literal literal = { gir_scan_place(s) };
   bool bracketed = gir_scan_accept(s, "(");
   do {
      struct gir_number number = scan_number(s);
      *GIR_PUSH(s->arena, literal.numbers) = number;
      literal.has_float |= number.kind == GIR_NUMBER_FLOAT;
   } while (bracketed && gir_scan_accept(s, ","));
   if (bracketed)
      gir_scan_expect(s, ")");
   return literal;
}

uint64_t gir_literal_lane(struct gir_scanner *s, const struct gir_literal *literal, uint32_t lane,
                          enum gir_alu_type type, unsigned bit_size)
{
   struct gir_number number = literal->numbers.items[lane];
   if (number.kind == GIR_NUMBER_FLOAT ||
       (number.kind == GIR_NUMBER_WHOLE && (literal->has_float || type == GIR_FLOAT))) {
      if (bit_size >= 16)
         return gir_lane_from_float(number.value, bit_size);
      gir_scan_fail(s, literal->place, "a float cannot have %u bits", bit_size);
      return 0;
   }

   uint64_t largest = gir_lane_from_int(UINT64_MAX, bit_size);
   if (number.magnitude > (number.negative ? largest / 2 + 1 : largest))
      gir_scan_fail(s, literal->place, "the number does not fit in %u bits", bit_size);
   return gir_lane_from_int(number.negative ? -number.magnitude : number.magnitude, bit_size);
}

/* With the fewest digits that read back alike, and never as a whole number. */
static void print_float(struct gir_text *text, uint64_t bits, unsigned bit_size)
{
   double value = gir_lane_as_float(bits, bit_size);
   char digits[MAX_DIGITS];
   locale_t locale = enter_c_locale();
   int precision = fabs(value) >= 1 && fabs(value) < 1e9 ? (int)log10(fabs(value)) + 1 : 1;
   do
      (void)snprintf(digits, sizeof(digits), "%.*g", precision++, value);
   while (gir_lane_from_float(strtod(digits, NULL), bit_size) != bits);
   leave_c_locale(locale);
   gir_text_printf(text, "%s%s", digits, strpbrk(digits, ".en") ? "" : ".0");
}

/* Small integers are subnormal as floats, or NaNs if they are negative. */
static bool looks_float(uint64_t bits, unsigned bit_size)
{
   double smallest = bit_size == 16 ? 0x1p-14 : bit_size == 32 ? 0x1p-126 : 0x1p-1022;
   return bit_size >= 16 && fabs(gir_lane_as_float(bits, bit_size)) >= smallest;
}

void gir_print_literal(struct gir_text *text, const uint64_t *lanes, uint32_t count,
                       enum gir_alu_type type, unsigned bit_size)
{
   bool floats = type == GIR_FLOAT;
   for (uint32_t i = 0; type == GIR_ANY && i < count; i++)
      floats |= looks_float(lanes[i], bit_size);

   for (uint32_t i = 0; i < count; i++) {
      gir_text_printf(text, "%s", i ? ", " : count > 1 ? "(" : "");
      if (bit_size == 1)
         gir_text_printf(text, "%s", lanes[i] ? "true" : "false");
      else if (!floats)
         gir_text_printf(text, "%" PRId64, gir_lane_as_int(lanes[i], bit_size));
      else if (looks_float(lanes[i], bit_size) || gir_lane_as_float(lanes[i], bit_size) == 0)
         print_float(text, lanes[i], bit_size);
      else
         gir_text_printf(text, "0x%" PRIx64, lanes[i]);
   }
   gir_text_printf(text, "%s", count > 1 ? ")" : "");
}
