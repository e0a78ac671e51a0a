/* Finds the files under a folder, in the order of their names, through symbolic links. */
#pragma once

#include <stdbool.h>

/* `error` is 0 for a file, and an errno value for a folder that cannot be searched. */
typedef void cli_visitor(const char *path, int error, void *data);

/* Gives false, having visited nothing, if `path` is no folder. */
bool cli_walk(const char *path, cli_visitor *visit, void *data);
