/* The static checker: each rule, on the smallest program that breaks it. */
#include "fixture.h"

#include "model/a2xx/proven.h"

#define PIXEL(instrs) "exec\n" instrs "\nalloc out\nexec_end\nvector out0 = max r0, r0"
#define VERTEX(instrs) \
   "alloc position\nexec\n" instrs "\nalloc out\nexec_end\nvector out0 = max r0, r0"
#define FLOW(cfs) cfs "\nend: alloc out\nexec_end\nvector out0 = max r0, r0"
#define IDLE "vector r0 = max r0, r0\n"

/* A program that allocates a position is a vertex program. Gives the diagnostics. */
static const char *check(struct fixture *f, const char *text, unsigned allowed, unsigned *features)
{
   enum a2xx_stage stage = strstr(text, "alloc position") ? A2XX_STAGE_VERTEX : A2XX_STAGE_PIXEL;
   struct a2xx_shader shader = { assemble(f, text), stage, 8, .features = allowed };
   struct a2xx_program program;
   assert_true(a2xx_decode_program(shader.code, &f->arena, &program, &f->diag));
   bool proven = a2xx_check_proven(&program, &shader, features, &f->diag);
   const char *log = take_log(f);
   assert_int_equal(proven, !*log);
   return log;
}

static void assert_relies_on(struct fixture *f, const char *text, enum a2xx_feature feature)
{
   unsigned features;
   assert_string_equal(check(f, text, feature, &features), "");
   assert_int_equal(features, feature);
   const char *log = check(f, text, A2XX_ALL_FEATURES & ~feature, NULL);
   assert_non_null(strstr(log, format(f, "needs the unproven feature '%s'",
                                      a2xx_feature_names[gir_first_bit(feature)])));
}

FIXTURE_TEST(mesas_straight_programs_need_no_feature)
{
   assert_string_equal(check(f, disassemble(f, TINTED_TEXTURE), 0, NULL), "");
   assert_string_equal(check(f, disassemble(f, TRANSFORM), 0, NULL), "");
   assert_string_equal(check(f, disassemble(f, PAIRS_AND_KILL), 0, NULL), "");
   assert_relies_on(f, disassemble(f, SQUARING_LOOP), A2XX_FEATURE_LOOPS);
}

FIXTURE_TEST(what_is_only_documented_needs_its_feature)
{
   static const struct {
      enum a2xx_feature feature;
      const char *text;
   } cases[] = {
      { A2XX_FEATURE_COUNTED_LOOPS, FLOW("loop_start end, i0") },
      { A2XX_FEATURE_COUNTED_LOOPS, PIXEL("vector r[aL + 0] = floor r0") },
      { A2XX_FEATURE_COUNTED_LOOPS, PIXEL("vector r0 = floor c[aL + 0]") },
      { A2XX_FEATURE_CALLS, FLOW("call end") },
      { A2XX_FEATURE_BOOL_CONSTANTS, FLOW("jump end if b0") },
      { A2XX_FEATURE_SKIPPED_CLAUSES, FLOW("pred_exec if p\n" IDLE) },
      { A2XX_FEATURE_FREE_CLAUSES, FLOW("exec") },
      { A2XX_FEATURE_FREE_CLAUSES, PIXEL(IDLE "set_lod r0.x") },
      { A2XX_FEATURE_FREE_CLAUSES, PIXEL("scalar _ = pred_ne r0.x\n" IDLE) },
      { A2XX_FEATURE_INVERSE_PREDICATE, PIXEL("if !p " IDLE) },
      { A2XX_FEATURE_ADDRESS_REGISTER, PIXEL("scalar _ = mova r0.x") },
      { A2XX_FEATURE_ADDRESS_REGISTER, PIXEL("vector r0 = add c[a0 + 1], c[a0 + 2]") },
      { A2XX_FEATURE_GRADIENTS, PIXEL("get_gradients r0 = texture[0], r0") },
      { A2XX_FEATURE_EXPLICIT_GRADIENTS,
        PIXEL("tfetch r0 = texture[0], r0 {computed_lod, register_gradients}") },
      { A2XX_FEATURE_PIXEL_LOD, PIXEL("tfetch r0 = texture[0], r0") },
      { A2XX_FEATURE_FETCH_MODIFIERS, PIXEL("tfetch r0 = texture[0], r0 {computed_lod, mag=0}") },
      { A2XX_FEATURE_FETCH_MODIFIERS, VERTEX("vfetch r0 = f32 buffer[0, 0], r0.y") },
      { A2XX_FEATURE_HIGH_CONSTANTS, PIXEL("scalar r0 = sin c64.x") },
      { A2XX_FEATURE_EXTRA_OPCODES, PIXEL("vector r0 = max4 r0") },
      { A2XX_FEATURE_EXTRA_OPCODES, PIXEL("if p scalar _ = pred_ne r0.x") },
      { A2XX_FEATURE_PREVIOUS_SCALAR, PIXEL("scalar r0 = add_prev r0.x") },
      { A2XX_FEATURE_SHARED_SOURCE, PIXEL("vector r0 = cnde r0, r0, r1.x | scalar r1 = sin r1.x") },
      { A2XX_FEATURE_OPERAND_LANES, PIXEL("scalar r0 = add r0.xyzx") },
      { A2XX_FEATURE_OPERAND_LANES, PIXEL("vector r0 = dot2add r0, r0, r1") },
      { A2XX_FEATURE_OPERAND_LANES, PIXEL("vector r0 = push_ne r0.x, r1") },
   };
   for (size_t i = 0; i < GIR_COUNT_OF(cases); i++)
      assert_relies_on(f, cases[i].text, cases[i].feature);
}

FIXTURE_TEST(a_pixel_program_has_128_slots_by_default)
{
   struct gir_text text = { &f->arena };
   gir_text_printf(&text, FLOW("") "\n");
   for (unsigned slots = 2; slots < 128; slots++)
      gir_text_printf(&text, "slot 0, 0, 0\n");
   assert_string_equal(check(f, gir_text_string(&text), 0, NULL), "");
   gir_text_printf(&text, "slot 0, 0, 0\n");
   assert_relies_on(f, gir_text_string(&text), A2XX_FEATURE_LONG_PROGRAM);
}

FIXTURE_TEST(no_feature_allows_the_rest)
{
   static const char *const cases[][2] = {
      { PIXEL("vector r0 = op30"), "test:word 6: error: opcode 30 is undefined\n" },
      { PIXEL("vector r0 = floor r0 {low_precision}"), "the effect of low_precision=1 is unknown" },
      { PIXEL("if quad " IDLE), "the quad predicate" },
      { PIXEL("vector r8 = floor r0"), "r8 is used, but the program has 8 registers" },
      { PIXEL("scalar r0 = mul_const c0.x, r9.x"), "r9 is used" },
      { PIXEL("vector r0 = add c[a0 + 1], c2"), "a plain constant beside one indexed by a0" },
      { PIXEL("vector r0 = floor store1"), "an absolute constant outside an address export" },
      { PIXEL("vector r0 = cube r0, r0"), "cube on other than" },
      { PIXEL("vector r0.xy = floor r0 | scalar r0.y = sin r0.x"), "both halves writing one lane" },
      { PIXEL("vector r0 = floor r0 | scalar _ = pred_ne r0.x"),
        "pairing a scalar predicate operation" },
      { PIXEL("vector _ = mova r0, r0 | scalar _ = mova r0.x"), "both halves setting a0" },
      { PIXEL("vector out0 = floor r0"), "export 0 is not in the latest alloc" },
      { PIXEL("vfetch r0 = f32 buffer[0, 0], r0.x"), "a pixel program cannot fetch vertices" },
      { PIXEL("tfetch r0.r = texture[0], r0"), "the reserved selector" },
      { PIXEL("tfetch r0 = texture[0], r0 {register_lod=2}"), "this register_lod" },
      { PIXEL("tfetch r0 = texture[0], r0 {min=2}"), "this filter" },
      { PIXEL("get_lod r0 = texture[0], r0"), "the model has no texture queries" },
      { PIXEL("set_lod r0.x {select[0]=0}"), "giving this a destination" },
      { VERTEX("vector point_size = floor r0"), "export 63 is not in the latest alloc" },
      { VERTEX("scalar position = sin r0.x {vector.dest=0}"), "two destinations differ" },
      { VERTEX("vector position = floor r0 {scalar.relative}"), "an indexed export" },
      { VERTEX("scalar _ = killne r0.x"), "a vertex cannot be killed" },
      { VERTEX("tfetch r0 = texture[0], r0 {computed_lod}"), "vertices have no gradients" },
      { VERTEX("get_gradients r0 = texture[0], r0"), "vertices have no gradients" },
      { VERTEX("vfetch r0 = format0 buffer[0, 0], r0.x"), "vertex format 0 is undefined" },
      { VERTEX("vfetch r0 = f32 buffer[0, 3], r0.x"), "has no buffer 3" },
      { VERTEX("vfetch r0 = f32 buffer[0, 0], r0.x {stride=6}"), "not a multiple of 4" },
      { VERTEX("vfetch r0 = f32 buffer[0, 0], r0.x {hint=0}"), "this hint" },
      { VERTEX("alloc memory"), "allocating a buffer after memory" },
      { "alloc position\nexec_end\n" IDLE, "must allocate a position and parameters" },
      { "alloc out\nexec\nvector out0 = floor r0\nalloc position\nexec_end\n" IDLE,
        "before the position's alloc" },
      { "alloc out\nalloc position\nalloc memory\nexec_end\nvector address = floor r0",
        "not a whole muladd" },
      { "exec\n" IDLE, "no clause ends the program" },
      { FLOW("alloc out"), "allocating a buffer twice" },
      { FLOW("alloc memory"), "this allocates 1, but the stage has room for 0" },
      { FLOW("clean_exec if b0\n" IDLE), "the effect of clean_exec is unknown" },
      { FLOW("exec {count=6}"), "there is no clause of 6 instructions at slot 2" },
      { FLOW("exec {sequence=4}\n" IDLE), "the sequence is longer than the clause" },
      { FLOW("exec {condition}\n" IDLE), "a condition that is not tested" },
      { FLOW("jump ? {address=9, forward}"), "there is no control-flow instruction 9" },
      { FLOW("jump end {forward=0}"), "the direction is wrong" },
      { "jump a if p\nalloc out\na: exec_end\n" IDLE, "repeating or skipping an alloc" },
   };
   for (size_t i = 0; i < GIR_COUNT_OF(cases); i++) {
      const char *log = check(f, cases[i][0], A2XX_ALL_FEATURES, NULL);
      if (!strstr(log, cases[i][1]))
         fail_msg("%s\n%s", cases[i][0], log);
   }
}

FIXTURE_TEST(the_registers_must_cover_the_inputs)
{
   struct a2xx_shader shader = { TINTED_TEXTURE, A2XX_STAGE_PIXEL, 1, 2 };
   assert_null(a2xx_model_create(&shader, &f->arena, &f->diag));
   assert_non_null(strstr(take_log(f), "needs 2, the limit is 1"));
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      WITH_FIXTURE(mesas_straight_programs_need_no_feature),
      WITH_FIXTURE(what_is_only_documented_needs_its_feature),
      WITH_FIXTURE(a_pixel_program_has_128_slots_by_default),
      WITH_FIXTURE(no_feature_allows_the_rest),
      WITH_FIXTURE(the_registers_must_cover_the_inputs),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
