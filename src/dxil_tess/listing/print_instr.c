/* Prints one instruction. Results are %v0, %v1... in each function, and blocks b0, b1... */
#include "dxil_tess/listing/printer.h"
#include "util/bits.h"

#include <inttypes.h>
#include <stdlib.h>

static const char *const integer_ops[] = { "add", "sub",  "mul",  "udiv", "sdiv", "urem", "srem",
                                           "shl", "lshr", "ashr", "and",  "or",   "xor" };
static const char *const float_ops[] = { "fadd", "fsub", "fmul", NULL, "fdiv", NULL, "frem" };
static const char *const casts[] = {
   "trunc",  "zext",   "sext",    "fptoui", "fptosi",
   "uitofp", "sitofp", "fptrunc", "fpext",  [BC_BITCAST] = "bitcast"
};
static const char *const predicates[] = {
   "false", "oeq", "ogt", "oge", "olt", "ole", "one",  "ord",          "uno",
   "ueq",   "ugt", "uge", "ult", "ule", "une", "true", [BC_EQ] = "eq", "ne",
   "ugt",   "uge", "ult", "ule", "sgt", "sge", "slt",  "sle",
};

static uint64_t operand(const struct bc_printer *p, uint32_t index)
{
   return bc_operand(p, p->item, index);
}

static const char *word_at(const struct bc_printer *p, uint32_t index, const char *const *words,
                           size_t count)
{
   uint64_t number = operand(p, index);
   return bc_expect(p, number < count && words[number], "has no such variant") ? words[number] : "";
}

#define WORD_AT(p, index, words) word_at(p, index, words, GIR_COUNT_OF(words))

static struct bc_named_type type_at(const struct bc_printer *p, uint32_t index)
{
   return bc_named_type(p, operand(p, index));
}

static struct bc_named_value value_at(const struct bc_printer *p, uint32_t index)
{
   return bc_named_value(p, p->values.count - operand(p, index));
}

static const char *typed(const struct bc_printer *p, uint32_t index)
{
   struct bc_named_value value = value_at(p, index);
   return bc_format(p, "%s %s", value.type.name, value.name);
}

static const char *result_name(const struct bc_printer *p, uint64_t id)
{
   return bc_format(p, "%%v%" PRIu64, id - p->first_result);
}

static unsigned alignment_at(const struct bc_printer *p, uint32_t index)
{
   return 1u << operand(p, index) % 32 >> 1;
}

static struct bc_named_type pointer_to(const struct bc_printer *p, struct bc_named_type type)
{
   return (struct bc_named_type){ bc_format(p, "%s*", type.name) };
}

/* The functions below append the instruction to `line`, and give the type of its result. */

static struct bc_named_type print_binary(const struct bc_printer *p, struct gir_text *line)
{
   struct bc_named_type type = value_at(p, 0).type;
   uint64_t flags = p->item->count > 3 ? operand(p, 3) : 0;
   bool shifts_right = operand(p, 2) == BC_LSHR || operand(p, 2) == BC_ASHR;
   if (type.record.code == BC_TYPE_FLOAT || type.record.code == BC_TYPE_DOUBLE)
      gir_text_printf(line, "%s%s", WORD_AT(p, 2, float_ops), flags ? " fast" : "");
   else if (shifts_right || operand(p, 2) == BC_UDIV || operand(p, 2) == BC_SDIV)
      gir_text_printf(line, "%s%s", WORD_AT(p, 2, integer_ops), flags ? " exact" : "");
   else
      gir_text_printf(line, "%s%s%s", WORD_AT(p, 2, integer_ops), flags & 1 ? " nuw" : "",
                      flags & 2 ? " nsw" : "");
   gir_text_printf(line, " %s, %s", typed(p, 0), value_at(p, 1).name);
   return type;
}

static struct bc_named_type print_phi(const struct bc_printer *p, struct gir_text *line)
{
   gir_text_printf(line, "phi %s", type_at(p, 0).name);
   for (uint32_t i = 1; i + 1 < p->item->count; i += 2) {
      uint64_t id = p->values.count - (uint64_t)bc_signed(operand(p, i));
      gir_text_printf(line, "%s [ %s, %%b%" PRIu64 " ]", i > 1 ? "," : "",
                      id < p->values.count ? p->values.items[id].name : result_name(p, id),
                      operand(p, i + 1));
   }
   return type_at(p, 0);
}

static struct bc_named_type print_call(const struct bc_printer *p, struct gir_text *line)
{
   enum { TYPE = 2, CALLEE, FIRST_ARG };
   struct bc_named_type callee = type_at(p, TYPE);
   struct bc_named_type result = bc_named_type(p, bc_operand(p, &callee.record, 1));
   gir_text_printf(line, "call %s %s(", result.name, value_at(p, CALLEE).name);
   for (uint32_t i = FIRST_ARG; i < p->item->count; i++)
      gir_text_printf(line, "%s%s", i > FIRST_ARG ? ", " : "", typed(p, i));
   gir_text_printf(line, ")");

   unsigned long first =
      p->item->count > FIRST_ARG ? strtoul(value_at(p, FIRST_ARG).name, NULL, 10) : p->num_callees;
   if (first < p->num_callees && p->callees[first])
      gir_text_printf(line, "  ; %s", p->callees[first]);
   return result;
}

static struct bc_named_type print_element(const struct bc_printer *p, struct gir_text *line)
{
   struct bc_named_type array = type_at(p, 1);
   bc_expect(p, array.record.code == BC_TYPE_ARRAY && p->item->count == 5,
             "is not the address of an array's element");
   gir_text_printf(line, "getelementptr %s%s, %s, %s, %s", operand(p, 0) ? "inbounds " : "",
                   array.name, typed(p, 2), typed(p, 3), typed(p, 4));
   return pointer_to(p, bc_named_type(p, bc_operand(p, &array.record, 1)));
}

static void print_terminator(struct bc_printer *p, struct gir_text *line)
{
   if (p->item->code == BC_INSTR_RETURN)
      gir_text_printf(line, "ret %s", p->item->count ? typed(p, 0) : "void");
   else if (p->item->count == 1)
      gir_text_printf(line, "br label %%b%" PRIu64, operand(p, 0));
   else
      gir_text_printf(line, "br %s, label %%b%" PRIu64 ", label %%b%" PRIu64, typed(p, 2),
                      operand(p, 0), operand(p, 1));
   p->block_is_open = false;
}

static struct bc_named_type print_line(struct bc_printer *p, struct gir_text *line)
{
   struct bc_named_type type = { "void" };
   switch (p->item->code) {
   case BC_INSTR_BINARY: return print_binary(p, line);
   case BC_INSTR_PHI: return print_phi(p, line);
   case BC_INSTR_CALL: return print_call(p, line);
   case BC_INSTR_ELEMENT: return print_element(p, line);
   case BC_INSTR_CAST:
      gir_text_printf(line, "%s %s to %s", WORD_AT(p, 2, casts), typed(p, 0), type_at(p, 1).name);
      return type_at(p, 1);
   case BC_INSTR_COMPARE:
      gir_text_printf(line, "%s%s %s %s, %s", operand(p, 2) < BC_EQ ? "fcmp" : "icmp",
                      p->item->count > 3 ? " fast" : "", WORD_AT(p, 2, predicates), typed(p, 0),
                      value_at(p, 1).name);
      return (struct bc_named_type){ "i1" };
   case BC_INSTR_SELECT:
      gir_text_printf(line, "select %s, %s, %s", typed(p, 2), typed(p, 0), typed(p, 1));
      return value_at(p, 0).type;
   case BC_INSTR_EXTRACT:
      gir_text_printf(line, "extractvalue %s, %" PRIu64, typed(p, 0), operand(p, 1));
      type = value_at(p, 0).type;
      return bc_named_type(p, bc_operand(p, &type.record, 1 + operand(p, 1)));
   case BC_INSTR_ALLOCA:
      gir_text_printf(line, "alloca %s, align %u", type_at(p, 0).name, alignment_at(p, 3));
      return pointer_to(p, type_at(p, 0));
   case BC_INSTR_LOAD:
      gir_text_printf(line, "load %s, %s, align %u", type_at(p, 1).name, typed(p, 0),
                      alignment_at(p, 2));
      return type_at(p, 1);
   case BC_INSTR_STORE:
      gir_text_printf(line, "store %s, %s, align %u", typed(p, 1), typed(p, 0), alignment_at(p, 2));
      return type;
   case BC_INSTR_RETURN:
   case BC_INSTR_BRANCH: print_terminator(p, line); return type;
   default: bc_expect(p, false, "is an instruction that cannot be listed"); return type;
   }
}

void bc_print_instr(struct bc_printer *p)
{
   if (!p->block_is_open)
      gir_text_printf(p->out, "b%u:\n", p->block++);
   p->block_is_open = true;

   struct gir_text line = { p->out->arena };
   struct bc_named_type type = print_line(p, &line);
   if (strcmp(type.name, "void") == 0) {
      gir_text_printf(p->out, "  %s\n", gir_text_string(&line));
      return;
   }
   struct bc_named_value result = { result_name(p, p->values.count), type };
   *GIR_PUSH(p->out->arena, p->values) = result;
   gir_text_printf(p->out, "  %s = %s\n", result.name, gir_text_string(&line));
}
