/* Picks the subcommand, and makes sure that what it printed has arrived. */
#include "cli/cli.h"
#include "cli/suggest.h"
#include "util/bits.h"

#include <argp.h>
#include <errno.h>
#include <gallite/gallite.h>
#include <signal.h>
#include <stdlib.h>

static const struct command {
   const char *name;
   cli_command *run;
   const char *summary;
} commands[] = {
   { "compile", cli_compile, "Compile one shader" },
   { "explain", cli_explain, "Write a web page that shows what a shader costs, line by line" },
   { "stats", cli_stats, "Print a line of statistics for each of many shaders" },
   { "report", cli_report, "Compare two runs of stats" },
   { "check", cli_check,
     "Run compiled shaders on a model of the GPU, and compare with their source" },
   { "gl", cli_gl, "Run a GL program with gallite behind Mesa" },
#if CLI_HAS_GPUS
   { "model", cli_model, "Run a libdrm client on a model of the GPU" },
   { "selftest", cli_selftest, "Compare a board's pixels with the model's" },
#endif
   { "asm", cli_asm, "Turn assembly text into a binary" },
   { "disasm", cli_disasm, "Turn a binary into assembly text" },
};

bool cli_fail(FILE *errors, const char *place, const char *format, ...)
{
   va_list args;
   va_start(args, format);
   fprintf(errors, "%s: error: ", place);
   vfprintf(errors, format, args);
   fputc('\n', errors);
   va_end(args);
   return false;
}

void cli_out_of_memory(void)
{
   cli_fail(stderr, "gallite", "out of memory");
   _Exit(CLI_FAILED);
}

void cli_flush_stdout(void)
{
   if (fflush(stdout) == 0 && !ferror(stdout))
      return;
   cli_fail(stderr, "<stdout>", "cannot write: %s", strerror(errno));
   _Exit(CLI_FAILED);
}

static const char *command_name(size_t index)
{
   return index < GIR_COUNT_OF(commands) ? commands[index].name : NULL;
}

static enum cli_status run_command(struct argp_state *state, const char *name)
{
   const struct command *command =
      &commands[cli_choose_name(state, "there is no command", name, command_name)];
   char title[32];
   snprintf(title, sizeof(title), "gallite %s", command->name);
   int first = state->next - 1;
   state->argv[first] = title;
   state->next = state->argc;
   return command->run(state->argc - first, state->argv + first);
}

struct outcome {
   bool chosen;
   enum cli_status status; /* or that of a program that it ran */
};

static error_t parse(int key, char *arg, struct argp_state *state)
{
   struct outcome *outcome = state->input;
   switch (key) {
   case 'V':
      printf("gallite %s\n", gallite_version());
      state->next = state->argc;
      *outcome = (struct outcome){ true, CLI_DONE };
      return 0;
   case ARGP_KEY_ARG: *outcome = (struct outcome){ true, run_command(state, arg) }; return 0;
   case ARGP_KEY_END:
      if (!outcome->chosen)
         argp_state_help(state, stderr, ARGP_HELP_STD_HELP | ARGP_HELP_EXIT_ERR);
      return 0;
   default: return ARGP_ERR_UNKNOWN;
   }
}

int main(int argc, char **argv)
{
   /* A closed pipe and a file that may not grow are then write errors like any other. */
   signal(SIGPIPE, SIG_IGN);
   signal(SIGXFSZ, SIG_IGN);
   argp_err_exit_status = CLI_USAGE;

   struct argp_option options[GIR_COUNT_OF(commands) + 4] = {
      { "version", 'V', .doc = "Print the version", .group = -1 },
      { .doc = "Commands:", .group = 1 },
   };
   for (size_t i = 0; i < GIR_COUNT_OF(commands); i++)
      options[2 + i] =
         (struct argp_option){ commands[i].name, .flags = OPTION_DOC | OPTION_NO_USAGE,
                               .doc = commands[i].summary };
   struct argp argp = { options, parse, "COMMAND [ARGUMENT...]",
                        "Compiles shaders for small GPUs. Each command has its own --help."
                        "\vExample: gallite compile -t mali400 examples/video.frag" };

   struct outcome outcome = { false, CLI_USAGE };
   argp_parse(&argp, argc, argv, ARGP_IN_ORDER, NULL, &outcome);
   cli_flush_stdout();
   return outcome.status;
}
