/* A container as text: its module in LLVM's syntax, after comments that give its signatures and
 * bindings. Any bytes are safe to read. */
#pragma once

#include "util/diag.h"

bool dxil_list(struct gir_text *out, struct gir_diag *diag, const char *file, const void *bytes,
               size_t size);
