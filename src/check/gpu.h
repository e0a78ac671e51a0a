/* What the checker needs of a GPU. Everything else in this folder serves any. */
#pragma once

#include "api/program.h"
#include "check/scene.h"

/* A scene as the program's tables lay it out. */
struct check_tables {
   float (*uniforms)[4];
   float (*varyings[GIR_QUAD])[4]; /* of a fragment shader */
};

struct check_draw {
   const struct check_profile *profile;
   const struct check_scene *scene;
   const struct check_tables *tables;
   enum check_precision precision;
   uint32_t max_steps;
};

enum check_ending {
   CHECK_FINISHED,
   CHECK_MISSED_A_NEIGHBOUR, /* finished, but a derivative found a pixel of the quad gone */
   CHECK_FAULTED,            /* reported to `diag`; the outcome is not set */
};

enum check_mutation { CHECK_SWIZZLE, CHECK_OPCODE, CHECK_REGISTER, CHECK_MUTATION_COUNT };

struct check_gpu {
   const struct api_target *target;
   bool has_fp16;
   bool adds_offsets; /* see struct check_noise */

   /* Loads the program's binary, or a mutant of it. NULL if the static checker refuses it. */
   struct check_machine *(*load)(const struct gallite_program *program, struct api_bytes binary,
                                 struct gir_arena *arena, struct gir_diag *diag);
   enum check_ending (*run)(struct check_machine *machine, const struct check_draw *draw,
                            struct check_outcome *outcome, struct gir_diag *diag);

   /* Changes one field at random. Gives no bytes if the instruction that it drew has none. */
   struct api_bytes (*mutate)(const struct gallite_program *program, enum check_mutation mutation,
                              struct check_random *random, struct gir_arena *arena);
};

extern const struct check_gpu check_a2xx, check_mali400;

/* GL's bottom row is the last in memory, so a GPU has the rows of a quad the other way round. */
static inline unsigned check_pixel_of(unsigned thread)
{
   return thread ^ 2;
}
