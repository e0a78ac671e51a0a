/* The disassembler. It prints a draft, assembles that, and prints again with every field that did
 * not come back in braces. So no bit is lost, and no list of the omitted fields has to be kept. */
#include "freedreno_a2xx/isa/assembly.h"
#include "freedreno_a2xx/isa/disasm_slot.h"
#include "freedreno_a2xx/isa/fields.h"
#include "freedreno_a2xx/isa/program.h"
#include "freedreno_a2xx/isa/syntax.h"

struct printer {
   struct gir_text *out;
   const struct a2xx_program *program;
   const uint32_t *read_back; /* the draft's words */
   uint32_t cf_count;         /* without the padding */
   uint32_t next_slot;
};

static void print_overrides(struct gir_text *out, enum a2xx_layout layout, const uint32_t *bits,
                            const uint32_t *read_back)
{
   bool any = false;
   a2xx_for_each_field (field, layout) {
      uint32_t value = gir_field_get(bits, field->bits);
      if (value == gir_field_get(read_back, field->bits))
         continue;
      gir_text_printf(out, "%s%s", any ? ", " : " {", a2xx_field_name(field, layout));
      if (value != 1 || field->bits.width > 2)
         gir_text_printf(out, "=%u", value);
      any = true;
   }
   gir_text_printf(out, any ? "}\n" : "\n");
}

static void print_next_slot(struct printer *p, unsigned sequence)
{
   const uint32_t *read_back = p->read_back + (size_t)p->next_slot * A2XX_SLOT_WORDS;
   const uint32_t *words = a2xx_slot_words(p->program, p->next_slot++);
   gir_text_printf(p->out, "   %s", sequence & A2XX_SEQUENCE_SERIALIZE ? "serialize " : "");
   if (sequence & A2XX_SEQUENCE_FETCH) {
      struct a2xx_fetch fetch = a2xx_decode_fetch(words);
      a2xx_print_fetch(p->out, &fetch);
      print_overrides(p->out, a2xx_fetch_layout(&fetch), words, read_back);
   } else {
      struct a2xx_alu alu = a2xx_decode_alu(words);
      a2xx_print_alu(p->out, &alu);
      print_overrides(p->out, A2XX_LAYOUT_ALU, words, read_back);
   }
}

static void print_condition(struct gir_text *out, const struct a2xx_cf *cf, enum a2xx_test test)
{
   if (test == A2XX_TEST_PREDICATE)
      gir_text_printf(out, " if %s", a2xx_predicate_names[a2xx_predicate_for(cf->condition)]);
   else if (test == A2XX_TEST_BOOL)
      gir_text_printf(out, " if %sb%u", cf->condition ? "" : "!", cf->constant);
}

static bool has_label(const struct printer *p, const struct a2xx_cf *cf)
{
   return a2xx_has_target(cf) && cf->address < p->cf_count;
}

static void print_cf(struct printer *p, uint32_t index)
{
   const struct a2xx_cf *cf = &p->program->cfs[index];
   gir_text_printf(p->out, "%s", a2xx_cf_ops[cf->op].name);
   if (has_label(p, cf))
      gir_text_printf(p->out, " L%u", cf->address);
   else if (a2xx_has_target(cf))
      gir_text_printf(p->out, " ?");

   switch (a2xx_cf_form(cf)) {
   case A2XX_FORM_BARE: break;
   case A2XX_FORM_EXEC: print_condition(p->out, cf, a2xx_clause_test(cf->op)); break;
   case A2XX_FORM_JUMP: print_condition(p->out, cf, a2xx_jump_test(cf)); break;
   case A2XX_FORM_LOOP: gir_text_printf(p->out, ", i%u", cf->constant); break;
   case A2XX_FORM_ALLOC:
      gir_text_printf(p->out, " %s", a2xx_buffer_names[cf->buffer]);
      if (cf->size)
         gir_text_printf(p->out, ", %u", cf->size + 1);
      break;
   }

   uint32_t bits[2], read_back[2];
   a2xx_get_cf_bits(p->program->code.words, index, bits);
   a2xx_get_cf_bits(p->read_back, index, read_back);
   print_overrides(p->out, a2xx_cf_layout(cf), bits, read_back);

   /* A clause whose slots are not the next ones has its address and count in braces instead. */
   if (a2xx_cf_form(cf) == A2XX_FORM_EXEC && cf->address == p->next_slot &&
       a2xx_clause_exists(p->program, cf)) {
      for (unsigned i = 0; i < cf->count; i++)
         print_next_slot(p, a2xx_sequence_of(cf, i));
   }
}

static void print_program(struct gir_text *out, const struct a2xx_program *program,
                          const uint32_t *read_back)
{
   uint32_t last[2];
   a2xx_get_cf_bits(program->code.words, program->cf_count - 1, last);
   struct printer p = { out, program, read_back, program->cf_count - (!last[0] && !last[1]),
                        program->first_slot };

   bool *is_target = GIR_NEW(out->arena, bool, p.cf_count);
   for (uint32_t i = 0; i < p.cf_count; i++) {
      if (has_label(&p, &program->cfs[i]))
         is_target[program->cfs[i].address] = true;
   }
   for (uint32_t i = 0; i < p.cf_count; i++) {
      if (is_target[i])
         gir_text_printf(out, "L%u:\n", i);
      print_cf(&p, i);
   }
   for (; p.next_slot < program->slot_count; p.next_slot++) {
      const uint32_t *words = a2xx_slot_words(program, p.next_slot);
      gir_text_printf(out, "slot 0x%08x, 0x%08x, 0x%08x\n", words[0], words[1], words[2]);
   }
}

bool a2xx_disassemble(struct isa_code code, struct gir_text *out, struct gir_diag *diag)
{
   struct a2xx_program program;
   if (!a2xx_decode_program(code, out->arena, &program, diag))
      return false;

   struct gir_text draft = { .arena = out->arena };
   print_program(&draft, &program, code.words);
   struct isa_code read_back;
   if (!a2xx_assemble((struct isa_source){ draft.chars.items, draft.chars.count, code.file },
                      out->arena, &read_back, diag))
      return false;

   print_program(out, &program, read_back.words);
   return true;
}
