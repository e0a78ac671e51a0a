/* Reads a SPIR-V module into the IR: see docs/inputs.md for what is accepted.
 *
 * The result has variables, derefs, functions and calls, and every input, output and uniform is
 * placed. Any bytes are safe to read: what is malformed or unsupported gets one error. */
#pragma once

#include "ir/shader.h"

struct gir_spirv_options {
   const char *file;
   bool optimize; /* if not, the shader says just what the module does: a reference for checks */
   bool invariant_outputs; /* as if each output had the decoration */

   /* For a target without integers or buffers. The members of a uniform block become ordinary
    * uniforms, and numbers that do not have 32 bits are refused. */
   bool only_floats;

   /* For a target whose units hold a texture and a sampler each, as those with only floats do. Each
    * pair that the shader joins becomes a uniform, "texture+sampler". */
   bool combines_samplers;

   /* The first entry point with this name, if there is one, and of these stages, if any is. */
   const char *entry;
   unsigned stages;

   /* Specialisation constants, each ID=VALUE or NAME=VALUE. Those that it takes are marked. */
   const char *const *constants;
   bool *constants_taken;
   size_t num_constants;

   const struct gir_shader *previous; /* the stage before, if it is known */

   /* For a module that the user never saw: what each of its line numbers stands for. Errors then
    * name these places, and no words. */
   const struct gir_place *glsl_lines;
   uint32_t num_glsl_lines;
};

/* The access of an input, output or uniform that the module declares but never uses. Such variables
 * are placed last. Neither depends on `optimize`. */
enum { GIR_ACCESS_UNUSED = GIR_ACCESS_NON_READABLE | GIR_ACCESS_NON_WRITABLE };

/* Whether the bytes begin with SPIR-V's magic number, in either byte order. */
bool gir_is_spirv(const void *bytes, size_t size);

/* The entry point gives the stage, and a kernel is a compute shader. A module that has none is a
 * library, with all its functions. A call of OpenCL.std that libclc serves is a call of a function
 * that has the mangled name and no impl. The bytes need no alignment, and are not kept. Returns
 * NULL after reporting an error. */
struct gir_shader *gir_read_spirv(struct gir_arena *arena, struct gir_diag *diag, const void *bytes,
                                  size_t size, const struct gir_spirv_options *options);
