/* A control shader's effects on memory. They all happen in the patch function, which runs last. */
#pragma once

#include "ir/rewrite.h"

/* A store to a buffer or image, or an atomic. */
bool dxil_writes_memory(const struct gir_instr *instr);

/* Fails if the control points need such an effect, or could see it. `needed` is by def. */
bool dxil_check_points_precede_effects(const struct gir_rewriter *rw, const uint16_t *needed);
