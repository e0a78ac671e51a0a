/* Makes an api_translator of a GPU's assembler or disassembler, which deal in words. */
#pragma once

#include "api/target.h"
#include "isa/code.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "a binary is the host's words as they are");

typedef bool api_word_assembler(struct isa_source source, struct gir_arena *arena,
                                struct isa_code *code, struct gir_diag *diag);
typedef bool api_word_disassembler(struct isa_code code, struct gir_text *out,
                                   struct gir_diag *diag);

bool api_assemble_words(api_word_assembler *assemble, const struct gallite_source *source,
                        struct gir_arena *arena, struct gir_diag *diag, struct api_bytes *result);
bool api_disassemble_words(api_word_disassembler *disassemble, const struct gallite_source *source,
                           struct gir_arena *arena, struct gir_diag *diag,
                           struct api_bytes *result);
