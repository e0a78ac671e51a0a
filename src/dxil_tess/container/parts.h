/* The parts that repeat the metadata for the runtime. The validator makes them anew and compares
 * the bytes, so nothing in them is a choice. */
#pragma once

#include "dxil_tess/container/format.h"
#include "dxil_tess/program.h"

#define DXIL_APPEND(out, item) gir_text_append(out, (const char *)&(item), sizeof(item))

static inline void dxil_append_word(struct gir_text *out, uint32_t word)
{
   DXIL_APPEND(out, word);
}

static inline void dxil_pad(struct gir_text *out)
{
   gir_text_append(out, "\0\0", -out->chars.count % sizeof(uint32_t));
}

static inline enum dxil_row_type dxil_row_type_of(enum gir_alu_type scalar)
{
   return scalar == GIR_FLOAT ? DXIL_ROW_FLOAT : scalar == GIR_INT ? DXIL_ROW_INT : DXIL_ROW_UINT;
}

void dxil_write_signature(struct gir_text *out, const dxil_signature *signature, bool is_input,
                          enum dxil_domain domain);
void dxil_write_summary(struct gir_text *out, const struct dxil_program *program);
