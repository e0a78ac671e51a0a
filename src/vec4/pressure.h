/* How many lanes an order keeps live. `live` is scratch space, by value, and starts as zeros. */
#pragma once

#include "vec4/program.h"

/* Of the block's own results, and of what it reads. */
int v4_peak_pressure(uint8_t *live, struct v4_op **ops, uint32_t count);

/* Reorders `ops` into `ordered`, and gives the new peak. An operation goes out of turn only to save
 * more than `margin` lanes. */
int v4_order_backward(struct gir_arena *arena, uint8_t *live, struct v4_op **ops, uint32_t count,
                      int margin, struct v4_op **ordered);
