/* The assembler: gathers instructions into their clauses, resolves labels and lays the program out.
 * Fields in braces are set last, in the machine code, so they can replace anything else. */
#include "freedreno_a2xx/isa/asm_slot.h"
#include "freedreno_a2xx/isa/assembly.h"
#include "freedreno_a2xx/isa/fields.h"
#include "freedreno_a2xx/isa/syntax.h"
#include "isa/labels.h"
#include "util/bits.h"

/* An instruction's bits that are given in braces, and their values. */
struct overrides {
   struct a2xx_slot given, values;
};

struct cf_statement {
   struct a2xx_cf cf; /* a clause's address does not count the control flow yet */
   struct overrides overrides;
};

struct assembler {
   struct isa_scanner scanner;
   struct gir_arena *arena;
   GIR_ARRAY(struct cf_statement) cfs;
   GIR_ARRAY(struct a2xx_slot) slots;
   struct isa_labels labels;
   bool in_clause;
};

static const struct a2xx_field *parse_field_name(struct isa_scanner *s, enum a2xx_layout layout)
{
   if (isa_scan_peek(s, "op"))
      isa_scan_fail(s, isa_scan_place(s), "this field follows from the statement");
   a2xx_for_each_field (field, layout) {
      if (isa_scan_accept(s, a2xx_field_name(field, layout)))
         return field;
   }
   isa_scan_expected(s, "a field of this instruction");
   return a2xx_layout_fields[layout];
}

static struct overrides parse_overrides(struct isa_scanner *s, enum a2xx_layout layout)
{
   struct overrides overrides = { 0 };
   if (!isa_scan_accept(s, "{"))
      return overrides;
   do {
      struct gir_place place = isa_scan_place(s);
      struct gir_field bits = parse_field_name(s, layout)->bits;
      uint32_t value =
         isa_scan_accept(s, "=") ? isa_scan_integer(s, "a value", 0, gir_field_max(bits)) : 1;
      if (gir_field_get(overrides.given.words, bits))
         isa_scan_fail(s, place, "this field is given twice");
      gir_field_put(overrides.given.words, bits, gir_field_max(bits));
      gir_field_put(overrides.values.words, bits, value);
   } while (isa_scan_accept(s, ","));
   isa_scan_expect(s, "}");
   return overrides;
}

static void apply_overrides(const struct overrides *overrides, struct a2xx_slot *slot)
{
   for (unsigned i = 0; i < A2XX_SLOT_WORDS; i++)
      slot->words[i] = (slot->words[i] & ~overrides->given.words[i]) | overrides->values.words[i];
}

/* `p` or `b3`, with or without `!`, after an `if`. Gives whether it is the predicate. */
static bool parse_condition(struct isa_scanner *s, struct a2xx_cf *cf)
{
   cf->condition = !isa_scan_accept(s, "!");
   if (isa_scan_accept(s, "p"))
      return true;
   if (!isa_scan_accept_prefix(s, "b"))
      isa_scan_expected(s, "'p' or a boolean constant");
   cf->constant = isa_scan_integer(s, "a boolean constant", 0, A2XX_BOOL_CONSTANTS - 1);
   return false;
}

static void parse_clause(struct assembler *as, struct a2xx_cf *cf)
{
   struct isa_scanner *s = &as->scanner;
   cf->address = GIR_MIN(as->slots.count, A2XX_STORE_SLOTS);
   if (a2xx_clause_test(cf->op) == A2XX_TEST_NOTHING)
      return;

   isa_scan_expect(s, "if");
   struct gir_place place = isa_scan_place(s);
   bool tests_predicate = a2xx_clause_test(cf->op) == A2XX_TEST_PREDICATE;
   if (parse_condition(s, cf) != tests_predicate)
      isa_scan_fail(s, place, "%s tests %s", a2xx_cf_ops[cf->op].name,
                    tests_predicate ? "p" : "a boolean constant");
}

static void parse_target(struct assembler *as)
{
   if (!isa_scan_accept(&as->scanner, "?"))
      isa_scan_use(&as->labels, &as->scanner, as->arena, as->cfs.count);
}

static void parse_alloc(struct isa_scanner *s, struct a2xx_cf *cf)
{
   int buffer = isa_scan_accept_any(s, a2xx_buffer_names, GIR_COUNT_OF(a2xx_buffer_names));
   if (buffer < 0)
      isa_scan_expected(s, "'position', 'out' or 'memory'");
   cf->buffer = GIR_MAX(buffer, 0);
   if (isa_scan_accept(s, ",")) {
      /* An allocation of no exports is encoded as one of one. */
      unsigned count = isa_scan_integer(s, "a count", 0, A2XX_PARAMETER_COUNT);
      cf->size = count ? count - 1 : 0;
   }
}

static void parse_cf(struct assembler *as, enum a2xx_cf_op op)
{
   struct isa_scanner *s = &as->scanner;
   struct a2xx_cf cf = { op };
   switch (a2xx_cf_form(&cf)) {
   case A2XX_FORM_BARE: break;
   case A2XX_FORM_EXEC: parse_clause(as, &cf); break;
   case A2XX_FORM_ALLOC: parse_alloc(s, &cf); break;
   case A2XX_FORM_JUMP:
      parse_target(as);
      cf.force = !isa_scan_accept(s, "if");
      cf.predicated = cf.force || parse_condition(s, &cf);
      break;
   case A2XX_FORM_LOOP:
      parse_target(as);
      isa_scan_expect(s, ",");
      if (!isa_scan_accept_prefix(s, "i"))
         isa_scan_expected(s, "a loop constant");
      cf.constant = isa_scan_integer(s, "a loop constant", 0, A2XX_LOOP_CONSTANTS - 1);
      break;
   }
   *GIR_PUSH(as->arena, as->cfs) =
      (struct cf_statement){ cf, parse_overrides(s, a2xx_cf_layout(&cf)) };
   as->in_clause = a2xx_cf_form(&cf) == A2XX_FORM_EXEC;
}

static enum a2xx_predicate parse_predicate(struct isa_scanner *s)
{
   if (!isa_scan_accept(s, "if"))
      return A2XX_ALWAYS;
   int predicate = isa_scan_accept_any(s, a2xx_predicate_names, GIR_COUNT_OF(a2xx_predicate_names));
   if (predicate < 0)
      isa_scan_expected(s, "'p' or '!p'");
   return GIR_MAX(predicate, 0);
}

static void add_to_clause(struct assembler *as, unsigned sequence, struct gir_place place)
{
   struct a2xx_cf *clause = as->in_clause ? &as->cfs.items[as->cfs.count - 1].cf : NULL;
   if (!clause)
      isa_scan_fail(&as->scanner, place,
                    "this instruction is not in a clause: put 'exec' before it");
   else if (clause->count == A2XX_CLAUSE_LENGTH)
      isa_scan_fail(&as->scanner, place, "a clause holds at most %u instructions",
                    A2XX_CLAUSE_LENGTH);
   else
      clause->sequence |= sequence << 2 * clause->count++;
}

static void parse_instr(struct assembler *as)
{
   struct isa_scanner *s = &as->scanner;
   struct gir_place place = isa_scan_place(s);
   unsigned sequence = isa_scan_accept(s, "serialize") ? A2XX_SEQUENCE_SERIALIZE : 0;
   enum a2xx_predicate predicate = parse_predicate(s);

   struct a2xx_slot *slot = GIR_PUSH(as->arena, as->slots);
   struct a2xx_alu alu;
   struct a2xx_fetch fetch;
   enum a2xx_layout layout = A2XX_LAYOUT_ALU;
   if (a2xx_accept_alu(s, &alu)) {
      alu.predicate = predicate;
      a2xx_encode_alu(&alu, slot->words);
   } else if (a2xx_accept_fetch(s, &fetch)) {
      if (predicate == A2XX_IF_QUAD)
         isa_scan_fail(s, place, "a fetch has no quad predicate");
      fetch.predicated = predicate != A2XX_ALWAYS;
      fetch.condition = predicate == A2XX_IF_P;
      a2xx_encode_fetch(&fetch, slot->words);
      layout = a2xx_fetch_layout(&fetch);
      sequence |= A2XX_SEQUENCE_FETCH;
   } else {
      isa_scan_expected(s, "an instruction");
      return;
   }

   struct overrides overrides = parse_overrides(s, layout);
   apply_overrides(&overrides, slot);
   add_to_clause(as, sequence, place);
}

static void parse_raw_slot(struct assembler *as)
{
   struct a2xx_slot *slot = GIR_PUSH(as->arena, as->slots);
   for (unsigned i = 0; i < A2XX_SLOT_WORDS; i++) {
      if (i)
         isa_scan_expect(&as->scanner, ",");
      slot->words[i] = isa_scan_integer(&as->scanner, "a word", 0, UINT32_MAX);
   }
   as->in_clause = false;
}

static void parse_statement(struct assembler *as)
{
   struct isa_scanner *s = &as->scanner;
   if (isa_accept_definition(&as->labels, s, as->arena, as->cfs.count)) {
      as->in_clause = false;
      return;
   }

   int op = a2xx_accept_op(s, a2xx_cf_ops, A2XX_CF_CODES);
   if (op >= 0)
      parse_cf(as, op);
   else if (isa_scan_accept(s, "slot"))
      parse_raw_slot(as);
   else
      parse_instr(as);
   if (!isa_scan_line_ends(s))
      isa_scan_expected(s, "the end of the line");
}

static void encode_program(struct assembler *as, uint32_t first_slot, uint32_t *words)
{
   for (uint32_t i = 0; i < as->labels.uses.count; i++) {
      const struct isa_label *use = &as->labels.uses.items[i];
      as->cfs.items[use->instr].cf.address = use->target;
      as->cfs.items[use->instr].cf.forward = use->target > use->instr;
   }
   for (uint32_t i = 0; i < as->cfs.count; i++) {
      struct cf_statement *statement = &as->cfs.items[i];
      /* An empty clause at the end of a full store would be one past it. */
      if (a2xx_cf_form(&statement->cf) == A2XX_FORM_EXEC)
         statement->cf.address = (statement->cf.address + first_slot) % A2XX_STORE_SLOTS;

      struct a2xx_slot bits = { 0 };
      a2xx_encode_cf(&statement->cf, bits.words, 0);
      apply_overrides(&statement->overrides, &bits);
      a2xx_put_cf_bits(words, i, bits.words);
   }
   for (uint32_t i = 0; i < as->slots.count; i++)
      memcpy(words + (size_t)(first_slot + i) * A2XX_SLOT_WORDS, &as->slots.items[i],
             sizeof(struct a2xx_slot));
}

bool a2xx_assemble(struct isa_source source, struct gir_arena *arena, struct isa_code *code,
                   struct gir_diag *diag)
{
   struct assembler as = { isa_scan_start(source, diag), arena };
   struct isa_scanner *s = &as.scanner;
   for (isa_scan_line_ends(s); s->at < s->end; isa_scan_line_ends(s))
      parse_statement(&as);
   if (!as.cfs.count)
      isa_scan_expected(s, "an instruction");
   isa_resolve_labels(&as.labels, s, arena, as.cfs.count);
   if (s->failed)
      return false;

   uint32_t first_slot = (as.cfs.count + 1) / 2, slot_count = first_slot + as.slots.count;
   if (slot_count > A2XX_STORE_SLOTS)
      return gir_fail_limit(diag, isa_scan_place(s), "instruction slots", slot_count,
                            A2XX_STORE_SLOTS);

   uint32_t word_count = slot_count * A2XX_SLOT_WORDS,
            *words = GIR_NEW(arena, uint32_t, word_count);
   encode_program(&as, first_slot, words);
   *code = (struct isa_code){ words, word_count, source.file };
   return true;
}
