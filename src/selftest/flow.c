/* Control flow, and the choice of statements. */
#include "selftest/writer.h"

#include "util/bits.h"

enum {
   DEEPEST = 2,
   STATEMENTS = SELFTEST_PRESSURE - 1,
   INEXACT = (SELFTEST_DERIVATIVES - 1) | SELFTEST_BUILT_INS,
   BLOCKS = SELFTEST_BRANCHES | SELFTEST_UNIFORM_LOOPS | SELFTEST_DIVERGENT_LOOPS,
   NEED_NEIGHBOURS = SELFTEST_BIASED_LOOKUPS | SELFTEST_DERIVATIVES | SELFTEST_GRADIENT_LOOKUPS,
};

static void add_discard(struct selftest_writer *w)
{
   struct selftest_name margin = selftest_temp(w), hash = selftest_pick_hash(w);
   selftest_line(w, "ADD %s.x, %s, %s", margin.text, hash.text, selftest_number(w, -0.125f).text);
   if (check_one_in(w->random, 2)) {
      selftest_line(w, "KILL_IF %s.xxxx", margin.text);
      return;
   }
   selftest_line(w, "%s %s.x, %s, %s", check_one_in(w->random, 2) ? "SEQ" : "SLT", margin.text,
                 margin.text, selftest_number(w, 0).text);
   selftest_line(w, "IF %s.xxxx\nKILL\nENDIF", margin.text);
}

static void begin_if(struct selftest_writer *w)
{
   static const char *const tests[] = { "SLT", "SGE", "SEQ", "SNE" };
   struct selftest_name condition = selftest_temp(w), hash = selftest_pick_hash(w);
   struct selftest_operand other = selftest_pick(w, true);
   selftest_line(w, "%s %s.x, %s, %s", CHECK_PICK(w->random, tests), condition.text, hash.text,
                 selftest_take(w, &other));
   selftest_line(w, "IF %s.xxxx", condition.text);
}

static void add_block(struct selftest_writer *w)
{
   unsigned ingredients = w->ingredients & ~NEED_NEIGHBOURS;
   if (++w->depth == DEEPEST)
      ingredients &= ~BLOCKS;
   uint32_t outer = w->values.count;
   selftest_add_statements(w, 1 + check_random_below(w->random, 6), ingredients);
   selftest_fold(w, outer);
   w->depth--;
}

static void add_branch(struct selftest_writer *w)
{
   begin_if(w);
   add_block(w);
   if (w->may_leave && check_one_in(w->random, 2)) {
      selftest_line(w, "%s", check_one_in(w->random, 2) ? "BRK" : "CONT");
   } else if (check_one_in(w->random, 2)) {
      selftest_line(w, "ELSE");
      add_block(w);
   }
   selftest_line(w, "ENDIF");
}

/* It runs at most four times, and has hardly any inexact value, since errors add up. */
static void add_loop(struct selftest_writer *w, bool divergent)
{
   struct selftest_name left = selftest_temp(w);
   if (divergent) {
      struct selftest_name hash = selftest_pick_hash(w);
      selftest_line(w, "MUL %s.x, %s, %s", left.text, hash.text, selftest_number(w, 4).text);
   } else {
      selftest_line(w, "ADD %s.x, |CONST[0]|, %s", left.text, selftest_number(w, 2).text);
   }
   selftest_line(w, "BGNLOOP");
   selftest_line(w, "SGE %s.y, %s, %s.xxxx", left.text, selftest_number(w, 0).text, left.text);
   selftest_line(w, "IF %s.yyyy\nBRK\nENDIF", left.text);
   selftest_line(w, "ADD %s.x, %s, %s", left.text, left.text, selftest_number(w, -1).text);

   struct selftest_writer outside = *w;
   w->inexact_left = !w->depth && w->inexact_left;
   w->may_leave = divergent;
   add_block(w);
   for (unsigned i = 1; i < w->num_hashes; i++) {
      const char *hash = w->values.items[i].name.text, *other = w->values.items[i - 1].name.text;
      selftest_line(w, "ADD %s, %s, %s.yzwx\nFRC %s, %s", hash, hash, other, hash, hash);
   }
   w->inexact_left = outside.inexact_left;
   w->may_leave = outside.may_leave;
   selftest_line(w, "ENDLOOP");
}

static void add_uniform_loop(struct selftest_writer *w)
{
   add_loop(w, false);
}

static void add_divergent_loop(struct selftest_writer *w)
{
   add_loop(w, true);
}

/* In the order of enum selftest_ingredient. */
static selftest_adder *const adders[] = {
   selftest_add_function,
   selftest_add_lookup,
   selftest_add_cube_lookup,
   selftest_add_biased_lookup,
   selftest_add_level_lookup,
   selftest_add_gradient_lookup,
   selftest_add_derivative,
   selftest_add_built_in,
   add_discard,
   add_branch,
   add_uniform_loop,
   add_divergent_loop,
   selftest_add_indexed_constant,
   selftest_add_array_access,
   selftest_add_many_constants,
};

void selftest_add_statements(struct selftest_writer *w, unsigned count, unsigned ingredients)
{
   for (unsigned i = 0; i < count; i++) {
      unsigned usable = ingredients & w->ingredients & STATEMENTS;
      if (!w->inexact_left)
         usable &= ~INEXACT;
      if (!usable || !check_one_in(w->random, 4)) {
         selftest_add_arithmetic(w);
         continue;
      }
      for (unsigned skip = check_random_below(w->random, gir_count_bits(usable)); skip; skip--)
         usable &= usable - 1;
      adders[gir_first_bit(usable)](w);
   }
}

void selftest_add_each_ingredient(struct selftest_writer *w)
{
   gir_for_each_bit (bit, w->ingredients & STATEMENTS)
      adders[bit](w);
}
