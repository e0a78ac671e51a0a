/* gallite gl: runs a GL program on the system's Mesa, with gallite behind it. */
#include "cli/files.h"
#include "cli/options.h"
#include "cli/session.h"
#include "cli/virgl.h"
#include "vtest/proxy.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { KEY_SAVE = CLI_FIRST_KEY, KEY_TIMEOUT, KEY_DIRECT, KEY_NO_PREAMBLE };
enum { MAX_TIMEOUT_SECONDS = 24 * 60 * 60 };
#define DEFAULT_TIMEOUT "300"

struct gl {
   const char *target;
   char **command;
   const char *save_folder; /* or NULL */
   unsigned timeout_seconds;
   bool direct;
   struct cli_virgl virgl;
};

static error_t parse(int key, char *arg, struct argp_state *state)
{
   struct gl *gl = state->input;
   switch (key) {
   case 't':
      if (strcmp(arg, "tgsi") != 0)
         argp_error(state, "there is no GL driver for the target '%s'", arg);
      gl->target = arg;
      return 0;
   case KEY_SAVE: gl->save_folder = arg; return 0;
   case ARGP_KEY_INIT: arg = DEFAULT_TIMEOUT; /* fall through */
   case KEY_TIMEOUT:
      gl->timeout_seconds = cli_parse_number(state, arg, 1, MAX_TIMEOUT_SECONDS);
      return 0;
   case KEY_DIRECT: gl->direct = true; return 0;
   case KEY_NO_PREAMBLE: return 0;
   case ARGP_KEY_ARGS: gl->command = state->argv + state->next; return 0;
   case ARGP_KEY_END:
      if (!gl->target)
         argp_error(state, "choose a target with -t");
      else if (!gl->command)
         argp_error(state, "there is no command to run");
      else if (gl->direct && gl->save_folder)
         argp_error(state, "--direct sees no shaders to save");
      return 0;
   default: return ARGP_ERR_UNKNOWN;
   }
}

static bool save_shader(const char *name, const char *text, void *data)
{
   const struct gl *gl = data;
   char *path;
   if (asprintf(&path, "%s/%s", gl->save_folder, name) < 0)
      cli_out_of_memory();
   bool saved = cli_write(path, (struct api_bytes){ text, strlen(text) });
   free(path);
   return saved;
}

static bool serve(int client, void *data)
{
   const struct gl *gl = data;
   int server = cli_connect(gl->virgl.socket.text);
   if (server < 0)
      return cli_fail(stderr, "gallite", "cannot reach virgl_test_server: %m");

   struct vtest_proxy proxy = { client, server, gl->timeout_seconds,
                                gl->save_folder ? save_shader : NULL, data };
   struct gir_arena arena = { 0 };
   struct gir_diag diag = { .log.arena = &arena };
   enum vtest_ending ending = vtest_run_proxy(&proxy, &diag);
   if (diag.error == GALLITE_ERROR_OUT_OF_MEMORY)
      cli_out_of_memory();
   fputs(gir_text_string(&diag.log), stderr);
   gir_arena_finish(&arena);
   return ending != VTEST_FAILED;
}

static int run(struct gl *gl)
{
   if (gl->save_folder && mkdir(gl->save_folder, 0777) != 0 && errno != EEXIST) {
      cli_fail(stderr, gl->save_folder, "cannot create: %m");
      return CLI_FAILED;
   }

   int status = CLI_FAILED;
   struct cli_signals signals = cli_hold_signals();
   if (cli_start_virgl(&signals, gl->timeout_seconds, &gl->virgl)) {
      struct cli_session session = { gl->command, serve, gl,
                                     gl->direct ? gl->virgl.socket.text : NULL };
      status = cli_run_session(&signals, &session);
   }
   cli_stop_virgl(&gl->virgl);
   return status;
}

enum cli_status cli_gl(int argc, char **argv)
{
   static const struct argp_option options[] = {
      { "target", 't', "TARGET", .doc = "Required. One of: tgsi" },
      { "save-shaders", KEY_SAVE, "FOLDER", .doc = "Write each shader here, before and after" },
      { "timeout", KEY_TIMEOUT, "SECONDS",
        .doc = "Give up on a silent virgl_test_server. The default is " DEFAULT_TIMEOUT },
      { "direct", KEY_DIRECT, .doc = "To compare: use virgl_test_server alone, without gallite" },
      { "no-preamble", KEY_NO_PREAMBLE, .doc = "Changes nothing: tgsi has no preamble here" },
      { 0 },
   };
   static const struct argp argp = {
      options,
      parse,
      "[--] COMMAND...",
      "Runs a GL program on the system's Mesa, and exits with its status. Each of its shaders goes "
      "through gallite, and then to virgl_test_server on llvmpipe. If one is refused, the status "
      "is 1.\vExample: gallite gl -t tgsi -- glmark2-es2",
   };
   struct gl gl = { 0 };
   if (argp_parse(&argp, argc, argv, ARGP_IN_ORDER, NULL, &gl) != 0)
      cli_out_of_memory();
   return run(&gl);
}
