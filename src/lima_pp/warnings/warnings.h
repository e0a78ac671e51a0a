/* Warns of what a shader loses by running in fp16. docs/analyser.md gives the rules. */
#pragma once

#include "glsl/glsl.h"
#include "lima_pp/compiler/compile.h"
#include "lima_pp/warnings/findings.h"

struct pp_review {
   unsigned wanted; /* a bit for each enum pp_warning */

   /* A copy of the shader from before it was compiled. It is optimised in place. */
   struct gir_shader *shader;
   const struct gir_highp_list *highp;

   const struct pp_binary *binary; /* with its source map */
   bool has_preamble;
};

/* Adds to the shader's diagnostics, in the order of the source. */
void pp_warn(const struct pp_review *review);
