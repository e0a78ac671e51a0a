#include "cli/private.h"

#include "cli/cli.h"
#include "cli/process.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static struct cli_path path_of(int descriptor, const char *suffix)
{
   struct cli_path path;
   snprintf(path.text, sizeof(path.text), "/proc/%d/fd/%d%s", getpid(), descriptor, suffix);
   return path;
}

struct cli_path cli_path_of(int descriptor)
{
   return path_of(descriptor, "");
}

struct cli_path cli_private_file(const char *name, const void *bytes, size_t size)
{
   int file = cli_must(memfd_create(name, MFD_CLOEXEC), "make a file in memory");
   cli_must(write(file, bytes, size) == (ssize_t)size ? 0 : -1, "fill a file in memory");
   return cli_path_of(file);
}

/* A socket can be bound only in a folder, but an open descriptor keeps it after that is removed. */
bool cli_private_socket(bool (*create)(const char *path, void *data), void *data,
                        struct cli_path *path)
{
   const char *parent = getenv("TMPDIR");
   char name[PATH_MAX];
   snprintf(name, sizeof(name), "%s/gallite-XXXXXX", parent && *parent ? parent : P_tmpdir);
   if (!mkdtemp(name))
      return cli_fail(stderr, name, "cannot create: %m");

   /* The folder's own name may be too long for a socket address. */
   int folder = cli_must(open(name, O_PATH | O_CLOEXEC), "open a folder");
   struct cli_path bound = path_of(folder, "/socket");
   bool created = create(bound.text, data);
   if (created)
      *path = cli_path_of(cli_must(open(bound.text, O_PATH | O_CLOEXEC), "keep a socket"));
   unlink(bound.text);
   close(folder);
   rmdir(name);
   return created;
}

static int open_socket(const char *path, bool listening)
{
   struct sockaddr_un address = { AF_UNIX };
   snprintf(address.sun_path, sizeof(address.sun_path), "%s", path);
   const struct sockaddr *any = (const struct sockaddr *)&address;

   int end = cli_must(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), "make a socket");
   if (listening ? bind(end, any, sizeof(address)) == 0 && listen(end, SOMAXCONN) == 0
                 : connect(end, any, sizeof(address)) == 0)
      return end;
   int error = errno;
   close(end);
   errno = error;
   return -1;
}

int cli_listen(const char *path)
{
   return open_socket(path, true);
}

int cli_connect(const char *path)
{
   return open_socket(path, false);
}
