/* gallite gl: runs a GL program on the system's Mesa, with gallite behind it. */
#include "cli/gl.h"

#include "cli/files.h"
#include "cli/gpus.h"
#include "cli/options.h"
#include "cli/suggest.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { KEY_SAVE = CLI_FIRST_KEY, KEY_DEVICE, KEY_NO_PREAMBLE, KEY_TIMEOUT, KEY_DIRECT };
enum { MAX_TIMEOUT_SECONDS = 24 * 60 * 60 };
#define DEFAULT_TIMEOUT "300"

static bool is_for_tgsi(const struct cli_gl *gl)
{
   return strcmp(gl->target, "tgsi") == 0;
}

static const char *target_name(size_t index)
{
   return index ? cli_gpu_name(index - 1) : "tgsi";
}

static void check_choices(struct argp_state *state, const struct cli_gl *gl)
{
   if (!gl->target)
      argp_error(state, "choose a target with -t");
   else if (!gl->command)
      argp_error(state, "there is no command to run");
   else if (gl->direct && gl->save_folder)
      argp_error(state, "--direct sees no shaders to save");
   else if (gl->direct && !is_for_tgsi(gl))
      argp_error(state, "--direct is only for tgsi");
   else if (gl->device && is_for_tgsi(gl))
      argp_error(state, "tgsi has no device");
}

static error_t parse(int key, char *arg, struct argp_state *state)
{
   struct cli_gl *gl = state->input;
   switch (key) {
   case 't':
      gl->target = arg;
      if (!is_for_tgsi(gl) && !cli_find_gpu(arg))
         cli_refuse_name(state, "there is no GL driver for the target", arg, target_name);
      return 0;
   case KEY_SAVE: gl->save_folder = arg; return 0;
   case KEY_DEVICE: gl->device = arg; return 0;
   case KEY_NO_PREAMBLE: gl->no_preamble = true; return 0;
   case ARGP_KEY_INIT: arg = DEFAULT_TIMEOUT; /* fall through */
   case KEY_TIMEOUT:
      gl->timeout_seconds = cli_parse_number(state, arg, 1, MAX_TIMEOUT_SECONDS);
      return 0;
   case KEY_DIRECT: gl->direct = true; return 0;
   case ARGP_KEY_ARGS: gl->command = state->argv + state->next; return 0;
   case ARGP_KEY_END: check_choices(state, gl); return 0;
   default: return ARGP_ERR_UNKNOWN;
   }
}

bool cli_save_shader(const struct cli_gl *gl, const char *name, const char *text)
{
   if (!gl->save_folder)
      return true;
   char *path;
   if (asprintf(&path, "%s/%s", gl->save_folder, name) < 0)
      cli_out_of_memory();
   bool saved = cli_write(path, (struct api_bytes){ text, strlen(text) });
   free(path);
   return saved;
}

bool cli_end_connection(enum vtest_ending ending, struct gir_diag *diag)
{
   if (diag->error == GALLITE_ERROR_OUT_OF_MEMORY)
      cli_out_of_memory();
   fputs(gir_text_string(&diag->log), stderr);
   gir_arena_finish(diag->log.arena);
   return ending != VTEST_FAILED;
}

enum cli_status cli_gl(int argc, char **argv)
{
   static const struct argp_option options[] = {
      { "target", 't', "TARGET", .doc = "Required. One of: " CLI_GPU_NAMES "tgsi" },
      { "save-shaders", KEY_SAVE, "FOLDER", .doc = "Write each shader here, as TGSI" },
      { .doc = "For a GPU:" },
      { "device", KEY_DEVICE, "PATH", .doc = "Use this DRM device, and never the model" },
      { "no-preamble", KEY_NO_PREAMBLE, .doc = "Leave arithmetic on uniforms in the shaders" },
      { .doc = "For tgsi:" },
      { "timeout", KEY_TIMEOUT, "SECONDS",
        .doc = "Give up on a silent virgl_test_server. The default is " DEFAULT_TIMEOUT },
      { "direct", KEY_DIRECT, .doc = "To compare: use virgl_test_server alone, without gallite" },
      { 0 },
   };
   static const struct argp argp = {
      options,
      parse,
      "[--] COMMAND...",
      "Runs a GL program on the system's Mesa, and exits with its status. For a GPU, gallite is "
      "the "
      "driver, of a board if there is one and else of the model. For tgsi, each shader goes "
      "through "
      "gallite, and then to virgl_test_server on llvmpipe. If a shader or a draw fails, the status "
      "is 1.\vExample: gallite gl -t mali400 -- glmark2-es2",
   };
   struct cli_gl gl = { argv + 1 };
   if (argp_parse(&argp, argc, argv, ARGP_IN_ORDER, NULL, &gl) != 0)
      cli_out_of_memory();

   if (gl.save_folder && mkdir(gl.save_folder, 0777) != 0 && errno != EEXIST) {
      cli_fail(stderr, gl.save_folder, "cannot create: %m");
      return CLI_FAILED;
   }
#if CLI_HAS_GPUS
   if (!is_for_tgsi(&gl))
      return cli_gl_on_gpu(&gl);
#endif
   return cli_gl_on_tgsi(&gl);
}
