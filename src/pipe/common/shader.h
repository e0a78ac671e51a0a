/* A shader as it was given, before any state is applied. */
#pragma once

#include "pipe/common/driver.h"

/* What decides which state its variants depend on. */
struct pipe_shader_facts {
   uint32_t num_constants, num_inputs;
   uint32_t units, shadow_units; /* masks */
   enum gir_tex_dim dims[PIPE_MAX_UNITS];

   bool reads_facing, reads_point_coord;
   bool has_flat_inputs, has_color_inputs; /* the second are flat under flat shading */
   bool writes_colors, writes_back_colors, writes_depth;
};

/* The IR is kept serialized, since a program has many shaders that it never draws with. */
struct gallite_shader {
   struct gallite_screen *screen;
   uint32_t references;
   enum gallite_stage stage;
   struct pipe_shader_facts facts;
   uint32_t (*initializers)[4]; /* of each constant; or NULL */
   uint64_t hash[2];
   size_t size;
   uint8_t ir[];
};

/* A copy to lower: one function, without derefs or indexed samplers. NULL after an error. */
struct gir_shader *pipe_shader_ir(const struct gallite_shader *shader, struct gir_diag *diag);
