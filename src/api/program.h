/* The inside of a program, for the targets, the command and the checker. */
#pragma once

#include "api/target.h"

struct gallite_program {
   struct gir_diag diag;
   const struct api_target *target;
   struct gir_shader *shader; /* lowered by the target */
   struct gir_program stages; /* all that were linked with it, and itself */
   struct api_bytes binary;
   const void *code; /* the back end's own account of the binary */
   bool is_binning;
   const struct gir_glsl_notes *notes; /* with a source map; else perhaps NULL */

   /* The fragment shader that a vertex shader was read with, or NULL. A target that lays varyings
    * out for their reader compiles it first, and sets `consumer` if that succeeds. */
   struct gir_shader *next_stage;
   const struct gallite_program *consumer;
   uint32_t settings[API_MAX_SETTINGS]; /* in the order of the target's */
};

struct api_arguments;

/* gallite_compile(), with the arguments that it does not offer. */
struct gallite_program *api_compile(struct gallite_context *context,
                                    const struct api_arguments *arguments);

/* Runs `work` on a program's arena and in the "C" locale. False if memory ran out. */
bool api_guard(struct gallite_program *program, void (*work)(void *data), void *data);
