#include "pipe/common/primitives/assemble.h"

#include <string.h>

enum { ALL_EDGES = 7 };

/* The elements between two restarts. */
struct run {
   const struct prim_elements *elements;
   uint32_t start, count;
   bool first_provokes;
   void (*take)(void *data, const struct prim_primitive *primitive);
   void *data;
};

static inline uint32_t index_at(const struct prim_elements *elements, uint32_t i)
{
   const uint8_t *bytes = elements->indices;
   uint16_t narrow;
   uint32_t wide;
   switch (bytes ? elements->index_size : 0) {
   case 1: return bytes[i];
   case 2: memcpy(&narrow, bytes + 2 * (size_t)i, sizeof(narrow)); return narrow;
   case 4: memcpy(&wide, bytes + 4 * (size_t)i, sizeof(wide)); return wide;
   default: return i;
   }
}

static inline bool is_restart(const struct prim_elements *elements, uint32_t i)
{
   return elements->restarts && elements->indices &&
          index_at(elements, i) == elements->restart_index;
}

static inline uint32_t vertex_at(const struct run *run, uint32_t i)
{
   return index_at(run->elements, run->start + i) + run->elements->bias;
}

static void line(const struct run *run, uint32_t from, uint32_t to, bool continues)
{
   struct prim_primitive line = { { vertex_at(run, from), vertex_at(run, to) },
                                  .continues = continues };
   line.provoking = line.vertices[!run->first_provokes];
   run->take(run->data, &line);
}

static inline void triangle(const struct run *run, uint32_t a, uint32_t b, uint32_t c,
                            uint32_t provoking, unsigned outline)
{
   enum gallite_primitive mode = run->elements->mode;
   run->take(run->data, &(struct prim_primitive){
                           { vertex_at(run, a), vertex_at(run, b), vertex_at(run, c) },
                           vertex_at(run, provoking),
                           outline,
                           .follows_flags = mode == GALLITE_TRIANGLES || mode == GALLITE_QUADS ||
                                            mode == GALLITE_POLYGON,
                        });
}

static void quad(const struct run *run, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
   uint32_t provoking = run->first_provokes ? a : a + 3;
   triangle(run, a, b, d, provoking, 1 | 4);
   triangle(run, b, c, d, provoking, 1 | 2);
}

static void assemble_run(const struct run *run)
{
   uint32_t count = run->count, i = 0;
   bool first = run->first_provokes;
   switch (run->elements->mode) {
   case GALLITE_POINTS:
      for (; i < count; i++)
         run->take(run->data, &(struct prim_primitive){ { vertex_at(run, i) }, vertex_at(run, i) });
      break;
   case GALLITE_LINES:
      for (; count - i >= 2; i += 2)
         line(run, i, i + 1, false);
      break;
   case GALLITE_LINE_LOOP:
   case GALLITE_LINE_STRIP:
      for (; count - i >= 2; i++)
         line(run, i, i + 1, i > 0);
      if (i && run->elements->mode == GALLITE_LINE_LOOP)
         line(run, i, 0, true);
      break;
   case GALLITE_TRIANGLES:
      for (; count - i >= 3; i += 3)
         triangle(run, i, i + 1, i + 2, first ? i : i + 2, ALL_EDGES);
      break;
   case GALLITE_TRIANGLE_STRIP:
      for (; count - i >= 3; i++)
         triangle(run, i + i % 2, i + 1 - i % 2, i + 2, first ? i : i + 2, ALL_EDGES);
      break;
   case GALLITE_TRIANGLE_FAN:
      for (; count - i >= 3; i++)
         triangle(run, 0, i + 1, i + 2, first ? i + 1 : i + 2, ALL_EDGES);
      break;
   case GALLITE_QUADS:
      for (; count - i >= 4; i += 4)
         quad(run, i, i + 1, i + 2, i + 3);
      break;
   case GALLITE_QUAD_STRIP:
      for (; count - i >= 4; i += 2)
         quad(run, i, i + 1, i + 3, i + 2);
      break;
   case GALLITE_POLYGON:
      for (; count - i >= 3; i++)
         triangle(run, 0, i + 1, i + 2, 0, (i == 0 ? 1 : 0) | 2 | (count - i == 3 ? 4 : 0));
      break;
   default: break;
   }
}

unsigned prim_vertices_each(enum gallite_primitive mode)
{
   switch (mode) {
   case GALLITE_POINTS: return 1;
   case GALLITE_LINES:
   case GALLITE_LINE_LOOP:
   case GALLITE_LINE_STRIP: return 2;
   default: return 3;
   }
}

void prim_assemble(const struct prim_elements *elements, bool first_provokes,
                   void (*take)(void *data, const struct prim_primitive *primitive), void *data)
{
   struct run run = { elements, .first_provokes = first_provokes, .take = take, .data = data };
   for (uint32_t i = 0; elements->restarts && i < elements->count; i++) {
      if (is_restart(elements, i)) {
         run.count = i - run.start;
         assemble_run(&run);
         run.start = i + 1;
      }
   }
   run.count = elements->count - run.start;
   assemble_run(&run);
}

bool prim_vertex_range(const struct prim_elements *elements, uint32_t *least, uint32_t *greatest)
{
   uint32_t low = UINT32_MAX, high = 0;
   for (uint32_t i = 0; i < elements->count; i++) {
      if (is_restart(elements, i))
         continue;
      uint32_t vertex = index_at(elements, i) + elements->bias;
      low = vertex < low ? vertex : low;
      high = vertex > high ? vertex : high;
   }
   *least = low;
   *greatest = high;
   return low <= high;
}
