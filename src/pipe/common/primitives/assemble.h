/* Splits a draw of any mode into single points, lines or triangles. */
#pragma once

#include <gallite/pipe.h>
#include <stdbool.h>
#include <stdint.h>

/* Element i names the vertex indices[i] + bias, or i + bias if there are no indices. */
struct prim_elements {
   enum gallite_primitive mode;
   const void *indices; /* of any alignment */
   unsigned index_size; /* 1, 2 or 4 */
   uint32_t count;
   uint32_t bias; /* wraps around */
   bool restarts;
   uint32_t restart_index;
};

/* A triangle is wound as the first of its strip or fan is. */
struct prim_primitive {
   uint32_t vertices[3];
   uint32_t provoking;
   unsigned outline;   /* bit i: the edge from vertex i is on the outline of the polygon */
   bool follows_flags; /* its mode is one that edge flags apply to */
   bool continues;     /* a line that goes on from the one before */
};

/* 1 for points, 2 for lines and 3 for anything filled. */
unsigned prim_vertices_each(enum gallite_primitive mode);

/* No draw of `count` elements has more primitives than that. */
void prim_assemble(const struct prim_elements *elements, bool first_provokes,
                   void (*take)(void *data, const struct prim_primitive *primitive), void *data);

/* The least and greatest vertex that the elements name; false if they name none. */
bool prim_vertex_range(const struct prim_elements *elements, uint32_t *least, uint32_t *greatest);
