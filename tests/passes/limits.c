/* Programs that are small as text, but would grow without bound in a pass. */
#include "../unit/test.h"
#include "ir/passes/passes.h"
#include "ir/text/text.h"

struct trial {
   struct gir_arena arena;
   void (*write)(struct gir_text *text, unsigned size);
   unsigned size;
   const char *error; /* part of the message; or NULL */
   uint32_t max_instrs;
};

static void run_trial(void *data)
{
   struct trial *trial = data;
   struct gir_diag diag = { .log.arena = &trial->arena };
   struct gir_text text = { .arena = &trial->arena };
   trial->write(&text, trial->size);

   struct gir_shader *shader =
      gir_parse(&trial->arena, &diag, "large.gir", text.chars.items, text.chars.count);
   assert_string_equal(gir_text_string(&diag.log), "");
   assert_int_equal(gir_optimize(shader), !trial->error);
   if (trial->error)
      assert_non_null(strstr(gir_text_string(&diag.log), trial->error));
   else
      assert_in_range(shader->entry->impl->instrs.count, 1, trial->max_instrs);
}

static void try(struct trial trial)
{
   assert_true(gir_arena_guard(&trial.arena, run_trial, &trial));
   gir_arena_finish(&trial.arena);
}

static void write_calls(struct gir_text *text, unsigned depth, unsigned calls_each)
{
   gir_text_printf(text, "entry @main {\n call @f0\n}\n");
   for (unsigned i = 0; i < depth; i++) {
      gir_text_printf(text, "function @f%u {\n", i);
      for (unsigned call = 0; call < calls_each; call++)
         gir_text_printf(text, " call @f%u\n", i + 1);
      gir_text_printf(text, "}\n");
   }
   gir_text_printf(text, "function @f%u {\n store_output 0, 1.0\n}\n", depth);
}

static void write_tree(struct gir_text *text, unsigned depth)
{
   write_calls(text, depth, 2);
}

static void write_chain(struct gir_text *text, unsigned depth)
{
   write_calls(text, depth, 1);
}

static void write_nested_loops(struct gir_text *text, unsigned depth)
{
   gir_text_printf(text, "function_temp @x: f32\n%%in = load_input 0\nstore_deref @x, %%in.x\n");
   for (unsigned i = 0; i < depth; i++) {
      gir_text_printf(text, "loop\n%%i%u = phi 0, %%next%u\n", i, i);
      gir_text_printf(text, "%%next%u = iadd %%i%u, 1\n", i, i);
      /* Each bound hangs on the counter outside, so no size is known in advance. */
      gir_text_printf(text, "%%bound%u = imax %%i%u, 30\n", i, i);
      if (i)
         gir_text_printf(text, "%%done%u = ige %%i%u, %%bound%u\n", i, i, i - 1);
      else
         gir_text_printf(text, "%%done0 = ige %%i0, 30\n");
      gir_text_printf(text, "if %%done%u\nbreak\nendif\n", i);
   }
   gir_text_printf(text, "%%x = load_deref @x\n%%sine = fsin %%x\nstore_deref @x, %%sine\n");
   for (unsigned i = 0; i < depth; i++)
      gir_text_printf(text, "endloop\n");
   gir_text_printf(text, "%%result = load_deref @x\nstore_output 0, %%result\n");
}

TEST(a_call_tree_that_doubles_is_inlined_while_it_fits)
{
   try((struct trial){ .write = write_tree, .size = 8, .max_instrs = 8 });
   try((struct trial){ .write = write_tree, .size = 40, .error = "the limit is 262144" });
}

TEST(a_chain_of_calls_is_inlined_while_it_fits)
{
   try((struct trial){ .write = write_chain, .size = 255, .max_instrs = 8 });
   try((struct trial){ .write = write_chain, .size = 256, .error = "needs 257, the limit is 256" });
}

TEST(nested_loops_grow_by_a_bounded_amount)
{
   try((struct trial){ .write = write_nested_loops, .size = 8, .max_instrs = 20000 });
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_call_tree_that_doubles_is_inlined_while_it_fits),
      cmocka_unit_test(a_chain_of_calls_is_inlined_while_it_fits),
      cmocka_unit_test(nested_loops_grow_by_a_bounded_amount),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
