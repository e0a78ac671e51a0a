/* Says which vertices of a draw make each of its primitives. */
#pragma once

#include <stdint.h>

enum model_topology {
   MODEL_POINTS,
   MODEL_LINES,
   MODEL_LINE_STRIP,
   MODEL_LINE_LOOP,
   MODEL_TRIANGLES,
   MODEL_TRIANGLE_STRIP,
   MODEL_TRIANGLE_FAN, /* polygons too */
   MODEL_QUADS,        /* two triangles each */
   MODEL_QUAD_STRIP,
   MODEL_RECTANGLES, /* three vertices each */
};

/* An incomplete primitive at the end is not counted. */
uint32_t model_primitive_count(enum model_topology topology, uint32_t vertex_count);

/* Gives how many vertices it has, and repeats the first to make three. Strips keep their winding.
 */
unsigned model_assemble(enum model_topology topology, uint32_t vertex_count, uint32_t primitive,
                        uint32_t vertices[3]);
