/* Each ALU operation and vertex format, against values worked out from its definition. */
#include "fixture.h"

#include <float.h>
#include <math.h>

/* r0 and r1 are the first two constants, r2 is undefined, and r3 is the first. */
static const float constants[][4] = {
   { 1.5f, -2.25f, 0, 4 },
   { 2, -2.25f, -1, 3 },
   { INFINITY, NAN, 1e-40f, -0.0f },
   { 0, 1, 2, 0.25f },
};

static struct a2xx_invocation compute(struct fixture *f, const char *instrs)
{
   struct a2xx_group group = { 0 };
   for (unsigned t = 0; t < A2XX_THREADS; t++) {
      struct a2xx_value *inputs = group.invocations[t].inputs;
      memcpy(inputs[0].lanes, constants[0], sizeof(constants[0]));
      memcpy(inputs[1].lanes, constants[1], sizeof(constants[1]));
      inputs[2] = A2XX_POISON;
      inputs[3] = inputs[0];
   }
   const char *text = format(f, "exec\n%s\nalloc out\nexec_end\nvector out0 = max r3, r3", instrs);
   if (!run(f, assemble(f, text), A2XX_STAGE_PIXEL, 4,
            &(struct a2xx_draw){ constants, GIR_COUNT_OF(constants) }, &group))
      fail_msg("%s%s", take_log(f), instrs);
   return group.invocations[0];
}

static void assert_gives(struct fixture *f, const char *instrs, struct a2xx_value wanted)
{
   struct a2xx_value got = compute(f, instrs).outputs[0];
   if (!same_value(got, wanted))
      print_error("%s\n", instrs);
   assert_value(got, wanted);
}

FIXTURE_TEST(vector_operations)
{
   static const struct {
      const char *text;
      struct a2xx_value result;
   } cases[] = {
      { "add r0, r1", { { 3.5f, -4.5f, -1, 7 } } },
      { "add.sat -abs(r1), r0.w", { { 1, 1, 1, 1 } } },
      { "add.sat r0.xyzx, -c3.wwwy", { { 1, 0, 0, 0.5f } } },
      { "mul r0, r1", { { 3, 5.0625f, 0, 12 } } },
      { "mul c2.xyzx, c3.xxzx", { { 0, 0, 0, 0 } } },
      { "max r0, r1", { { 2, -2.25f, 0, 4 } } },
      { "min r0, r1", { { 1.5f, -2.25f, -1, 3 } } },
      { "max c2.y, r1", { { 2, -2.25f, -1, 3 } } },
      { "min c2.y, r1", { { 2, -2.25f, -1, 3 } } },
      { "sete r0, r1", { { 0, 1, 0, 0 } } },
      { "setgt r0, r1", { { 0, 0, 1, 1 } } },
      { "setgte r0, r1", { { 0, 1, 1, 1 } } },
      { "setne r0, r1", { { 1, 0, 1, 1 } } },
      { "frac r0", { { 0.5f, 0.75f, 0, 0 } } },
      { "trunc r0", { { 1, -2, 0, 4 } } },
      { "floor r0", { { 1, -3, 0, 4 } } },
      { "muladd r0, r1, c3", { { 3, 6.0625f, 2, 12.25f } } },
      { "cnde r0, r1, c3", { { 0, 1, -1, 0.25f } } },
      { "cndgte r0, r1, c3", { { 2, 1, -1, 3 } } },
      { "cndgt r0, r1, c3", { { 2, 1, 2, 3 } } },
      { "dot4 r0, r1", { { 20.0625f, 20.0625f, 20.0625f, 20.0625f } } },
      { "dot3 r1, c3", { { -4.25f, -4.25f, -4.25f, -4.25f } } },
      { "dot2add r0, r1, c3.yx", { { 9.0625f, 9.0625f, 9.0625f, 9.0625f } } },
      { "max4 r1", { { 3, 3, 3, 3 } } },
      { "dst r0, r1", { { 1, 5.0625f, 0, 3 } } },
      /* The directions (2, -2.25, -1), (3, 2, -1), (2, -1, 3) and their opposites. */
      { "cube r1.zzxy, r1.yxzz", { { 1, 2, -4.5f, 3 } } },
      { "cube -r1.zzxy, -r1.yxzz", { { 1, -2, 4.5f, 2 } } },
      { "cube r1.zzwx, r1.xwzz", { { -2, 1, 6, 0 } } },
      { "cube -r1.zzwx, -r1.xwzz", { { 2, 1, -6, 1 } } },
      { "cube r1.wwxz, r1.zxww", { { 1, 2, 6, 4 } } },
      { "cube -r1.wwxz, -r1.zxww", { { -1, 2, -6, 5 } } },
      /* Poison follows the lanes that matter. */
      { "add r0, r2", { .poison = 0xf } },
      { "cnde r0, r1, r2", { { 0, 0, -1 }, 0xb } },
      { "cnde r2, r1, r1", { .poison = 0xf } },
   };
   for (size_t i = 0; i < GIR_COUNT_OF(cases); i++)
      assert_gives(f, format(f, "vector r3 = %s", cases[i].text), cases[i].result);
}

FIXTURE_TEST(scalar_operations)
{
   static const struct {
      const char *text;
      float result;
   } cases[] = {
      { "add r0.xw", 5.5f },
      { "sub r0.xw", -2.5f },
      { "sub r0.wyzx", -2.5f },
      { "mul r0.xy", -3.375f },
      { "max r0.yx", 1.5f },
      { "min r0.yx", -2.25f },
      { "max.sat r0.w", 1 },
      { "sete r0.z", 1 },
      { "setgt r0.z", 0 },
      { "setgte r0.z", 1 },
      { "setne r0.z", 0 },
      { "frac r0.y", 0.75f },
      { "trunc r0.y", -2 },
      { "floor r0.y", -3 },
      { "exp r1.w", 8 },
      { "log r0.w", 2 },
      { "log r0.z", -INFINITY },
      { "log_clamp r0.z", -FLT_MAX },
      { "recip r0.w", 0.25f },
      { "recip c2.w", -INFINITY },
      { "recip c2.z", INFINITY },
      { "recip_clamp c2.w", -FLT_MAX },
      { "recip_ff c2.w", -0.0f },
      { "rsq r0.w", 0.5f },
      { "rsq_clamp r0.z", FLT_MAX },
      { "rsq_ff r0.z", 0 },
      { "sqrt abs(r0.y)", 1.5f },
      { "sin r0.z", 0 },
      { "cos r0.z", 1 },
      { "mul_const c1.w, r0.x", 4.5f },
      { "add_const -c1.w, -r1.x", -5 },
      { "sub_const c1.w, r3.y", 5.25f },
      /* After a half that leaves 4. */
      { "add_prev r0.x", 5.5f },
      { "sub_prev r0.x", -2.5f },
      { "mul_prev r0.x", 6 },
      { "retain_prev", 4 },
      { "mul_prev2 r0.xw", 6 },
      { "mul_prev2 r0.xy", -FLT_MAX },
   };
   for (size_t i = 0; i < GIR_COUNT_OF(cases); i++) {
      float x = cases[i].result;
      assert_gives(f, format(f, "scalar _ = max.sat r0.w\nscalar r3 = %s", cases[i].text),
                   VALUE(x, x, x, x));
   }
}

FIXTURE_TEST(what_the_sources_leave_open_is_poison)
{
   assert_gives(f, "scalar r3 = sin r0.w", A2XX_POISON);
   assert_gives(f, "scalar r3 = retain_prev", A2XX_POISON);
   assert_gives(f, "scalar _ = max r0.w\nexec\nscalar r3 = retain_prev", A2XX_POISON);
   assert_gives(f, "scalar _ = max r0.w\nvector r1 = floor r0\nscalar r3 = retain_prev",
                A2XX_POISON);
   assert_gives(f, "vector r3 = floor c[a0 + 0]", A2XX_POISON);
   assert_gives(f, "scalar _ = mova r0.w\nvector r3 = floor c[a0 + 0]", A2XX_POISON);
}

FIXTURE_TEST(both_halves_read_before_either_writes)
{
   assert_gives(f, "vector r3.x = max r3.w, r3.w | scalar r3.w = max r3.x",
                VALUE(4, -2.25f, 0, 1.5f));
}

FIXTURE_TEST(the_address_register_rounds_or_floors)
{
   assert_gives(f, "scalar _ = mova r0.x\nvector r3 = floor c[a0 + 1]", VALUE(0, 1, 2, 0));
   assert_gives(f, "scalar _ = mova_floor r0.y\nvector r3 = floor c[a0 + 4]", VALUE(2, -3, -1, 3));
   assert_gives(f, "vector _ = mova r0.xxxy, r0\nvector r3 = floor c[a0 + 3]", VALUE(2, -3, -1, 3));
}

FIXTURE_TEST(predicate_operations)
{
   static const struct {
      const char *text;
      bool predicate;
      float counter;
   } cases[] = {
      { "scalar r3 = pred_e c3.x", true, 0 },
      { "scalar r3 = pred_ne c3.x", false, 1 },
      { "scalar r3 = pred_gt c3.x", false, 1 },
      { "scalar r3 = pred_gte c3.x", true, 0 },
      { "scalar r3 = pred_inv c3.x", false, 1 },
      { "scalar r3 = pred_inv c3.y", true, 0 },
      { "scalar r3 = pred_inv c3.z", false, 2 },
      { "scalar r3 = pred_pop c3.x", true, 0 },
      { "scalar r3 = pred_pop c3.y", true, 0 },
      { "scalar r3 = pred_pop c3.z", false, 1 },
      { "scalar r3 = pred_clear", false, FLT_MAX },
      { "scalar r3 = pred_restore c3.z", false, 2 },
      { "vector r3 = push_ne c3.x, r0.x", true, 0 },
      { "vector r3 = push_ne c3.x, r0.z", false, 1 },
      { "vector r3 = push_ne c3.y, r2.x", false, 2 },
      { "vector r3 = push_e c3.x, r0.z", true, 0 },
      { "vector r3 = push_gt c3.x, r0.z", false, 1 },
      { "vector r3 = push_gte c3.x, r0.z", true, 0 },
   };
   for (size_t i = 0; i < GIR_COUNT_OF(cases); i++) {
      float counter = cases[i].counter;
      assert_gives(
         f,
         format(f, "%s\nif p scalar r3.x = max r0.w\nif !p scalar r3.y = max r0.w", cases[i].text),
         cases[i].predicate ? VALUE(4, counter, counter, counter)
                            : VALUE(counter, 4, counter, counter));
   }
}

FIXTURE_TEST(kills)
{
   static const char *const cases[][2] = {
      { "scalar _ = kille r0.z", "scalar _ = kille r0.x" },
      { "scalar _ = killgt r0.x", "scalar _ = killgt r0.z" },
      { "scalar _ = killgte r0.z", "scalar _ = killgte r0.y" },
      { "scalar _ = killne r0.y", "scalar _ = killne r0.z" },
      { "scalar _ = killone c3.y", "scalar _ = killone c3.z" },
      { "vector _ = kille r0, r1", "vector _ = kille r0.xzw, r1" },
      { "vector _ = killgt r0, r1", "vector _ = killgt r0.xy, r1.xy" },
      { "vector _ = killgte r0.xy, r1.xy", "vector _ = killgte r0.x, r1.x" },
      { "vector _ = killne r0.yyyx, r1.y", "vector _ = killne r0.y, r1.y" },
   };
   for (size_t i = 0; i < GIR_COUNT_OF(cases); i++) {
      assert_true(compute(f, cases[i][0]).killed);
      assert_false(compute(f, cases[i][1]).killed);
   }
}

static struct a2xx_bytes twelve_bytes(void *data, unsigned slot, unsigned buffer)
{
   static const uint8_t bytes[] = { 0, 0xff, 0x80, 0x33, 0, 0x3c, 0, 0xc0, 0, 0, 0xc0, 0x3f };
   (void)data;
   return (struct a2xx_bytes){ slot == 20 && buffer == 1 ? bytes : NULL, sizeof(bytes) };
}

FIXTURE_TEST(vertex_formats)
{
   static const struct {
      const char *dest_and_format, *fields;
      struct a2xx_value result;
   } cases[] = {
      { "r1 = i8x4", "integer", { { 0, 255, 128, 51 } } },
      { "r1 = i8x4", "integer, is_signed", { { 0, -1, -128, 51 } } },
      { "r1.xyw1 = i8x4", "offset=0", { { 0, 1, 0.2f, 1 } } },
      { "r1.xz00 = i8x4", "is_signed", { { 0, -1, 0, 0 } } },
      { "r1.xz00 = i8x4", "is_signed, signed_mode", { { 1.0f / 255, -1, 0, 0 } } },
      { "r1 = i16x2", "integer, is_signed", { { -256, 0x3380 }, 0xc } },
      { "r1.x_01 = i32",
        "integer, is_signed, exp_adjust=48, offset=8",
        { { 0x3fc0, 0, 0, 1 }, 0x2 } },
      { "r1.yx01 = f16x2", "offset=4", { { -2, 1, 0, 1 } } },
      { "r1 = f32x4", "stride=4, offset=4", { { 1.5f, 0, 0, 0 } } },
      { "r1 = i10_10_10_2", "integer, is_signed, offset=4", { { 0, 15, 0, -1 } } },
   };
   for (size_t i = 0; i < GIR_COUNT_OF(cases); i++) {
      const char *text =
         format(f,
                "exec\nvfetch %s buffer[20, 1], r0.x {%s}\nalloc out\nalloc position\n"
                "exec_end\nvector position = max r1, r1",
                cases[i].dest_and_format, cases[i].fields);
      struct a2xx_group group = { { { .vertex_index = 1 } }, 1 };
      assert_true(run(f, assemble(f, text), A2XX_STAGE_VERTEX, 0,
                      &(struct a2xx_draw){ .vertex_buffer = twelve_bytes }, &group));
      assert_value(group.invocations[0].position, cases[i].result);
   }
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      WITH_FIXTURE(vector_operations),
      WITH_FIXTURE(scalar_operations),
      WITH_FIXTURE(what_the_sources_leave_open_is_poison),
      WITH_FIXTURE(both_halves_read_before_either_writes),
      WITH_FIXTURE(the_address_register_rounds_or_floors),
      WITH_FIXTURE(predicate_operations),
      WITH_FIXTURE(kills),
      WITH_FIXTURE(vertex_formats),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
