/* Does a driver's part: runs the preamble, and gathers uniforms and varyings by their origins. */
#pragma once

#include "check/gpu.h"

struct check_driver {
   const struct gir_shader *shader;
   struct api_interface interface;
   struct gir_interp *interp; /* of the lowered shader, if it has a preamble */
};

bool check_driver_init(struct check_driver *driver, const struct gallite_program *program);

/* A lane holds a NaN if it is unused, the target's own to fill, or from a place that does not
 * exist. */
struct check_tables check_gather(const struct check_driver *driver, const struct check_scene *scene,
                                 struct gir_arena *arena);

/* Appends what the program was given in one pixel or vertex, by the source's names. */
void check_print_inputs(const struct check_driver *driver, const struct check_scene *scene,
                        const struct check_tables *tables, unsigned pixel, struct gir_text *out);
