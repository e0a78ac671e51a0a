/* The tests, blending and logic operations, against GL's tables. */
#include "values.h"

#include "model/common/fragment.h"

TEST(functions_are_numbered_as_in_gl)
{
   /* For 1, 2 and 3 against 2: never, less, equal, lequal, greater, notequal, gequal, always. */
   char text[32] = "";
   for (unsigned i = 0; i < 24; i++)
      text[i] = model_compare(i / 3, i % 3 + 1, 2) ? 'y' : '-';
   assert_string_equal(text, "---y---y-yy---yy-y-yyyyy");
}

static uint32_t after(struct model_depth_stencil state, uint32_t depth, uint32_t stored,
                      bool passes)
{
   assert_int_equal(model_test_depth_stencil(&state, depth, &stored), passes);
   return stored;
}

TEST(stencil_operations)
{
   static const uint8_t from_0[] = { 0, 0, 0x35, 1, 0, 0xff, 1, 0xff };
   static const uint8_t from_255[] = { 0xff, 0, 0x35, 0xff, 0xfe, 0, 0, 0xfe };
   for (unsigned op = 0; op < 8; op++) {
      struct model_depth_stencil s = { MODEL_ALWAYS, MODEL_ALWAYS, .on_pass = op, 0x35, 0, 0xff };
      assert_int_equal(after(s, 7, 0x100, true), 0x100 + from_0[op]);
      assert_int_equal(after(s, 7, 0x1ff, true), 0x100 + from_255[op]);
   }
}

TEST(each_outcome_has_its_operation_and_masks_apply)
{
   struct model_depth_stencil s = {
      MODEL_LESS,         MODEL_LESS,           true,
      MODEL_STENCIL_ZERO, MODEL_STENCIL_INVERT, MODEL_STENCIL_REPLACE,
      .reference = 0xa2,  .compare_mask = 0x0f, .write_mask = 0x3f,
   };
   assert_int_equal(after(s, 4, 0x5c2, false), 0x5c0);
   assert_int_equal(after(s, 5, 0x543, false), 0x57c);
   assert_int_equal(after(s, 4, 0x543, true), 0x462);
   assert_int_equal(after(s, 0xfffffe, 0xffffff43, true), 0xfffffe62);
}

#define FUNCTION(equation, source, dest)                                          \
   ((struct model_blend_function){ MODEL_BLEND_##equation, MODEL_FACTOR_##source, \
                                   MODEL_FACTOR_##dest })

static float4 blend(struct model_blend_function colour, struct model_blend_function alpha)
{
   struct model_blend b = { colour, alpha, { 0.5f, 0.25f, 0, 0.125f } };
   return model_blend(&b, (float4){ 1, 0.5f, 0, 0.75f }, (float4){ 0.25f, 0.25f, 1, 1 },
                      (float4){ 0, 1, 0.5f, 0.5f });
}

TEST(blending)
{
   assert_near(blend(FUNCTION(ADD, SOURCE | MODEL_FACTOR_ALPHA,
                              SOURCE | MODEL_FACTOR_ALPHA | MODEL_FACTOR_INVERT),
                     FUNCTION(SUBTRACT, ONE, DEST)),
               0.75f, 0.625f, 0.125f, 0.5f);
   assert_near(
      blend(FUNCTION(REVERSE_SUBTRACT, CONSTANT, SECOND_SOURCE), FUNCTION(MIN, ZERO, ZERO)), -0.5f,
      0.125f, 0.5f, 0.5f);
   assert_near(blend(FUNCTION(ADD, SATURATE, ZERO), FUNCTION(MAX, ZERO, ZERO)), 0.5f, 0.25f, 0,
               0.75f);
   assert_near(blend(FUNCTION(MAX_OF_SUM, CONSTANT, ONE), FUNCTION(MIN_OF_SUM, CONSTANT, ZERO)),
               0.5f, 1.125f, 0.5f, 0.09375f);
}

TEST(logic_operations_are_truth_tables)
{
   for (unsigned table = 0; table < 16; table++)
      assert_int_equal(model_logic_op(table, 0xcccccccc, 0xaaaaaaaa), table * 0x11111111);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(functions_are_numbered_as_in_gl),
      cmocka_unit_test(stencil_operations),
      cmocka_unit_test(each_outcome_has_its_operation_and_masks_apply),
      cmocka_unit_test(blending),
      cmocka_unit_test(logic_operations_are_truth_tables),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
