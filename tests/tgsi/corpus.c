/* Every TGSI file of the corpus reads, validates and lowers to floats, and on the interpreter the
 * lowered shader agrees with the unoptimised one. */
#include "fixture.h"
#include "ir/src.h"

#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SAMPLE_STEP = 7, RUNS = 4, MAX_TEXT = 1 << 20 };

struct tally {
   unsigned compared, unstable;
};

static uint32_t random_float(uint64_t *seed)
{
   return gir_float_bits(0.05f + (float)(next_random(seed) % 100003) / 100003);
}

/* The lanes that the lowered shader converts hold small integers. */
static void choose_uniforms(const struct gir_impl *lowered, uint32_t *words, uint32_t num_slots,
                            uint64_t *seed)
{
   for (uint32_t i = 0; i < 4 * num_slots; i++)
      words[i] = random_float(seed);

   gir_for_each_def (def, lowered) {
      const struct gir_instr *instr = gir_instr(lowered, def);
      for (unsigned i = 0; i < instr->num_srcs; i++) {
         struct gir_src src = gir_srcs(lowered, instr)[i];
         const struct gir_instr *load = gir_instr(lowered, src.def);
         if (!gir_is_intrinsic(load, GIR_INTRINSIC_load_uniform) ||
             !gir_index(lowered, load, GIR_INDEX_convert))
            continue;
         gir_for_each_bit (lane, gir_components_read(src, gir_mask(src.num_components)))
            words[4 * gir_index(lowered, load, GIR_INDEX_base) + lane] = next_random(seed) % 4;
      }
   }
}

static void sample_smoothly(void *data, const struct gir_lookup *lookup, float texels[GIR_QUAD][4])
{
   (void)data;
   for (unsigned i = 0; i < GIR_QUAD; i++) {
      const struct gir_lookup_point *p = &lookup->points[i];
      float at = p->coord[0] + 2 * p->coord[1] + 3 * p->coord[2] + p->comparator + p->bias + p->lod;
      for (unsigned lane = 0; lane < 4; lane++)
         texels[i][lane] = 0.5f + 0.45f * sinf(at * (float)(lane + 1) + (float)lookup->texture);
   }
}

/* Moves each result of arithmetic by up to two units in the last place. */
static void jitter(void *data, struct gir_float_step *step)
{
   for (unsigned lane = 0; lane < step->instr->num_components; lane++) {
      float value = gir_bits_float(step->result[lane]);
      if (isnormal(value) && step->instr->op != GIR_OP_fneg && value != floorf(value))
         step->result[lane] += (int)(next_random(data) % 5) - 2;
   }
}

static bool is_close(uint32_t a, uint32_t b)
{
   float x = gir_bits_float(a), y = gir_bits_float(b);
   return a == b || fabsf(x - y) <= 1e-3f * fmaxf(1, fabsf(x));
}

/* A lane counts unless the reference itself changes with rounding. */
static bool is_stable(struct gir_interp *reference, struct gir_run run, uint32_t slot,
                      unsigned lane, uint32_t expected)
{
   enum { TRIES = 32 };
   uint64_t seed = 1;
   run.float_step = jitter;
   run.data = &seed;
   for (unsigned i = 0; i < TRIES; i++) {
      if (gir_interp_run(reference, &run) != GIR_RUN_DONE ||
          !is_close(expected, run.invocations[0].outputs[slot].words[lane]))
         return false;
   }
   return true;
}

static void compare_run(struct gir_shader *shader, struct gir_interp *reference,
                        struct gir_interp *lowered, uint64_t *seed, struct tally *tally)
{
   uint32_t num_uniforms = gir_count_slots(shader, GIR_MODE_UNIFORM);
   uint32_t num_inputs = gir_count_slots(shader, GIR_MODE_INPUT);
   uint32_t num_outputs = gir_interp_num_slots(reference, GIR_MODE_OUTPUT);
   uint32_t *uniforms = GIR_NEW(shader->arena, uint32_t, 4 * (size_t)num_uniforms);
   choose_uniforms(shader->entry->impl, uniforms, num_uniforms, seed);

   struct gir_run run = { { uniforms, num_uniforms },
                          .max_steps = 1 << 16,
                          .texture = sample_smoothly };
   for (unsigned i = 0; i < GIR_QUAD; i++) {
      uint32_t *inputs = GIR_NEW(shader->arena, uint32_t, 4 * (size_t)num_inputs);
      for (uint32_t word = 0; word < 4 * num_inputs; word++)
         inputs[word] = random_float(seed);
      run.invocations[i] =
         (struct gir_invocation){ { inputs, num_inputs },
                                  { i & 1 ? 4.5f : 3.5f, i & 2 ? 8.5f : 7.5f, 0.3f, 1 } };
   }

   const char *file = gir_place_of(shader, 0).file;
   struct gir_run other = run;
   if (gir_interp_run(reference, &run) != GIR_RUN_DONE || run.invocations[0].undefined_flow)
      return;
   assert_int_equal(gir_interp_run(lowered, &other), GIR_RUN_DONE);
   if (run.invocations[0].discarded != other.invocations[0].discarded)
      fail_msg("%s: only one form discards", file);

   const struct gir_result_slot *expected =
      gir_memdup(shader->arena, run.invocations[0].outputs, num_outputs, sizeof(*expected));
   for (uint32_t slot = 0; slot < num_outputs && !other.invocations[0].discarded; slot++) {
      gir_for_each_bit (lane, expected[slot].defined) {
         uint32_t want = expected[slot].words[lane];
         uint32_t got = other.invocations[0].outputs[slot].words[lane];
         if (is_close(want, got))
            tally->compared++;
         else if (!isfinite(gir_bits_float(want)) || !is_stable(reference, run, slot, lane, want))
            tally->unstable++;
         else
            fail_msg("%s: OUT[%u].%c is %g, not %g", file, (unsigned)slot, "xyzw"[lane],
                     gir_bits_float(got), gir_bits_float(want));
      }
   }
}

static void check_file(struct session *s, const char *path, struct tally *tally)
{
   begin(s);
   char *text = GIR_NEW_UNSET(&s->arena, char, MAX_TEXT);
   FILE *file = fopen(path, "rb");
   assert_non_null(file);
   size_t length = fread(text, 1, MAX_TEXT, file);
   assert_int_equal(fclose(file), 0);

   struct gir_interp *reference = gir_interp_create(read_valid(s, path, text, length, false));
   struct gir_shader *shader = read_valid(s, path, text, length, true);
   require(s, reference && lower_to_floats(shader));
   const struct gir_impl *impl = shader->entry->impl;
   gir_for_each_def (def, impl) {
      const struct gir_instr *instr = gir_instr(impl, def);
      if (instr->type == GIR_INSTR_ALU && gir_op_infos[instr->op].uses_integers)
         fail_msg("%s: %s is left", path, gir_op_infos[instr->op].name);
   }

   struct gir_interp *lowered = gir_interp_create(shader);
   require(s, lowered);
   uint64_t seed = length;
   for (unsigned i = 0; i < RUNS; i++)
      compare_run(shader, reference, lowered, &seed, tally);
}

TEST(lowered_corpus_agrees_with_its_text)
{
   const char *shared = getenv("GALLITE_SHARED"), *full = getenv("GALLITE_FULL");
   assert_non_null(shared);
   char *pattern;
   glob_t paths;
   assert_true(asprintf(&pattern, "%s/data/corpus/*/*.tgsi", shared) > 0);
   assert_int_equal(glob(pattern, 0, NULL, &paths), 0);

   struct session s = { 0 };
   struct tally tally = { 0 };
   unsigned files = 0;
   for (size_t i = 0; i < paths.gl_pathc; i += full && *full == '1' ? 1 : SAMPLE_STEP, files++)
      check_file(&s, paths.gl_pathv[i], &tally);

   print_message("%u files: %u values agree, %u are not finite or depend on rounding\n", files,
                 tally.compared, tally.unstable);
   assert_true(tally.compared > 4 * files && tally.unstable < tally.compared / 20);
   gir_arena_finish(&s.arena);
   globfree(&paths);
   free(pattern);
}

int main(void)
{
   const struct CMUnitTest tests[] = { cmocka_unit_test(lowered_corpus_agrees_with_its_text) };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
