/* Every pass keeps the results of random shaders, and leaves the form that it promises. */
#include "generate.h"

#include "../unit/test.h"
#include "ir/interp/interp.h"
#include "ir/intrinsic.h"
#include "ir/passes/passes.h"
#include "ir/validate.h"

#include <stdlib.h>

enum { NUM_SHADERS = 300, NUM_QUADS = 2, NUM_OUTPUTS = 3, NUM_WORDS = 64 };

struct pixel {
   struct gir_result_slot outputs[NUM_OUTPUTS];
   bool discarded, undefined_flow;
};

struct trial {
   struct gir_arena arena;
   uint64_t seed;
   struct gir_shader *shader;
   struct pixel expected[NUM_QUADS][GIR_QUAD];
   uint64_t lanes_compared, lanes;
};

static void look_up(void *data, const struct gir_lookup *lookup, float texels[GIR_QUAD][4])
{
   (void)data;
   for (unsigned i = 0; i < GIR_QUAD; i++) {
      for (unsigned lane = 0; lane < 4; lane++)
         texels[i][lane] = 3 * lookup->points[i].coord[0] + 101 * (float)lookup->texture;
   }
}

static void run(const struct trial *trial, struct pixel pixels[NUM_QUADS][GIR_QUAD])
{
   struct gir_interp *interp = gir_interp_create(trial->shader);
   uint64_t state = trial->seed;
   assert_non_null(interp);

   for (unsigned quad = 0; quad < NUM_QUADS; quad++) {
      uint32_t words[GIR_QUAD + 1][NUM_WORDS];
      struct gir_run run = { { words[GIR_QUAD], NUM_WORDS / 4 }, .texture = look_up };
      for (unsigned i = 0; i <= GIR_QUAD; i++) {
         for (unsigned word = 0; word < NUM_WORDS; word++)
            words[i][word] = random_below(&state, 4) ? random_below(&state, 1000) : 0;
      }
      for (unsigned i = 0; i < GIR_QUAD; i++)
         run.invocations[i].inputs = (struct gir_slots){ words[i], NUM_WORDS / 4 };

      assert_int_equal(gir_interp_run(interp, &run), GIR_RUN_DONE);
      for (unsigned i = 0; i < GIR_QUAD; i++) {
         const struct gir_invocation *result = &run.invocations[i];
         pixels[quad][i].discarded = result->discarded;
         pixels[quad][i].undefined_flow = result->undefined_flow;
         memcpy(pixels[quad][i].outputs, result->outputs, sizeof(pixels[quad][i].outputs));
      }
   }
}

static bool agrees(struct trial *trial, const struct pixel *expected, const struct pixel *actual)
{
   bool same = expected->undefined_flow || expected->discarded == actual->discarded;
   for (unsigned slot = 0; slot < NUM_OUTPUTS; slot++) {
      trial->lanes += gir_count_bits(expected->outputs[slot].written);
      if (expected->undefined_flow || expected->discarded)
         continue;
      gir_for_each_bit (lane, expected->outputs[slot].defined) {
         same &= actual->outputs[slot].defined >> lane & 1;
         same &= actual->outputs[slot].words[lane] == expected->outputs[slot].words[lane];
         trial->lanes_compared++;
      }
   }
   return same;
}

static void check(struct trial *trial, const char *pass, bool succeeded)
{
   unsigned long long seed = trial->seed;
   if (!succeeded || !gir_validate(trial->shader, GALLITE_ERROR_INTERNAL))
      fail_msg("seed %llu: %s: %s", seed, pass, gir_text_string(&trial->shader->diag->log));

   struct pixel actual[NUM_QUADS][GIR_QUAD];
   run(trial, actual);
   for (unsigned quad = 0; quad < NUM_QUADS; quad++) {
      for (unsigned i = 0; i < GIR_QUAD; i++) {
         if (!agrees(trial, &trial->expected[quad][i], &actual[quad][i]))
            fail_msg("seed %llu: %s changed a result", seed, pass);
      }
   }
}

#define CHECK(call) check(trial, #call, call)

static bool has(const struct trial *trial, enum gir_instr_type type)
{
   return gir_impl_has(trial->shader->entry->impl, type);
}

static void assert_outputs_stored_last(const struct gir_impl *impl)
{
   unsigned stored = 0;
   gir_for_each_def (def, impl) {
      const struct gir_instr *instr = gir_instr(impl, def);
      assert_false(stored && instr->type == GIR_INSTR_CF);
      if (gir_is_intrinsic(instr, GIR_INTRINSIC_store_output)) {
         assert_false(stored >> gir_index(impl, instr, GIR_INDEX_base) & 1);
         stored |= 1u << gir_index(impl, instr, GIR_INDEX_base);
      }
   }
}

/* Some passes are left out at times, so that the later ones meet what those would remove. */
static void run_trial(void *data)
{
   static const unsigned max_costs[] = { 0, 3, 20, 1000 };
   struct trial *trial = data;
   struct gir_diag diag = { .log.arena = &trial->arena };
   struct gir_shader *shader = trial->shader = generate_shader(&trial->arena, &diag, trial->seed);
   uint64_t state = ~trial->seed;
   assert_true(gir_validate(shader, GALLITE_ERROR_INTERNAL));
   run(trial, trial->expected);

   CHECK(gir_inline_functions(shader));
   assert_false(has(trial, GIR_INSTR_CALL));
   if (random_below(&state, 4))
      CHECK(gir_vars_to_ssa(shader));
   if (random_below(&state, 3))
      CHECK(gir_unroll_loops(shader));
   CHECK(gir_lower_variables(shader));
   assert_false(has(trial, GIR_INSTR_DEREF));
   assert_outputs_stored_last(shader->entry->impl);

   CHECK(gir_lower_tex(shader, &(struct gir_lower_tex_options){ .texture_offset = true }));
   CHECK(gir_opt_flatten(shader, max_costs[random_below(&state, GIR_COUNT_OF(max_costs))]));
   CHECK(gir_opt_preamble(shader, 1 + random_below(&state, 8), GIR_MAX_SLOTS));
   CHECK(gir_phis_to_regs(shader));
   assert_false(has(trial, GIR_INSTR_PHI));
}

TEST(passes_keep_the_results_of_random_shaders)
{
   const char *more = getenv("GALLITE_RANDOM_SHADERS");
   uint64_t count = more ? strtoull(more, NULL, 10) : NUM_SHADERS;
   struct trial trial = { 0 };
   for (trial.seed = 0; trial.seed < count; trial.seed++) {
      assert_true(gir_arena_guard(&trial.arena, run_trial, &trial));
      gir_arena_reset(&trial.arena);
   }
   gir_arena_finish(&trial.arena);

   /* Discards and undefined values must not have hidden most results. */
   assert_true(trial.lanes_compared > trial.lanes / 2);
}

int main(void)
{
   const struct CMUnitTest tests[] = { cmocka_unit_test(
      passes_keep_the_results_of_random_shaders) };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
