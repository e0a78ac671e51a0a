/* Compares two shaders that have the same interface, both on the interpreter, word by word. */
#pragma once

#include "check/check.h"

/* With `only_floats` the twin gets its integer uniforms as floats. Why it did not pass goes to the
 * source's diagnostics. */
enum check_verdict check_twin(const struct gir_shader *source, const struct gir_shader *twin,
                              bool only_floats, uint32_t seed);

/* Reads a program of the target `tgsi` back, and compares that with its source. */
enum check_verdict check_tgsi(const struct gir_shader *source,
                              const struct gallite_program *program, uint32_t seed);
