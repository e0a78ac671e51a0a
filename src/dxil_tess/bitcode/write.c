/* Numbers a module's values and writes it as bitcode, without abbreviations. */
#include "dxil_tess/bitcode/module.h"
#include "util/bits.h"

#include <stdlib.h>

struct writer {
   const struct bc_module *m;
   GIR_ARRAY(uint32_t) words;
   uint64_t pending;
   unsigned num_pending;

   uint32_t *numbers; /* by value */
   uint32_t next_number;
};

/* ---- The stream ---- */

static inline void put_bits(struct writer *w, uint32_t bits, unsigned count)
{
   w->pending |= (uint64_t)bits << w->num_pending;
   w->num_pending += count;
   if (w->num_pending >= 32) {
      *GIR_PUSH(w->m->arena, w->words) = (uint32_t)w->pending;
      w->pending >>= 32;
      w->num_pending -= 32;
   }
}

static inline void put_chunks(struct writer *w, uint64_t number, unsigned width)
{
   const uint32_t more = 1u << (width - 1);
   for (; number >= more; number >>= width - 1)
      put_bits(w, number % more | more, width);
   put_bits(w, number, width);
}

static void put(struct writer *w, uint64_t operand)
{
   put_chunks(w, operand, BC_OPERAND_BITS);
}

static uint64_t with_sign_last(int64_t number)
{
   return number < 0 ? -(uint64_t)number << 1 | 1 : (uint64_t)number << 1;
}

static void pad(struct writer *w)
{
   put_bits(w, 0, -w->num_pending % 32);
}

/* Returns what close_block() needs. */
static uint32_t open_block(struct writer *w, enum bc_block block)
{
   put_bits(w, BC_OPEN_BLOCK, BC_ENTRY_BITS);
   put_chunks(w, block, BC_BLOCK_ID_BITS);
   put_chunks(w, BC_ENTRY_BITS, BC_ENTRY_WIDTH_BITS);
   pad(w);
   put_bits(w, 0, 32);
   return w->words.count;
}

static void close_block(struct writer *w, uint32_t start)
{
   put_bits(w, BC_END_BLOCK, BC_ENTRY_BITS);
   pad(w);
   w->words.items[start - 1] = w->words.count - start;
}

static void open_record(struct writer *w, enum bc_code code, uint32_t num_operands)
{
   put_bits(w, BC_RECORD, BC_ENTRY_BITS);
   put(w, code);
   put(w, num_operands);
}

static void put_numbers(struct writer *w, enum bc_code code, const uint32_t *numbers,
                        uint32_t count)
{
   open_record(w, code, count);
   for (uint32_t i = 0; i < count; i++)
      put(w, numbers[i]);
}

#define PUT_RECORD(w, code, ...) put_numbers(w, code, BC_COUNTED(uint32_t, __VA_ARGS__))

static void put_characters(struct writer *w, const char *text)
{
   while (*text)
      put(w, (unsigned char)*text++);
}

static void put_text(struct writer *w, enum bc_code code, const char *text)
{
   open_record(w, code, strlen(text));
   put_characters(w, text);
}

static uint64_t resolve(const struct writer *w, struct bc_operand operand)
{
   switch (operand.kind) {
   case BC_RELATIVE: return w->next_number - w->numbers[operand.value];
   case BC_SIGNED_RELATIVE:
      return with_sign_last((int64_t)w->next_number - w->numbers[operand.value]);
   case BC_ABSOLUTE: return w->numbers[operand.value];
   case BC_LABEL: return w->m->block_of.items[operand.value];
   default: return operand.value;
   }
}

static void put_records(struct writer *w, const bc_records *records)
{
   for (uint32_t i = 0; i < records->count; i++) {
      const struct bc_record *record = &records->items[i];
      open_record(w, record->code, record->num_operands);
      for (uint32_t j = 0; j < record->num_operands; j++)
         put(w, resolve(w, record->operands[j]));
      w->next_number += record->result != BC_NO_VALUE;
   }
}

/* ---- The module's parts ---- */

/* One group, and one list of just that group, for each effect. Both count from 1. */
static void put_attributes(struct writer *w)
{
   static const uint8_t attributes[BC_EFFECT_COUNT] = {
      [BC_READS] = BC_READ_ONLY,
      [BC_PURE] = BC_READ_NONE,
      [BC_SYNCHRONIZES] = BC_NO_DUPLICATE,
   };
   const uint32_t of_function = UINT32_MAX;

   uint32_t block = open_block(w, BC_BLOCK_ATTRIBUTE_GROUPS);
   for (uint32_t effect = 0; effect < BC_EFFECT_COUNT; effect++) {
      const uint32_t group[] = { effect + 1, of_function, 0, BC_NO_UNWIND, 0, attributes[effect] };
      put_numbers(w, BC_ATTRIBUTE_GROUP, group, attributes[effect] ? 6 : 4);
   }
   close_block(w, block);

   block = open_block(w, BC_BLOCK_ATTRIBUTE_LISTS);
   for (uint32_t effect = 0; effect < BC_EFFECT_COUNT; effect++)
      PUT_RECORD(w, BC_ATTRIBUTE_LIST, effect + 1);
   close_block(w, block);
}

static void put_types(struct writer *w)
{
   uint32_t block = open_block(w, BC_BLOCK_TYPES);
   PUT_RECORD(w, BC_TYPE_COUNT, w->m->types.count);
   for (bc_type i = 0; i < w->m->types.count; i++) {
      const struct bc_type_info *type = &w->m->types.items[i];
      if (type->name)
         put_text(w, BC_TYPE_NAME, type->name);
      put_numbers(w, type->code, type->operands, type->num_operands);
   }
   close_block(w, block);
}

static void put_declarations(struct writer *w)
{
   for (uint32_t i = 0; i < w->m->functions.count; i++) {
      const struct bc_function *function = w->m->functions.items[i];
      bool declared = !function->num_blocks;
      PUT_RECORD(w, BC_MODULE_FUNCTION, function->type, 0, declared, 0,
                 declared ? function->effect + 1 : 0, 0, 0, 0);
      w->numbers[function->value] = w->next_number++;
   }
}

static int compare_constants(const void *left, const void *right)
{
   const struct bc_value_info *a = *(const struct bc_value_info *const *)left;
   const struct bc_value_info *b = *(const struct bc_value_info *const *)right;
   if (a->type != b->type)
      return a->type < b->type ? -1 : 1;
   if (a->kind != b->kind)
      return a->kind < b->kind ? -1 : 1;
   return (a->bits > b->bits) - (a->bits < b->bits);
}

static void put_constant(struct writer *w, const struct bc_value_info *constant)
{
   if (constant->kind == BC_UNDEF || !constant->bits) {
      open_record(w, constant->kind == BC_UNDEF ? BC_CONSTANT_UNDEF : BC_CONSTANT_ZERO, 0);
   } else if (bc_is_float(constant->type)) {
      open_record(w, BC_CONSTANT_FLOAT, 1);
      put(w, constant->bits);
   } else {
      unsigned unused = 64 - bc_bit_size(constant->type);
      open_record(w, BC_CONSTANT_INTEGER, 1);
      put(w, with_sign_last((int64_t)(constant->bits << unused) >> unused));
   }
}

static void put_constants(struct writer *w)
{
   const struct bc_module *m = w->m;
   const struct bc_value_info **used =
      GIR_NEW_UNSET(m->arena, const struct bc_value_info *, m->num_constants);
   uint32_t count = 0;
   for (uint32_t i = 0; i <= m->constants_mask; i++) {
      if (m->values.items[m->constants[i]].used)
         used[count++] = &m->values.items[m->constants[i]];
   }
   qsort(used, count, sizeof(*used), compare_constants);

   uint32_t block = open_block(w, BC_BLOCK_CONSTANTS);
   for (uint32_t i = 0; i < count; i++) {
      if (i == 0 || used[i]->type != used[i - 1]->type)
         PUT_RECORD(w, BC_CONSTANT_TYPE, used[i]->type);
      put_constant(w, used[i]);
      w->numbers[used[i] - m->values.items] = w->next_number++;
   }
   close_block(w, block);
}

static void put_symbols(struct writer *w)
{
   uint32_t block = open_block(w, BC_BLOCK_SYMBOLS);
   for (uint32_t i = 0; i < w->m->functions.count; i++) {
      const char *name = w->m->functions.items[i]->name;
      open_record(w, BC_SYMBOL, 1 + strlen(name));
      put(w, i);
      put_characters(w, name);
   }
   close_block(w, block);
}

static uint32_t number_results(const struct writer *w, const bc_records *records, uint32_t next)
{
   for (uint32_t i = 0; i < records->count; i++) {
      if (records->items[i].result)
         w->numbers[records->items[i].result] = next++;
   }
   return next;
}

static void put_definition(struct writer *w, const struct bc_function *function)
{
   uint32_t first = w->next_number;
   number_results(w, &function->body, number_results(w, &function->prologue, first));

   uint32_t block = open_block(w, BC_BLOCK_FUNCTION);
   PUT_RECORD(w, BC_INSTR_BLOCK_COUNT, function->num_blocks);
   put_records(w, &function->prologue);
   put_records(w, &function->body);
   close_block(w, block);
   w->next_number = first;
}

const uint32_t *bc_write(const struct bc_module *m, uint32_t *num_words)
{
   struct writer w = { m, .numbers = GIR_NEW_UNSET(m->arena, uint32_t, m->values.count) };
   GIR_RESERVE(m->arena, w.words, 4 * (size_t)m->values.count);
   put_bits(&w, BC_MAGIC, 32);

   uint32_t module = open_block(&w, BC_BLOCK_MODULE);
   PUT_RECORD(&w, BC_MODULE_VERSION, 1);
   put_attributes(&w);
   put_types(&w);
   put_text(&w, BC_MODULE_TRIPLE, m->triple);
   put_text(&w, BC_MODULE_LAYOUT, m->layout);
   put_declarations(&w);
   put_constants(&w);

   uint32_t metadata = open_block(&w, BC_BLOCK_METADATA);
   put_records(&w, &m->metadata);
   close_block(&w, metadata);

   put_symbols(&w);
   for (uint32_t i = 0; i < m->functions.count; i++) {
      if (m->functions.items[i]->num_blocks)
         put_definition(&w, m->functions.items[i]);
   }
   close_block(&w, module);

   *num_words = w.words.count;
   return w.words.items;
}
