/* Is Mesa's Gallium driver over vtest: turns a connection's requests into calls of gallite/pipe.h.
 *
 * The client gets OpenGL 2.1 and OpenGL ES 2.0. It cannot be told that a shader or a draw has
 * failed, so that is reported here, once for each reason, and the connection goes on. Only a
 * malformed message ends it. Whatever the client leaves behind is freed. */
#pragma once

#include "vtest/shader.h"

#include <gallite/pipe.h>

struct vtest_server {
   int client; /* a connected socket, which stays open */
   struct gallite_screen *screen;
   const char *renderer; /* GL_RENDERER becomes "virgl (RENDERER)" */

   /* Gets each reason as it arises, as whole lines of diagnostics. */
   void (*report)(const char *text, void *data);
   vtest_observer *observe; /* optional; sees the shaders that are bound */
   void *data;
};

/* Serves one connection to its end. Allocates in the arena of `diag`, and guards that. The ending
 * is VTEST_FAILED if any error was reported. */
enum vtest_ending vtest_run_server(const struct vtest_server *server, struct gir_diag *diag);
