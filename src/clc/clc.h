/* libclc, the library of OpenCL C's built-in functions, as an IR library: see docs/libclc.md. */
#pragma once

#include "ir/shader.h"

struct gir_clc_options {
   const char *folder;       /* that holds libclc's SPIR-V; NULL for Debian's */
   const char *cache_folder; /* made if need be; NULL for no cache */
   unsigned address_bits;    /* 32 or 64 */
};

/* Its functions, with their generic variants, for gir_clc_link(), which validates those that it
 * takes. A cache that cannot be used or written costs only time. Returns NULL after reporting an
 * error. */
struct gir_shader *gir_clc_load(struct gir_arena *arena, struct gir_diag *diag,
                                const struct gir_clc_options *options);

/* Adds a variant for generic pointers of each function that takes a global one. */
void gir_clc_add_generic_variants(struct gir_shader *library);

/* Gives each function of the kernel that has no impl a copy of the library's by that name, with all
 * that it uses and nothing else. Returns false after reporting one that the library lacks. */
bool gir_clc_link(struct gir_shader *kernel, const struct gir_shader *library);

/* The place of the first call of a function. */
struct gir_place gir_clc_first_call(const struct gir_shader *kernel,
                                    const struct gir_function *callee);
