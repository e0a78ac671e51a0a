/* Compiles each of many files by itself, on several threads, and reports on them in order.
 *
 * Folders are searched for files with a shader's extension, in the order of their names' bytes.
 * A file found that way is passed over if it has no stage to compile. */
#pragma once

#include "api/program.h"
#include "cli/options.h"

struct cli_job {
   const char *path;
   struct gallite_source source;
   struct gallite_program *program;
   FILE *out, *errors; /* held back until the jobs before it have reported */
   void *result;       /* from `work` to `report` */
};

struct cli_batch {
   /* For each file that compiled, on any thread. Returns whether all is well. */
   bool (*work)(struct cli_job *job, void *data);
   /* Optional. For each file that was not passed over, in order and one at a time. `result` is NULL
    * if it did not compile, and `errors` is what went to standard error. */
   void (*report)(const char *path, void *result, const char *errors, void *data);
   void *data;
};

/* Returns whether there was a shader, and all was well with each. */
bool cli_run_batch(const struct cli_options *options, const struct cli_batch *batch);
