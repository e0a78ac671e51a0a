/* Preloaded into GL programs, so that Mesa before 23.1 too connects to the socket that the
 * environment names. Every other connection is left alone. */
#include "vtest/protocol.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

static bool is_default_socket(const struct sockaddr *address, socklen_t size)
{
   static const struct sockaddr_un wanted = { AF_UNIX, VTEST_DEFAULT_SOCKET };
   size_t significant = offsetof(struct sockaddr_un, sun_path) + sizeof(VTEST_DEFAULT_SOCKET);
   return address && size >= significant && memcmp(address, &wanted, significant) == 0;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved */
int connect(int socket, const struct sockaddr *address, socklen_t size)
{
   int (*next)(int, const struct sockaddr *, socklen_t) = dlsym(RTLD_NEXT, "connect");
   const char *path = is_default_socket(address, size) ? getenv(VTEST_SOCKET_VARIABLE) : NULL;
   if (!path)
      return next(socket, address, size);

   struct sockaddr_un named = { AF_UNIX };
   snprintf(named.sun_path, sizeof(named.sun_path), "%s", path);
   return next(socket, (const struct sockaddr *)&named, sizeof(named));
}
