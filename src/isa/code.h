/* A GPU's program as machine code and as assembly text. This folder holds what the GPUs'
 * assemblers have in common. */
#pragma once

#include "util/diag.h"

struct isa_code {
   const uint32_t *words; /* in the host's byte order */
   uint32_t word_count;
   const char *file; /* for diagnostics; may be NULL */
};

struct isa_source {
   const char *text; /* need not end in a null */
   size_t length;
   const char *file; /* likewise */
};

static inline struct gir_place isa_word_place(struct isa_code code, uint32_t word)
{
   return (struct gir_place){ code.file, .word = word, .in_binary = true };
}
