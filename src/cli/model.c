/* gallite model: runs a libdrm client with a device model in the kernel's place. */
#include "cli/model.h"

#include "cli/gpus.h"
#include "cli/options.h"
#include "cli/private.h"
#include "cli/process.h"
#include "cli/suggest.h"
#include "model/drm/environment.h"
#include "model/drm/node.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { KEY_STATISTICS = CLI_FIRST_KEY, KEY_DEFECT };

/* src/model/drm as a shared object. It is inside gallite so that it never has to be found. */
extern const char cli_model_library[], cli_model_library_end[];

struct environment {
   const struct cli_model *model;
   struct cli_path library, faults, statistics;
};

static void set_variable(const char *name, const char *value)
{
   if (value && *value)
      setenv(name, value, true);
   else
      unsetenv(name);
}

static void prepare_command(const void *data)
{
   const struct environment *environment = data;
   cli_preload(environment->library.text);
   set_variable(MODEL_ENV_CHIP, environment->model->chip);
   set_variable(MODEL_ENV_DEFECT, environment->model->defect);
   set_variable(MODEL_ENV_FAULTS, environment->faults.text);
   set_variable(MODEL_ENV_STATISTICS, environment->statistics.text);
}

static int run_on_model(const struct cli_model *model, char *const *command)
{
   struct environment environment = {
      model,
      cli_private_file("gallite-model", cli_model_library,
                       (uintptr_t)cli_model_library_end - (uintptr_t)cli_model_library),
      cli_private_file("gallite-faults", "", 0),
   };
   if (model->statistics) {
      int file = strcmp(model->statistics, "-") == 0
                    ? STDERR_FILENO
                    : open(model->statistics, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
      if (file < 0) {
         cli_fail(stderr, model->statistics, "cannot create: %m");
         return CLI_FAILED;
      }
      environment.statistics = cli_path_of(file);
   }

   struct cli_signals signals = cli_hold_signals();
   int status =
      cli_run_guarded(&signals, &(struct cli_launch){ command, prepare_command, &environment });
   cli_release_signals(&signals);

   struct stat faults;
   cli_must(stat(environment.faults.text, &faults), "read the model's faults");
   if (!faults.st_size)
      return status;
   cli_fail(stderr, "gallite", "the %s model has reported a fault", model->chip);
   return CLI_FAILED;
}

int cli_repeat_on_model(const struct cli_model *model, const char *subcommand,
                        char *const *arguments)
{
   size_t count = 0;
   while (arguments[count])
      count++;
   char *self = realpath("/proc/self/exe", NULL);
   cli_must(self ? 0 : -1, "find gallite's own file");

   char *start[] = { self, (char *)subcommand, "--device=/dev/dri/" NODE_NAME };
   char **command = cli_need(calloc(GIR_COUNT_OF(start) + count + 1, sizeof(*command)));
   memcpy(mempcpy(command, start, sizeof(start)), arguments, count * sizeof(*command));
   int status = run_on_model(model, command);
   free(command);
   free(self);
   return status;
}

bool cli_is_on_model(void)
{
   return getenv(MODEL_ENV_CHIP);
}

struct cli_description cli_describe(const struct gallite_screen *screen)
{
   struct cli_description description;
   snprintf(description.text, sizeof(description.text),
            cli_is_on_model() ? "a model of the %s" : "the board's %s",
            gallite_screen_name(screen));
   return description;
}

bool cli_check_screen(const struct gallite_screen *screen)
{
   const char *reason;
   return !gallite_screen_error(screen, &reason) || cli_fail(stderr, "gallite", "%s", reason);
}

struct arguments {
   struct cli_model model;
   char **command;
};

static error_t parse(int key, char *arg, struct argp_state *state)
{
   struct arguments *arguments = state->input;
   switch (key) {
   case 't':
      if (!cli_find_gpu(arg))
         cli_refuse_name(state, "there is no model of", arg, cli_gpu_name);
      arguments->model.chip = cli_find_gpu(arg)->chip;
      return 0;
   case KEY_STATISTICS: arguments->model.statistics = arg; return 0;
   case KEY_DEFECT: arguments->model.defect = arg; return 0;
   case ARGP_KEY_ARGS: arguments->command = state->argv + state->next; return 0;
   case ARGP_KEY_END:
      if (!arguments->model.chip)
         argp_error(state, "choose a chip with -t");
      else if (!arguments->command)
         argp_error(state, "there is no command to run");
      return 0;
   default: return ARGP_ERR_UNKNOWN;
   }
}

enum cli_status cli_model(int argc, char **argv)
{
   static const struct argp_option options[] = {
      { "target", 't', "CHIP", .doc = "Required. One of: " CLI_GPU_NAMES },
      { "statistics", KEY_STATISTICS, "FILE",
        .doc = "Write the instructions that each frame executed here; - is standard error" },
      { "defect", KEY_DEFECT, "OPERATION",
        .doc = "To try a test: get this operation wrong in fragment shaders" },
      { 0 },
   };
   static const struct argp argp = {
      options,
      parse,
      "[--] COMMAND...",
      "Runs a program with a model of the GPU as its only DRM device, and exits with its status. "
      "If "
      "the model reports a fault, the status is 1."
      "\vExample: gallite model -t mali450 -- gallite gl -t mali400 -- glmark2-es2",
   };
   struct arguments arguments = { 0 };
   if (argp_parse(&argp, argc, argv, ARGP_IN_ORDER, NULL, &arguments) != 0)
      cli_out_of_memory();
   return run_on_model(&arguments.model, arguments.command);
}
