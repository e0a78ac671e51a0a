/* Random inputs for one quad. No one distribution suits every shader: one needs positive numbers to
 * stay defined, another equal ones to take a branch. So each scene is drawn in a style, and the
 * checker can come back to the styles that worked. */
#pragma once

#include "check/random.h"
#include "check/texture.h"

enum check_numbers {
   CHECK_FRACTIONS, /* between 0 and 1 */
   CHECK_SIGNED,    /* between -1 and 1 */
   CHECK_MODERATE,  /* around 1 */
   CHECK_ROUND,     /* few, so that they are often equal */
   CHECK_SMALL,
   CHECK_LARGE, /* as pixel coordinates and texture sizes are */
   CHECK_MIXED, /* each from one of those, from the shader's comparisons, or a repeat */
};

struct check_style {
   enum check_numbers uniforms, varyings;
   unsigned integers; /* most are below this */
   unsigned pixels;   /* the window's size */
   float slope;       /* how much of a varying's value it changes by from pixel to pixel */
   float frequency, contrast;
   bool initializers;
};

struct check_scene {
   struct check_style style;
   struct gir_run run; /* only its inputs are set */
   struct check_textures textures;
   struct check_world *world; /* or NULL */
};

struct check_style check_random_style(struct check_random *random);

/* Allocates from the shader's arena. */
struct check_scene check_make_scene(const struct gir_shader *shader,
                                    const struct check_profile *profile, struct check_style style,
                                    struct check_random *random);
