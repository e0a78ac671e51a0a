/* Splits a control shader into the two functions of a hull shader: see docs/dxil.md. */
#pragma once

#include "ir/shader.h"

/* Needs one function with no derefs or returns, and 1 to 32 output vertices.
 *
 * The entry point is left to store only its own control point, and reads no output. The function
 * that is returned runs once after all of those. It stores the patch's outputs, may load control
 * points, and has no invocation id. Only one of them writes memory. Neither has a control barrier.
 * Both may have derefs of new temporaries. Returns NULL after an error. */
struct gir_function *dxil_split(struct gir_shader *shader);
