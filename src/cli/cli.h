/* The `gallite` command: its subcommands, and how they all end. */
#pragma once

#include "util/text.h"

#include <stdio.h>

enum cli_status { CLI_DONE = 0, CLI_FAILED = 1, CLI_USAGE = 2 };

/* Each is a main(). Its argv[0] is "gallite NAME". */
typedef enum cli_status cli_command(int argc, char **argv);
cli_command cli_compile, cli_explain, cli_stats, cli_report, cli_check, cli_gl, cli_model,
   cli_selftest, cli_asm, cli_disasm;

/* Prints `place: error: text`. Returns false. */
bool cli_fail(FILE *errors, const char *place, const char *format, ...) GIR_PRINTF(3, 4);

_Noreturn void cli_out_of_memory(void);

/* Ends the command if anything printed so far could not be written. */
void cli_flush_stdout(void);

/* Gives back what an allocator gave, unless that is NULL. */
static inline void *cli_need(void *memory)
{
   if (!memory)
      cli_out_of_memory();
   return memory;
}
