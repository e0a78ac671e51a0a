/* The assembler: groups statements into instructions, resolves labels and lays the program out.
 * Fields in braces are set last, so they can replace what the layout derives. */
#include "lima_pp/isa/asm_unit.h"
#include "lima_pp/isa/fields.h"
#include "lima_pp/isa/syntax.h"
#include "util/bits.h"

#include <stdlib.h>

/* A label's definition or use. */
struct label {
   struct pp_name name;
   uint32_t instr;
};

struct override {
   uint32_t instr;
   const struct pp_field *field;
   uint32_t value;
};

struct assembler {
   struct pp_scanner scanner;
   struct gir_arena *arena;
   GIR_ARRAY(struct pp_instr) instrs;
   GIR_ARRAY(struct label) labels, jumps;
   GIR_ARRAY(struct override) overrides;
};

static const struct pp_field *parse_field_name(struct pp_scanner *s, enum pp_layout layout)
{
   /* These decide where the other fields lie. */
   if (pp_scan_peek(s, "units") || pp_scan_peek(s, "length") || pp_scan_peek(s, "source") ||
       pp_scan_peek(s, "form"))
      pp_scan_fail(s, pp_scan_place(s), "this field follows from the statements");

   pp_for_each_field (field, layout) {
      if (pp_scan_accept(s, field->name))
         return field;
   }
   pp_scan_expected(s, "a field of this unit");
   return pp_layout_fields[layout];
}

static void parse_overrides(struct assembler *as, enum pp_layout layout)
{
   struct pp_scanner *s = &as->scanner;
   if (!pp_scan_accept(s, "{"))
      return;
   do {
      const struct pp_field *field = parse_field_name(s, layout);
      pp_scan_expect(s, "=");
      uint32_t value = pp_scan_integer(s, "a value", 0, gir_field_max(field->bits));
      *GIR_PUSH(as->arena, as->overrides) = (struct override){ as->instrs.count, field, value };
   } while (pp_scan_accept(s, ","));
   pp_scan_expect(s, "}");
}

static void parse_branch(struct assembler *as, struct pp_branch *branch)
{
   struct pp_scanner *s = &as->scanner;
   if (pp_scan_accept(s, "discard")) {
      branch->kind = PP_BRANCH_DISCARD;
      return;
   }

   branch->target_index = as->instrs.count;
   if (!pp_scan_accept(s, "?")) {
      struct label jump = { pp_scan_name(s, "a label"), as->instrs.count };
      *GIR_PUSH(as->arena, as->jumps) = jump;
   }

   branch->condition = PP_ALWAYS;
   if (pp_scan_accept(s, "if")) {
      branch->a = pp_parse_scalar(s);
      int condition = pp_scan_accept_any(s, pp_condition_names, GIR_COUNT_OF(pp_condition_names));
      if (condition < 0)
         pp_scan_expected(s, "a comparison");
      branch->condition = condition;
      branch->b = pp_parse_scalar(s);
   }
}

static void parse_unit(struct assembler *as, struct pp_instr *instr)
{
   struct pp_scanner *s = &as->scanner;
   struct gir_place place = pp_scan_place(s);
   enum pp_unit unit = 0;
   while (!pp_scan_accept(s, pp_unit_infos[unit].name)) {
      if (++unit == PP_UNIT_COUNT) {
         pp_scan_expected(s, "a unit or 'stop'");
         return;
      }
   }
   if (pp_uses(instr, unit)) {
      pp_scan_fail(s, place, "this instruction already uses %s", pp_unit_infos[unit].name);
      return;
   }

   instr->units |= 1u << unit;
   if (unit == PP_UNIT_BRANCH)
      parse_branch(as, &instr->branch);
   else
      pp_parse_unit(s, instr, unit);
   parse_overrides(as, pp_layout_of(instr, unit));
}

static bool skip_line_ends(struct pp_scanner *s)
{
   bool any = false;
   while (pp_scan_accept(s, "\n"))
      any = true;
   return any || s->at == s->end;
}

static void parse_instr(struct assembler *as)
{
   struct pp_scanner *s = &as->scanner;
   struct gir_place place = pp_scan_place(s);
   struct pp_instr instr = { 0 };
   bool line_ended;
   do {
      if (pp_scan_accept(s, "stop"))
         instr.stop = true;
      else if (pp_scan_accept(s, "control"))
         parse_overrides(as, PP_LAYOUT_CONTROL);
      else if (pp_scan_accept(s, "padding"))
         instr.padding = pp_scan_integer(s, "a value", 0, UINT32_MAX);
      else if (!pp_scan_accept(s, "nop"))
         parse_unit(as, &instr);
      line_ended = skip_line_ends(s);
   } while (pp_scan_accept(s, "|"));

   if (!line_ended)
      pp_scan_expected(s, "'|' or the end of the line");
   if (instr.padding >> pp_padding_bits(&instr))
      pp_scan_fail(s, place, "this instruction has only %u bits of padding",
                   pp_padding_bits(&instr));
   *GIR_PUSH(as->arena, as->instrs) = instr;
}

static int compare_labels(const void *left, const void *right)
{
   const struct pp_name *a = &((const struct label *)left)->name;
   const struct pp_name *b = &((const struct label *)right)->name;
   if (a->length != b->length)
      return a->length < b->length ? -1 : 1;
   return memcmp(a->chars, b->chars, a->length);
}

static void fail_label(struct assembler *as, const struct label *label, const char *problem)
{
   pp_scan_fail(&as->scanner, label->name.place, "label '%s' %s",
                gir_strndup(as->arena, label->name.chars, label->name.length), problem);
}

static void resolve_labels(struct assembler *as)
{
   GIR_RESERVE(as->arena, as->labels, 1); /* qsort and bsearch take no null array */
   struct label *labels = as->labels.items;
   qsort(labels, as->labels.count, sizeof(*labels), compare_labels);
   for (uint32_t i = 1; i < as->labels.count; i++) {
      const struct label *a = &labels[i - 1], *b = &labels[i];
      if (!compare_labels(a, b))
         fail_label(as, a->name.chars > b->name.chars ? a : b, "is already defined");
   }

   for (uint32_t i = 0; i < as->jumps.count; i++) {
      const struct label *jump = &as->jumps.items[i];
      const struct label *label =
         bsearch(jump, labels, as->labels.count, sizeof(*labels), compare_labels);
      if (!label)
         fail_label(as, jump, "is not defined");
      else if (label->instr == as->instrs.count)
         fail_label(as, label, "has no instruction after it");
      else
         as->instrs.items[jump->instr].branch.target_index = label->instr;
   }
}

bool pp_parse(struct pp_assembly source, struct gir_arena *arena, struct pp_program *program,
              struct gir_diag *diag)
{
   struct assembler as = { pp_scan_start(source, diag), arena };
   struct pp_scanner *s = &as.scanner;
   for (skip_line_ends(s); s->at < s->end; skip_line_ends(s)) {
      struct pp_name name;
      if (pp_scan_accept_label(s, &name))
         *GIR_PUSH(arena, as.labels) = (struct label){ name, as.instrs.count };
      else
         parse_instr(&as);
   }
   if (!as.instrs.count)
      pp_scan_expected(s, "an instruction");
   resolve_labels(&as);
   if (s->failed)
      return false;

   uint32_t words = pp_lay_out(as.instrs.items, as.instrs.count),
            reach = 1u << (PP_TARGET_BITS - 1);
   if (words > reach)
      return gir_fail_limit(diag, pp_scan_place(s), "program words", words, reach);

   for (uint32_t i = 0; i < as.overrides.count; i++) {
      const struct override *override = &as.overrides.items[i];
      pp_member_set(&as.instrs.items[override->instr], override->field, override->value);
   }
   *program = (struct pp_program){ as.instrs.items, as.instrs.count, source.file };
   return true;
}

bool pp_assemble(struct pp_assembly source, struct gir_arena *arena, struct pp_code *code,
                 struct gir_diag *diag)
{
   struct pp_program program;
   if (!pp_parse(source, arena, &program, diag))
      return false;

   const struct pp_instr *last = &program.instrs[program.count - 1];
   uint32_t word_count = last->word + last->length;
   uint32_t *words = GIR_NEW_UNSET(arena, uint32_t, word_count);
   pp_encode_program(program.instrs, program.count, words);
   *code = (struct pp_code){ words, word_count, source.file };
   return true;
}
