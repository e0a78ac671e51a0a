/* Reads bitcode as a flat list of records. Any bytes are safe to read. */
#pragma once

#include "dxil_tess/bitcode/format.h"
#include "util/diag.h"

/* A record with this code stands for the end of its block. */
#define BC_BLOCK_ENDS UINT32_MAX

struct bc_item {
   uint32_t block, code;
   const uint64_t *operands;
   uint32_t count;
   uint32_t word; /* where it starts in the file */
};

typedef GIR_ARRAY(struct bc_item) bc_items;

/* `place` is that of the first byte. Returns false after an error. */
bool bc_read(struct gir_arena *arena, struct gir_diag *diag, struct gir_place place,
             const uint8_t *bytes, size_t size, bc_items *items);

/* Appends the module as LLVM's text (print.c). It knows the records that DXIL's operations need.
 * `callees` names a call by its first argument, in a comment. */
bool bc_print(struct gir_text *out, struct gir_diag *diag, struct gir_place place,
              const bc_items *items, const char *const *callees, uint32_t num_callees);
