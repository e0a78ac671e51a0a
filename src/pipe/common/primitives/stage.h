/* What the parts of the primitive stage share. */
#pragma once

#include "pipe/common/primitives/primitives.h"
#include "util/bits.h"

enum {
   PRIM_FRUSTUM_PLANES = 6,
   PRIM_USER_PLANES = 8,
   PRIM_PLANES = PRIM_FRUSTUM_PLANES + PRIM_USER_PLANES,
   PRIM_NOT_FINITE = 1 << PRIM_PLANES, /* in an outcode, beside a bit for each plane */
   PRIM_MAX_CORNERS = 4 + PRIM_PLANES,
   PRIM_MAX_LANES = 4 * PRIM_MAX_VARYINGS,
};

/* A lane of the varyings, and the float of a shaded vertex that feeds it for each face. */
struct prim_link {
   uint32_t lane, from[2];
};

struct prim_links {
   struct prim_link items[PRIM_MAX_LANES];
   unsigned count;
};

struct prim_linkage {
   int64_t position, point_size, edge_flag, clip_vertex, clip_distances[2]; /* slots, or -1 */
   struct prim_links smooth, flat;
   struct prim_links sprite;       /* `from` is a lane of (s, t, 0, 1) */
   struct prim_links window;       /* or of the position */
   float unlinked[PRIM_MAX_LANES]; /* the values of all other lanes */
   bool two_sided;
};

/* A vertex of one primitive, which the stage is free to change. */
struct prim_corner {
   float position[4]; /* in clip space until it is projected */
   float distances[PRIM_USER_PLANES];
   float size;
   bool starts_edge;
   float lanes[PRIM_MAX_LANES];
};

struct prim_stage {
   const struct prim_draw *draw;
   const struct gallite_rasterizer_state *state;
   struct prim_linkage linkage;
   size_t vertex_slots, num_lanes;
   unsigned planes; /* a mask of those that clip */
   unsigned stipple_count;
   bool failed;

   uint16_t *outcodes; /* by shaded vertex */

   /* Output vertices are numbered through the draw. By shaded vertex: its latest number, which is
    * in the open batch if it is at least `first_number`. */
   uint64_t *numbers, first_number;

   bool lines;
   uint32_t num_indices, num_vertices;
   uint16_t *indices;
   float (*positions)[4], *lanes;
};

static inline const float (*prim_shaded(const struct prim_stage *stage, uint32_t vertex))[4]
{
   return stage->draw->vertices + vertex * stage->vertex_slots;
}

static inline void prim_follow(const struct prim_links *links, const float (*outputs)[4], bool back,
                               float *lanes)
{
   for (const struct prim_link *link = links->items; link < GIR_END(*links); link++)
      lanes[link->lane] = ((const float *)outputs)[link->from[back]];
}

/* link.c */
void prim_link(const struct prim_draw *draw, struct prim_linkage *linkage);

/* clip.c */
unsigned prim_outcode(const struct prim_stage *stage, uint32_t vertex);
void prim_load_corner(const struct prim_stage *stage, uint32_t vertex, uint32_t provoking,
                      bool back, struct prim_corner *corner);
void prim_mix(const struct prim_stage *stage, const struct prim_corner *a,
              const struct prim_corner *b, double t, struct prim_corner *mixed);
bool prim_clip_line(const struct prim_stage *stage, unsigned planes, struct prim_corner ends[2]);
unsigned prim_clip_triangle(const struct prim_stage *stage, unsigned planes,
                            struct prim_corner corners[PRIM_MAX_CORNERS]);

void prim_project(const struct prim_stage *stage, const float clip[4], float window[4]);

/* batch.c; corners are in window coordinates */
void prim_flush(struct prim_stage *stage);
void prim_put_shared_triangle(struct prim_stage *stage, const uint32_t vertices[3]);
void prim_put_polygon(struct prim_stage *stage, const struct prim_corner *corners, unsigned count);
void prim_put_line(struct prim_stage *stage, const struct prim_corner *from,
                   const struct prim_corner *to);

/* widen.c; likewise */
void prim_draw_point(struct prim_stage *stage, const struct prim_corner *centre, bool back);
void prim_draw_line(struct prim_stage *stage, const struct prim_corner *from,
                    const struct prim_corner *to, bool back);
