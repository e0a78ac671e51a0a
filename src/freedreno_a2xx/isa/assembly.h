/* Machine code to text and back, without loss. docs/a2xx-isa.md gives the syntax. */
#pragma once

#include "isa/code.h"

/* Appends to `out`. Fails only on what a2xx_decode_program() refuses. */
bool a2xx_disassemble(struct isa_code code, struct gir_text *out, struct gir_diag *diag);

/* Stops at the first error. */
bool a2xx_assemble(struct isa_source source, struct gir_arena *arena, struct isa_code *code,
                   struct gir_diag *diag);
