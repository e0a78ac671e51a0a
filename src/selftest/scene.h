/* The draws of the self-test. Each is a small picture that any sound GPU gets right to within
 * SELFTEST_TOLERANCE, and follows from its family's name and its number alone. */
#pragma once

#include "selftest/generate.h"

#include <gallite/pipe.h>

struct selftest_texture {
   struct gallite_resource_info info;
   struct gallite_sampler_state sampler;
   unsigned first_level;
   bool noisy; /* its bytes are random; otherwise it is a wave, with other phases in each image */
};

struct selftest_scene {
   struct check_random random; /* for the constants and the texels */
   struct selftest_shaders shaders;
   struct selftest_texture textures[SELFTEST_UNITS];
   enum gallite_component cell_type; /* of the second attribute */

   enum gallite_format format, depth_format;
   uint32_t margin; /* the picture lies this far from each edge of its target */
   float shift;     /* of the viewport, in pixels */
   struct gallite_blend_state blend;
   struct gallite_depth_stencil_alpha_state depth_stencil;
   struct gallite_rasterizer_state rasterizer;
   unsigned passes;
};

struct selftest_family {
   const char *name;
   const char *target;   /* NULL for all */
   const char *question; /* what it settles about the a2xx; or NULL */
   unsigned num_scenes;
   unsigned ingredients, num_statements;
   void (*vary)(struct selftest_scene *scene, struct gir_arena *arena,
                unsigned number); /* or NULL */
};

/* The target's families, with those last that a board is likeliest to hang on. NULL after them. */
const struct selftest_family *selftest_family(const char *target, unsigned index);

struct selftest_scene selftest_scene(struct gir_arena *arena, const struct selftest_family *family,
                                     unsigned number);

/* In the scene's format. Rows of smaller texels end in zeros. */
struct selftest_picture {
   uint8_t pixels[SELFTEST_SIZE][SELFTEST_SIZE][4];
};

/* If false, the screen has the error. */
bool selftest_draw(struct gallite_screen *screen, const struct selftest_scene *scene,
                   struct gir_arena *arena, struct selftest_picture *picture);
