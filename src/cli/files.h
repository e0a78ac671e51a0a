/* Whole files in and out. "-" is standard input or output. */
#pragma once

#include "api/target.h"

#include <stdio.h>

/* These report a failure to `errors`. cli_free_source() is safe either way. */
bool cli_read_file(const char *path, size_t limit, FILE *errors, struct gallite_source *source);
bool cli_read_source(const char *path, const char *kind, FILE *errors,
                     struct gallite_source *source);
void cli_free_source(struct gallite_source *source);

/* Leaves no partial file. */
bool cli_write(const char *path, struct api_bytes bytes);
