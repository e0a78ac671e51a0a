/* Texture lookups of vertex shaders on the CPU. */
#pragma once

#include "ir/interp/interp.h"
#include "pipe/common/pipe.h"

struct pipe_sampling {
   const struct pipe_unit *units;
   struct pipe_stage stage; /* planned for pipe_cpu_caps */
   bool failed;             /* a texture could not be read, and the screen says why */
};

/* The interpreter's callback; `data` is a struct pipe_sampling. */
void pipe_sample(void *data, const struct gir_lookup *lookup, float texels[GIR_QUAD][4]);
