/* The options that several subcommands share. */
#pragma once

#include "api/request.h"
#include "cli/cli.h"

#include <argp.h>

/* A subcommand takes the target, the operands, and the groups that it names. */
enum cli_option_group {
   CLI_COMPILES = 1 << 0, /* -S, -x, -D, -I, -O, -W, -m, and the long options of a compile */
   CLI_WRITES = 1 << 1,   /* -o */
   CLI_BATCHES = 1 << 2,  /* -j */
   CLI_WARNS = 1 << 3,    /* none, but the warnings about fp16 start on */
};

/* The keys of a subcommand's own long options start here. */
enum { CLI_FIRST_KEY = 0x200 };

struct cli_options {
   const struct api_target *target;
   char **paths; /* at least one, and then NULL */
   size_t num_paths;
   const char *kind;   /* of every source; or NULL */
   const char *output; /* "-" is standard output */
   unsigned jobs;
   char *usual_cache; /* or NULL */
   struct gallite_option *compile_options;
   size_t num_compile_options;
   struct gallite_option *usual_warnings; /* among those; or NULL */
};

/* Exits on wrong usage and after --help. The subcommand's parser, if it has one, gets `input`. */
struct cli_options cli_parse(struct argp command, void *input, unsigned groups, int argc,
                             char **argv);
void cli_options_finish(struct cli_options *options);

/* For a parser: the argument of an option, which must be a number in this range. */
uint32_t cli_parse_number(struct argp_state *state, const char *arg, uint32_t least, uint32_t most);

/* For wrong usage that shows only after parsing. */
enum cli_status cli_misuse(const char *command, const char *format, ...) GIR_PRINTF(2, 3);

/* The arguments of gallite_compile() for these options. */
struct api_arguments cli_arguments(const struct cli_options *options,
                                   const struct gallite_source *sources, size_t num_sources);
struct gallite_program *cli_compile_sources(struct gallite_context *context,
                                            const struct cli_options *options,
                                            const struct gallite_source *sources,
                                            size_t num_sources);
