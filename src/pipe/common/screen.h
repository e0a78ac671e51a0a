/* A screen: the open device, and what all its pipes share. */
#pragma once

#include "pipe/common/batch.h"
#include "pipe/common/variant.h"

#include <locale.h>

enum {
   PIPE_STAGES = 2,
   PIPE_MAX_CONSTANTS = 4096, /* what is accepted; programs fit more surely in the capability */
   PIPE_MAX_CLIP_PLANES = 8,
   PIPE_MAX_LOD_BIAS = 15,
};

struct gallite_screen {
   struct pipe_device device;
   const struct pipe_driver *driver; /* NULL unless it is open */
   bool preamble;
   locale_t c_locale;

   enum gallite_error error;
   char message[1024];

   struct pipe_queue queue;
   struct pipe_variants variants;
   struct gir_arena scratch, primitives;

   /* Made when first needed. */
   struct gallite_resource *blank; /* fills the texture units that no lookup reads */
   struct gallite_pipe *blitter;
};

/* Records that memory has run out, and returns false. */
bool pipe_fail_memory(struct gallite_screen *screen);

/* Reports a fault of the call itself. Returns false. */
#define pipe_fail_argument(screen, ...) pipe_fail(screen, GALLITE_ERROR_ARGUMENT, __VA_ARGS__)

bool pipe_fail_limit(struct gallite_screen *screen, const char *what, uint64_t needs,
                     uint64_t limit);

/* What a public function returns. */
static inline enum gallite_error pipe_status(const struct gallite_screen *screen, bool succeeded)
{
   return succeeded ? GALLITE_OK : screen->error;
}

/* Zeros; or NULL after recording the failure. */
void *pipe_calloc(struct gallite_screen *screen, size_t count, size_t size);

/* Fails unless the `reserved` words of a public structure are all 0. */
#define pipe_check_reserved(screen, structure) \
   pipe_check_zeros(screen, (structure)->reserved, GIR_COUNT_OF((structure)->reserved))
bool pipe_check_zeros(struct gallite_screen *screen, const uint32_t *words, size_t count);

/* Runs a reader or a compiler, under the arena's guard and in the C locale. Its errors are left in
 * `diag`. */
void pipe_run_compiler(struct gallite_screen *screen, struct gir_diag *diag,
                       void (*work)(void *data), void *data);

/* Makes a compiler's errors the screen's, and returns false. */
bool pipe_fail_diag(struct gallite_screen *screen, const struct gir_diag *diag);

/* In nanoseconds of CLOCK_MONOTONIC. */
int64_t pipe_now(void);

bool pipe_check_stage(struct gallite_screen *screen, enum gallite_stage stage);
