/* Rewrites a function so that one invocation does the work of a whole patch. */
#pragma once

#include "ir/rewrite.h"

/* Stands for gir_rewrite_all(). It takes barriers, registers and the invocation's id; the
 * rewriter's hook sees all else, and must give the outputs shadows. A barrier counts even if it is
 * not live. The new code has derefs. `num_invocations` is at most 32. */
void dxil_rewrite_serially(struct gir_rewriter *rw, uint32_t num_invocations);
