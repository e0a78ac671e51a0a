/* Compares two runs of `gallite stats`, and prints the outcome as shader-db's report does. */
#pragma once

#include "cli/run_file.h"

enum { CLI_MAX_STATISTICS = 256 };

/* One of the two is NULL for a shader that was lost or gained. */
struct cli_pair {
   const struct cli_run_shader *before, *after;
};

struct cli_comparison {
   struct cli_pair *pairs;
   size_t count, lost, gained;
   const char *statistics[CLI_MAX_STATISTICS]; /* those of which less is better */
   size_t num_statistics;
};

struct cli_comparison cli_compare_runs(const struct cli_run *before, const struct cli_run *after);
void cli_free_comparison(struct cli_comparison *comparison);

bool cli_is_compared(const struct cli_comparison *comparison, const char *statistic);
size_t cli_count_hurt(const struct cli_comparison *comparison, const char *statistic);

/* A line for each shader that was helped, hurt, lost or gained. */
void cli_print_changes(const struct cli_comparison *comparison);
void cli_print_summary(const struct cli_comparison *comparison);
