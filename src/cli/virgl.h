/* virglrenderer's own vtest server, on llvmpipe and a private socket. What it prints goes to
 * standard error, less the lines that it prints for every connection. */
#pragma once

#include "cli/private.h"
#include "cli/process.h"

struct cli_virgl {
   struct cli_path socket;
   pid_t guard, filter;
};

/* Returns once the server listens. Call cli_stop_virgl() either way. */
bool cli_start_virgl(const struct cli_signals *signals, unsigned timeout_seconds,
                     struct cli_virgl *virgl);
void cli_stop_virgl(const struct cli_virgl *virgl);
