/* What the routes of `gallite gl` share. Each runs the command, and gives the exit status. */
#pragma once

#include "vtest/shader.h"

struct cli_gl {
   char **arguments; /* all that follow the subcommand's name */
   char **command;
   const char *target;
   const char *save_folder; /* or NULL */

   /* For a GPU. */
   const char *device; /* or NULL */
   bool no_preamble;

   /* For tgsi. */
   unsigned timeout_seconds;
   bool direct;
};

int cli_gl_on_tgsi(const struct cli_gl *gl);
int cli_gl_on_gpu(const struct cli_gl *gl);

/* Does nothing unless shaders are to be saved. */
bool cli_save_shader(const struct cli_gl *gl, const char *name, const char *text);

/* Prints and frees the diagnostics of a connection. False if gallite has failed it. */
bool cli_end_connection(enum vtest_ending ending, struct gir_diag *diag);
