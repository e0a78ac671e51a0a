/* The server, and a driver behind it. The device model must be preloaded. */
#include "model/drm/environment.h"
#include "model/drm/node.h"
#include "targets.h"
#include "util/bits.h"
#include "vtest/server.h"

#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

/* The input starts with what the client puts in its shared memories: a little for each in turn. */
enum { NUM_MEMORIES = 8, MEMORY_SIZE = 64, HEAD_SIZE = NUM_MEMORIES * MEMORY_SIZE };
static const uint8_t *head;
static unsigned memories_shared;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
__typeof__(vtest_write_descriptor) __real_vtest_write_descriptor, __wrap_vtest_write_descriptor;
__typeof__(gallite_draw) __real_gallite_draw, __wrap_gallite_draw;

bool __wrap_vtest_write_descriptor(struct vtest_link *link, int memory)
{
   const uint8_t *contents = head + (size_t)MEMORY_SIZE * (memories_shared++ % NUM_MEMORIES);
   fuzz_require(memory < 0 || pwrite(memory, contents, MEMORY_SIZE, 0) == MEMORY_SIZE,
                "shared memory can be written", "");
   return __real_vtest_write_descriptor(link, memory);
}

/* Millions of vertices are a fair request, but would pass for a hang. */
enum gallite_error __wrap_gallite_draw(struct gallite_pipe *pipe,
                                       const struct gallite_draw_info *info)
{
   struct gallite_draw_info shorter = *info;
   shorter.count = GIR_MIN(info->count, 5000);
   shorter.instances = GIR_MIN(info->instances, 3);
   return __real_gallite_draw(pipe, &shorter);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void note_report(const char *text, void *data)
{
   (void)data;
   fuzz_require(strchr(text, '\n'), "a report is whole lines", text);
}

/* The rest of the input is all that a client sends. It reads no reply, so the socket must not
 * block. */
bool fuzz_vtest(const struct fuzz_input *input, const char *chip)
{
   if (input->size < HEAD_SIZE)
      return false;
   head = input->bytes;
   memories_shared = 0;

   int ends[2];
   ssize_t size = (ssize_t)input->size - HEAD_SIZE;
   fuzz_require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) == 0 &&
                   write(ends[0], head + HEAD_SIZE, size) == size &&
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
