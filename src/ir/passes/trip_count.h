/* How often a loop runs. */
#pragma once

#include "ir/rewrite.h"

/* Returns how many times the loop's body starts at most, or 0 if that is unknown or above `limit`.
 * With `rewritten`, all before the loop has been rewritten, and may have become constant. */
uint32_t gir_trip_count(const struct gir_rewriter *rw, gir_def loop, bool rewritten,
                        uint32_t limit);
