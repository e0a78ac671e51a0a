/* The assembler: groups statements into instructions, resolves labels and lays the program out.
 * Fields in braces are set last, so they can replace what the layout derives. */
#include "isa/labels.h"
#include "lima_pp/isa/asm_unit.h"
#include "lima_pp/isa/assembly.h"
#include "lima_pp/isa/fields.h"
#include "lima_pp/isa/syntax.h"
#include "util/bits.h"

struct override {
   uint32_t instr;
   const struct pp_field *field;
   uint32_t value;
};

struct assembler {
   struct isa_scanner scanner;
   struct gir_arena *arena;
   GIR_ARRAY(struct pp_instr) instrs;
   struct isa_labels labels;
   GIR_ARRAY(struct override) overrides;
};

static const struct pp_field *parse_field_name(struct isa_scanner *s, enum pp_layout layout)
{
   /* These decide where the other fields lie. */
   if (isa_scan_peek(s, "units") || isa_scan_peek(s, "length") || isa_scan_peek(s, "source") ||
       isa_scan_peek(s, "form"))
      isa_scan_fail(s, isa_scan_place(s), "this field follows from the statements");

   pp_for_each_field (field, layout) {
      if (isa_scan_accept(s, field->name))
         return field;
   }
   isa_scan_expected(s, "a field of this unit");
   return pp_layout_fields[layout];
}

static void parse_overrides(struct assembler *as, enum pp_layout layout)
{
   struct isa_scanner *s = &as->scanner;
   if (!isa_scan_accept(s, "{"))
      return;
   do {
      const struct pp_field *field = parse_field_name(s, layout);
      isa_scan_expect(s, "=");
      uint32_t value = isa_scan_integer(s, "a value", 0, gir_field_max(field->bits));
      *GIR_PUSH(as->arena, as->overrides) = (struct override){ as->instrs.count, field, value };
   } while (isa_scan_accept(s, ","));
   isa_scan_expect(s, "}");
}

static void parse_branch(struct assembler *as, struct pp_branch *branch)
{
   struct isa_scanner *s = &as->scanner;
   if (isa_scan_accept(s, "discard")) {
      branch->kind = PP_BRANCH_DISCARD;
      return;
   }

   branch->target_index = as->instrs.count;
   if (!isa_scan_accept(s, "?"))
      isa_scan_use(&as->labels, s, as->arena, as->instrs.count);

   branch->condition = PP_ALWAYS;
   if (isa_scan_accept(s, "if")) {
      branch->a = pp_parse_scalar(s);
      int condition = isa_scan_accept_any(s, pp_condition_names, GIR_COUNT_OF(pp_condition_names));
      if (condition < 0)
         isa_scan_expected(s, "a comparison");
      branch->condition = condition;
      branch->b = pp_parse_scalar(s);
   }
}

static void parse_unit(struct assembler *as, struct pp_instr *instr)
{
   struct isa_scanner *s = &as->scanner;
   struct gir_place place = isa_scan_place(s);
   enum pp_unit unit = 0;
   while (!isa_scan_accept(s, pp_unit_infos[unit].name)) {
      if (++unit == PP_UNIT_COUNT) {
         isa_scan_expected(s, "a unit or 'stop'");
         return;
      }
   }
   if (pp_uses(instr, unit)) {
      isa_scan_fail(s, place, "this instruction already uses %s", pp_unit_infos[unit].name);
      return;
   }

   instr->units |= 1u << unit;
   if (unit == PP_UNIT_BRANCH)
      parse_branch(as, &instr->branch);
   else
      pp_parse_unit(s, instr, unit);
   parse_overrides(as, pp_layout_of(instr, unit));
}

static void parse_instr(struct assembler *as)
{
   struct isa_scanner *s = &as->scanner;
   struct gir_place place = isa_scan_place(s);
   struct pp_instr instr = { 0 };
   bool line_ended;
   do {
      if (isa_scan_accept(s, "stop"))
         instr.stop = true;
      else if (isa_scan_accept(s, "control"))
         parse_overrides(as, PP_LAYOUT_CONTROL);
      else if (isa_scan_accept(s, "padding"))
         instr.padding = isa_scan_integer(s, "a value", 0, UINT32_MAX);
      else if (!isa_scan_accept(s, "nop"))
         parse_unit(as, &instr);
      line_ended = isa_scan_line_ends(s);
   } while (isa_scan_accept(s, "|"));

   if (!line_ended)
      isa_scan_expected(s, "'|' or the end of the line");
   if (instr.padding >> pp_padding_bits(&instr))
      isa_scan_fail(s, place, "this instruction has only %u bits of padding",
                    pp_padding_bits(&instr));
   *GIR_PUSH(as->arena, as->instrs) = instr;
}

bool pp_parse(struct isa_source source, struct gir_arena *arena, struct pp_program *program,
              struct gir_diag *diag)
{
   struct assembler as = { isa_scan_start(source, diag), arena };
   struct isa_scanner *s = &as.scanner;
   for (isa_scan_line_ends(s); s->at < s->end; isa_scan_line_ends(s)) {
      if (!isa_accept_definition(&as.labels, s, arena, as.instrs.count))
         parse_instr(&as);
   }
   if (!as.instrs.count)
      isa_scan_expected(s, "an instruction");
   isa_resolve_labels(&as.labels, s, arena, as.instrs.count);
   if (s->failed)
      return false;
   for (uint32_t i = 0; i < as.labels.uses.count; i++) {
      const struct isa_label *use = &as.labels.uses.items[i];
      as.instrs.items[use->instr].branch.target_index = use->target;
   }

   uint32_t words = pp_lay_out(as.instrs.items, as.instrs.count),
            reach = 1u << (PP_TARGET_BITS - 1);
   if (words > reach)
      return gir_fail_limit(diag, isa_scan_place(s), "program words", words, reach);

   for (uint32_t i = 0; i < as.overrides.count; i++) {
      const struct override *override = &as.overrides.items[i];
      pp_member_set(&as.instrs.items[override->instr], override->field, override->value);
   }
   *program = (struct pp_program){ as.instrs.items, as.instrs.count, source.file };
   return true;
}

bool pp_assemble(struct isa_source source, struct gir_arena *arena, struct isa_code *code,
                 struct gir_diag *diag)
{
   struct pp_program program;
   if (!pp_parse(source, arena, &program, diag))
      return false;

   const struct pp_instr *last = &program.instrs[program.count - 1];
   uint32_t word_count = last->word + last->length;
   uint32_t *words = GIR_NEW_UNSET(arena, uint32_t, word_count);
   pp_encode_program(program.instrs, program.count, words);
   *code = (struct isa_code){ words, word_count, source.file };
   return true;
}
