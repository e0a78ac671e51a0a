#include "cli/session.h"

#include "cli/cli.h"
#include "cli/private.h"
#include "model/drm/environment.h"
#include "vtest/protocol.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* src/vtest/preload.c as a shared object. It is inside gallite so that it never has to be found. */
extern const char cli_vtest_preload[], cli_vtest_preload_end[];

struct environment {
   const char *socket, *preload;
};

struct state {
   const struct cli_session *session;
   int listener, client;
   pid_t guard; /* 0 once the command has ended */
   pid_t *workers;
   size_t num_workers;
   int status;
   bool failed, interrupted;
};

static void prepare_command(const void *data)
{
   const struct environment *environment = data;
   cli_preload(environment->preload);
   setenv(VTEST_SOCKET_VARIABLE, environment->socket, true);
   setenv("LIBGL_ALWAYS_SOFTWARE", "1", true);
   setenv("GALLIUM_DRIVER", "virpipe", true);
   unsetenv(MODEL_ENV_CHIP); /* EGL would list the model as a device for Mesa's own driver */
}

static bool start_listening(const char *path, void *data)
{
   struct state *state = data;
   state->listener = cli_listen(path);
   return state->listener >= 0 || cli_fail(stderr, path, "cannot listen: %m");
}

static int work(void *data)
{
   const struct state *state = data;
   return state->session->serve(state->client, state->session->data) ? CLI_DONE : CLI_FAILED;
}

static void accept_client(struct state *state)
{
   state->client = cli_must(accept4(state->listener, NULL, NULL, SOCK_CLOEXEC), "accept a client");
   state->workers = cli_need(reallocarray(state->workers, state->num_workers + 1, sizeof(pid_t)));
   state->workers[state->num_workers++] = cli_fork(work, state);
   close(state->client);
}

/* Names the processes that it waits for, since the caller has children too. */
static void collect_ended(struct state *state)
{
   int status;
   if (state->guard && waitpid(state->guard, &status, WNOHANG) > 0) {
      state->guard = 0;
      state->status = cli_exit_status(status);
   }
   for (size_t i = state->num_workers; i--;) {
      if (waitpid(state->workers[i], &status, WNOHANG) <= 0)
         continue;
      state->workers[i] = state->workers[--state->num_workers];
      state->failed |= status != 0;
      if (WIFSIGNALED(status))
         cli_fail(stderr, "gallite", "a connection's process has died: %s",
                  strsignal(WTERMSIG(status)));
   }
}

static void handle_signal(struct state *state, struct signalfd_siginfo info)
{
   if (info.ssi_signo == SIGCHLD) {
      collect_ended(state);
      return;
   }
   state->interrupted = true;
   if (state->guard)
      cli_relay_signal(state->guard, info);
}

/* Goes on after the command until all that it sent is served: its last shader may be refused. */
static void serve_all(const struct cli_signals *signals, struct state *state)
{
   struct pollfd events[] = { { signals->descriptor, POLLIN }, { state->listener, POLLIN } };
   while (state->guard || !state->interrupted) {
      int wait_ms = state->guard || state->num_workers ? -1 : 0;
      if (!cli_must(TEMP_FAILURE_RETRY(poll(events, 2, wait_ms)), "wait for a client"))
         return;
      if (events[0].revents)
         handle_signal(state, cli_next_signal(signals));
      if (events[1].revents)
         accept_client(state);
   }
}

int cli_run_session(const struct cli_signals *signals, const struct cli_session *session)
{
   struct state state = { session, .listener = -1 };
   struct cli_path socket;
   if (!session->other_socket && !cli_private_socket(start_listening, &state, &socket))
      return CLI_FAILED;

   struct cli_path preload =
      cli_private_file("gallite-preload", cli_vtest_preload,
                       (uintptr_t)cli_vtest_preload_end - (uintptr_t)cli_vtest_preload);
   struct environment environment = { session->other_socket ? session->other_socket : socket.text,
                                      preload.text };
   state.guard = cli_start_guarded(
      signals, &(struct cli_launch){ session->command, prepare_command, &environment });
   serve_all(signals, &state);

   for (size_t i = 0; i < state.num_workers; i++) {
      kill(state.workers[i], SIGKILL);
      waitpid(state.workers[i], NULL, 0);
   }
   free(state.workers);
   return state.failed ? CLI_FAILED : state.status;
}
