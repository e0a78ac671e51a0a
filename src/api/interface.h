/* Says what a driver must know of a program, in the source's own names. */
#pragma once

#include "api/program.h"

/* Such as "lights[1].color.x", "float(count)" or "0.5". NULL for an unused lane. */
const char *api_origin_name(const struct gir_shader *shader, struct v4_origin origin);

/* Such as "weights[1]" or "input[2]". */
const char *api_input_name(const struct gir_shader *shader, uint32_t slot);

/* The sampler at each texture unit; NULL if it has no name. */
uint32_t api_count_textures(const struct gir_shader *shader);
const char *api_texture_name(const struct gir_shader *shader, uint32_t unit);

/* As IR text; NULL if the shader has none. */
const char *api_preamble_text(const struct gir_shader *shader);

/* Appends comments for the head of a listing. The target must have `describe`. */
void api_print_interface(const struct gallite_program *program, struct gir_text *out);
