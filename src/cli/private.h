/* Sockets and files that other processes of this user can reach by a path, and that vanish with
 * gallite. Each is a descriptor that stays open, and its path is /proc/PID/fd/N. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct cli_path {
   char text[64];
};

struct cli_path cli_path_of(int descriptor);
struct cli_path cli_private_file(const char *name, const void *bytes, size_t size);

/* `create` must bind a socket to the path that it is given, and report a failure. */
bool cli_private_socket(bool (*create)(const char *path, void *data), void *data,
                        struct cli_path *path);

/* These give a socket, or -1 with errno set. */
int cli_listen(const char *path);
int cli_connect(const char *path);
