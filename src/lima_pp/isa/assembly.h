/* Machine code to text and back, without loss. docs/mali400-isa.md gives the syntax. */
#pragma once

#include "lima_pp/isa/isa.h"

/* Appends to `out`. Fails only on what pp_decode_program() refuses. */
bool pp_disassemble(struct isa_code code, struct gir_text *out, struct gir_diag *diag);

/* Gives instructions that are laid out and ready to encode. Stops at the first error. */
bool pp_parse(struct isa_source source, struct gir_arena *arena, struct pp_program *program,
              struct gir_diag *diag);
bool pp_assemble(struct isa_source source, struct gir_arena *arena, struct isa_code *code,
                 struct gir_diag *diag);
