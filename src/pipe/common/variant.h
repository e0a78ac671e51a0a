/* Compiled variants of shaders. A screen keeps the latest few hundred, by a hash of the shader's
 * IR and the key, so equal shaders share them. Failures are kept too. */
#pragma once

#include "pipe/common/key.h"
#include "pipe/common/shader.h"

enum { PIPE_MAX_VARIANTS = 256 };

struct pipe_variant {
   struct gir_arena arena;
   struct gir_diag diag; /* nothing below is valid if this has an error */
   uint64_t hash[2];

   struct pipe_program program;
   struct vertex_program *on_cpu; /* then the program has only its shader */

   /* The shader's constants and the extra uniforms; and, unless stale, what the program reads. */
   uint32_t (*constants)[4];
   uint32_t num_constants;
   float (*uniforms)[4];
   bool uniforms_are_stale;
   struct gir_interp *preamble; /* or NULL */
};

struct pipe_variants {
   struct pipe_variant *items[PIPE_MAX_VARIANTS]; /* the latest first */
   uint32_t count;
   uint64_t compiles;
};

/* What the CPU's sampler can do. */
extern const struct pipe_caps pipe_cpu_caps;

/* `fragment` is the variant that a vertex shader feeds on the GPU; otherwise NULL. The result lasts
 * while fewer than PIPE_MAX_VARIANTS others are asked for. It is NULL if memory has run out. */
struct pipe_variant *pipe_variant(const struct gallite_shader *shader, const struct pipe_key *key,
                                  const struct pipe_variant *fragment);

/* Sets `count` vectors from `first`; to zeros if `vectors` is NULL. */
void pipe_variant_set(struct pipe_variant *variant, uint32_t first, const void *vectors,
                      uint32_t count);

/* Runs the preamble and gathers the uniforms, if any constant has changed. */
bool pipe_variant_gather(struct gallite_screen *screen, struct pipe_variant *variant);

void pipe_variants_finish(struct pipe_variants *variants);
