/* Stands between Mesa and virglrenderer, and recompiles every shader on its way.
 *
 * All else passes unchanged, but for the protocol version, which is held at ours, and the
 * renderer's name, which gains "gallite". vtest cannot tell a client that a shader has failed, so a
 * refusal ends the connection: no shader reaches the server that gallite did not write. */
#pragma once

#include "vtest/shader.h"

struct vtest_proxy {
   int client, server;       /* connected sockets, which stay open */
   unsigned timeout_seconds; /* for the server */
   vtest_observer *observe;  /* optional; sees each shader before and after it is compiled */
   void *data;
};

/* Serves one connection to its end. Allocates in the arena of `diag`, and guards that. */
enum vtest_ending vtest_run_proxy(const struct vtest_proxy *proxy, struct gir_diag *diag);
