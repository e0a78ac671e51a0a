/* What a shader wants of its inputs, and which outputs it has, found from how its IR uses them.
 * TGSI declares no types, so declarations would not do. */
#pragma once

#include "api/program.h"
#include "check/outcome.h"

#define CHECK_NO_LANE UINT32_MAX

struct check_texture_unit {
   bool used;
   enum gir_tex_dim dim;
};

/* A lookup whose coordinate is a varying as it stands. GPUs keep those at full precision. */
struct check_direct_lookup {
   uint32_t texture;
   uint32_t first_lane; /* 4 * slot + lane */
};

struct check_output_info {
   const char *name;
   uint32_t lane; /* 4 * slot + lane, among the source's outputs; or CHECK_NO_LANE */
   bool given;    /* the source can give it a value */
};

struct check_profile {
   bool has_pixels; /* and not vertices */
   uint32_t num_uniform_slots, num_input_slots;
   uint8_t *integer_lanes; /* by uniform slot: those read as integers, booleans or indices */
   GIR_ARRAY(struct check_texture_unit) textures;
   bool has_gradients; /* some lookup gives its own */
   GIR_ARRAY(struct check_direct_lookup) direct_lookups;

   /* The constants that it compares with. */
   GIR_ARRAY(float) float_thresholds;
   GIR_ARRAY(int32_t) int_thresholds;

   struct check_output_info outputs[CHECK_MAX_OUTPUTS];
   unsigned num_outputs;
   bool has_results;          /* of any kind, listed or not */
   uint32_t unlisted_varying; /* a lane that it writes but the table lacks; or CHECK_NO_LANE */
};

#define check_for_each_given(output, profile)                           \
   for (unsigned output = 0; output < (profile)->num_outputs; output++) \
      if ((profile)->outputs[output].given)

/* Leaves the shader as it is. The slot counts are the interpreter's. The compiled program, if
 * there is one, only says in which order a vertex shader's varyings go. */
bool check_find_profile(const struct gir_shader *shader, const struct gir_interp *interp,
                        const struct gallite_program *program, struct check_profile *profile);
