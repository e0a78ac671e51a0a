#include "check/check.h"

#include "api/interface.h"
#include "api/target_tgsi.h"
#include "check/mutation.h"
#include "check/twin.h"

static const struct check_gpu *const gpus[] = { &check_a2xx, &check_mali400 };

static const struct check_gpu *find_gpu(const struct api_target *target)
{
   for (size_t i = 0; i < GIR_COUNT_OF(gpus); i++) {
      if (gpus[i]->target == target)
         return gpus[i];
   }
   return NULL;
}

bool check_supports(const struct api_target *target)
{
   return find_gpu(target) || target == &api_target_tgsi;
}

bool check_has_model(const struct api_target *target)
{
   return find_gpu(target);
}

/* No value would show this, as the source gives none to compare with. */
static bool has_no_stray_depth(const struct check_bench *bench)
{
   const struct api_interface *interface = &bench->driver.interface;
   const struct gir_shader *shader = bench->reference.shader;
   for (unsigned i = 0; i < interface->outputs.count; i++) {
      if (strcmp(interface->outputs.items[i].name, "depth") == 0 &&
          bench->reference.profile.outputs[CHECK_DEPTH].lane == CHECK_NO_LANE)
         return gir_fail(shader->diag, gir_place_of(shader, 0), GALLITE_ERROR_INTERNAL,
                         "the code has a depth output, but the source has none");
   }
   return true;
}

/* Only the varyings in the table are compared, so a vertex shader that stands alone must list all.
 */
static bool lists_its_varyings(const struct check_bench *bench)
{
   const struct gir_shader *shader = bench->reference.shader;
   struct v4_origin lane = { V4_INPUT, bench->reference.profile.unlisted_varying };
   return lane.value == CHECK_NO_LANE || bench->program->consumer || bench->program->is_binning ||
          gir_fail(shader->diag, gir_place_of(shader, 0), GALLITE_ERROR_INTERNAL,
                   "the code does not export %s", api_origin_name(shader, lane));
}

struct check_report check_program(const struct gir_shader *reference,
                                  const struct gallite_program *program,
                                  struct check_options options)
{
   if (program->target == &api_target_tgsi)
      return (struct check_report){ check_tgsi(reference, program, options.seed) };

   struct check_report report = { CHECK_FAILED };
   struct check_suite suite = { { find_gpu(program->target), program } };
   struct check_bench *bench = &suite.bench;
   struct check_machine *machine =
      bench->gpu->load(program, program->binary, reference->arena, reference->diag);
   if (!machine || !check_driver_init(&bench->driver, program) ||
       !check_reference_init(&bench->reference, reference, program) || !has_no_stray_depth(bench) ||
       !lists_its_varyings(bench)) {
      if (machine && reference->diag->error == GALLITE_ERROR_LIMIT)
         report.verdict = CHECK_INCONCLUSIVE;
      return report;
   }

   struct check_random random = { options.seed };
   report.verdict = check_build_suite(&suite, machine, check_random_fork(&random), reference->diag);
   report.executed = (double)suite.executed / (double)GIR_MAX(suite.num_pixels, 1);
   if (report.verdict == CHECK_PASSED && options.num_mutants) {
      /* Otherwise every program would be mutated at the same places. */
      random.state += program->binary.size;
      check_try_mutants(&suite, machine, options.num_mutants, random, report.fates);
   }
   return report;
}
