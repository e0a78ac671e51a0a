/* Vertex fetch. A vertex whose record is not wholly inside its buffer reads (0, 0, 0, 1). */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct vertex_stream {
   const uint8_t *data; /* record 0; need not be aligned */
   size_t size;         /* from there to the end of the buffer */
   uint32_t stride;
   uint32_t divisor; /* 0: a record for each vertex; else one for so many instances */
   unsigned format;  /* of include/gallite/pipe.h */
};
