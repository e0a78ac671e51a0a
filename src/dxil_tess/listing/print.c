/* Prints a module in three sweeps: its target, its types and functions, and its metadata. */
#include "dxil_tess/listing/printer.h"
#include "util/bits.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

/* A name may be built from others, and must not double with each. */
enum { MAX_NAME_LENGTH = 2048, IS_DECLARED = 2, ATTRIBUTE_LIST = 4 };

struct module {
   struct bc_printer p;
   const char *pending_name; /* of the next struct or list of metadata */
   struct bc_named_type constant_type;
   GIR_ARRAY(const char *) groups, attributes, metadata;
   struct gir_text lists, nodes;
   uint32_t next_function, num_globals; /* the latter is 0 outside functions */
};

bool bc_expect(const struct bc_printer *p, bool holds, const char *fault)
{
   struct gir_place place = p->place;
   place.word = p->item->word;
   if (!holds && !p->diag->error)
      gir_fail(p->diag, place, GALLITE_ERROR_UNSUPPORTED, "record %u of block %u %s", p->item->code,
               p->item->block, fault);
   return holds;
}

uint64_t bc_operand(const struct bc_printer *p, const struct bc_item *item, uint64_t index)
{
   return bc_expect(p, index < item->count, "lacks an operand") ? item->operands[index] : 0;
}

struct bc_named_type bc_named_type(const struct bc_printer *p, uint64_t id)
{
   return bc_expect(p, id < p->types.count, "names no earlier type") ? p->types.items[id]
                                                                     : (struct bc_named_type){ "" };
}

struct bc_named_value bc_named_value(const struct bc_printer *p, uint64_t id)
{
   return bc_expect(p, id < p->values.count, "names no earlier value")
             ? p->values.items[id]
             : (struct bc_named_value){ "", { "" } };
}

const char *bc_format(const struct bc_printer *p, const char *format, ...)
{
   struct gir_text text = { p->out->arena };
   va_list args;
   va_start(args, format);
   gir_text_vprintf(&text, format, args);
   va_end(args);
   return bc_expect(p, text.chars.count < MAX_NAME_LENGTH, "is too long") ? text.chars.items : "";
}

static uint64_t operand(const struct bc_printer *p, uint32_t index)
{
   return bc_operand(p, p->item, index);
}

/* The operands from `first` on as characters, in quotes unless they may and can go without. */
static const char *spell(const struct bc_printer *p, uint32_t first, bool may_be_bare)
{
   struct gir_text text = { p->out->arena };
   for (uint32_t i = first; i < p->item->count; i++) {
      uint8_t c = p->item->operands[i];
      bool is_plain = c >= ' ' && c <= '~' && c != '"' && c != '\\';
      gir_text_printf(&text, is_plain ? "%c" : "\\%02X", c);
      may_be_bare &= is_plain && (isalnum(c) || c == '.' || c == '_');
   }
   return bc_format(p, may_be_bare ? "%s" : "\"%s\"", gir_text_string(&text));
}

static const char *list_types(const struct bc_printer *p, const struct bc_item *item,
                              uint32_t first)
{
   const char *list = "";
   for (uint32_t i = first; i < item->count && !p->diag->error; i++)
      list = bc_format(p, "%s%s%s", list, i > first ? ", " : "",
                       bc_named_type(p, item->operands[i]).name);
   return list;
}

/* ---- Types and constants ---- */

static const char *name_type(const struct module *m)
{
   enum { LABEL = 5, METADATA = 16 };
   const struct bc_printer *p = &m->p;
   switch (p->item->code) {
   case BC_TYPE_VOID: return "void";
   case BC_TYPE_FLOAT: return "float";
   case BC_TYPE_DOUBLE: return "double";
   case LABEL: return "label";
   case METADATA: return "metadata";
   case BC_TYPE_INTEGER: return bc_format(p, "i%" PRIu64, operand(p, 0));
   case BC_TYPE_POINTER: return bc_format(p, "%s*", bc_named_type(p, operand(p, 0)).name);
   case BC_TYPE_ARRAY:
   case BC_TYPE_VECTOR:
      return bc_format(p,
                       p->item->code == BC_TYPE_ARRAY ? "[%" PRIu64 " x %s]" : "<%" PRIu64 " x %s>",
                       operand(p, 0), bc_named_type(p, operand(p, 1)).name);
   case BC_TYPE_STRUCT:
      gir_text_printf(p->out, "%%%s = type { %s }\n", m->pending_name, list_types(p, p->item, 1));
      return bc_format(p, "%%%s", m->pending_name);
   case BC_TYPE_FUNCTION:
      return bc_format(p, "%s (%s)", bc_named_type(p, operand(p, 1)).name,
                       list_types(p, p->item, 2));
   default: bc_expect(p, false, "is a type that cannot be listed"); return "";
   }
}

static void add_type(struct module *m)
{
   struct bc_printer *p = &m->p;
   if (p->item->code == BC_TYPE_NAME) {
      m->pending_name = spell(p, 0, true);
   } else if (p->item->code != BC_TYPE_COUNT) {
      struct bc_named_type type = { name_type(m), *p->item };
      *GIR_PUSH(p->out->arena, p->types) = type;
   }
}

/* LLVM wants a point, and every digit of a float's value as a double. */
static const char *name_float(const struct bc_printer *p, uint64_t bits, bool is_double)
{
   double value = gir_bits_float(bits);
   if (is_double)
      memcpy(&value, &bits, sizeof(value));
   memcpy(&bits, &value, sizeof(bits));
   if (!isfinite(value))
      return bc_format(p, "0x%016" PRIX64, bits);

   const char *digits = bc_format(p, "%.17g", value);
   int length = (int)strcspn(digits, ".e");
   return digits[length] == '.' ? digits
                                : bc_format(p, "%.*s.0%s", length, digits, digits + length);
}

static const char *name_scalar(const struct bc_printer *p, struct bc_named_type type, uint64_t bits)
{
   if (type.record.code == BC_TYPE_FLOAT || type.record.code == BC_TYPE_DOUBLE)
      return name_float(p, bits, type.record.code == BC_TYPE_DOUBLE);
   if (type.record.code != BC_TYPE_INTEGER)
      return type.record.code == BC_TYPE_POINTER ? "null" : "zeroinitializer";
   return strcmp(type.name, "i1") == 0 ? (bits ? "true" : "false")
                                       : bc_format(p, "%" PRId64, (int64_t)bits);
}

static const char *name_constant(const struct bc_printer *p, struct bc_named_type type)
{
   switch (p->item->code) {
   case BC_CONSTANT_UNDEF: return "undef";
   case BC_CONSTANT_ZERO: return name_scalar(p, type, 0);
   case BC_CONSTANT_INTEGER: return name_scalar(p, type, bc_signed(operand(p, 0)));
   case BC_CONSTANT_FLOAT: return name_scalar(p, type, operand(p, 0));
   case BC_CONSTANT_DATA: break;
   default: bc_expect(p, false, "is a constant that cannot be listed"); return "";
   }

   struct bc_named_type element = bc_named_type(p, bc_operand(p, &type.record, 1));
   const char *list = "";
   for (uint32_t i = 0; i < p->item->count && !p->diag->error; i++)
      list = bc_format(p, "%s%s%s %s", list, i ? ", " : "", element.name,
                       name_scalar(p, element, operand(p, i)));
   return bc_format(p, "[%s]", list);
}

static void add_constant(struct module *m)
{
   struct bc_printer *p = &m->p;
   if (p->item->code == BC_CONSTANT_TYPE) {
      m->constant_type = bc_named_type(p, operand(p, 0));
      return;
   }
   struct bc_named_value constant = { name_constant(p, m->constant_type), m->constant_type };
   *GIR_PUSH(p->out->arena, p->values) = constant;
   p->first_result = p->values.count;
}

/* ---- Functions ---- */

static void add_attribute_group(struct module *m)
{
   const char *names = "";
   for (uint32_t i = 3; i < m->p.item->count; i += 2) {
      uint64_t key = operand(&m->p, i);
      names = bc_format(&m->p, "%s%s", names,
                        key == BC_NO_UNWIND      ? " nounwind"
                        : key == BC_READ_NONE    ? " readnone"
                        : key == BC_READ_ONLY    ? " readonly"
                        : key == BC_NO_DUPLICATE ? " noduplicate"
                                                 : "");
   }
   *GIR_PUSH(m->p.out->arena, m->groups) = names;
}

static void add_attribute_list(struct module *m)
{
   uint64_t group = operand(&m->p, 0) - 1;
   const char *names = group < m->groups.count ? m->groups.items[group] : "";
   *GIR_PUSH(m->p.out->arena, m->attributes) = names;
}

static void add_global(struct bc_printer *p)
{
   bc_expect(p, p->item->code != BC_MODULE_GLOBAL, "is a global variable, which cannot be listed");
   if (p->item->code == BC_MODULE_FUNCTION) {
      struct bc_named_value function = { "@unnamed", bc_named_type(p, operand(p, 0)), p->item };
      *GIR_PUSH(p->out->arena, p->values) = function;
   }
}

static void add_symbol(const struct bc_printer *p)
{
   if (bc_named_value(p, operand(p, 0)).function)
      p->values.items[operand(p, 0)].name = bc_format(p, "@%s", spell(p, 1, true));
}

static bool is_function(const struct bc_printer *p, uint32_t id, bool declared)
{
   const struct bc_item *record = p->values.items[id].function;
   return record && (bc_operand(p, record, IS_DECLARED) != 0) == declared;
}

static void print_head(const struct module *m, const char *keyword, uint32_t id)
{
   const struct bc_printer *p = &m->p;
   const struct bc_named_value *function = &p->values.items[id];
   const struct bc_item *type = &function->type.record;
   uint64_t list = bc_operand(p, function->function, ATTRIBUTE_LIST) - 1;
   gir_text_printf(p->out, "\n%s %s %s(%s)%s", keyword,
                   bc_named_type(p, bc_operand(p, type, 1)).name, function->name,
                   list_types(p, type, 2),
                   list < m->attributes.count ? m->attributes.items[list] : "");
}

static void add_to_body(struct module *m)
{
   struct bc_printer *p = &m->p;
   if (p->item->code == BC_INSTR_BLOCK_COUNT) {
      while (m->next_function < p->values.count && !is_function(p, m->next_function, false))
         m->next_function++;
      if (!bc_expect(p, m->next_function < p->values.count && !m->num_globals, "has no function"))
         return;
      print_head(m, "define", m->next_function++);
      gir_text_printf(p->out, " {\n");
      p->first_result = m->num_globals = p->values.count;
      p->block = 0;
   } else if (!bc_expect(p, m->num_globals, "is in no function")) {
      return;
   } else if (p->item->code == BC_BLOCK_ENDS) {
      gir_text_printf(p->out, "}\n");
      p->values.count = m->num_globals;
      m->num_globals = 0;
   } else {
      bc_print_instr(p);
   }
}

/* ---- Metadata. It names functions, whose own names come after it. ---- */

static void print_items(struct module *m, struct gir_text *out, unsigned bias)
{
   gir_text_printf(out, "!{");
   for (uint32_t i = 0; i < m->p.item->count; i++) {
      uint64_t id = operand(&m->p, i) - bias;
      gir_text_printf(out, "%s", i ? ", " : "");
      if (id == UINT64_MAX)
         gir_text_printf(out, "null");
      else if (id < m->metadata.count && m->metadata.items[id])
         gir_text_printf(out, "%s", m->metadata.items[id]);
      else
         gir_text_printf(out, "!%" PRIu64, id);
   }
   gir_text_printf(out, "}\n");
}

static void add_metadata(struct module *m)
{
   const struct bc_printer *p = &m->p;
   const char *name = NULL;
   switch (p->item->block == BC_BLOCK_METADATA ? p->item->code : BC_BLOCK_ENDS) {
   case BC_METADATA_STRING: name = bc_format(p, "!%s", spell(p, 0, false)); break;
   case BC_METADATA_VALUE:
      name = bc_format(p, "%s %s", bc_named_type(p, operand(p, 0)).name,
                       bc_named_value(p, operand(p, 1)).name);
      break;
   case BC_METADATA_NODE:
   case BC_METADATA_DISTINCT_NODE:
      gir_text_printf(&m->nodes, "!%u = %s", m->metadata.count,
                      p->item->code == BC_METADATA_NODE ? "" : "distinct ");
      print_items(m, &m->nodes, 1);
      break;
   case BC_METADATA_NAME: gir_text_printf(&m->lists, "!%s = ", spell(p, 0, true)); return;
   case BC_METADATA_LIST: print_items(m, &m->lists, 0); return;
   default: return;
   }
   *GIR_PUSH(p->out->arena, m->metadata) = name;
}

static void add_target(struct module *m)
{
   const struct bc_item *item = m->p.item;
   if (item->block == BC_BLOCK_MODULE &&
       (item->code == BC_MODULE_TRIPLE || item->code == BC_MODULE_LAYOUT)) {
      gir_text_printf(m->p.out, "target %s = %s\n",
                      item->code == BC_MODULE_TRIPLE ? "triple" : "datalayout",
                      spell(&m->p, 0, false));
   }
}

static void add_item(struct module *m)
{
   const struct bc_item *item = m->p.item;
   if (item->code == BC_BLOCK_ENDS && item->block != BC_BLOCK_FUNCTION)
      return;
   switch (item->block) {
   case BC_BLOCK_MODULE: add_global(&m->p); break;
   case BC_BLOCK_ATTRIBUTE_GROUPS: add_attribute_group(m); break;
   case BC_BLOCK_ATTRIBUTE_LISTS: add_attribute_list(m); break;
   case BC_BLOCK_TYPES: add_type(m); break;
   case BC_BLOCK_CONSTANTS: add_constant(m); break;
   case BC_BLOCK_FUNCTION: add_to_body(m); break;
   case BC_BLOCK_SYMBOLS:
      if (!m->num_globals)
         add_symbol(&m->p);
      break;
   default: break;
   }
}

static void sweep(struct module *m, const bc_items *items, void (*add)(struct module *m))
{
   for (uint32_t i = 0; i < items->count && !m->p.diag->error; i++) {
      m->p.item = &items->items[i];
      add(m);
   }
}

bool bc_print(struct gir_text *out, struct gir_diag *diag, struct gir_place place,
              const bc_items *items, const char *const *callees, uint32_t num_callees)
{
   struct module m = { { out, diag, place, callees, num_callees }, "unnamed", { "" } };
   m.lists.arena = m.nodes.arena = out->arena;
   sweep(&m, items, add_target);
   sweep(&m, items, add_item);
   for (uint32_t id = 0; id < m.p.values.count && !diag->error; id++) {
      if (is_function(&m.p, id, true))
         print_head(&m, "declare", id);
   }
   sweep(&m, items, add_metadata);
   gir_text_printf(out, "\n\n%s\n%s", gir_text_string(&m.lists), gir_text_string(&m.nodes));
   return !diag->error;
}
