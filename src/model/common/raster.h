/* Turns points, lines, triangles and rectangles into 2x2 quads of pixels.
 *
 * A primitive is set up once and then walked within any bounds, by any number of threads. What a
 * pixel gets does not depend on those bounds. Coverage is exact on the snapped corners, with the
 * top-left rule, so triangles that share an edge cover each pixel along it once. Clipping changes
 * only the outline: weights always refer to the caller's own vertices. Any input is safe. */
#pragma once

#include "model/common/vector.h"

#include <stdbool.h>

#define RASTER_GUARD_BAND 32768 /* nothing is drawn further than this from pixel (0, 0) */
#define RASTER_MAX_CORNERS 10   /* four, and one more for each clip plane */
#define RASTER_UNIT 256         /* corners are given in this fraction of a pixel */

/* In clip space. */
struct raster_vertex {
   double x, y, z, w;
};

/* For a GPU that is handed pixels, window depth and q = 1 / w. Use a scale of 1 and no offset. */
static inline struct raster_vertex raster_unproject(float x, float y, float z, float q)
{
   double w = 1.0 / q;
   return (struct raster_vertex){ x * w, y * w, z * w, w };
}

struct raster_state {
   float min[3], max[3]; /* what is kept of x / w, y / w and z / w, inclusive; may be infinite */
   float scale[3], offset[3]; /* from those to pixels, with centres at halves, and to depth */
   unsigned subpixel_bits;    /* at most 8 */
};

/* In pixels; x1 and y1 are exclusive. */
struct raster_rect {
   int x0, y0, x1, y1;
};

/* The value at the centre of pixel (x, y) is at + across * (x - x0) + down * (y - y0), where
 * (x0, y0) is the first pixel of the primitive's bounds. */
struct raster_plane {
   double at, across, down;
};

struct raster_primitive {
   struct raster_rect bounds;
   bool
      positive; /* (x1 - x0)(y2 - y0) - (x2 - x0)(y1 - y0) > 0 in pixels; false if it has no area */
   unsigned corner_count;
   int32_t corners[RASTER_MAX_CORNERS][2];
   struct raster_plane z, q, weights[2]; /* the weights still multiplied by q */
};

/* Each gives false if the primitive covers nothing. */
bool raster_triangle(struct raster_primitive *p, const struct raster_state *state,
                     const struct raster_vertex vertices[3]);
/* The parallelogram whose fourth corner is v1 + v2 - v0. */
bool raster_rectangle(struct raster_primitive *p, const struct raster_state *state,
                      const struct raster_vertex vertices[3]);
/* As GL draws lines without antialiasing. Interpolate with the first vertex as the third. */
bool raster_line(struct raster_primitive *p, const struct raster_state *state,
                 const struct raster_vertex vertices[2], float width);
/* Clipped by its centre. The weights are the sprite's s and t; t grows with the row. */
bool raster_point(struct raster_primitive *p, const struct raster_state *state,
                  const struct raster_vertex *vertex, float width, float height);

/* Polygon offset: adds `factor` times the depth's steeper slope a pixel, and `bias`. */
void raster_offset_depth(struct raster_primitive *p, double factor, double bias);

struct raster_rect raster_intersect(struct raster_rect a, struct raster_rect b);
struct raster_rect raster_union(struct raster_rect a, struct raster_rect b);

static inline struct raster_rect raster_move(struct raster_rect rect, int x, int y)
{
   return (struct raster_rect){ rect.x0 + x, rect.y0 + y, rect.x1 + x, rect.y1 + y };
}

static inline bool raster_is_empty(struct raster_rect rect)
{
   return rect.x0 >= rect.x1 || rect.y0 >= rect.y1;
}

/* Pixel t is at column x + (t & 1) and row y + (t >> 1). Those not covered are extrapolated. */
struct raster_quad {
   int x, y;          /* even */
   unsigned covered;  /* a mask of pixels, never 0 */
   float4 z, q;       /* depth, not clamped, and 1 / w */
   float4 weights[2]; /* of the second and third vertex, corrected for perspective */
};

struct raster_walk {
   const struct raster_primitive *primitive;
   struct raster_rect bounds;
   int x, y, end;
   int first[2], last[2]; /* the two rows' columns; `last` is exclusive */
};

/* for (struct raster_walk w = raster_begin(p, scissor); raster_next(&w, &quad);) ... */
struct raster_walk raster_begin(const struct raster_primitive *p, struct raster_rect bounds);
bool raster_next(struct raster_walk *walk, struct raster_quad *quad);

/* One component in each pixel, from its values at the vertices. Exact if they are equal. */
static inline float4 raster_interpolate(const struct raster_quad *quad, float v0, float v1,
                                        float v2)
{
   return v0 + (quad->weights[0] * (v1 - v0) + quad->weights[1] * (v2 - v0));
}
