#include "selftest/writer.h"

#include <stdio.h>

/* An exact value has so few steps that fp16 holds it however a compiler regroups the sums. */
#define MOST_STEPS 256
#define LEAST_STEP 0x1p-8f
#define ROUNDING 0x1p-10f

struct selftest_name selftest_name(const char *format, ...)
{
   struct selftest_name name;
   va_list args;
   va_start(args, format);
   vsnprintf(name.text, sizeof(name.text), format, args);
   va_end(args);
   return name;
}

void selftest_line(struct selftest_writer *w, const char *format, ...)
{
   va_list args;
   va_start(args, format);
   gir_text_vprintf(&w->code, format, args);
   va_end(args);
   gir_text_printf(&w->code, "\n");
}

struct selftest_name selftest_temp(struct selftest_writer *w)
{
   return selftest_name("TEMP[%u]", w->num_temps++);
}

struct selftest_name selftest_vector(struct selftest_writer *w, float x, float y, float z, float a)
{
   gir_text_printf(&w->immediates, "IMM[%u] FLT32 {%.9g, %.9g, %.9g, %.9g}\n", w->num_immediates, x,
                   y, z, a);
   return selftest_name("IMM[%u]", w->num_immediates++);
}

struct selftest_name selftest_number(struct selftest_writer *w, float number)
{
   return selftest_vector(w, number, number, number, number);
}

struct selftest_range selftest_rounded(struct selftest_range range)
{
   if (range.error || range.step < LEAST_STEP || range.bound > MOST_STEPS * range.step)
      range.error += range.bound * ROUNDING;
   return range;
}

void selftest_define(struct selftest_writer *w, struct selftest_name name, unsigned lanes,
                     struct selftest_range range, bool is_input)
{
   if (range.error && !is_input && w->inexact_left)
      w->inexact_left--;
   *GIR_PUSH(w->code.arena, w->values) = (struct selftest_value){ name, lanes, range, !is_input };
}

static struct selftest_name swizzle(struct selftest_writer *w, const struct selftest_value *value)
{
   bool in_order = check_one_in(w->random, 3);
   char letters[5] = { 0 };
   for (unsigned i = 0; i < 4; i++)
      letters[i] =
         "xyzw"[in_order ? i % value->lanes : check_random_below(w->random, value->lanes)];
   return selftest_name("%s.%s", value->name.text, letters);
}

struct selftest_operand selftest_pick(struct selftest_writer *w, bool exact)
{
   /* Chains of recent results fill a bundle's units; independent ones run side by side. */
   uint32_t index = w->values.count - 1;
   if (!w->values.items[index].unread || check_one_in(w->random, 2))
      index = check_random_below(w->random, w->values.count);
   while (exact && w->values.items[index].range.error)
      index = check_random_below(w->random, w->values.count);

   const struct selftest_value *value = &w->values.items[index];
   const char *sign = check_one_in(w->random, 4) ? "-" : "";
   const char *bar = check_one_in(w->random, 6) ? "|" : "";
   return (struct selftest_operand){
      selftest_name("%s%s%s%s", sign, bar, swizzle(w, value).text, bar), value->range, index
   };
}

const char *selftest_take(struct selftest_writer *w, const struct selftest_operand *operand)
{
   w->values.items[operand->value].unread = false;
   return operand->name.text;
}

struct selftest_name selftest_pick_hash(struct selftest_writer *w)
{
   return swizzle(w, &w->values.items[check_random_below(w->random, w->num_hashes)]);
}

/* A hash keeps an exact value's lowest bits. The sum weighs an inexact one by how well it is known,
 * so that each adds the same small error. */
static void fold_value(struct selftest_writer *w, const struct selftest_value *value)
{
   static const char *const all_lanes[] = { "xxxx", "xyxy", "xyzx", "xyzw" };
   struct selftest_range range = value->range;
   const char *total = range.error
                          ? w->inexact_sum.text
                          : w->values.items[check_random_below(w->random, w->num_hashes)].name.text;
   float weight = range.error ? ROUNDING / range.error : 3 * SELFTEST_HASH.step / range.step;
   selftest_line(w, "MAD %s, %s.%s, %s, %s", total, value->name.text, all_lanes[value->lanes - 1],
                 selftest_number(w, weight).text, total);
   if (!range.error)
      selftest_line(w, "FRC %s, %s", total, total);
}

void selftest_fold(struct selftest_writer *w, uint32_t first)
{
   for (uint32_t i = first; i < w->values.count; i++) {
      if (w->values.items[i].unread)
         fold_value(w, &w->values.items[i]);
   }
   w->values.count = first;
}
