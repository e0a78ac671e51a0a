/* Decodes any words whose instruction lengths add up. Whether they make sense is not asked here. */
#include "lima_pp/isa/fields.h"
#include "util/bits.h"

#include <stdlib.h>

static void read_layout(struct pp_instr *instr, enum pp_layout layout, const uint32_t *words,
                        unsigned first_bit)
{
   pp_for_each_field (field, layout) {
      struct gir_field bits = { first_bit + field->bits.first, field->bits.width };
      pp_member_set(instr, field, gir_field_get(words, bits));
   }
}

static void read_unit(struct pp_instr *instr, enum pp_unit unit, const uint32_t *words,
                      unsigned first_bit)
{
   /* The bits that choose a unit's layout lie alike in all of them, so any will do to find out. */
   struct pp_instr probe = { 0 };
   read_layout(&probe, pp_layout_of(&probe, unit), words, first_bit);
   read_layout(instr, pp_layout_of(&probe, unit), words, first_bit);
}

bool pp_decode(struct isa_code code, uint32_t word, struct pp_instr *instr, struct gir_diag *diag)
{
   struct gir_place place = isa_word_place(code, word);
   if (word >= code.word_count)
      return gir_fail(diag, place, GALLITE_ERROR_SYNTAX, "expected an instruction, found the end");

   const uint32_t *words = code.words + word;
   *instr = (struct pp_instr){ .word = word, .branch.target_index = PP_NO_TARGET };
   read_layout(instr, PP_LAYOUT_CONTROL, words, 0);

   if (instr->length != pp_instr_length(instr))
      return gir_fail(diag, place, GALLITE_ERROR_SYNTAX,
                      "the length is %u words, but the enabled units make %u", instr->length,
                      pp_instr_length(instr));
   if (instr->length > code.word_count - word)
      return gir_fail(diag, place, GALLITE_ERROR_SYNTAX,
                      "the length is %u words, but the program ends after %u", instr->length,
                      code.word_count - word);

   unsigned bit = 32;
   gir_for_each_bit (unit, instr->units) {
      read_unit(instr, unit, words, bit);
      bit += pp_unit_infos[unit].bits;
   }
   if (pp_padding_bits(instr))
      instr->padding = gir_field_get(words, (struct gir_field){ bit, pp_padding_bits(instr) });
   return true;
}

static int compare_start(const void *word, const void *instr)
{
   uint32_t wanted = *(const uint32_t *)word, start = ((const struct pp_instr *)instr)->word;
   return (wanted > start) - (wanted < start);
}

static uint32_t find_target(const struct pp_program *program, const struct pp_instr *instr)
{
   uint32_t sign = 1u << (PP_TARGET_BITS - 1);
   uint32_t word = instr->word + ((instr->branch.target ^ sign) - sign);
   const struct pp_instr *target =
      bsearch(&word, program->instrs, program->count, sizeof(*target), compare_start);
   return target ? (uint32_t)(target - program->instrs) : PP_NO_TARGET;
}

bool pp_decode_program(struct isa_code code, struct gir_arena *arena, struct pp_program *program,
                       struct gir_diag *diag)
{
   GIR_ARRAY(struct pp_instr) instrs = { 0 };
   uint32_t word = 0;
   do {
      struct pp_instr *instr = GIR_PUSH(arena, instrs);
      if (!pp_decode(code, word, instr, diag))
         return false;
      word += instr->length;
   } while (word < code.word_count);

   *program = (struct pp_program){ instrs.items, instrs.count, code.file };
   for (uint32_t i = 0; i < instrs.count; i++) {
      if (pp_jumps(&instrs.items[i]))
         instrs.items[i].branch.target_index = find_target(program, &instrs.items[i]);
   }
   return true;
}
