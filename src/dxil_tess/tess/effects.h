/* A control shader's effects on memory, and what may notice them. `needed` is by def. */
#pragma once

#include "ir/rewrite.h"

/* A store to a buffer or image, or an atomic. */
bool dxil_writes_memory(const struct gir_instr *instr);

/* The first needed instruction that is an atomic, or that reads what the shader may have written by
 * then; with `ever`, what it may write at all. 0 if there is none. */
gir_def dxil_find_observer(const struct gir_rewriter *rw, const uint16_t *needed, bool ever);

/* Whether a barrier may come between two needed accesses to memory that the shader writes. */
bool dxil_barrier_orders_memory(const struct gir_rewriter *rw, const uint16_t *needed);
