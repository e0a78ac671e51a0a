/* The chase API: what folds, and what must not. Each shader names its defs by their lines. */
#include "ir/legacy.h"
#include "fixture.h"
#include "ir/intrinsic.h"

static struct gir_legacy trivialize(struct fixture *f, const char *text)
{
   struct gir_shader *shader = parse(f, text);
   return gir_legacy_trivialize(&f->arena, shader->entry->impl,
                                (struct gir_legacy_options){ .fuse_fabs = true });
}

/* The def of an instruction that is no constant, counted from 0. */
static gir_def line(const struct gir_legacy *legacy, unsigned index)
{
   gir_for_each_def (def, legacy->impl) {
      if (gir_instr(legacy->impl, def)->type != GIR_INSTR_CONST && index-- == 0)
         return def;
   }
   fail();
   return 0;
}

IR_TEST(modifiers_fold_with_their_swizzles)
{
   struct gir_legacy legacy = trivialize(f, "%in = load_input 0\n"
                                            "%abs = fabs %in.wzyx\n"
                                            "%neg = fneg %abs.yx\n"
                                            "%mul = fmul %neg.yx, %in.xy\n"
                                            "%sat = fsat %mul\n"
                                            "store_output 0, %sat\n");
   assert_true(gir_legacy_float_mod_folds(&legacy, line(&legacy, 1)));
   assert_true(gir_legacy_float_mod_folds(&legacy, line(&legacy, 2)));
   assert_true(gir_legacy_fsat_folds(&legacy, line(&legacy, 4)));

   struct gir_legacy_alu_src src = gir_legacy_chase_alu_src(&legacy, line(&legacy, 3), 0);
   assert_true(src.fneg && src.fabs && src.src.is_ssa);
   assert_int_equal(src.src.ssa.def, line(&legacy, 0));
   assert_int_equal(src.src.ssa.swizzle, GIR_SWIZZLE(3, 2, 0, 0));

   struct gir_legacy_alu_dest dest = gir_legacy_chase_alu_dest(&legacy, line(&legacy, 3));
   assert_true(dest.fsat && dest.dest.is_ssa);
   assert_int_equal(dest.dest.ssa, line(&legacy, 4));
}

IR_TEST(a_modifier_with_mixed_uses_folds_where_it_can_and_stays)
{
   struct gir_legacy legacy = trivialize(f, "%in = load_input 0\n"
                                            "%neg = fneg %in\n"
                                            "%float = fadd %neg, %in\n"
                                            "%int = iadd %neg, %float\n"
                                            "store_output 0, %int\n");
   assert_false(gir_legacy_float_mod_folds(&legacy, line(&legacy, 1)));
   assert_true(gir_legacy_chase_alu_src(&legacy, line(&legacy, 2), 0).fneg);
   struct gir_legacy_alu_src as_int = gir_legacy_chase_alu_src(&legacy, line(&legacy, 3), 0);
   assert_false(as_int.fneg);
   assert_int_equal(as_int.src.ssa.def, line(&legacy, 1));
}

IR_TEST(a_saturation_stays_if_the_plain_value_is_needed_too)
{
   struct gir_legacy legacy = trivialize(f, "%in = load_input 0\n"
                                            "%mul = fmul %in, %in\n"
                                            "%sat = fsat %mul\n"
                                            "store_output 0, %sat\n"
                                            "store_output 1, %mul\n");
   assert_false(gir_legacy_fsat_folds(&legacy, line(&legacy, 2)));
   assert_false(gir_legacy_chase_alu_dest(&legacy, line(&legacy, 1)).fsat);
}

#define REGISTER "%reg = decl_reg num_components=4 bit_size=32\n"

IR_TEST(loads_and_stores_fold_into_an_update)
{
   struct gir_legacy legacy = trivialize(f, REGISTER "%old = load_reg %reg\n"
                                                     "%new = fadd %old, %old\n"
                                                     "store_reg %reg, %new.yxzw write_mask=3\n");
   struct gir_legacy_alu_src src = gir_legacy_chase_alu_src(&legacy, line(&legacy, 2), 0);
   assert_false(src.src.is_ssa);
   assert_int_equal(src.src.reg.decl, line(&legacy, 0));

   struct gir_legacy_dest dest = gir_legacy_chase_dest(&legacy, line(&legacy, 2));
   assert_true(!dest.is_ssa && gir_legacy_reg_access_folds(&legacy, line(&legacy, 3)));
   assert_int_equal(dest.write_mask, 3);
   assert_int_equal(dest.swizzle & 0xff, GIR_SWIZZLE(1, 0, 0, 0));
}

IR_TEST(a_load_stays_if_a_store_comes_before_its_last_use)
{
   struct gir_legacy legacy = trivialize(f, REGISTER "%old = load_reg %reg\n"
                                                     "%neg = fneg %old\n"
                                                     "%in = load_input 0\n"
                                                     "store_reg %reg, %in\n"
                                                     "%late = fadd %neg, %in\n"
                                                     "store_output 0, %late\n");
   assert_false(gir_legacy_reg_access_folds(&legacy, line(&legacy, 1)));
   assert_true(gir_legacy_chase_alu_src(&legacy, line(&legacy, 5), 0).src.is_ssa);
}

IR_TEST(a_load_stays_if_a_loop_reads_it_again_after_a_store)
{
   struct gir_legacy legacy = trivialize(f, REGISTER "%old = load_reg %reg\n"
                                                     "loop\n"
                                                     "%new = fadd %old, %old\n"
                                                     "store_reg %reg, %new\n"
                                                     "endloop\n");
   assert_false(gir_legacy_reg_access_folds(&legacy, line(&legacy, 1)));
}

IR_TEST(a_store_stays_if_the_old_value_is_read_after_the_new_one_is_made)
{
   struct gir_legacy legacy = trivialize(f, REGISTER "%old = load_reg %reg\n"
                                                     "%new = fadd %old, %old\n"
                                                     "store_output 0, %old\n"
                                                     "store_reg %reg, %new\n");
   assert_true(gir_legacy_reg_access_folds(&legacy, line(&legacy, 1)));
   assert_true(gir_legacy_chase_dest(&legacy, line(&legacy, 2)).is_ssa);
}

IR_TEST(a_phi_needs_its_modifier_itself)
{
   struct gir_legacy legacy = trivialize(f, "%in = load_input 0\n"
                                            "%test = flt %in.x, %in.y\n"
                                            "%neg = fneg %in\n"
                                            "if %test\n"
                                            "else\n"
                                            "endif\n"
                                            "%either = phi %neg, %in\n"
                                            "store_output 0, %either\n");
   assert_false(gir_legacy_float_mod_folds(&legacy, line(&legacy, 2)));
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(modifiers_fold_with_their_swizzles),
      cmocka_unit_test(a_modifier_with_mixed_uses_folds_where_it_can_and_stays),
      cmocka_unit_test(a_saturation_stays_if_the_plain_value_is_needed_too),
      cmocka_unit_test(loads_and_stores_fold_into_an_update),
      cmocka_unit_test(a_load_stays_if_a_store_comes_before_its_last_use),
      cmocka_unit_test(a_load_stays_if_a_loop_reads_it_again_after_a_store),
      cmocka_unit_test(a_store_stays_if_the_old_value_is_read_after_the_new_one_is_made),
      cmocka_unit_test(a_phi_needs_its_modifier_itself),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
