/* Prints ALU and fetch instructions, from their `if` to before their braces. */
#pragma once

#include "freedreno_a2xx/isa/isa.h"
#include "util/text.h"

void a2xx_print_alu(struct gir_text *out, const struct a2xx_alu *alu);
void a2xx_print_fetch(struct gir_text *out, const struct a2xx_fetch *fetch);
