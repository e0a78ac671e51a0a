/* Compares a compiled program, on its GPU's model, with its source, on the interpreter.
 * docs/checking.md gives the method. The result depends only on the arguments. */
#pragma once

#include "api/program.h"

struct check_options {
   uint32_t seed;
   uint32_t num_mutants; /* to try on a program that passes */
};

enum check_verdict {
   CHECK_PASSED,
   CHECK_INCONCLUSIVE, /* nothing wrong was seen, but too little could be compared */
   CHECK_FAILED,
   CHECK_VERDICT_COUNT
};

/* Each mutant is in one of these. The last three are live: they change an output. */
enum check_fate {
   CHECK_REFUSED, /* by the model's static checker */
   CHECK_HARMLESS,
   CHECK_CAUGHT_BY_FAULT, /* of the model, or an undefined output */
   CHECK_CAUGHT_BY_VALUE,
   CHECK_MISSED,
   CHECK_FATE_COUNT
};

struct check_report {
   enum check_verdict verdict;
   uint32_t fates[CHECK_FATE_COUNT];
   double executed; /* the mean of a pixel's or a vertex's instructions on the model; or 0 */
};

bool check_supports(const struct api_target *target);

/* Whether it runs on the model of a GPU. TGSI is read back and interpreted. */
bool check_has_model(const struct api_target *target);

/* `reference` is the program's source, read without optimisation. Why a program did not pass goes
 * to the reference's diagnostics, and all memory comes from its arena, which is the program's. */
struct check_report check_program(const struct gir_shader *reference,
                                  const struct gallite_program *program,
                                  struct check_options options);
