/* For passes that let an operation take over the work of the one that writes its source. */
#pragma once

#include "freedreno_a2xx/compiler/steps.h"

/* That writer, if it is in the block and nothing forbids that; else NULL. */
static inline struct v4_op *a2xx_open_writer(const struct v4_operand *src, uint32_t block)
{
   struct v4_op *writer = v4_sole_writer(src, block);
   return writer && writer->kind == V4_ALU && !writer->outmod && !writer->exact && !src->abs
             ? writer
             : NULL;
}

/* An operand of a writer, as the `lanes` of an operation would have it that read it through `via`.
 * It counts as another read. */
static inline struct v4_operand a2xx_seen_through(struct v4_operand operand,
                                                  const struct v4_operand *via, unsigned lanes)
{
   operand.swizzle = v4_compose(operand.swizzle, via->swizzle);
   operand.reads = v4_picked(operand.swizzle, lanes);
   operand.value->num_reads++;
   return operand;
}

/* The same, with the sign of `via` too. */
static inline struct v4_operand a2xx_signed_through(struct v4_operand operand,
                                                    const struct v4_operand *via, unsigned lanes)
{
   operand.neg = operand.neg != via->neg;
   return a2xx_seen_through(operand, via, lanes);
}
