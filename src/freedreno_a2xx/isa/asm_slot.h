/* Parses ALU and fetch instructions, from after their `serialize` and `if` to before their braces.
 */
#pragma once

#include "freedreno_a2xx/isa/isa.h"
#include "isa/scan.h"

/* These give false, having taken nothing, if no such instruction comes next. */
bool a2xx_accept_alu(struct isa_scanner *s, struct a2xx_alu *alu);
bool a2xx_accept_fetch(struct isa_scanner *s, struct a2xx_fetch *fetch);

/* The code of the name that comes next, or -1. */
int a2xx_accept_op(struct isa_scanner *s, const struct a2xx_op_info *ops, unsigned count);
