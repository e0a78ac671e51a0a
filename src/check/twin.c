/* Words have no type, so there is no tolerance: one that differs needs an excuse from noisy runs of
 * the source. Integers are then exact, since no noise reaches them. */
#include "check/twin.h"

#include "check/observation.h"

#include <inttypes.h>
#include <math.h>

enum {
   MIN_TRIALS = 64,
   MAX_TRIALS = 1024,
   MIN_CONFIRMED = 24, /* of each word, unless it is seldom defined */
   MAX_NOISY_RUNS = 4096,
   MAX_STEPS = 1 << 17,
   TWIN_STEPS_PER_STEP = 16,
   MAX_UNFINISHED = 16,
};

struct tally {
   unsigned defined, confirmed;
};

struct bench {
   struct check_reference source, twin;
   struct check_layout layout;
   struct check_word *expected, *actual, *noisy;
   float *slack;
   struct tally *tallies;
   unsigned finished, unfinished;
   unsigned compared; /* trials whose flow was defined */
   unsigned results;  /* words that were confirmed, and not incidental */
};

static float distance(uint32_t a, uint32_t b)
{
   float difference = fabsf(gir_bits_float(a) - gir_bits_float(b));
   return a == b ? 0 : isnan(difference) ? INFINITY : difference;
}

static void widen_slack(struct bench *bench, const struct check_scene *scene, unsigned attempt)
{
   struct check_noise noise = check_make_noise(CHECK_FP32, attempt, ~scene->textures.seed);
   check_observe(&bench->source, &bench->layout, scene, &noise, MAX_STEPS, bench->noisy);
   for (uint32_t i = 0; i < bench->layout.num_words; i++) {
      float strayed = bench->noisy[i].defined
                         ? distance(bench->expected[i].bits, bench->noisy[i].bits)
                         : INFINITY;
      bench->slack[i] =
         fmaxf(bench->slack[i], check_slack_of(gir_bits_float(bench->expected[i].bits), strayed));
   }
}

static struct gir_slots as_floats(const struct check_reference *source, struct gir_slots uniforms)
{
   uint32_t *words =
      gir_memdup(source->shader->arena, uniforms.words, uniforms.count, sizeof(uint32_t[4]));
   for (uint32_t slot = 0; slot < uniforms.count; slot++) {
      gir_for_each_bit (lane, source->profile.integer_lanes[slot])
         words[4 * slot + lane] = gir_float_bits((float)(int32_t)words[4 * slot + lane]);
   }
   return (struct gir_slots){ words, uniforms.count };
}

static bool fail_word(const struct bench *bench, uint32_t i, unsigned trial)
{
   const struct gir_shader *shader = bench->source.shader;
   struct check_word actual = bench->actual[i], expected = bench->expected[i];
   return gir_fail(shader->diag, gir_place_of(shader, 0), GALLITE_ERROR_INTERNAL,
                   "in trial %u, %s is %s0x%08" PRIx32 " (%.7g) as read back, but 0x%08" PRIx32
                   " (%.7g) in the source, give or take %.2g",
                   trial, check_word_name(&bench->layout, i, shader->arena),
                   actual.defined ? "" : "undefined, perhaps ", actual.bits,
                   gir_bits_float(actual.bits), expected.bits, gir_bits_float(expected.bits),
                   bench->slack[i]);
}

static bool run_trial(struct bench *bench, const struct check_scene *scene, unsigned trial)
{
   if (!check_observe(&bench->source, &bench->layout, scene, NULL, MAX_STEPS, bench->expected)) {
      bench->unfinished++;
      return true;
   }
   bench->finished++;
   bench->compared += bench->expected[0].defined;

   struct check_scene converted = *scene;
   if (bench->source.only_floats)
      converted.run.uniforms = as_floats(&bench->source, scene->run.uniforms);
   check_observe(&bench->twin, &bench->layout, &converted, NULL, TWIN_STEPS_PER_STEP * MAX_STEPS,
                 bench->actual);

   memset(bench->slack, 0, bench->layout.num_words * sizeof(*bench->slack));
   for (uint32_t i = 0, attempts = 0; i < bench->layout.num_words; i++) {
      struct check_word expected = bench->expected[i], actual = bench->actual[i];
      if (!expected.defined)
         continue;
      float difference = actual.defined ? distance(expected.bits, actual.bits) : INFINITY;
      while (difference > bench->slack[i]) {
         if (attempts == MAX_NOISY_RUNS)
            return fail_word(bench, i, trial);
         widen_slack(bench, scene, attempts++);
      }
      bool confirmed =
         !difference || check_slack_confirms(gir_bits_float(expected.bits), bench->slack[i]);
      bench->tallies[i].defined++;
      bench->tallies[i].confirmed += confirmed;
      bench->results += confirmed && !expected.incidental;
   }
   return true;
}

/* The number of words if all are confirmed often enough. */
static uint32_t find_doubtful(const struct bench *bench)
{
   uint32_t i = 0;
   while (i < bench->layout.num_words &&
          bench->tallies[i].confirmed >=
             GIR_MIN(MIN_CONFIRMED, (bench->tallies[i].defined + 3) / 4))
      i++;
   return i;
}

static bool saw_enough(const struct bench *bench)
{
   return bench->compared >= MIN_CONFIRMED &&
          (bench->results >= MIN_CONFIRMED || !bench->source.profile.has_results);
}

static enum check_verdict run_trials(struct bench *bench, struct check_random random)
{
   const struct gir_shader *shader = bench->source.shader;
   uint32_t num_words = bench->layout.num_words;
   for (unsigned trial = 0;
        trial < MAX_TRIALS && bench->unfinished < MAX_UNFINISHED + 4 * bench->finished; trial++) {
      struct check_style style = check_random_style(&random);
      struct check_scene scene = check_make_scene(shader, &bench->source.profile, style, &random);
      if (!run_trial(bench, &scene, trial))
         return CHECK_FAILED;
      if (trial + 1 >= MIN_TRIALS && saw_enough(bench) && find_doubtful(bench) == num_words)
         return CHECK_PASSED;
   }

   uint32_t doubtful = find_doubtful(bench);
   if (doubtful < num_words)
      gir_warn(shader->diag, gir_place_of(shader, 0), "inconclusive: rounding decides %s",
               check_word_name(&bench->layout, doubtful, shader->arena));
   else
      gir_warn(shader->diag, gir_place_of(shader, 0),
               "inconclusive: the source's results are undefined or discarded, or it never ends");
   return CHECK_INCONCLUSIVE;
}

enum check_verdict check_twin(const struct gir_shader *source, const struct gir_shader *twin,
                              bool only_floats, uint32_t seed)
{
   struct bench bench = { 0 };
   if (!check_reference_init(&bench.source, source, NULL))
      return source->diag->error == GALLITE_ERROR_LIMIT ? CHECK_INCONCLUSIVE : CHECK_FAILED;
   bench.source.only_floats = only_floats;
   bench.twin = (struct check_reference){ twin, gir_interp_create(twin), bench.source.profile,
                                          .keeps_non_finite = true };
   if (!bench.twin.interp)
      return CHECK_FAILED;
   if (gir_interp_num_slots(bench.twin.interp, GIR_MODE_OUTPUT) <
       gir_interp_num_slots(bench.source.interp, GIR_MODE_OUTPUT)) {
      gir_fail(source->diag, gir_place_of(source, 0), GALLITE_ERROR_INTERNAL,
               "the code has fewer outputs than the source");
      return CHECK_FAILED;
   }

   struct gir_arena *arena = source->arena;
   bench.layout = check_lay_out(&bench.source);
   bench.expected = GIR_NEW(arena, struct check_word, bench.layout.num_words);
   bench.actual = GIR_NEW(arena, struct check_word, bench.layout.num_words);
   bench.noisy = GIR_NEW(arena, struct check_word, bench.layout.num_words);
   bench.slack = GIR_NEW(arena, float, bench.layout.num_words);
   bench.tallies = GIR_NEW(arena, struct tally, bench.layout.num_words);
   return run_trials(&bench, (struct check_random){ seed });
}
