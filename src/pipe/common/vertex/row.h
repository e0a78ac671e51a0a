/* The unit of work: one 32-bit lane of each vertex in a batch. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { VERTEX_BATCH = 64, VERTEX_GROUP = 8 };

typedef uint32_t vertex_row[VERTEX_BATCH];

/* Visits the first `count` vertices, rounded up to a whole group. Compilers vectorise such a loop
 * even at -O2, since it needs no scalar tail. */
#define vertex_for_each(i, count)                                                              \
   for (size_t i = 0,                                                                          \
               i##_end = (size_t)(((count) + VERTEX_GROUP - 1) / VERTEX_GROUP) * VERTEX_GROUP; \
        i < i##_end; i++)

static inline void vertex_fill(uint32_t *row, uint32_t bits, unsigned count)
{
   vertex_for_each (i, count)
      row[i] = bits;
}
