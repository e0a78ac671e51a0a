/* A target gives any bytes to one of our parsers, and to what uses the result. It aborts if a
 * promise is broken, and leaves the rest to the sanitizers. */
#pragma once

#include "util/diag.h"

struct fuzz_input {
   const uint8_t *bytes;
   size_t size;
   struct gir_arena *arena; /* empty, and guarded */
   struct gir_diag *diag;
};

/* Gives whether the input was accepted. `variant` is from the target's row in targets.c. */
typedef bool fuzz_function(const struct fuzz_input *input, const char *variant);

fuzz_function fuzz_compile, fuzz_serialized, fuzz_shader_test, fuzz_assembler, fuzz_disassembler,
   fuzz_vtest, fuzz_mali_job, fuzz_a2xx_submission;

struct fuzz_target {
   const char *name;
   fuzz_function *run;
   const char *variant;
   bool reads_words; /* of 32 bits: mostly counts, handles and enumerations */
};

/* Exits if there is none. */
const struct fuzz_target *fuzz_find_target(const char *name);
bool fuzz_run(const struct fuzz_target *target, const uint8_t *bytes, size_t size);

void fuzz_require(bool holds, const char *promise, const char *evidence);

/* Flips bits of a valid command stream, so that zeros are a seed. Consumes as much of the input. */
void fuzz_flip(struct fuzz_input *input, void *stream, size_t size);
