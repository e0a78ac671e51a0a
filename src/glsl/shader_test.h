/* Splits piglit's .shader_test files into their sections. */
#pragma once

#include "glsl/glsl.h"

struct gir_test_section {
   const char *name; /* between the brackets */
   const char *text;
   uint32_t first_line; /* of the text, in the file */
};

struct gir_shader_test {
   GIR_ARRAY(struct gir_test_section) sections; /* in order; what precedes the first is dropped */
   unsigned version;                            /* of GLSL, from [require]; or 0 */
   unsigned patch_vertices;                     /* the first that [test] sets; or 0 */
};

/* Returns false after reporting an error. */
bool gir_parse_shader_test(struct gir_arena *arena, struct gir_diag *diag,
                           const struct gir_glsl_source *source, struct gir_shader_test *test);
