/* Vertex fetch. A vertex whose value is not wholly inside its buffer reads (0, 0, 0, 1). */
#pragma once

#include "pipe/common/vertex/row.h"

#include <gallite/pipe.h>

struct vertex_stream {
   const uint8_t *data; /* the value of record 0; need not be aligned */
   size_t size;         /* from there to the end of the buffer */
   uint32_t stride;
   struct gallite_vertex_element element; /* valid; its buffer and offset are not read */
};

/* In bytes. */
unsigned vertex_element_size(const struct gallite_vertex_element *element);

/* Converts up to a batch of records to floats. */
void vertex_fetch(const struct vertex_stream *stream, const uint32_t *records, unsigned count,
                  vertex_row lanes[4]);
