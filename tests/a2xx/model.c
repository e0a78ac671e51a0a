/* Whole programs on the model: Mesa's, then control flow, the texture unit and each fault. */
#include "fixture.h"

#define COLOR "alloc out\nexec_end\nvector out0 = max r0, r0"

/* The texel is (s, t, level, ds/dx + 10 * dt/dy). Only texture 0 exists. */
static unsigned echo(void *data, const struct a2xx_lookup *lookup, float texels[A2XX_THREADS][4])
{
   (void)data;
   gir_for_each_bit (t, lookup->threads) {
      float texel[] = { lookup->coords[t][0], lookup->coords[t][1], lookup->lod[t],
                        lookup->gradients[t][0][0] + 10 * lookup->gradients[t][1][1] };
      memcpy(texels[t], texel, sizeof(texel));
   }
   return lookup->fetch->slot ? 0 : 2;
}

/* Pixel t has (t, 2t, 3, 4) in r0. */
static struct a2xx_group quad(void)
{
   struct a2xx_group group = { 0 };
   for (unsigned t = 0; t < A2XX_THREADS; t++)
      group.invocations[t].inputs[0] = VALUE((float)t, 2.0f * (float)t, 3, 4);
   return group;
}

static struct a2xx_group shade(struct fixture *f, struct isa_code code, struct a2xx_draw draw)
{
   struct a2xx_group group = quad();
   draw.sample = echo;
   if (!run(f, code, A2XX_STAGE_PIXEL, 1, &draw, &group))
      fail_msg("%s", take_log(f));
   return group;
}

#define CONSTANTS(...)                             \
   .constants = (const float[][4]){ __VA_ARGS__ }, \
   .constant_count = sizeof((float[][4]){ __VA_ARGS__ }) / sizeof(float[4])

FIXTURE_TEST(mesas_tinted_texture)
{
   struct a2xx_group group =
      shade(f, TINTED_TEXTURE, (struct a2xx_draw){ CONSTANTS({ 2, 3, 4, 0.5f }) });
   assert_value(group.invocations[3].outputs[0], VALUE(6, 18, 0, 20.5f));
   assert_int_equal(group.executed, 2);
}

static struct a2xx_bytes two_arrays(void *data, unsigned slot, unsigned buffer)
{
   static const float arrays[2][8] = { { 0, 0, 0, 1, 1, 2, 3, 1 },
                                       { 0, 0, 9, 9, 0.25f, 0.75f, 9, 9 } };
   (void)data;
   return (struct a2xx_bytes){ slot == 20 && buffer < 2 ? (const uint8_t *)arrays[buffer] : NULL,
                               sizeof(arrays[0]) };
}

FIXTURE_TEST(mesas_transform)
{
   struct a2xx_draw draw = { CONSTANTS({ 0, 2, 0, 0 }, { 3, 0, 0, 0 }, { 0, 0, -1, 0 },
                                       { 10, 20, 30, 1 }),
                             .vertex_buffer = two_arrays };
   struct a2xx_group group = { { { .vertex_index = 1 }, { .vertex_index = 0 } }, 2 };
   assert_true(run(f, TRANSFORM, A2XX_STAGE_VERTEX, 0, &draw, &group));
   assert_value(group.invocations[0].position, VALUE(16, 22, 27, 1));
   assert_value(group.invocations[1].position, VALUE(10, 20, 30, 1));
   assert_value(group.invocations[0].outputs[0], (struct a2xx_value){ { 0.25f, 0.75f }, 0xc });
}

FIXTURE_TEST(mesas_pairs_and_kill)
{
   struct a2xx_group group = quad();
   group.invocations[0].inputs[0] = VALUE(-4, 1, 3, 2);
   assert_true(run(f, PAIRS_AND_KILL, A2XX_STAGE_PIXEL, 1,
                   &(struct a2xx_draw){ CONSTANTS({ 3, 5, 6, 7 }, { 1 }) }, &group));
   assert_false(group.invocations[0].killed);
   assert_true(group.invocations[1].killed);
   assert_value(group.invocations[0].outputs[0], VALUE(-10, 3, 10.5f, 0.5f));
}

FIXTURE_TEST(mesas_loop)
{
   struct a2xx_group group =
      shade(f, SQUARING_LOOP, (struct a2xx_draw){ CONSTANTS({ 2 }, { 0, 1 }) });
   assert_value(group.invocations[1].outputs[0], VALUE(1, 16, 81, 256));
   assert_int_equal(group.executed, 1 + 2 * 5 + 2 + 1);
   assert_false(group.diverged);
}

static void record_export(void *data, unsigned thread, const struct a2xx_value *address,
                          const struct a2xx_value *value)
{
   struct a2xx_value *log = data;
   assert_int_equal(thread, 0);
   log[0] = *address;
   log[1] = *value;
}

FIXTURE_TEST(mesas_memory_export)
{
   static const float constants[69][4] = { { 1, 2, 3, 4 }, [67] = { 1, 1, 1, 1 }, { 2, 2, 0, 0 } };
   const float store[4][4] = { [1] = { 20000, 1, 0.5f, 0 },
                               [3] = { gir_bits_float(0x40000123), 0, gir_bits_float(0x4b00d000),
                                       gir_bits_float(0x4b000010) } };
   struct isa_code code =
      assemble(f, format(f,
                         "alloc out\nalloc position\nexec\nvector r5 = max c0, c0\nalloc memory\n"
                         "exec_end {count=2}\nslot %u, %u, %u\nslot %u, %u, %u",
                         BIN_ADDRESS, BIN_DATA));
   struct a2xx_value log[2];
   struct a2xx_draw draw = { constants, 69, store, 4, .export_memory = record_export, .data = log };
   struct a2xx_group group = { { { .vertex_count = 7 } }, 1 };
   assert_true(run(f, code, A2XX_STAGE_VERTEX, 0, &draw, &group));
   assert_value(log[0], VALUE(store[3][0], 7, store[3][2], store[3][3]));
   assert_value(log[1], VALUE(3, 5, 1, 1));
}

/* Doubles r0.w, r0.x times. */
#define DIVERGENT_LOOP(tail)                                                                  \
   "top: exec\nscalar _ = pred_gt r0.x\nexec\nif p vector r0.w = add r0, r0 | scalar r0.x = " \
   "add_const c0.x, r0.x\n" tail "exit: " COLOR

FIXTURE_TEST(the_safe_loop_tail_is_right_under_both_jump_rules)
{
   struct isa_code safe = assemble(f, DIVERGENT_LOOP("jump top if p\njump exit if !p\njump top\n"));
   for (enum a2xx_jump_rule rule = A2XX_JUMP_IF_ANY; rule <= A2XX_JUMP_IF_ALL; rule++) {
      struct a2xx_group group =
         shade(f, safe, (struct a2xx_draw){ CONSTANTS({ -1 }), .jump_rule = rule });
      assert_true(group.diverged);
      for (unsigned t = 0; t < A2XX_THREADS; t++)
         assert_true(group.invocations[t].outputs[0].lanes[3] == (float)(4 << t));
   }

   struct isa_code naive = assemble(f, DIVERGENT_LOOP("jump top if p\n"));
   struct a2xx_group group =
      shade(f, naive, (struct a2xx_draw){ CONSTANTS({ -1 }), .jump_rule = A2XX_JUMP_IF_ALL });
   assert_true(group.invocations[3].outputs[0].lanes[3] == 8);
}

FIXTURE_TEST(counted_loops_calls_and_conditional_clauses)
{
   const char *text =
      "loop_start skip, i0\nnever: exec\nvector r0 = add r0, r0\nloop_end never, i0\n"
      "skip: loop_start done, i1\ntop: call sum if b33\ncall sum if b0\nloop_end top, i1\n"
      "done: exec\nscalar _ = pred_gt r0.x\n"
      "pred_exec if p\nvector r0.z = add r0, r0\n"
      "bool_exec if !b33\nvector r0 = add r0, r0\n" COLOR "\n"
      "sum: exec\nvector r0.w = add r0, c[aL + 0].x\nreturn";
   struct a2xx_draw draw = { CONSTANTS({ 10 }, { 1 }, { 100 }, { 1 }, { 1000 }),
                             .bool_constants = (uint32_t[A2XX_BOOL_CONSTANTS / 32]){ 0, 2 },
                             .loop_constants = (uint32_t[A2XX_LOOP_CONSTANTS]){ 0, 0xfe0403 } };
   assert_value(shade(f, assemble(f, text), draw).invocations[0].outputs[0], VALUE(0, 0, 6, 1114));
}

static struct a2xx_value last_pixel(struct fixture *f, const char *instrs)
{
   return shade(f, assemble(f, format(f, "exec\n%s\n" COLOR, instrs)), (struct a2xx_draw){ 0 })
      .invocations[3]
      .outputs[0];
}

FIXTURE_TEST(the_texture_unit)
{
   assert_value(last_pixel(f, "get_gradients r0 = texture[0], r0.xy"), VALUE(1, 2, 2, 4));
   assert_value(last_pixel(f, "tfetch r0.y1_z = texture[0], r0.wz {lod_bias=120}"),
                VALUE(3, 1, 3, -0.5f));
   assert_value(last_pixel(f, "set_lod r0.w\ntfetch r0 = texture[0], r0 {register_lod}"),
                VALUE(3, 6, 4, 0));
   assert_value(last_pixel(f, "set_gradient_h r0.z\nset_gradient_v r0.w\n"
                              "tfetch r0 = texture[0], r0 {computed_lod, register_gradients}"),
                VALUE(3, 6, 0, 43));
   assert_value(last_pixel(f, "tfetch r0 = texture[0], r1"), A2XX_POISON);
}

FIXTURE_TEST(a_gradient_in_part_of_a_quad_is_reported)
{
   const char *text =
      "exec\nscalar _ = pred_gt r0.%c\nexec\nif p get_gradients r0 = texture[0], r0\n" COLOR;
   assert_true(
      shade(f, assemble(f, format(f, text, 'x')), (struct a2xx_draw){ 0 }).missed_a_neighbour);
   assert_false(
      shade(f, assemble(f, format(f, text, 'w')), (struct a2xx_draw){ 0 }).missed_a_neighbour);
}

#define LOOKUP "tfetch r1.xy = texture[0], r0.xy\n"

FIXTURE_TEST(what_a_fetch_does_not_touch_needs_no_wait)
{
   assert_value(last_pixel(f, LOOKUP "vector r1.z = max r0.x, r0.x | scalar r0.w = max r0.y\n"
                                     "serialize vector r0.xyz = add r1, r1"),
                VALUE(6, 12, 6, 6));
   assert_value(last_pixel(f, LOOKUP "tfetch r0.yx = texture[0], r0"), VALUE(6, 3, 3, 4));
}

FIXTURE_TEST(faults_have_place_and_cause)
{
   static const struct {
      const char *text;
      enum a2xx_fault fault;
      const char *log;
   } cases[] = {
      { LOOKUP "vector r2.w = floor r1.y", A2XX_FAULT_SERIALIZE,
        "9: error: r1.y is read before its fetch has delivered: this needs 'serialize'" },
      { LOOKUP "tfetch r2 = texture[0], r1", A2XX_FAULT_SERIALIZE,
        "9: error: r1.x is read before" },
      { LOOKUP "exec\nscalar _ = killne r1.x", A2XX_FAULT_SERIALIZE,
        "9: error: r1.x is read before" },
      { LOOKUP "scalar r1.y = sin r0.x", A2XX_FAULT_SERIALIZE, "9: error: r1.y is written before" },
      { LOOKUP LOOKUP, A2XX_FAULT_SERIALIZE, "9: error: r1.x is written before" },
      { LOOKUP "vector r0.y = floor r0", A2XX_FAULT_SERIALIZE,
        "9: error: r0.y is written while a fetch may still read it" },
      { "if p vector r0 = floor r0", A2XX_FAULT_POISON, "6: error: the predicate is undefined" },
      { "scalar _ = killne r1.x", A2XX_FAULT_POISON,
        "6: error: a kill depends on an undefined value" },
      { "vector r0 = floor r[aL + 0]", A2XX_FAULT_POISON, "6: error: aL is used outside a loop" },
      { "set_lod r0.x\nvector r1 = floor r0\ntfetch r2 = texture[0], r0 {register_lod}",
        A2XX_FAULT_POISON, "12: error: this needs a set_lod just before it" },
      { "vector r0 = floor c0", A2XX_FAULT_RANGE, "6: error: there is no constant 0" },
      { "tfetch r0 = texture[1], r0", A2XX_FAULT_RANGE, "6: error: there is no texture[1]" },
      { "a: call a", A2XX_FAULT_RANGE, "1: error: calls are nested too deeply" },
      { "a: loop_end a, i0", A2XX_FAULT_RANGE, "1: error: no loop is open" },
      { "scalar _ = pred_gt r0.x\njump a if p\na:", A2XX_FAULT_DIVERGENCE,
        "1: error: the threads disagree at this jump" },
      { "a: jump a", A2XX_FAULT_STEP_LIMIT, "1: error: still running after 100 instructions" },
   };
   for (size_t i = 0; i < GIR_COUNT_OF(cases); i++) {
      struct a2xx_group group = quad();
      struct isa_code code = assemble(f, format(f, "exec\n%s\n" COLOR, cases[i].text));
      assert_false(run(f, code, A2XX_STAGE_PIXEL, 1,
                       &(struct a2xx_draw){ .sample = echo, .step_limit = 100 }, &group));
      const char *log = take_log(f);
      if (group.fault != cases[i].fault || !strstr(log, format(f, "test:word %s", cases[i].log)))
         fail_msg("%s\n%s", cases[i].text, log);
   }
}

/* Whatever the checker lets through must be safe to run. The sanitizers are the judge of that. */
FIXTURE_TEST(damaged_programs_are_refused_or_run_or_fault)
{
   const struct isa_code programs[] = { TRANSFORM, TINTED_TEXTURE, PAIRS_AND_KILL, SQUARING_LOOP };
   struct a2xx_draw draw = { CONSTANTS({ 2 }, { 0, 1 }, { 1e30f }, { -3 }),
                             .vertex_buffer = two_arrays, .sample = echo, .step_limit = 200 };
   unsigned loaded = 0;
   for (uint32_t i = 0, seed = 4; i < 4000; i++) {
      struct isa_code code = programs[i % GIR_COUNT_OF(programs)];
      uint32_t *words = gir_memdup(&f->arena, code.words, code.word_count, sizeof(*words));
      for (unsigned flips = 1 + random_below(&seed, 3); flips--;) {
         uint32_t bit = random_below(&seed, 32 * code.word_count);
         words[bit / 32] ^= 1u << bit % 32;
      }
      struct a2xx_shader shader = { { words, code.word_count },
                                    i % GIR_COUNT_OF(programs) ? A2XX_STAGE_PIXEL
                                                               : A2XX_STAGE_VERTEX,
                                    A2XX_REG_COUNT,
                                    1,
                                    false,
                                    A2XX_ALL_FEATURES };
      const struct a2xx_model *model = a2xx_model_create(&shader, &f->arena, &f->diag);
      struct a2xx_group group = quad();
      group.vertex_count = 3;
      bool ran = model && a2xx_model_run(model, &draw, &group, &f->diag);
      assert_int_equal(ran, !*take_log(f));
      loaded += model != NULL;
      gir_arena_reset(&f->arena);
   }
   assert_in_range(loaded, 1000, 3000);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      WITH_FIXTURE(mesas_tinted_texture),
      WITH_FIXTURE(mesas_transform),
      WITH_FIXTURE(mesas_pairs_and_kill),
      WITH_FIXTURE(mesas_loop),
      WITH_FIXTURE(mesas_memory_export),
      WITH_FIXTURE(the_safe_loop_tail_is_right_under_both_jump_rules),
      WITH_FIXTURE(counted_loops_calls_and_conditional_clauses),
      WITH_FIXTURE(the_texture_unit),
      WITH_FIXTURE(a_gradient_in_part_of_a_quad_is_reported),
      WITH_FIXTURE(what_a_fetch_does_not_touch_needs_no_wait),
      WITH_FIXTURE(faults_have_place_and_cause),
      WITH_FIXTURE(damaged_programs_are_refused_or_run_or_fault),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
