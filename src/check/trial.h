/* One scene, its right answers, and the judgement of a machine on it. */
#pragma once

#include "check/reference.h"
#include "check/tables.h"

/* What all the trials of one program share. */
struct check_bench {
   const struct check_gpu *gpu;
   const struct gallite_program *program;
   struct check_reference reference;
   struct check_driver driver;
   uint32_t max_steps; /* of the interpreter */
};

/* How far each value has strayed from the expected one in noisy runs. They are made only as
 * differences need explaining, and are kept for the next machine. */
struct check_envelope {
   float slack[GIR_QUAD][CHECK_MAX_OUTPUTS];
   float widest;
   unsigned num_runs;
};

struct check_trial {
   struct check_scene scene;
   struct check_tables tables;
   struct check_outcome expected;
   struct check_envelope envelopes[CHECK_PRECISION_COUNT];
};

struct check_finding {
   bool wrong;
   unsigned pixel;                        /* where it is wrong; 0 after a fault */
   bool undefined;                        /* it is wrong by a fault, or by giving no number */
   unsigned confirmed[CHECK_MAX_OUTPUTS]; /* the pixels where the output is surely right */
   uint32_t executed;                     /* as in the outcome; 0 if there was none */
};

/* Returns false if the shader ran out of steps. */
bool check_prepare_trial(const struct check_bench *bench, struct check_scene scene,
                         struct check_trial *trial);

enum check_ending check_run_machine(const struct check_bench *bench, struct check_machine *machine,
                                    const struct check_trial *trial, enum check_precision precision,
                                    struct check_outcome *outcome, struct gir_diag *diag);

/* Says to `diag` what is wrong, if anything is. */
struct check_finding check_judge(const struct check_bench *bench, struct check_machine *machine,
                                 struct check_trial *trial, enum check_precision precision,
                                 struct gir_diag *diag);
