/* The model's results: for code that Mesa compiled, against the shaders' own arithmetic; and for
 * small programs, one rule at a time. */
#include "fixture.h"

#include "model/utgard/arith.h"
#include "model/utgard/pp.h"

#define STACK_SLOTS 4
#define NO_OUTPUT 0

struct run {
   struct pp_draw draw;
   struct pp_quad quad;
   struct pp_lookup last_lookup;
};

static const float uniforms[][4] = { { 0.5f, 2, 1, 4 }, { 1, 2, 3, 4 }, { 10, 20, 30, 40 } };

/* Texture 0 is 2D, and its texel is (s, t, lod, s). */
static unsigned echo(void *data, const struct pp_lookup *lookup, float texels[PP_QUAD_THREADS][4])
{
   *(struct pp_lookup *)data = *lookup;
   for (unsigned t = 0; t < PP_QUAD_THREADS; t++) {
      const float *st = lookup->coords[t];
      memcpy(texels[t], (float[]){ st[0], st[1], lookup->lod[t], st[0] }, sizeof(texels[t]));
   }
   return lookup->texture == 0 ? 2 : 0;
}

/* Varying slot 0 is (x, y, z, w) in thread 0, and its x grows by `step` from thread to thread. */
static struct run *new_run(struct fixture *f, float step, float x, float y, float z, float w)
{
   struct run *r = GIR_NEW(&f->arena, struct run, 1);
   r->draw = (struct pp_draw){ uniforms, GIR_COUNT_OF(uniforms), 2, echo, &r->last_lookup };
   for (unsigned t = 0; t < PP_QUAD_THREADS; t++) {
      float slot[4] = { x + step * (float)t, y, z, w };
      memcpy(r->quad.fragments[t].varyings[0], slot, sizeof(slot));
   }
   return r;
}

static const char *run_code(struct fixture *f, struct run *r, struct isa_code code,
                            uint32_t outputs)
{
   struct pp_shader shader = { code, code.words[0] & 31, STACK_SLOTS, outputs };
   struct pp_model *model = pp_model_create(&shader, &f->arena, &f->diag);
   bool ran = model && pp_model_run(model, &r->draw, &r->quad, &f->diag);
   assert_int_equal(ran, !f->diag.error);
   return take_log(f);
}

static void run_text(struct fixture *f, struct run *r, const char *text)
{
   assert_string_equal(run_code(f, r, assemble(f, text), NO_OUTPUT), "");
}

static void assert_reg(const struct run *r, unsigned t, unsigned reg, unsigned lanes,
                       const float *expected)
{
   for (unsigned i = 0; i < lanes; i++) {
      float lane = r->quad.fragments[t].regs[reg][i];
      if (lane != expected[i])
         fail_msg("thread %u: lane %u of $%u is %a, not %a", t, i, reg, lane, expected[i]);
   }
}
#define ASSERT_REG(r, thread, reg, ...) \
   assert_reg(r, thread, reg, sizeof((float[]){ __VA_ARGS__ }) / 4, (float[]){ __VA_ARGS__ })

FIXTURE_TEST(mesas_tinted_texture)
{
   /* texture2D(t, uv) * tint + vec4(0, 0, 0.25, 0) */
   struct run *r = new_run(f, 0.125f, 0.25f, 0.375f, 0, 0);
   assert_string_equal(run_code(f, r, TINTED_TEXTURE, 0xf), "");
   ASSERT_REG(r, 0, 0, 0.125f, 0.75f, 0.25f, 1);
   ASSERT_REG(r, 3, 0, 0.3125f, 0.75f, 0.25f, 2.5f);
   assert_int_equal(r->quad.fragments[0].executed, 1);
}

FIXTURE_TEST(mesas_alpha_test)
{
   struct run *r = new_run(f, 0.125f, 0.25f, 1, 0, 0);
   assert_string_equal(run_code(f, r, ALPHA_TEST, 0xf0), "");
   for (unsigned t = 0; t < PP_QUAD_THREADS; t++)
      assert_int_equal(r->quad.fragments[t].discarded, t < 2);
   ASSERT_REG(r, 2, 1, 0.5f, 1, 0, 0.5f);
}

/* Lays the instructions of `before`, `middle` and `after` out as one program. A branch in the
 * middle goes back to the instruction before it, and an earlier one goes to the end. */
static struct isa_code splice(struct fixture *f, const char *before, struct isa_code middle,
                              const char *after)
{
   struct isa_code parts[] = { assemble(f, before), middle, assemble(f, after) };
   struct pp_instr instrs[8];
   uint32_t count = 0;
   for (unsigned i = 0; i < GIR_COUNT_OF(parts); i++) {
      struct pp_program part;
      assert_true(pp_decode_program(parts[i], &f->arena, &part, &f->diag));
      for (uint32_t k = 0, first = count; k < part.count; k++) {
         instrs[count] = part.instrs[k];
         instrs[count++].branch.target_index = i ? first - 1 : UINT32_MAX;
      }
   }
   for (uint32_t i = 0; i < count; i++)
      instrs[i].branch.target_index = GIR_MIN(instrs[i].branch.target_index, count - 1);

   uint32_t word_count = pp_lay_out(instrs, count);
   uint32_t *words = GIR_NEW(&f->arena, uint32_t, word_count);
   pp_encode_program(instrs, count, words);
   return (struct isa_code){ words, word_count, "test" };
}

FIXTURE_TEST(mesas_inverse_length)
{
   struct run *r = new_run(f, 0, 2, 4, 4, 0);
   struct isa_code code = splice(f, "const0 0", CODE(INVERSE_LENGTH), "const0 0 | stop");
   assert_string_equal(run_code(f, r, code, 0x1f), "");
   ASSERT_REG(r, 0, 0, 2, 4, 4, 36);
   ASSERT_REG(r, 0, 1, 0x1.554p-3f);
}

FIXTURE_TEST(mesas_loop_tail_with_each_thread_on_its_own)
{
   struct run *r = new_run(f, 1, 0, 0, 0, 0);
   struct isa_code code =
      splice(f,
             "varying $0 = var[0] | vmul $1 = mov ^const0 | vadd $2 = mov ^const0 | const0 0\n"
             "out: smul $1.y = mov $1.x | branch out if $1.x >= $0.x",
             CODE(ADD_INDEXED_UNIFORM, COUNT_AND_LOOP), "const0 0 | stop");
   assert_string_equal(run_code(f, r, code, 0xf00), "");
   ASSERT_REG(r, 0, 2, 0, 0, 0, 0);
   ASSERT_REG(r, 2, 2, 1.5f, 4, 4, 8);
   ASSERT_REG(r, 3, 2, 11.5f, 24, 34, 48);
   for (unsigned t = 0; t < PP_QUAD_THREADS; t++)
      assert_int_equal(r->quad.fragments[t].executed, 3 + 3 * t);
}

FIXTURE_TEST(mesas_reload_select_and_spill)
{
   struct run *r = new_run(f, 1, 0, 5, 6, 7);
   struct isa_code code =
      splice(f,
             "varying $0 = var[0] | vmul $1 = mov -$0\n"
             "| sadd $2.z = min $0.x, ^const0.x | const0 1\n"
             "| store stack[-2] = $2",
             CODE(RELOAD_SELECT_SPILL), "uniform stack[-4] | vadd $3 = mov ^uniform | stop");
   assert_string_equal(run_code(f, r, code, 0x7000), "");
   ASSERT_REG(r, 0, 3, 0, 5, 6);
   ASSERT_REG(r, 2, 3, -2, -5, -6);
   assert_non_null(strstr(run_code(f, r, code, 0xf000), "the output $3.w is undefined"));
}

TEST(arithmetic_follows_the_rules_fitted_to_piglit)
{
   static const struct {
      enum pp_op op;
      float a, b, half, wide;
   } cases[] = {
      { PP_OP_ADD, 2048, 1, 2048, 2049 },
      { PP_OP_ADD, 2048, 3, 2052, 2051 },
      { PP_OP_MUL, 256, 256, INFINITY, 65536 },
      { PP_OP_MUL, 0x1p-8f, 0x1p-7f, 0, 0x1p-15f },
      { PP_OP_MUL, 0x1p-64f, 0x1p-64f, 0, 0 },
      { PP_OP_MUL, 0x1p-7f, 0x1p-7f, 0x1p-14f, 0x1p-14f },
      { PP_OP_RCP, 7, 0, 0x1.248p-3f, 1.0f / 7 },
      { PP_OP_RCP, -10, 0, -0x1.998p-4f, -0.1f },
      { PP_OP_RCP, 11, 0, 0x1.744p-4f, 1.0f / 11 },
      { PP_OP_RCP, 13, 0, 0x1.3bp-4f, 1.0f / 13 },
      { PP_OP_RCP, 17, 0, 0x1.e1cp-5f, 1.0f / 17 }, /* nearest is 0x1.e2p-5 */
      { PP_OP_RCP, 0, 0, INFINITY, INFINITY },
      { PP_OP_SQRT, 3, 0, 0x1.bb8p0f, 1.7320508f }, /* rounded up */
      { PP_OP_RSQRT, 16, 0, 0.25f, 0.25f },
      { PP_OP_EXP2, -3, 0, 0.125f, 0.125f },
      { PP_OP_LOG2, 8, 0, 3, 3 },
      { PP_OP_SIN, 100.25f, 0, 1, 1 },
      { PP_OP_COS, 0.5f, 0, -1, -1 },
      { PP_OP_FRACT, -1.25f, 0, 0.75f, 0.75f },
      { PP_OP_FLOOR, -1.25f, 0, -2, -2 },
      { PP_OP_CEIL, -1.25f, 0, -1, -1 },
      { PP_OP_MIN, 1, 2, 1, 1 },
      { PP_OP_MAX, 1, 2, 2, 2 },
      { PP_OP_GT, 2, 2, 0, 0 },
      { PP_OP_GE, 2, 2, 1, 1 },
      { PP_OP_EQ, 0, -0.0f, 1, 1 },
      { PP_OP_NE, 1, 2, 1, 1 },
   };
   for (size_t i = 0; i < GIR_COUNT_OF(cases); i++) {
      float4 a = { 1, 1, cases[i].a }, b = float4_all(cases[i].b);
      float half = pp_compute(cases[i].op, a, b, false)[2];
      float wide = pp_compute(cases[i].op, a, b, true)[2];
      if (half != cases[i].half || wide != cases[i].wide)
         fail_msg("case %zu gave %a and %a", i, half, wide);
   }
   assert_true(pp_compute(PP_OP_MUL, float4_all(0), float4_all(INFINITY), false)[0] == 0);
   const float4 terms[] = { { 2048 }, { 1 }, { 1 }, { 1 } };
   assert_true(pp_sum(terms, 3, false)[0] == 2048);
   assert_true(pp_sum(terms, 4, false)[0] == 2050);
}

/* Every half, the ties on either side of it, and their nearest neighbours. */
TEST(rounding_agrees_with_the_scalar_conversion)
{
   static const int32_t offsets[] = { 0, 1, 0xfff, 0x1000, 0x1001, 0x1fff };
   for (uint32_t half = 0x400; half < 0x7c00; half++) {
      for (size_t i = 0; i < GIR_COUNT_OF(offsets); i++) {
         float value = gir_bits_float(gir_float_bits(gir_half_to_float(half)) + offsets[i]);
         float expected = gir_half_to_float(gir_float_to_half(value));
         float4 rounded =
            pp_round((float4){ value, -value, value * 0x1p-31f, value * 0x1p31f }, false);
         if (rounded[0] != expected || rounded[1] != -expected || rounded[2] != 0 ||
             !isinf(rounded[3]))
            fail_msg("%a became %a, not %a", value, rounded[0], expected);
      }
   }
}

FIXTURE_TEST(modifiers_apply_in_order)
{
   struct run *r = new_run(f, 0, -1.5f, 0.5f, 2.5f, 0);
   run_text(f, r,
            "varying $0 = var[0] | vmul $1 = mov.sat $0 | vadd $2 = mov.int -abs($0.zyxx)\n"
            "vmul ^vmul = mov.pos $0 | vadd $3 = add -^vmul.zyx, $0.y | stop");
   ASSERT_REG(r, 0, 1, 0, 0.5f, 1, 0);
   ASSERT_REG(r, 0, 2, -2, 0, -1, -1);
   ASSERT_REG(r, 0, 3, -2, 0, 0.5f, 0.5f);
}

FIXTURE_TEST(only_a_direct_varying_reaches_the_sampler_unrounded)
{
   struct run *r = new_run(f, 0, 0.7f, 0.1f, 0.9f, 2);
   run_text(f, r, "varying _.xy = var[0].zw | sampler texture[0] | stop");
   assert_true(r->last_lookup.coords[0][0] == 0.9f);
   run_text(f, r, "varying _.xyzw = var_div_w[0] | sampler texture[0] | stop");
   assert_true(r->last_lookup.coords[0][0] == 0.35f);
   run_text(f, r, "varying $0 = var[0]\nvarying _ = reg $0 | sampler texture[0], lod $0.w | stop");
   assert_true(r->last_lookup.coords[0][0] == 0x1.668p-1f);
   assert_true(r->last_lookup.lod_mode == PP_LOD_EXPLICIT && r->last_lookup.lod[3] == 2);
}

FIXTURE_TEST(built_in_inputs_and_indexed_varyings)
{
   struct run *r = new_run(f, 0, 1, 0, 0, 0);
   r->quad.fragments[1] = (struct pp_fragment){
      { { 1 }, { 5, 6, 7, 8 } }, { 1024.5f, 3.5f, 0.5f, 2 }, { 0.25f, 0.75f }, true
   };
   run_text(f, r,
            "varying $0 = fragcoord\nvarying $1.xy = pointcoord\nvarying $2.x = facing\n"
            "varying $3.x = var[0].x\nvarying $3 = var[0 + $3.x] | stop");
   ASSERT_REG(r, 1, 0, 1024, 3.5f, 0.5f, 2);
   ASSERT_REG(r, 1, 1, 0.25f, 0.75f);
   ASSERT_REG(r, 1, 2, 1);
   ASSERT_REG(r, 1, 3, 5, 6, 7, 8);
}

FIXTURE_TEST(a_load_sees_the_stack_before_its_own_instructions_store)
{
   struct run *r = new_run(f, 0, 1, 2, 3, 4);
   run_text(f, r,
            "varying $0 = var[0] | store stack[-1] = $0\n"
            "uniform stack[-1] | vadd $1 = mov -^uniform | store stack[-1].zw = $1\n"
            "uniform stack[-1] | vadd $2 = mov ^uniform | stop");
   ASSERT_REG(r, 0, 1, -1, -2, -3, -4);
   ASSERT_REG(r, 0, 2, 1, 2, -1, -2);
}

FIXTURE_TEST(derivatives_work_again_after_threads_rejoin)
{
#define SQUARE_AND_PART                               \
   "varying $0 = var[0] | smul $1.x = mul $0.x, $0.x" \
   "| branch join if $0.x > ^const0.x | const0 0\n"
#define DERIVE "vadd $2.x = dfdx $1, -$1 | sadd $2.y = dfdy -$1.x, $1.x\n"
   struct run *r = new_run(f, 1, 0, 0, 0, 0);
   run_text(f, r, SQUARE_AND_PART "const0 0\njoin: " DERIVE "| stop");
   ASSERT_REG(r, 0, 2, 1, 4);
   ASSERT_REG(r, 3, 2, 5, 8);
   assert_int_equal(r->quad.guesses, 0);

   run_text(f, r, SQUARE_AND_PART DERIVE "join: const0 0 | stop");
   assert_int_equal(r->quad.guesses, PP_GUESS_DERIVATIVE);
   run_text(f, r, SQUARE_AND_PART "varying _ = reg $0 | sampler texture[0]\njoin: const0 0 | stop");
   assert_int_equal(r->quad.guesses, PP_GUESS_LOD);
   assert_int_equal(r->last_lookup.threads, 1);
   run_text(f, r, "branch end if ^const0.x != ^const0.y | const0 nan\nend: const0 0 | stop");
   assert_int_equal(r->quad.guesses, PP_GUESS_NAN_BRANCH);
}

FIXTURE_TEST(wide_mode_keeps_every_bit_and_can_replace_literals)
{
   static const char text[] = "varying $0 = var[0] | vadd $1 = add $0, ^const1 | stop\n"
                              "| const0 0 | const1 1, 0";
   struct run *r = new_run(f, 0, 4096, 1e-6f, 0, 0);
   run_text(f, r, text);
   ASSERT_REG(r, 0, 1, 4096, 0);
   r->draw.wide = true;
   run_text(f, r, text);
   ASSERT_REG(r, 0, 1, 4097, 1e-6f);
   r->draw.literals = (const float[][8]){ { 0, 0, 0, 0, 0.5f, 0, 0.1f } };
   run_text(f, r, text);
   ASSERT_REG(r, 0, 1, 4096.5f, 1e-6f, 0.1f);
}

FIXTURE_TEST(faults_name_the_word_and_the_cause)
{
#define DEFINE "varying $0.xyz = var[0]\n"
   static const struct {
      const char *text, *message;
      enum pp_fault fault;
   } cases[] = {
      { DEFINE "vadd $0 = add $0, $0.xyww | stop", "3: error: the output $0.z is undefined",
        PP_FAULT_POISON },
      { DEFINE "vadd $0.x = sum4 $0 | stop", "3: error: the output $0.x is", PP_FAULT_POISON },
      { DEFINE "uniform stack[-1] | sadd $0.y = mov ^uniform.x | stop", "$0.y", PP_FAULT_POISON },
      { DEFINE "smul ^smul = mov $1.x | vadd $0 = sel $0, $0 | stop", "$0.x", PP_FAULT_POISON },
      { "top: branch top if $0.x > $0.y\nconst0 0 | stop", "a branch's operand", PP_FAULT_POISON },
      { "uniform table[0 + $0.x] | stop", "used as an index", PP_FAULT_POISON },
      { "varying _.x = var[0].x | sampler texture[0] | stop", "coordinate", PP_FAULT_POISON },
      { DEFINE "varying _ = reg_div_w $0 | sampler texture[0] | stop", "coordinate",
        PP_FAULT_POISON },
      { DEFINE "varying _ = reg $0 | sampler texture[0], bias $0.w | stop", "level of detail",
        PP_FAULT_POISON },
      { DEFINE "uniform table[1 + $0.x] | stop", "uniform 3 is read, but there are only 3",
        PP_FAULT_RANGE },
      { DEFINE "uniform table[1 + $0.y] | stop", "index of -1 is unproven", PP_FAULT_RANGE },
      { DEFINE "uniform table[1 + $0.z] | stop", "index of 0.5 is unproven", PP_FAULT_RANGE },
      { "varying $0 = var[2] | stop", "varying slot 2 is read", PP_FAULT_RANGE },
      { DEFINE "varying _ = reg $0 | sampler texture[1] | stop", "no texture 1", PP_FAULT_RANGE },
      { DEFINE "smul ^smul = mov $0.x | vadd $0 = sel $0, $0 | stop", "a select on 2",
        PP_FAULT_CONDITION },
      { "top: branch top", "0: error: still running after 100 instructions", PP_FAULT_STEP_LIMIT },
      { "store stack[-5].w = $0 | stop", "stack slots: needs 5, the limit is 4", PP_FAULT_NONE },
   };
   for (size_t i = 0; i < GIR_COUNT_OF(cases); i++) {
      struct run *r = new_run(f, 0, 2, -1, 0.5f, 0);
      r->draw.step_limit = 100;
      const char *log = run_code(f, r, assemble(f, cases[i].text), 0x7);
      if (!strstr(log, cases[i].message) || r->quad.fault != cases[i].fault)
         fail_msg("'%s' gave fault %d, '%s'", cases[i].text, r->quad.fault, log);
   }

   assert_null(pp_model_create(&(struct pp_shader){ ALPHA_TEST, 7 }, &f->arena, &f->diag));
   assert_non_null(strstr(take_log(f), "the first length is announced as 7, but is 6"));
}

FIXTURE_TEST(poison_that_is_not_used_does_no_harm)
{
   struct run *r = new_run(f, 1, 0, 0, 0, 0);
   r->quad.fragments[3].helper = true;
   struct isa_code code = assemble(f, "varying $0.x = var[0].x\n"
                                      "uniform table[0 + $0.x] | smul ^smul = mov ^const0.x\n"
                                      "| vadd $0 = sel ^uniform, $5 | const0 1 | stop");
   assert_string_equal(run_code(f, r, code, 0xf), "");
   ASSERT_REG(r, 2, 0, 10, 20, 30, 40);
}

static void read_group_input(void *data, unsigned input, float4 quads[PP_GROUP_QUADS])
{
   const struct pp_quad *alone = data;
   for (unsigned t = 0; t < PP_GROUP_QUADS * PP_QUAD_THREADS; t++)
      quads[t / 4][t % 4] = alone[t / 4].fragments[t % 4].varyings[input / 4][input % 4];
}

FIXTURE_TEST(a_quad_in_a_group_gets_what_it_gets_alone)
{
   struct isa_code code =
      assemble(f, "varying $0 = var[0] | vmul $1 = mov ^const0 | const0 0, 1, 2, 3\n"
                  "| store stack[-1] = $1\n"
                  "top: branch out if $1.x >= $0.x\n"
                  "uniform table[0 + $1.x] | vadd $2 = add ^uniform, $0 | store stack[-1] = $2\n"
                  "varying _ = reg $2 | sampler texture[0] | vmul $1.yz = mul ^texture, $1\n"
                  "| sadd $1.w = dfdx $0.y, -$0.y\n"
                  "sadd $1.x = add $1.x, ^const0.x | const0 1 | branch top\n"
                  "out: uniform stack[-1] | smul ^smul = gt $0.z, $0.w\n"
                  "| vadd $0 = sel ^uniform, $1 | stop");
   struct pp_model *model =
      pp_model_create(&(struct pp_shader){ code, code.words[0] & 31, 1, 0xf }, &f->arena, &f->diag);
   assert_string_equal(take_log(f), "");
   const struct pp_draw *draw = &new_run(f, 0, 0, 0, 0, 0)->draw;
   struct pp_quad *alone = GIR_NEW(&f->arena, struct pp_quad, PP_GROUP_QUADS);
   for (uint32_t trial = 0, seed = 9; trial < 200; trial++) {
      struct pp_group group = { 1 + trial % PP_GROUP_QUADS, 0, read_group_input, alone };
      for (unsigned q = 0; q < group.quad_count; q++) {
         for (unsigned i = 0; i < 16; i++)
            alone[q].fragments[i / 4].varyings[0][i % 4] =
               (float)random_below(&seed, 1 + trial % 4);
         assert_true(pp_model_run(model, draw, &alone[q], &f->diag));
      }
      assert_true(pp_model_run_group(model, draw, &group, &f->diag));
      for (unsigned t = 0; t < 4 * group.quad_count; t++) {
         const struct pp_fragment *fragment = &alone[t / 4].fragments[t % 4];
         assert_int_equal(group.executed[t / 4][t % 4], fragment->executed);
         for (unsigned lane = 0; lane < 4; lane++)
            assert_true(pp_model_output(model, 0, lane)[t / 4][t % 4] == fragment->regs[0][lane]);
      }
   }
}

/* Under the sanitizers: whatever gets past the checker runs without touching what it should not. */
FIXTURE_TEST(damaged_code_is_refused_or_runs)
{
   const struct isa_code originals[] = { TINTED_TEXTURE, ALPHA_TEST };
   uint32_t seed = 3;
   unsigned refused = 0;
   for (unsigned i = 0; i < 20000; i++) {
      struct isa_code code = originals[i % 2];
      uint32_t *words = gir_memdup(&f->arena, code.words, code.word_count, sizeof(*words));
      for (unsigned flips = 1 + i % 3; flips; flips--) {
         uint32_t bit = random_below(&seed, 32 * code.word_count);
         words[bit / 32] ^= 1u << bit % 32;
      }
      code.words = words;
      const char *log = run_code(f, new_run(f, 0.25f, 0, 1, 2, 3), code, NO_OUTPUT);
      refused += *log != 0;
      gir_arena_reset(&f->arena);
   }
   assert_in_range(refused, 1000, 19000);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      WITH_FIXTURE(mesas_tinted_texture),
      WITH_FIXTURE(mesas_alpha_test),
      WITH_FIXTURE(mesas_inverse_length),
      WITH_FIXTURE(mesas_loop_tail_with_each_thread_on_its_own),
      WITH_FIXTURE(mesas_reload_select_and_spill),
      cmocka_unit_test(arithmetic_follows_the_rules_fitted_to_piglit),
      cmocka_unit_test(rounding_agrees_with_the_scalar_conversion),
      WITH_FIXTURE(modifiers_apply_in_order),
      WITH_FIXTURE(only_a_direct_varying_reaches_the_sampler_unrounded),
      WITH_FIXTURE(built_in_inputs_and_indexed_varyings),
      WITH_FIXTURE(a_load_sees_the_stack_before_its_own_instructions_store),
      WITH_FIXTURE(derivatives_work_again_after_threads_rejoin),
      WITH_FIXTURE(wide_mode_keeps_every_bit_and_can_replace_literals),
      WITH_FIXTURE(faults_name_the_word_and_the_cause),
      WITH_FIXTURE(poison_that_is_not_used_does_no_harm),
      WITH_FIXTURE(a_quad_in_a_group_gets_what_it_gets_alone),
      WITH_FIXTURE(damaged_code_is_refused_or_runs),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
