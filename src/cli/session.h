/* Runs a command so that the system's Mesa speaks vtest to us, and serves each of its connections
 * in a process of its own. So a fault ends one connection, and leaves nothing behind for the next.
 */
#pragma once

#include "cli/process.h"

struct cli_session {
   char *const *command;

   /* Serves a connection to its end. Returns false, having said why, if gallite has failed it. */
   bool (*serve)(int client, void *data);
   void *data;

   /* If set, Mesa connects here, and nothing is served. */
   const char *other_socket;
};

/* Gives the command's exit status, or CLI_FAILED if gallite failed a connection. */
int cli_run_session(const struct cli_signals *signals, const struct cli_session *session);
