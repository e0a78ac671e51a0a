/* Refuses machine code that is not known to run on the real GPU.
 *
 * Proven means that Mesa's freedreno driver emits it. What is only documented passes if the shader
 * names its feature, and the rest never does: with no board, a guess that the model shared with the
 * compiler would pass every test. */
#pragma once

#include "model/a2xx/a2xx.h"

/* Reports the first fault of each instruction, with its word. Sets `features`, unless it is NULL,
 * to those that the program relies on. */
bool a2xx_check_proven(const struct a2xx_program *program, const struct a2xx_shader *shader,
                       unsigned *features, struct gir_diag *diag);
