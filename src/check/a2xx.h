/* The parts of check_a2xx, which stand in for a driver of the Adreno 2xx. */
#pragma once

#include "check/gpu.h"
#include "freedreno_a2xx/compiler/compile.h"
#include "model/a2xx/a2xx.h"

/* The entries of the constant store that a driver keeps for the binning variant. */
enum {
   CHECK_FIRST_DESCRIPTOR = 3,
   CHECK_STORE_ENTRIES = CHECK_FIRST_DESCRIPTOR + A2XX_BINNING_BUFFERS
};

struct check_machine {
   const struct gallite_program *program;
   const struct a2xx_binary *code;
   const struct a2xx_model *model;
};

/* What the driver sets for the binning pass, and what each vertex then wrote to memory. */
struct check_binning {
   float store[CHECK_STORE_ENTRIES][4];
   struct check_bin {
      struct a2xx_value address, value;
   } bins[A2XX_THREADS][A2XX_BINNING_BUFFERS];
   unsigned counts[A2XX_THREADS];
};

/* One run: the data of the model's callbacks. */
struct check_a2xx_run {
   const struct check_draw *draw;
   float driver_slots[A2XX_DRIVER_SLOTS][4];
   float attribute[A2XX_THREADS][4];
   struct check_binning binning;
};

struct check_machine *check_load_a2xx(const struct gallite_program *program,
                                      struct api_bytes binary, struct gir_arena *arena,
                                      struct gir_diag *diag);

unsigned check_sample_a2xx(void *run, const struct a2xx_lookup *lookup,
                           float texels[A2XX_THREADS][4]);

void check_prepare_binning(struct check_a2xx_run *run, struct a2xx_group *group);
void check_record_bin(void *run, unsigned thread, const struct a2xx_value *address,
                      const struct a2xx_value *value);
/* Judges the bins by the program's own position, which is judged by the source's. Gives what is
 * wrong, or NULL. */
const char *check_judge_bins(const struct check_a2xx_run *run, const struct a2xx_group *group);

struct api_bytes check_mutate_a2xx(const struct gallite_program *original,
                                   enum check_mutation mutation, struct check_random *random,
                                   struct gir_arena *arena);
