/* gallite report: what changed between two runs of `stats --json`, and whether that may pass. */
#include "cli/comparison.h"
#include "cli/options.h"

#include <stdlib.h>

#define DEFAULT_GUARDED "instructions,loops"

enum { KEY_FAIL = CLI_FIRST_KEY };

struct arguments {
   const char *command;
   char **paths;
   bool summary_only;
   bool guards;
   const char *guarded; /* names, parted by commas; or NULL for the default */
};

static error_t parse(int key, char *arg, struct argp_state *state)
{
   struct arguments *arguments = state->input;
   switch (key) {
   case 's': arguments->summary_only = true; return 0;
   case KEY_FAIL:
      arguments->guards = true;
      arguments->guarded = arg;
      return 0;
   case ARGP_KEY_ARGS:
   case ARGP_KEY_NO_ARGS:
      if (state->argc - state->next != 2)
         argp_error(state, "give two files that gallite stats --json wrote");
      arguments->paths = state->argv + state->next;
      return 0;
   default: return ARGP_ERR_UNKNOWN;
   }
}

/* A misspelt name would let every regression through, so it is wrong usage. */
static enum cli_status guard(const struct arguments *arguments,
                             const struct cli_comparison *comparison)
{
   enum cli_status status = CLI_DONE;
   if (comparison->lost) {
      cli_fail(stderr, arguments->paths[1], "regression: %zu LOST", comparison->lost);
      status = CLI_FAILED;
   }

   char *names = cli_need(strdup(arguments->guarded ? arguments->guarded : DEFAULT_GUARDED));
   for (char *rest = names, *name; status != CLI_USAGE && (name = strsep(&rest, ","));) {
      size_t hurt = cli_count_hurt(comparison, name);
      if (arguments->guarded && !cli_is_compared(comparison, name)) {
         status = cli_misuse(arguments->command, "neither file has a statistic '%s'", name);
      } else if (hurt) {
         cli_fail(stderr, arguments->paths[1], "regression: %zu HURT in %s", hurt, name);
         status = CLI_FAILED;
      }
   }
   free(names);
   return status;
}

static enum cli_status report(const struct arguments *arguments, const struct cli_run *before,
                              const struct cli_run *after)
{
   if (strcmp(before->target, after->target) != 0) {
      cli_fail(stderr, arguments->paths[1], "this is for %s, but %s is for %s", after->target,
               arguments->paths[0], before->target);
      return CLI_FAILED;
   }

   struct cli_comparison comparison = cli_compare_runs(before, after);
   if (!arguments->summary_only)
      cli_print_changes(&comparison);
   cli_print_summary(&comparison);
   cli_flush_stdout();
   enum cli_status status = arguments->guards ? guard(arguments, &comparison) : CLI_DONE;
   cli_free_comparison(&comparison);
   return status;
}

enum cli_status cli_report(int argc, char **argv)
{
   static const struct argp_option options[] = {
      { "summary", 's', .doc = "Print only the totals" },
      { "fail-on-regression", KEY_FAIL, "STATISTIC,...", OPTION_ARG_OPTIONAL,
        "Exit with status 1 if a shader is lost, or hurt in one of these. The default "
        "is " DEFAULT_GUARDED },
      { 0 },
   };
   static const struct argp argp = {
      options,
      parse,
      "BEFORE.json AFTER.json",
      "Compares two outputs of gallite stats --json, and tells which shaders were helped, hurt, "
      "lost or gained.\vExample: gallite report --fail-on-regression before.json after.json",
   };
   struct arguments arguments = { argv[0] };
   if (argp_parse(&argp, argc, argv, 0, NULL, &arguments) != 0)
      cli_out_of_memory();

   struct cli_run before, after;
   bool read = cli_read_run(arguments.paths[0], &before);
   read &= cli_read_run(arguments.paths[1], &after);
   enum cli_status status = read ? report(&arguments, &before, &after) : CLI_FAILED;
   cli_free_run(&before);
   cli_free_run(&after);
   return status;
}
