/* Whether a mutant is live is decided without the interpreter and without any tolerance: it is live
 * if it changes any output at all, in the GPU's own arithmetic, in any of many scenes that the
 * suite has not seen. */
#include "check/mutation.h"

#include <math.h>

enum { NUM_WITNESSES = 1024, MAX_DRAWS_PER_MUTANT = 64 };

struct laboratory {
   struct check_suite *suite;
   enum check_precision precision;
   /* Their `expected` is what the unchanged binary gave. */
   GIR_ARRAY(struct check_trial) witnesses;
};

static void find_witnesses(struct laboratory *lab, struct check_machine *machine,
                           struct check_random *random)
{
   const struct check_bench *bench = &lab->suite->bench;
   const struct gir_shader *shader = bench->reference.shader;
   for (unsigned i = 0; i < NUM_WITNESSES; i++) {
      struct check_style style = check_random_style(random);
      struct check_trial witness = { check_make_scene(shader, &bench->reference.profile, style,
                                                      random) };
      witness.tables = check_gather(&bench->driver, &witness.scene, shader->arena);

      struct gir_diag ignored = { .log.arena = shader->arena };
      if (check_run_machine(bench, machine, &witness, lab->precision, &witness.expected,
                            &ignored) == CHECK_FINISHED)
         *GIR_PUSH(shader->arena, lab->witnesses) = witness;
   }
}

static bool is_live(const struct laboratory *lab, struct check_machine *mutant,
                    struct gir_diag *diag)
{
   for (uint32_t i = 0; i < lab->witnesses.count; i++) {
      const struct check_trial *witness = &lab->witnesses.items[i];
      struct check_outcome outcome;
      if (check_run_machine(&lab->suite->bench, mutant, witness, lab->precision, &outcome, diag) ==
          CHECK_FAULTED)
         return true;

      for (unsigned pixel = 0; pixel < GIR_QUAD; pixel++) {
         check_for_each_given (output, &lab->suite->bench.reference.profile) {
            float before = witness->expected.values[pixel][output];
            if (isfinite(before) && outcome.values[pixel][output] != before)
               return true;
         }
      }
   }
   return false;
}

static enum check_fate fate_of(const struct laboratory *lab, struct api_bytes binary,
                               struct gir_arena *arena)
{
   const struct check_bench *bench = &lab->suite->bench;
   struct gir_diag ignored = { .log.arena = arena };
   struct check_machine *mutant = bench->gpu->load(bench->program, binary, arena, &ignored);
   if (!mutant)
      return CHECK_REFUSED;
   if (!is_live(lab, mutant, &ignored))
      return CHECK_HARMLESS;

   struct check_finding finding = check_rerun_suite(lab->suite, mutant, &ignored);
   return !finding.wrong      ? CHECK_MISSED
          : finding.undefined ? CHECK_CAUGHT_BY_FAULT
                              : CHECK_CAUGHT_BY_VALUE;
}

void check_try_mutants(struct check_suite *suite, struct check_machine *machine, uint32_t count,
                       struct check_random random, uint32_t fates[CHECK_FATE_COUNT])
{
   const struct check_gpu *gpu = suite->bench.gpu;
   struct api_bytes original = suite->bench.program->binary;
   struct gir_arena *arena = suite->bench.reference.shader->arena;
   struct laboratory lab = { suite, gpu->has_fp16 ? CHECK_FP16 : CHECK_FP32 };
   find_witnesses(&lab, machine, &random);

   for (uint32_t i = 0; i < count; i++) {
      for (unsigned draw = 0; draw < MAX_DRAWS_PER_MUTANT; draw++) {
         struct api_bytes mutant =
            gpu->mutate(suite->bench.program, i % CHECK_MUTATION_COUNT, &random, arena);
         if (mutant.size && memcmp(mutant.data, original.data, original.size) != 0) {
            fates[fate_of(&lab, mutant, arena)]++;
            break;
         }
      }
   }
}
