#include "check/suite.h"

enum {
   MIN_TRIALS = 128,
   MAX_TRIALS = 2048,
   MIN_CONFIRMED = 96, /* pixels, for each output */

   /* An fp16 run nearly always needs noisy runs, so only some trials have one. */
   FP16_PERIOD = 4,

   /* Random uniforms can make a loop endless, so the limit rises only while it has to. */
   FIRST_MAX_STEPS = 1 << 15,
   LAST_MAX_STEPS = 1 << 20,
   MAX_UNFINISHED = 16, /* at first, and for each trial that finishes */
};

static struct check_finding judge(struct check_suite *suite, struct check_machine *machine,
                                  uint32_t index, struct gir_diag *diag)
{
   struct check_trial *trial = &suite->trials.items[index];
   struct check_finding wide = check_judge(&suite->bench, machine, trial, CHECK_FP32, diag);
   if (wide.wrong || !suite->bench.gpu->has_fp16 || index % FP16_PERIOD)
      return wide;
   struct check_finding narrow = check_judge(&suite->bench, machine, trial, CHECK_FP16, diag);
   return narrow.wrong ? narrow : wide;
}

struct progress {
   unsigned confirmed[CHECK_MAX_OUTPUTS];
   unsigned finished, unfinished;
   GIR_ARRAY(struct check_style) good_styles; /* of trials that confirmed the weakest output */
};

static enum check_output weakest_output(const struct check_suite *suite, const unsigned *confirmed)
{
   enum check_output weakest = CHECK_DISCARD;
   check_for_each_given (output, &suite->bench.reference.profile)
      weakest = confirmed[output] < confirmed[weakest] ? output : weakest;
   return weakest;
}

static struct check_style choose_style(const struct check_suite *suite,
                                       const struct progress *progress, struct check_random *random)
{
   uint32_t count = progress->good_styles.count;
   if (suite->trials.count < MIN_TRIALS || !count || check_one_in(random, 4))
      return check_random_style(random);
   return progress->good_styles.items[check_random_below(random, count)];
}

static const struct check_trial *add_trial(struct check_suite *suite, struct progress *progress,
                                           struct check_random *random)
{
   struct check_bench *bench = &suite->bench;
   const struct gir_shader *shader = bench->reference.shader;
   struct check_style style = choose_style(suite, progress, random);
   struct check_scene scene = check_make_scene(shader, &bench->reference.profile, style, random);
   struct check_trial *trial = GIR_PUSH(shader->arena, suite->trials);

   if (check_prepare_trial(bench, scene, trial))
      progress->finished++;
   else if (++progress->unfinished > progress->finished && bench->max_steps < LAST_MAX_STEPS)
      bench->max_steps *= 2;
   return trial;
}

enum check_verdict check_build_suite(struct check_suite *suite, struct check_machine *machine,
                                     struct check_random random, struct gir_diag *diag)
{
   const struct gir_shader *shader = suite->bench.reference.shader;
   struct progress progress = { 0 };
   enum check_output weakest = CHECK_DISCARD;
   suite->bench.max_steps = FIRST_MAX_STEPS;

   while (suite->trials.count < MAX_TRIALS &&
          progress.unfinished < MAX_UNFINISHED * (1 + progress.finished)) {
      const struct check_trial *trial = add_trial(suite, &progress, &random);
      struct check_finding finding = judge(suite, machine, suite->trials.count - 1, diag);
      if (finding.wrong) {
         check_print_inputs(&suite->bench.driver, &trial->scene, &trial->tables, finding.pixel,
                            &diag->log);
         return CHECK_FAILED;
      }

      suite->executed += finding.executed;
      suite->num_pixels += finding.executed ? GIR_QUAD : 0;
      for (unsigned i = 0; i < CHECK_MAX_OUTPUTS; i++)
         progress.confirmed[i] += finding.confirmed[i];

      weakest = weakest_output(suite, progress.confirmed);
      if (finding.confirmed[weakest_output(suite, finding.confirmed)])
         *GIR_PUSH(shader->arena, progress.good_styles) = trial->scene.style;
      if (suite->trials.count >= MIN_TRIALS && progress.confirmed[weakest] >= MIN_CONFIRMED)
         return CHECK_PASSED;
   }

   if (!progress.finished)
      gir_warn(diag, gir_place_of(shader, 0), "inconclusive: the source never finished in %u steps",
               suite->bench.max_steps);
   else
      gir_warn(diag, gir_place_of(shader, 0),
               "inconclusive: %s could be confirmed in only %u of %u %s; in the others it is "
               "undefined, discarded, or decided by rounding",
               suite->bench.reference.profile.outputs[weakest].name, progress.confirmed[weakest],
               GIR_QUAD * suite->trials.count,
               suite->bench.reference.profile.has_pixels ? "pixels" : "vertices");
   return CHECK_INCONCLUSIVE;
}

struct check_finding check_rerun_suite(struct check_suite *suite, struct check_machine *machine,
                                       struct gir_diag *diag)
{
   struct check_finding finding = { 0 };
   for (uint32_t i = 0; i < suite->trials.count && !finding.wrong; i++)
      finding = judge(suite, machine, i, diag);
   return finding;
}
