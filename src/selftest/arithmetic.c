/* Statements that compute, and the ranges of their results. */
#include "selftest/writer.h"

#include "util/bits.h"

#include <math.h>

#define LEAST_BOUND 0.125f
#define MOST_BOUND 32.0f
#define MOST_ERROR (1.0f / 64) /* of the bound */
#define FUNCTION_ERROR 0x1p-8f /* likewise */

enum rule { SUM, PRODUCT, PRODUCT_SUM, DOT, EITHER, GATHER, TEST, SELECT, WHOLE, FRACTION };

static const struct operation {
   const char *opcode;
   enum rule rule;
   uint8_t num_operands;
   uint8_t num_exact; /* the first so many must be */
   uint8_t dot_lanes;
} operations[] = {
   { "ADD", SUM, 2 },
   { "ADD", SUM, 2 },
   { "MUL", PRODUCT, 2 },
   { "MUL", PRODUCT, 2 },
   { "MAD", PRODUCT_SUM, 3 },
   { "MAD", PRODUCT_SUM, 3 },
   { "DP2", DOT, 2, .dot_lanes = 2 },
   { "DP3", DOT, 2, .dot_lanes = 3 },
   { "DP4", DOT, 2, .dot_lanes = 4 },
   { "MIN", EITHER, 2 },
   { "MAX", EITHER, 2 },
   { "MOV", EITHER, 1 },
   { "MOV", GATHER, 2 },
   { "SLT", TEST, 2, 2 },
   { "SGE", TEST, 2, 2 },
   { "SEQ", TEST, 2, 2 },
   { "SNE", TEST, 2, 2 },
   { "SSG", TEST, 1, 1 },
   { "CMP", SELECT, 3, 1 },
   { "FLR", WHOLE, 1, 1 },
   { "CEIL", WHOLE, 1, 1 },
   { "TRUNC", WHOLE, 1, 1 },
   { "FRC", FRACTION, 1, 1 },
};

static const char *const masks[] = { "x", "xy", "xyz", "xyzw" };

static struct selftest_range sum(struct selftest_range a, struct selftest_range b)
{
   return selftest_rounded(
      (struct selftest_range){ a.bound + b.bound, fminf(a.step, b.step), a.error + b.error });
}

static struct selftest_range product(struct selftest_range a, struct selftest_range b)
{
   return selftest_rounded((struct selftest_range){ a.bound * b.bound, a.step * b.step,
                                                    a.error * b.bound + b.error * a.bound });
}

static struct selftest_range either(struct selftest_range a, struct selftest_range b)
{
   return selftest_rounded((struct selftest_range){ fmaxf(a.bound, b.bound), fminf(a.step, b.step),
                                                    fmaxf(a.error, b.error) });
}

static struct selftest_range range_of(const struct operation *operation,
                                      const struct selftest_operand *operands)
{
   struct selftest_range a = operands[0].range, b = operands[operation->num_operands > 1].range;
   struct selftest_range total = product(a, b);
   switch (operation->rule) {
   case SUM: return sum(a, b);
   case PRODUCT: break;
   case PRODUCT_SUM: return sum(total, operands[2].range);
   case DOT:
      for (unsigned lane = 1; lane < operation->dot_lanes; lane++)
         total = sum(total, product(a, b));
      break;
   case EITHER:
   case GATHER: return either(a, b);
   case TEST: return (struct selftest_range){ 1, 1 };
   case SELECT: return either(b, operands[2].range);
   case WHOLE: return (struct selftest_range){ ceilf(a.bound), 1 };
   case FRACTION: return (struct selftest_range){ 1, fminf(a.step, 1) };
   }
   return total;
}

static bool is_usable(const struct selftest_writer *w, struct selftest_range range)
{
   return range.bound >= LEAST_BOUND && range.bound <= MOST_BOUND &&
          range.error <= (w->inexact_left ? range.bound * MOST_ERROR : 0);
}

/* Clamps a result now and then, in the ways that a GPU may have a modifier for. */
static void finish(struct selftest_writer *w, struct selftest_name result, unsigned lanes,
                   struct selftest_range range)
{
   const char *mask = masks[lanes - 1];
   switch (check_random_below(w->random, 8)) {
   case 0:
      selftest_line(w, "MOV_SAT %s.%s, %s", result.text, mask, result.text);
      range.step = fminf(range.step, 1);
      break;
   case 1:
      selftest_line(w, "MAX %s.%s, %s, %s", result.text, mask, result.text,
                    selftest_number(w, 0).text);
      break;
   default: break;
   }
   selftest_define(w, result, lanes, range, false);
}

void selftest_add_arithmetic(struct selftest_writer *w)
{
   const struct operation *operation;
   struct selftest_operand operands[3];
   do {
      operation = &CHECK_PICK(w->random, operations);
      for (unsigned i = 0; i < operation->num_operands; i++)
         operands[i] = selftest_pick(w, i < operation->num_exact || !w->inexact_left);
   } while (!is_usable(w, range_of(operation, operands)));

   static const uint8_t widths[] = { 1, 1, 1, 2, 3, 4, 4 };
   unsigned lanes = operation->rule == DOT      ? 1
                    : operation->rule == GATHER ? 4
                                                : CHECK_PICK(w->random, widths);
   struct selftest_name result = selftest_temp(w);
   if (operation->rule == GATHER) {
      static const char *const parts[] = { "x", "w", "xy", "yz", "yzw" };
      selftest_line(w, "MOV %s, %s", result.text, selftest_take(w, &operands[0]));
      selftest_line(w, "MOV %s.%s, %s", result.text, CHECK_PICK(w->random, parts),
                    selftest_take(w, &operands[1]));
   } else {
      gir_text_printf(&w->code, "%s %s.%s", operation->opcode, result.text, masks[lanes - 1]);
      for (unsigned i = 0; i < operation->num_operands; i++)
         gir_text_printf(&w->code, ", %s", selftest_take(w, &operands[i]));
      gir_text_printf(&w->code, "\n");
   }
   finish(w, result, lanes, range_of(operation, operands));
}

void selftest_add_function(struct selftest_writer *w)
{
   /* The operand is scaled to within 1 of `centre`, where the slope is at most 2. */
   static const struct function {
      const char *opcode;
      float centre, bound;
   } functions[] = {
      { "RCP", 2, 1 },  { "RCP", -2, 1 }, { "RSQ", 2, 1 }, { "SQRT", 2, 2 }, { "LG2", 2, 2 },
      { "EX2", -1, 1 }, { "EX2", 0, 2 },  { "SIN", 0, 1 }, { "SIN", 3, 1 },  { "COS", -1, 1 },
   };
   const struct function *function = &CHECK_PICK(w->random, functions);
   struct selftest_operand operand = selftest_pick(w, false);
   float scale = exp2f(-ceilf(log2f(operand.range.bound)));
   float error = 2 * scale * operand.range.error + function->bound * FUNCTION_ERROR;

   struct selftest_name result = selftest_temp(w), factor = selftest_number(w, scale);
   selftest_line(w, "MAD %s.x, %s, %s, %s", result.text, selftest_take(w, &operand), factor.text,
                 selftest_number(w, function->centre).text);
   selftest_line(w, "%s %s.x, %s.xxxx", function->opcode, result.text, result.text);
   finish(w, result, 1, (struct selftest_range){ function->bound, .error = error });
}
