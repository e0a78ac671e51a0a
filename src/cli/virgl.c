#include "cli/virgl.h"

#include "cli/cli.h"
#include "util/bits.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define SERVER "virgl_test_server"

enum { READ_END, WRITE_END };

struct start {
   const struct cli_signals *signals;
   unsigned timeout_seconds;
   struct cli_virgl *virgl;
};

static bool is_chatter(const char *line)
{
   static const char *const starts[] = {
      "gl_version ", "GLSL feature level ",
      "vtest_client_dispatch_commands: client context created",
      "client failed: VTEST_CLIENT_ERROR_INPUT_READ", /* a client has left */
   };
   for (size_t i = 0; i < GIR_COUNT_OF(starts); i++) {
      if (strncmp(line, starts[i], strlen(starts[i])) == 0)
         return true;
   }
   return false;
}

static int filter_output(void *data)
{
   const int *output = data;
   close(output[WRITE_END]);
   FILE *lines = cli_need(fdopen(output[READ_END], "r"));
   char *line = NULL;
   for (size_t room; getline(&line, &room, lines) > 0;) {
      if (!is_chatter(line))
         fputs(line, stderr);
   }
   free(line);
   fclose(lines);
   return CLI_DONE;
}

static void prepare_server(const void *data)
{
   const int *output = data;
   dup2(output[WRITE_END], STDOUT_FILENO);
   dup2(output[WRITE_END], STDERR_FILENO);
   setenv("LIBGL_ALWAYS_SOFTWARE", "1", true);
   setenv("GALLIUM_DRIVER", "llvmpipe", true);

   /* The user means these for the program. */
   unsetenv("MESA_GL_VERSION_OVERRIDE");
   unsetenv("MESA_GLES_VERSION_OVERRIDE");
   unsetenv("MESA_GLSL_VERSION_OVERRIDE");
   unsetenv("MESA_EXTENSION_OVERRIDE");
}

/* The server gives no sign of being ready. Its end, or Ctrl-C, cuts the wait short. */
static bool await_server(const struct start *start, const char *path)
{
   struct pollfd signalled = { start->signals->descriptor, POLLIN };
   for (unsigned waited_ms = 0; waited_ms < start->timeout_seconds * 1000; waited_ms++) {
      if (poll(&signalled, 1, 1) > 0)
         break;
      int probe = cli_connect(path);
      if (probe >= 0)
         return close(probe) == 0;
   }
   return cli_fail(stderr, "gallite", SERVER " did not start; Debian has it in virgl-server");
}

static bool start_server(const char *path, void *data)
{
   const struct start *start = data;
   int output[2];
   cli_must(pipe2(output, O_CLOEXEC), "make a pipe");
   start->virgl->filter = cli_fork(filter_output, output);

   char socket_option[sizeof("--socket-path=") + sizeof(struct cli_path)];
   snprintf(socket_option, sizeof(socket_option), "--socket-path=%s", path);
   char *argv[] = { SERVER, "--use-egl-surfaceless", socket_option, NULL };
   /* A program that catches Ctrl-C may still want to draw. */
   struct cli_launch launch = { argv, prepare_server, output, .shielded = true };
   start->virgl->guard = cli_start_guarded(start->signals, &launch);
   close(output[READ_END]);
   close(output[WRITE_END]);
   return await_server(start, path);
}

bool cli_start_virgl(const struct cli_signals *signals, unsigned timeout_seconds,
                     struct cli_virgl *virgl)
{
   *virgl = (struct cli_virgl){ 0 };
   return cli_private_socket(start_server, &(struct start){ signals, timeout_seconds, virgl },
                             &virgl->socket);
}

void cli_stop_virgl(const struct cli_virgl *virgl)
{
   if (!virgl->guard)
      return;
   cli_stop_guarded(virgl->guard);
   waitpid(virgl->guard, NULL, 0);
   waitpid(virgl->filter, NULL, 0);
}
