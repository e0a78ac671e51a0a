/* What the instruction set takes for equal, and how far the builder's CSE sees. */
#include "fixture.h"
#include "ir/builder.h"

static const char prologue[] = "uniform @v: f32[2]\n"
                               "uniform @w: f32[2]\n"
                               "uniform @s: sampler.2d\n"
                               "uniform @t: sampler.2d\n"
                               "%a = load_input 0\n"
                               "%b = load_input 1\n"
                               "if true\n"
                               "endif\n";

/* Returns the first of two instructions if the set finds it for the second, and otherwise NULL. */
static const struct gir_instr *survivor(struct fixture *f, const char *first, const char *second)
{
   struct gir_text text = { .arena = &f->arena };
   gir_text_printf(&text, "%s%s\n%s", prologue, first, second);
   struct gir_impl *impl = parse(f, gir_text_string(&text))->entry->impl;

   struct gir_instr_set set = { 0 };
   gir_def def = impl->instrs.count - 2;
   assert_int_equal(gir_instr_set_add(&set, &f->arena, impl, def), def);
   bool found =
      gir_instr_can_cse(impl, def + 1) && gir_instr_set_add(&set, &f->arena, impl, def + 1) == def;
   return found ? gir_instr(impl, def) : NULL;
}

IR_TEST(each_of_these_equals_itself_and_no_other)
{
   static const char *const kinds[][18] = {
      { "fadd %a, %b", "fmul %a, %b", "fadd %a, %b.xyzz", "fadd %a.xy, %b.xy", "fdiv %a, %b",
        "fdiv %b, %a", "ffma %a, %a, %b", "ffma %a, %b, %a", "iadd %a, %b", "iadd.nsw %a, %b",
        "iadd.nuw %a, %b", "f2f.16 %a", "f2f.64 %a" },
      { "const 0", "const -0.0", "const 0:16", "const (0, 0)", "const (0, 1)" },
      { "deref_var @v", "deref_var @w", "deref_array @v, 0", "deref_array @v, 1",
        "deref_cast @v, uniform f32", "deref_cast @v, uniform i32", "deref_cast @v, input f32" },
      { "phi %a, %b", "phi %b, %a", "phi %a.x, %b.x" },
      { "load_uniform 0", "load_uniform 1", "load_uniform 0 convert=int_to_float", "load_input 0",
        "load_uniform_indirect 0, %a.x range=2", "load_uniform_indirect 0, %a.x range=3" },
      { "tex %a.xy", "tex %a.yx", "tex.rect %a.xy", "tex.1d.array %a.xy",
        "tex %a.xy texture=1 sampler=0", "tex %a.xy sampler=1", "tex %a.xy range=2",
        "tex.texture_non_uniform %a.xy", "tex.sampler_non_uniform %a.xy",
        "tex %a.xy projector=%a.z", "tex.shadow %a.xy comparator=%a.z", "txb %a.xy bias=%a.z",
        "txl %a.xy lod=%a.z", "txd %a.xy ddx=%a.zw ddy=%a.zw", "tex %a.xy offset=%a.zw",
        "tex %a.xy texture_deref=@s", "tex %a.xy texture_deref=@t",
        "tex %a.xy texture_offset=%a.z range=2" },
   };
   for (size_t k = 0; k < GIR_COUNT_OF(kinds); k++) {
      for (size_t i = 0; i < GIR_COUNT_OF(*kinds) && kinds[k][i]; i++) {
         for (size_t j = 0; j <= i; j++, reset(f)) {
            if (!survivor(f, kinds[k][i], kinds[k][j]) == (i == j))
               fail_msg("wrongly compared: %s; %s", kinds[k][i], kinds[k][j]);
         }
      }
   }
}

IR_TEST(commutative_operands_match_in_either_order)
{
   assert_non_null(survivor(f, "fadd %a, %b", "fadd %b, %a"));
   assert_non_null(survivor(f, "imul %a.y, %a.x", "imul %a.x, %a.y"));
   assert_non_null(survivor(f, "ffma 2, %b, %a", "ffma %b, 2, %a"));
}

IR_TEST(exact_is_not_in_the_key_and_is_inherited)
{
   assert_true(survivor(f, "fadd %a, %b", "fadd.exact %a, %b")->flags & GIR_EXACT);
   assert_true(survivor(f, "fadd.exact %a, %b", "fadd %a, %b")->flags & GIR_EXACT);
   assert_false(survivor(f, "fadd %a, %b", "fadd %a, %b")->flags & GIR_EXACT);
}

IR_TEST(what_cannot_be_reordered_is_never_reused)
{
   assert_null(survivor(f, "%e = deref_array @v, 0\nload_deref %e", "load_deref %e"));
   assert_null(survivor(f, "decl_reg", "decl_reg"));
   assert_null(survivor(f, "store_output 0, %a", "store_output 0, %a"));
}

IR_TEST(a_def_is_reused_only_while_it_is_in_sight)
{
   struct gir_shader *shader = gir_shader_create(&f->arena, &f->diag, GIR_STAGE_FRAGMENT, NULL);
   struct gir_builder b = gir_builder_create(shader, 0, true);
   struct gir_src front = gir_build_intrinsic(&b, GIR_INTRINSIC_load_front_face, 1, 1, NULL, NULL);
   struct gir_src x = gir_build_intrinsic(&b, GIR_INTRINSIC_load_frag_coord, 4, 32, NULL, NULL);
   gir_def outer = GIR_ALU(&b, fsin, x).def;

   gir_push_if(&b, front);
   assert_int_equal(GIR_ALU(&b, fsin, x).def, outer);
   gir_def in_then = GIR_ALU(&b, fcos, x).def, constant = gir_imm_float(&b, 5).def;
   /* Enough to make the set grow inside the arm. */
   for (struct gir_src chain = x; b.impl->instrs.count < 1000;)
      chain = GIR_ALU(&b, fsin, chain);
   gir_push_else(&b);
   gir_def in_else = GIR_ALU(&b, fcos, x).def;
   gir_pop_if(&b);

   assert_true(in_then < in_else && in_else < GIR_ALU(&b, fcos, x).def);
   assert_int_equal(GIR_ALU(&b, fsin, x).def, outer);
   assert_int_equal(gir_imm_float(&b, 5).def, constant);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_of_these_equals_itself_and_no_other),
      cmocka_unit_test(commutative_operands_match_in_either_order),
      cmocka_unit_test(exact_is_not_in_the_key_and_is_inherited),
      cmocka_unit_test(what_cannot_be_reordered_is_never_reused),
      cmocka_unit_test(a_def_is_reused_only_while_it_is_in_sight),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
