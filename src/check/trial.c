#include "check/trial.h"

#include <math.h>

enum {
   /* A difference is wrong once this many noisy runs have failed to come near it. Where rounding
    * decides results, the model's is just one more draw, and may be a rare one. */
   MAX_NOISY_RUNS = 4096,

   /* Fewer will do if the whole quad answers to noise, but by a tiny part of the difference. */
   CALM_NOISY_RUNS = 64,
   CALM_RATIO = 256,

   MODEL_STEPS_PER_IR_STEP = 8,
};

/* A difference within `tolerance` of the expected value, or of `floor` if that is larger, needs no
 * noisy run to explain it. */
static const struct {
   float tolerance, floor;
   const char *name;
} precisions[CHECK_PRECISION_COUNT] = {
   [CHECK_FP32] = { 0x1p-18f, 0x1p-4f, "fp32" },
   [CHECK_FP16] = { 0x1p-8f, 1, "fp16" },
};

bool check_prepare_trial(const struct check_bench *bench, struct check_scene scene,
                         struct check_trial *trial)
{
   *trial = (struct check_trial){ scene, check_gather(&bench->driver, &scene,
                                                      bench->reference.shader->arena) };
   return check_reference_run(&bench->reference, &scene, NULL, bench->max_steps, &trial->expected);
}

enum check_ending check_run_machine(const struct check_bench *bench, struct check_machine *machine,
                                    const struct check_trial *trial, enum check_precision precision,
                                    struct check_outcome *outcome, struct gir_diag *diag)
{
   struct check_draw draw = { &bench->reference.profile, &trial->scene, &trial->tables, precision,
                              MODEL_STEPS_PER_IR_STEP * bench->max_steps };
   return bench->gpu->run(machine, &draw, outcome, diag);
}

/* Colour and depth are clamped on their way out, so a compiler may drop the shader's own clamp.
 * Other values are compared as they are, which tells more. */
static float distance(float expected, float actual, bool clamped)
{
   if (isnan(actual))
      return INFINITY;
   if (clamped && ((expected == 0 && actual < 0) || (expected == 1 && actual > 1)))
      return 0;
   return fabsf(actual - expected);
}

/* Returns false once it is time to give up on explaining `difference`. */
static bool widen_envelope(const struct check_bench *bench, struct check_trial *trial,
                           enum check_precision precision, float difference)
{
   struct check_envelope *envelope = &trial->envelopes[precision];
   bool calm =
      precision == CHECK_FP32 && envelope->widest > 0 && envelope->widest * CALM_RATIO < difference;
   if (envelope->num_runs >= (calm ? CALM_NOISY_RUNS : MAX_NOISY_RUNS))
      return false;

   struct check_noise noise =
      check_make_noise(precision, envelope->num_runs++, ~trial->scene.textures.seed);
   noise.adds_offsets = bench->gpu->adds_offsets;
   struct check_outcome noisy;
   check_reference_run(&bench->reference, &trial->scene, &noise, bench->max_steps, &noisy);
   for (unsigned pixel = 0; pixel < GIR_QUAD; pixel++) {
      for (unsigned i = 0; i < bench->reference.profile.num_outputs; i++) {
         float expected = trial->expected.values[pixel][i], value = noisy.values[pixel][i];
         float *slack = &envelope->slack[pixel][i];
         if (!isnan(expected))
            *slack = fmaxf(*slack, check_slack_of(expected, fabsf(value - expected)));
         envelope->widest = fmaxf(envelope->widest, *slack);
      }
   }
   return true;
}

static bool has_any_value(const struct check_trial *trial, enum check_output output, float value)
{
   for (unsigned pixel = 0; pixel < GIR_QUAD; pixel++) {
      if (trial->expected.values[pixel][output] == value)
         return true;
   }
   return false;
}

/* Whether some pixel's result is undefined, or becomes so by rounding. */
static bool is_partly_undefined(const struct check_bench *bench, const struct check_trial *trial,
                                enum check_precision precision)
{
   for (unsigned pixel = 0; pixel < GIR_QUAD; pixel++) {
      const float *expected = trial->expected.values[pixel];
      check_for_each_given (i, &bench->reference.profile) {
         if (i != CHECK_DISCARD && expected[CHECK_DISCARD] == 1)
            break;
         if (isnan(expected[i]) || isinf(trial->envelopes[precision].slack[pixel][i]))
            return true;
      }
   }
   return false;
}

/* A fault ends the whole quad, and the source excuses it only by being undefined somewhere. */
static struct check_finding judge_fault(const struct check_bench *bench, struct check_trial *trial,
                                        enum check_precision precision,
                                        const struct gir_diag *fault, struct gir_diag *diag)
{
   do {
      if (is_partly_undefined(bench, trial, precision))
         return (struct check_finding){ 0 };
   } while (widen_envelope(bench, trial, precision, INFINITY));

   gir_text_append(&diag->log, fault->log.chars.items, fault->log.chars.count);
   gir_fail(diag, gir_place_of(bench->reference.shader, 0), GALLITE_ERROR_INTERNAL,
            "the code faults on the model in %s, where the source is well defined",
            precisions[precision].name);
   return (struct check_finding){ .wrong = true, .undefined = true };
}

static bool judge_value(const struct check_bench *bench, struct check_trial *trial,
                        enum check_precision precision, unsigned pixel, enum check_output output,
                        float actual, struct check_finding *finding)
{
   float expected = trial->expected.values[pixel][output];
   float tolerance =
      precisions[precision].tolerance * fmaxf(fabsf(expected), precisions[precision].floor);
   float difference =
      distance(expected, actual, bench->reference.profile.has_pixels && output != CHECK_DISCARD);
   const float *slack = &trial->envelopes[precision].slack[pixel][output];
   while (difference > tolerance + *slack) {
      if (!widen_envelope(bench, trial, precision, difference))
         return false;
   }
   if (difference <= tolerance || check_slack_confirms(expected, *slack))
      finding->confirmed[output]++;

   return true;
}

struct check_finding check_judge(const struct check_bench *bench, struct check_machine *machine,
                                 struct check_trial *trial, enum check_precision precision,
                                 struct gir_diag *diag)
{
   struct check_finding finding = { 0 };
   if (!has_any_value(trial, CHECK_DISCARD, 0) && !has_any_value(trial, CHECK_DISCARD, 1))
      return finding;

   struct gir_diag fault = { .log.arena = diag->log.arena };
   struct check_outcome actual;
   enum check_ending ending = check_run_machine(bench, machine, trial, precision, &actual, &fault);
   if (ending == CHECK_FAULTED)
      return judge_fault(bench, trial, precision, &fault, diag);

   finding.executed = actual.executed;

   /* GLSL leaves derivatives undefined after a neighbour's discard. */
   for (unsigned pixel = 0; ending == CHECK_MISSED_A_NEIGHBOUR && pixel < GIR_QUAD; pixel++) {
      if (actual.values[pixel][CHECK_DISCARD] == 1)
         return finding;
   }

   for (unsigned pixel = 0; pixel < GIR_QUAD; pixel++) {
      /* Discard goes first: if that differs, so does all the rest. */
      for (unsigned i = 0; i < bench->reference.profile.num_outputs; i++) {
         float expected = trial->expected.values[pixel][i], value = actual.values[pixel][i];
         if (isnan(expected) || judge_value(bench, trial, precision, pixel, i, value, &finding))
            continue;
         gir_fail(diag, gir_place_of(bench->reference.shader, 0), GALLITE_ERROR_INTERNAL,
                  "%s is %.7g on the model in %s, but %.7g in the source, give or take %.2g",
                  bench->reference.profile.outputs[i].name, value, precisions[precision].name,
                  expected, trial->envelopes[precision].slack[pixel][i]);
         return (struct check_finding){ .wrong = true, .pixel = pixel, .undefined = isnan(value) };
      }
   }
   return finding;
}
