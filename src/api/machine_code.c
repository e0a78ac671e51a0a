#include "api/machine_code.h"

bool api_assemble_words(api_word_assembler *assemble, const struct gallite_source *source,
                        struct gir_arena *arena, struct gir_diag *diag, struct api_bytes *result)
{
   struct isa_code code;
   if (!assemble((struct isa_source){ source->bytes, source->size, source->name }, arena, &code,
                 diag))
      return false;
   *result = (struct api_bytes){ code.words, code.word_count * sizeof(uint32_t) };
   return true;
}

bool api_disassemble_words(api_word_disassembler *disassemble, const struct gallite_source *source,
                           struct gir_arena *arena, struct gir_diag *diag, struct api_bytes *result)
{
   uint32_t num_words = source->size / sizeof(uint32_t);
   struct isa_code code = { gir_memdup(arena, source->bytes, num_words, sizeof(uint32_t)),
                            num_words, source->name };
   if (source->size % sizeof(uint32_t))
      return gir_fail(diag, isa_word_place(code, num_words), GALLITE_ERROR_SYNTAX,
                      "the file ends in the middle of a word");

   struct gir_text text = { arena };
   if (!disassemble(code, &text, diag))
      return false;
   *result = (struct api_bytes){ gir_text_string(&text), text.chars.count };
   return true;
}
