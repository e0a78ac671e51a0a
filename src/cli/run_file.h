/* Reads back what `gallite stats --json` wrote. */
#pragma once

#include <cJSON.h>
#include <stdbool.h>

struct cli_run_shader {
   const char *file, *stage;
   const cJSON *statistics; /* an object of numbers */
   size_t position;         /* in the document */
};

/* The shaders that compiled, in the order of cli_compare_shaders() and then of the document. */
struct cli_run {
   cJSON *document;
   const char *target;
   struct cli_run_shader *shaders;
   size_t count;
};

/* Reports a failure. cli_free_run() is safe either way. */
bool cli_read_run(const char *path, struct cli_run *run);
void cli_free_run(struct cli_run *run);

/* By file, and then by stage. */
int cli_compare_shaders(const struct cli_run_shader *a, const struct cli_run_shader *b);
