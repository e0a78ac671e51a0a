/* Compiles one stage of a program to a signed DXIL container: see docs/dxil.md. */
#pragma once

#include "dxil_tess/program.h"
#include "glsl/glsl.h"

struct dxil_options {
   bool vulkan;           /* the sources follow its conventions, and not GL's */
   uint32_t input_points; /* of a patch; 0 to infer it */
};

/* Adds a control shader to a program that has only an evaluation shader. */
bool dxil_complete(struct gir_program *stages);

/* `shader` is among the completed `stages`, which may all be changed. Returns NULL after an error.
 */
struct dxil_program *dxil_compile(struct gir_shader *shader, const struct gir_program *stages,
                                  const struct dxil_options *options);
