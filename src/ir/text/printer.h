/* What print.c, which writes declarations, shares with print_instr.c. */
#pragma once

#include "ir/text/scan.h"
#include "ir/text/text.h"

struct gir_printer {
   const struct gir_shader *shader;
   unsigned options; /* enum gir_print_option */
   struct gir_text text;

   /* A label is the name, where that is a unique word, and otherwise the index. */
   const char **variable_labels, **function_labels;
   uint32_t *struct_numbers; /* by type */
};

#define GIR_PUT(p, ...) gir_text_printf(&(p)->text, __VA_ARGS__)

void gir_print_shape(struct gir_printer *p, unsigned num_components, unsigned bit_size);
void gir_print_mask(struct gir_printer *p, const struct gir_words *words, unsigned mask,
                    const char *first, const char *between);
void gir_print_type(struct gir_printer *p, gir_type_id id);
void gir_print_place(struct gir_printer *p, uint32_t loc);
void gir_print_impl(struct gir_printer *p, const struct gir_impl *impl);
