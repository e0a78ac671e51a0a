/* What a shader wants of its inputs, and which outputs it has, found from how its IR uses them.
 * TGSI declares no types, so declarations would not do. */
#pragma once

#include "check/outcome.h"

#define CHECK_NO_SLOT UINT32_MAX

struct check_texture_unit {
   bool used;
   enum gir_tex_dim dim;
};

/* A lookup whose coordinate is a varying as it stands. GPUs keep those at full precision. */
struct check_direct_lookup {
   uint32_t texture;
   uint32_t first_lane; /* 4 * slot + lane */
};

struct check_profile {
   uint32_t num_uniform_slots, num_input_slots;
   uint8_t *integer_lanes; /* by uniform slot: those read as integers, booleans or indices */
   GIR_ARRAY(struct check_texture_unit) textures;
   bool has_gradients; /* some lookup gives its own */
   GIR_ARRAY(struct check_direct_lookup) direct_lookups;

   /* The constants that it compares with. */
   GIR_ARRAY(float) float_thresholds;
   GIR_ARRAY(int32_t) int_thresholds;

   uint32_t color_slot, depth_slot; /* or CHECK_NO_SLOT */
   unsigned outputs;                /* a bit for each enum check_output that it can give */
};

/* Leaves the shader as it is. The slot counts are the interpreter's. */
bool check_find_profile(const struct gir_shader *shader, const struct gir_interp *interp,
                        struct check_profile *profile);
