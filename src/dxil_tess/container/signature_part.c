/* The parts ISG1, OSG1 and PSG1: a record for each row of each element. */
#include "dxil_tess/container/parts.h"

enum { TRIANGLE_CODES = 2, LINE_DENSITY = 16, LINE_DETAIL = 15 };

static uint32_t code_of(const struct dxil_element *element, uint32_t row, enum dxil_domain domain)
{
   uint32_t code = dxil_system_infos[element->system].code;
   if (!dxil_holds_levels(element) || domain == DXIL_QUADS)
      return code;
   return domain == DXIL_TRIANGLES ? code + TRIANGLE_CODES : row ? LINE_DETAIL : LINE_DENSITY;
}

/* Equal names are stored once. */
static uint32_t add_name(struct gir_text *names, const char *name)
{
   uint32_t at = 0;
   while (at < names->chars.count && strcmp(names->chars.items + at, name) != 0)
      at += strlen(names->chars.items + at) + 1;
   if (at == names->chars.count)
      gir_text_append(names, name, strlen(name) + 1);
   return at;
}

/* Rows are in the order of registers, then of names, and then of elements. */
static void insert(struct dxil_row *rows, uint32_t count, struct dxil_row row)
{
   for (; count && (rows[count - 1].row > row.row ||
                    (rows[count - 1].row == row.row && rows[count - 1].name > row.name));
        count--)
      rows[count] = rows[count - 1];
   rows[count] = row;
}

void dxil_write_signature(struct gir_text *out, const dxil_signature *signature, bool is_input,
                          enum dxil_domain domain)
{
   uint32_t num_rows = 0, count = 0, first_row = 2 * sizeof(uint32_t);
   for (uint32_t i = 0; i < signature->count; i++)
      num_rows += signature->items[i].shape.rows;

   struct dxil_row *rows = GIR_NEW_UNSET(out->arena, struct dxil_row, num_rows);
   struct gir_text names = { out->arena };
   for (uint32_t i = 0; i < signature->count; i++) {
      const struct dxil_element *element = &signature->items[i];
      unsigned column = GIR_MAX(element->column, 0), used = element->used << column;
      uint32_t name =
         first_row + num_rows * sizeof(*rows) + add_name(&names, dxil_element_name(element));
      for (uint32_t row = 0; row < element->shape.rows; row++) {
         insert(rows, count++,
                (struct dxil_row){
                   .name = name,
                   .index = element->index + row,
                   .code = code_of(element, row, domain),
                   .type = dxil_row_type_of(element->shape.scalar),
                   .row = element->row + row,
                   .columns = gir_mask(element->shape.columns) << column,
                   .uses = is_input ? used : ~used & 0xf,
                });
      }
   }

   dxil_append_word(out, num_rows);
   dxil_append_word(out, first_row);
   gir_text_append(out, (const char *)rows, num_rows * sizeof(*rows));
   gir_text_append(out, gir_text_string(&names), names.chars.count);
   dxil_pad(out);
}
