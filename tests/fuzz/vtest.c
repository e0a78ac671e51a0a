/* The server, and a driver behind it. The device model must be preloaded. */
#include "model/drm/environment.h"
#include "model/drm/node.h"
#include "targets.h"
#include "vtest/server.h"

#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

static void note_report(const char *text, void *data)
{
   (void)data;
   fuzz_require(strchr(text, '\n'), "a report is whole lines", text);
}

/* The input is all that a client sends. It reads no reply, so the socket must not block. */
bool fuzz_vtest(const struct fuzz_input *input, const char *chip)
{
   int ends[2];
   fuzz_require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) == 0 &&
                   write(ends[0], input->bytes, input->size) == (ssize_t)input->size &&
                   shutdown(ends[0], SHUT_WR) == 0,
                "the input fits a socket", "");

   setenv(MODEL_ENV_CHIP, chip, true);
   struct gallite_screen *screen = gallite_screen_open(NULL, "/dev/dri/" NODE_NAME, 0);
   const char *reason;
   enum gallite_error error = gallite_screen_error(screen, &reason);
   fuzz_require(!error, "the model is there", reason);

   const struct vtest_server server = { ends[1], screen, "fuzz", note_report };
   enum vtest_ending ending = vtest_run_server(&server, input->diag);
   gallite_screen_destroy(screen);
   close(ends[0]);
   close(ends[1]);
   return ending == VTEST_CLIENT_LEFT;
}
