/* The one program that `compile` and `explain` work on. */
#pragma once

#include "analyser/source.h"
#include "cli/options.h"

struct cli_build {
   struct gallite_context *context;
   struct gallite_program *program;
   struct gallite_source *sources; /* the operands */
   size_t num_sources;
};

/* Reads, links and compiles the operands, and prints the diagnostics. cli_finish_build() is safe
 * either way. */
bool cli_start_build(const struct cli_options *options, bool source_map, struct cli_build *build);
void cli_finish_build(struct cli_build *build);

typedef const char *cli_view(const struct an_listing *listing, const struct an_source *source);

/* Writes a view of a program that has a source map. */
bool cli_write_view(struct cli_build *build, cli_view *view, const char *path);

/* Wrong usage unless the target is a GPU. `feature` is what asks. */
enum cli_status cli_require_gpu(const char *command, const char *feature,
                                const struct api_target *target);
