/* What the tests of the TGSI reader share. */
#pragma once

#include "../unit/test.h"
#include "ir/interp/interp.h"
#include "ir/intrinsic.h"
#include "ir/passes/passes.h"
#include "ir/validate.h"
#include "tgsi/tgsi.h"

struct session {
   struct gir_arena arena;
   struct gir_diag diag;
};

static inline void begin(struct session *s)
{
   gir_arena_reset(&s->arena);
   s->diag = (struct gir_diag){ .log.arena = &s->arena };
}

static inline void require(struct session *s, bool ok)
{
   if (!ok)
      fail_msg("%s", gir_text_string(&s->diag.log));
}

static inline struct gir_shader *read_valid(struct session *s, const char *file, const char *text,
                                            size_t length, bool optimize)
{
   struct gir_shader *shader = tgsi_read(&s->arena, &s->diag, file, text, length, optimize);
   require(s, shader && gir_validate(shader, GALLITE_ERROR_INTERNAL));
   return shader;
}

static inline bool lower_to_floats(struct gir_shader *shader)
{
   return gir_optimize(shader) && gir_lower_ints_to_floats(shader) &&
          gir_lower_bools_to_floats(shader) && gir_opt_simplify(shader) &&
          gir_validate(shader, GALLITE_ERROR_INTERNAL);
}

static inline uint32_t next_random(uint64_t *seed)
{
   *seed = *seed * 6364136223846793005u + 1442695040888963407u;
   return *seed >> 33;
}

/* Changes a byte, drops a piece, or copies a piece from elsewhere. */
static inline size_t mutate(char *text, size_t length, uint64_t *seed)
{
   static const char alphabet[] = "0123456789xyzw[](),.|-+: \n\0\xff";
   size_t at = next_random(seed) % length, from = next_random(seed) % length;
   size_t span = 1 + next_random(seed) % 24;
   span = GIR_MIN(span, length - GIR_MAX(at, from));
   switch (next_random(seed) % 4) {
   case 0: memmove(text + at, text + from, span); return length;
   case 1: memmove(text + at, text + at + span, length - at - span); return length - span;
   default: text[at] = alphabet[next_random(seed) % (sizeof(alphabet) - 1)]; return length;
   }
}

/* Runs a shader on constants alone, and returns OUT[0]. */
static inline struct gir_result_slot run_on(struct session *s, const struct gir_shader *shader,
                                            const uint32_t *constants, uint32_t num_slots)
{
   struct gir_interp *interp = gir_interp_create(shader);
   struct gir_run run = { { constants, num_slots } };
   require(s, interp);
   assert_int_equal(gir_interp_run(interp, &run), GIR_RUN_DONE);
   return run.invocations[0].outputs[0];
}
