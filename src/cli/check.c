/* gallite check: compares compiled shaders with their sources, and sums up. */
#include "check/check.h"

#include "api/input.h"
#include "cli/batch.h"

#include <inttypes.h>
#include <stdlib.h>

enum { KEY_SEED = CLI_FIRST_KEY, KEY_MUTATE, KEY_EXECUTED, MAX_MUTANTS = 1000 };

struct checking {
   struct cli_options options;
   struct check_options check;
   bool shows_executed;
   double executed;
   uint64_t verdicts[CHECK_VERDICT_COUNT], not_compiled, fates[CHECK_FATE_COUNT];
};

static error_t parse(int key, char *arg, struct argp_state *state)
{
   struct checking *checking = state->input;
   struct check_options *options = &checking->check;
   switch (key) {
   case KEY_SEED: options->seed = cli_parse_number(state, arg, 0, UINT32_MAX); return 0;
   case KEY_MUTATE: options->num_mutants = cli_parse_number(state, arg, 1, MAX_MUTANTS); return 0;
   case KEY_EXECUTED: checking->shows_executed = true; return 0;
   default: return ARGP_ERR_UNKNOWN;
   }
}

struct task {
   const struct checking *checking;
   struct cli_job *job;
   struct check_report *report;
};

static void check_guarded(void *data)
{
   const struct task *task = data;
   struct gallite_program *program = task->job->program;
   struct gir_arena *arena = program->shader->arena;
   struct gir_diag diag = { .log.arena = arena };

   struct api_arguments arguments = cli_arguments(&task->checking->options, &task->job->source, 1);
   struct api_request request;
   const struct gir_shader *reference = api_parse_request(&arguments, arena, &diag, &request)
                                           ? api_read(&request, false, arena, &diag, NULL)
                                           : NULL;
   if (reference) {
      /* The compile has already given the reader's warnings. */
      diag.log = (struct gir_text){ arena };
      *task->report = check_program(reference, program, task->checking->check);
   }
   if (task->report->verdict != CHECK_PASSED)
      fputs(gir_text_string(&diag.log), task->job->errors);
}

static uint64_t count_caught(const uint64_t *fates)
{
   return fates[CHECK_CAUGHT_BY_FAULT] + fates[CHECK_CAUGHT_BY_VALUE];
}

static bool check_job(struct cli_job *job, void *data)
{
   const struct checking *checking = data;
   struct check_report *report = job->result = cli_need(malloc(sizeof(*report)));
   *report = (struct check_report){ CHECK_FAILED };
   if (!api_guard(job->program, check_guarded, &(struct task){ checking, job, report }))
      return cli_fail(job->errors, job->path, "out of memory");

   static const char *const verdicts[CHECK_VERDICT_COUNT] = { "passed", "inconclusive", "FAILED" };
   fprintf(job->out, "%s: %s", job->path, verdicts[report->verdict]);
   if (checking->shows_executed && report->executed)
      fprintf(job->out, "; executes %.1f instructions", report->executed);
   if (report->fates[CHECK_MISSED])
      fprintf(job->out, "; live mutants missed: %" PRIu32, report->fates[CHECK_MISSED]);
   fputc('\n', job->out);
   return report->verdict != CHECK_FAILED;
}

static void add_up(const char *path, void *result, const char *errors, void *data)
{
   (void)path, (void)errors;
   struct checking *checking = data;
   struct check_report *report = result;
   if (!report) {
      checking->not_compiled++;
      return;
   }
   checking->verdicts[report->verdict]++;
   checking->executed += report->executed;
   for (unsigned i = 0; i < CHECK_FATE_COUNT; i++)
      checking->fates[i] += report->fates[i];
   free(report);
}

static void print_summary(const struct checking *checking)
{
   const uint64_t *verdicts = checking->verdicts, *fates = checking->fates;
   printf("%s: %" PRIu64 " passed, %" PRIu64 " inconclusive, %" PRIu64 " failed, %" PRIu64
          " not compiled\n",
          check_has_model(checking->options.target) ? "on the model" : "read back",
          verdicts[CHECK_PASSED], verdicts[CHECK_INCONCLUSIVE], verdicts[CHECK_FAILED],
          checking->not_compiled);
   if (checking->shows_executed)
      printf("executed: %.1f instructions, for one run of each shader\n", checking->executed);
   if (!checking->check.num_mutants)
      return;

   uint64_t live = count_caught(fates) + fates[CHECK_MISSED];
   printf("mutants: %" PRIu64 " refused by the static checker, %" PRIu64 " harmless, %" PRIu64
          " live\n",
          fates[CHECK_REFUSED], fates[CHECK_HARMLESS], live);
   if (live)
      printf("live mutants: %.1f%% caught: %" PRIu64 " by a wrong value, %" PRIu64
             " by an undefined one or a fault, %" PRIu64 " missed\n",
             100.0 * (double)count_caught(fates) / (double)live, fates[CHECK_CAUGHT_BY_VALUE],
             fates[CHECK_CAUGHT_BY_FAULT], fates[CHECK_MISSED]);
}

static enum cli_status run(struct checking *checking, const char *command)
{
   const struct api_target *target = checking->options.target;
   if (!check_supports(target))
      return cli_misuse(command, "the target %s has no model to run on", target->name);
   if ((checking->check.num_mutants || checking->shows_executed) && !check_has_model(target))
      return cli_misuse(command, "the target %s has no machine code to %s", target->name,
                        checking->shows_executed ? "count" : "mutate");

   bool sound =
      cli_run_batch(&checking->options, &(struct cli_batch){ check_job, add_up, checking });
   print_summary(checking);
   return sound && !checking->verdicts[CHECK_INCONCLUSIVE] ? CLI_DONE : CLI_FAILED;
}

enum cli_status cli_check(int argc, char **argv)
{
   static const struct argp_option own[] = {
      { "seed", KEY_SEED, "N", .doc = "Draw other random inputs" },
      { "mutate", KEY_MUTATE, "N",
        .doc = "Also break each binary that passes in N ways, and count how many are caught" },
      { "executed", KEY_EXECUTED,
        .doc = "Also give the mean number of instructions that a pixel or a vertex executes" },
      { 0 },
   };
   static const struct argp argp = {
      own,
      parse,
      "PATH...",
      "Runs each file's compiled code on a model of the GPU and its source on an interpreter, with "
      "random inputs, and compares. TGSI is read back and interpreted too. Folders are searched."
      "\vExample: gallite check -t mali400 --mutate 30 examples",
   };
   struct checking checking = { 0 };
   checking.options = cli_parse(argp, &checking, CLI_COMPILES | CLI_BATCHES, argc, argv);
   enum cli_status status = run(&checking, argv[0]);
   cli_options_finish(&checking.options);
   return status;
}
