/* The state of bc_print(). Types and values are kept as the text that names them. */
#pragma once

#include "dxil_tess/listing/records.h"

struct bc_named_type {
   const char *name;
   struct bc_item record;
};

struct bc_named_value {
   const char *name;
   struct bc_named_type type; /* only its name, if no record states it */
   const struct bc_item *function;
};

struct bc_printer {
   struct gir_text *out;
   struct gir_diag *diag;
   struct gir_place place;
   const char *const *callees;
   uint32_t num_callees;

   const struct bc_item *item;
   GIR_ARRAY(struct bc_named_type) types;
   GIR_ARRAY(struct bc_named_value) values;

   /* Of the function under way. */
   uint32_t first_result, block;
   bool block_is_open;
};

/* These give something harmless after they have reported an error. */
bool bc_expect(const struct bc_printer *p, bool holds, const char *fault);
uint64_t bc_operand(const struct bc_printer *p, const struct bc_item *item, uint64_t index);
struct bc_named_type bc_named_type(const struct bc_printer *p, uint64_t id);
struct bc_named_value bc_named_value(const struct bc_printer *p, uint64_t id);
const char *bc_format(const struct bc_printer *p, const char *format, ...) GIR_PRINTF(2, 3);

static inline int64_t bc_signed(uint64_t operand)
{
   return operand == 1  ? INT64_MIN
          : operand & 1 ? -(int64_t)(operand >> 1)
                        : (int64_t)(operand >> 1);
}

void bc_print_instr(struct bc_printer *p);
