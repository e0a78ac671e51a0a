/* A whole program's machine code, divided into its control flow and its other slots. */
#pragma once

#include "freedreno_a2xx/isa/isa.h"
#include "isa/code.h"

struct a2xx_program {
   struct isa_code code;
   uint32_t slot_count;
   uint32_t first_slot; /* the first that is not control flow: the lowest that a clause names */
   const struct a2xx_cf *cfs;
   uint32_t cf_count; /* padding included */
};

/* Any whole number of slots that fits the store decodes. A clause may name slots that do not exist.
 */
bool a2xx_decode_program(struct isa_code code, struct gir_arena *arena,
                         struct a2xx_program *program, struct gir_diag *diag);

static inline const uint32_t *a2xx_slot_words(const struct a2xx_program *program, uint32_t slot)
{
   return program->code.words + (size_t)slot * A2XX_SLOT_WORDS;
}

static inline struct gir_place a2xx_slot_place(const struct a2xx_program *program, uint32_t slot)
{
   return isa_word_place(program->code, slot * A2XX_SLOT_WORDS);
}

static inline struct gir_place a2xx_cf_place(const struct a2xx_program *program, uint32_t index)
{
   return isa_word_place(program->code, index * A2XX_SLOT_WORDS / 2);
}

/* Whether all of a clause's instructions exist. */
static inline bool a2xx_clause_exists(const struct a2xx_program *program,
                                      const struct a2xx_cf *clause)
{
   return clause->count <= A2XX_CLAUSE_LENGTH && clause->address >= program->first_slot &&
          clause->address + clause->count <= program->slot_count;
}
