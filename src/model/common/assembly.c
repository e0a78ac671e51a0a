/* Primitive assembly, from one row for each topology. */
#include "model/common/assembly.h"

/* The first primitive takes `needs` vertices and each later one `step` more. */
static const struct {
   uint8_t corners, needs, step;
   uint8_t halves; /* 1 if each is split in two */
} shapes[] = {
   [MODEL_POINTS] = { 1, 1, 1 },        [MODEL_LINES] = { 2, 2, 2 },
   [MODEL_LINE_STRIP] = { 2, 2, 1 },    [MODEL_LINE_LOOP] = { 2, 2, 1 },
   [MODEL_TRIANGLES] = { 3, 3, 3 },     [MODEL_TRIANGLE_STRIP] = { 3, 3, 1 },
   [MODEL_TRIANGLE_FAN] = { 3, 3, 1 },  [MODEL_QUADS] = { 3, 4, 4, 1 },
   [MODEL_QUAD_STRIP] = { 3, 4, 2, 1 }, [MODEL_RECTANGLES] = { 3, 3, 3 },
};

uint32_t model_primitive_count(enum model_topology topology, uint32_t vertex_count)
{
   if (vertex_count < shapes[topology].needs)
      return 0;
   uint32_t count = (vertex_count - shapes[topology].needs) / shapes[topology].step + 1;
   return (count << shapes[topology].halves) + (topology == MODEL_LINE_LOOP);
}

unsigned model_assemble(enum model_topology topology, uint32_t vertex_count, uint32_t primitive,
                        uint32_t vertices[3])
{
   uint32_t first = (primitive >> shapes[topology].halves) * shapes[topology].step;
   unsigned corners = shapes[topology].corners, odd = primitive & 1;
   for (unsigned i = 0; i < 3; i++)
      vertices[i] = first + (i < corners ? i : 0);

   switch (topology) {
   case MODEL_LINE_LOOP: vertices[1] %= vertex_count; break;
   case MODEL_TRIANGLE_FAN: vertices[0] = 0; break;
   case MODEL_TRIANGLE_STRIP:
   case MODEL_QUAD_STRIP:
      vertices[0] = primitive + odd;
      vertices[1] = primitive + !odd;
      vertices[2] = primitive + 2;
      break;
   case MODEL_QUADS:
      vertices[1] += odd;
      vertices[2] += odd;
      break;
   default: break;
   }
   return corners;
}
