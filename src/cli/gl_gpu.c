/* gallite gl for a GPU: the server, on a board or on the model. */
#include "cli/cli.h"
#include "cli/gl.h"
#include "cli/gpus.h"
#include "cli/model.h"
#include "cli/session.h"
#include "vtest/server.h"

struct route {
   const struct cli_gl *gl;
   char renderer[VTEST_CAPS_NAME_SIZE];
};

static struct gallite_screen *open_screen(const struct cli_gl *gl)
{
   return cli_need(gallite_screen_open(cli_find_gpu(gl->target)->target, gl->device,
                                       gl->no_preamble ? GALLITE_SCREEN_NO_PREAMBLE : 0));
}

static void report(const char *text, void *data)
{
   (void)data;
   fputs(text, stderr);
}

static bool observe(const char *name, const char *text, void *data)
{
   const struct route *route = data;
   return cli_save_shader(route->gl, name, text);
}

/* Each connection opens the device anew, so the kernel frees whatever it leaves there. */
static bool serve(int client, void *data)
{
   const struct route *route = data;
   struct vtest_server server = { client, open_screen(route->gl), route->renderer, report, observe,
                                  data };
   struct gir_diag diag = { .log.arena = &(struct gir_arena){ 0 } };
   bool served = cli_check_screen(server.screen) &&
                 cli_end_connection(vtest_run_server(&server, &diag), &diag);
   gallite_screen_destroy(server.screen);
   return served;
}

int cli_gl_on_gpu(const struct cli_gl *gl)
{
   struct gallite_screen *screen = open_screen(gl);
   if (gallite_screen_error(screen, NULL) && !gl->device) {
      gallite_screen_destroy(screen);
      struct cli_model model = { cli_find_gpu(gl->target)->chip };
      return cli_repeat_on_model(&model, "gl", gl->arguments);
   }

   struct route route = { gl };
   bool opened = cli_check_screen(screen);
   if (opened) {
      snprintf(route.renderer, sizeof(route.renderer), "gallite on %s", cli_describe(screen).text);
      fprintf(stderr, "gallite: note: drawing on %s\n", cli_describe(screen).text);
   }
   gallite_screen_destroy(screen);
   if (!opened)
      return CLI_FAILED;

   struct cli_signals signals = cli_hold_signals();
   return cli_run_session(&signals, &(struct cli_session){ gl->command, serve, &route });
}
