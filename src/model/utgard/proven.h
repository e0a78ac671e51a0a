/* Refuses machine code that is not known to run on the real GPU.
 *
 * Proven means that Mesa's lima driver emits it. Whatever else the encoding can express, however
 * likely to work, is an error: with no board, a guess that the model shared with the compiler
 * would pass every test. */
#pragma once

#include "lima_pp/isa/isa.h"

/* Reports the first fault of each instruction, with its word. */
bool pp_check_proven(const struct pp_program *program, struct gir_diag *diag);
