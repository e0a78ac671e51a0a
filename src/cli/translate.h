/* What `asm` and `disasm` share: one file through a target's translator. */
#pragma once

#include "cli/options.h"

enum cli_direction { CLI_TO_BINARY, CLI_TO_TEXT };

enum cli_status cli_translate(const char *help, enum cli_direction direction, int argc,
                              char **argv);
