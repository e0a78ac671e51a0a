/* The right answers: a shader as its reader gave it, on the interpreter. */
#pragma once

#include "check/rounding.h"
#include "check/scene.h"

struct check_reference {
   const struct gir_shader *shader;
   struct gir_interp *interp;
   struct check_profile profile;
   bool keeps_non_finite; /* otherwise such a value is undefined */
   bool only_floats; /* the target converts integers, so one that is read as a float is undefined */
};

bool check_reference_init(struct check_reference *reference, const struct gir_shader *shader,
                          const struct gallite_program *program);

/* Leaves the results in `run`. `noise` may be NULL. Returns false after more than `max_steps`. */
bool check_interpret(const struct check_reference *reference, const struct check_scene *scene,
                     struct check_noise *noise, uint32_t max_steps, struct gir_run *run);

/* `noise` may be NULL. After more than `max_steps`, returns false and leaves all undefined. */
bool check_reference_run(const struct check_reference *reference, const struct check_scene *scene,
                         struct check_noise *noise, uint32_t max_steps,
                         struct check_outcome *outcome);
