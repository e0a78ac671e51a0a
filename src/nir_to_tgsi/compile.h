/* Compiles the IR to TGSI, in time linear in the shader: see docs/tgsi-output.md. */
#pragma once

#include "ir/shader.h"
#include "tgsi/program.h"

/* Describes the consumer. All zeros is one that takes the whole language. */
struct ntt_options {
   bool only_floats;          /* integers and booleans become floats, uniforms included */
   bool load_uniform_buffers; /* through LOAD; otherwise as two-dimensional constants */
   bool virgl;                /* avoid the forms that virglrenderer gets wrong */
   uint32_t max_temporaries;  /* or 0 */
};

/* Lowers the shader on the way. Returns NULL after reporting an error. */
struct tgsi_program *ntt_compile(struct gir_shader *shader, const struct ntt_options *options);
