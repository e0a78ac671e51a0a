/* The trials of one program: as many as it takes to confirm each of its outputs. */
#pragma once

#include "check/check.h"
#include "check/trial.h"

struct check_suite {
   struct check_bench bench;
   GIR_ARRAY(struct check_trial) trials;
   uint64_t executed, num_pixels; /* by the program's own machine */
};

/* Draws the trials, and judges the program's own machine by each as it comes. */
enum check_verdict check_build_suite(struct check_suite *suite, struct check_machine *machine,
                                     struct check_random random, struct gir_diag *diag);

/* Judges another machine by the same trials. Gives the first finding that is wrong, if any is. */
struct check_finding check_rerun_suite(struct check_suite *suite, struct check_machine *machine,
                                       struct gir_diag *diag);
