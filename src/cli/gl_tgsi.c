/* gallite gl -t tgsi: the proxy, with virgl_test_server behind it. */
#include "cli/cli.h"
#include "cli/gl.h"
#include "cli/session.h"
#include "cli/virgl.h"
#include "vtest/proxy.h"

struct route {
   const struct cli_gl *gl;
   struct cli_virgl virgl;
};

static bool observe(const char *name, const char *text, void *data)
{
   const struct route *route = data;
   return cli_save_shader(route->gl, name, text);
}

static bool serve(int client, void *data)
{
   const struct route *route = data;
   int server = cli_connect(route->virgl.socket.text);
   if (server < 0)
      return cli_fail(stderr, "gallite", "cannot reach virgl_test_server: %m");

   struct vtest_proxy proxy = { client, server, route->gl->timeout_seconds, observe, data };
   struct gir_diag diag = { .log.arena = &(struct gir_arena){ 0 } };
   return cli_end_connection(vtest_run_proxy(&proxy, &diag), &diag);
}

int cli_gl_on_tgsi(const struct cli_gl *gl)
{
   int status = CLI_FAILED;
   struct route route = { gl };
   struct cli_signals signals = cli_hold_signals();
   if (cli_start_virgl(&signals, gl->timeout_seconds, &route.virgl)) {
      struct cli_session session = { gl->command, serve, &route,
                                     gl->direct ? route.virgl.socket.text : NULL };
      status = cli_run_session(&signals, &session);
   }
   cli_stop_virgl(&route.virgl);
   return status;
}
