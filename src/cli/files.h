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

/* A file or its name need not be UTF-8, as JSON and pages must: other bytes become U+FFFD. The
 * caller frees the copy. */
char *cli_to_utf8(const char *text);
