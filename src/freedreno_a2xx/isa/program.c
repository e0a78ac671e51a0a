/* Finds where a program's control flow ends, which nothing in it states. */
#include "freedreno_a2xx/isa/program.h"

bool a2xx_decode_program(struct isa_code code, struct gir_arena *arena,
                         struct a2xx_program *program, struct gir_diag *diag)
{
   uint32_t slot_count = code.word_count / A2XX_SLOT_WORDS;
   struct gir_place end = isa_word_place(code, code.word_count);
   if (!code.word_count)
      return gir_fail(diag, end, GALLITE_ERROR_SYNTAX, "expected an instruction, found the end");
   if (code.word_count % A2XX_SLOT_WORDS)
      return gir_fail(diag, end, GALLITE_ERROR_SYNTAX, "the program ends in the middle of a slot");
   if (slot_count > A2XX_STORE_SLOTS)
      return gir_fail_limit(diag, isa_word_place(code, A2XX_STORE_SLOTS * A2XX_SLOT_WORDS),
                            "instruction slots", slot_count, A2XX_STORE_SLOTS);

   struct a2xx_cf *cfs = GIR_NEW_UNSET(arena, struct a2xx_cf, 2 * (size_t)slot_count);
   uint32_t first_slot = slot_count;
   for (uint32_t i = 0; i < 2 * first_slot; i++) {
      cfs[i] = a2xx_decode_cf(code.words, i);
      if (a2xx_cf_form(&cfs[i]) == A2XX_FORM_EXEC && cfs[i].address > i / 2 &&
          cfs[i].address < first_slot)
         first_slot = cfs[i].address;
   }
   *program = (struct a2xx_program){ code, slot_count, first_slot, cfs, 2 * first_slot };
   return true;
}
