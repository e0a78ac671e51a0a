/* Walks a primitive two rows at a time. A row's pixels are those between the outline's crossings of
 * it, which stays watertight when snapping has left a clipped outline not quite convex. */
#include "model/common/raster.h"
#include "util/bits.h"

#include <limits.h>

struct raster_rect raster_intersect(struct raster_rect a, struct raster_rect b)
{
   return (struct raster_rect){ GIR_MAX(a.x0, b.x0), GIR_MAX(a.y0, b.y0), GIR_MIN(a.x1, b.x1),
                                GIR_MIN(a.y1, b.y1) };
}

struct raster_rect raster_union(struct raster_rect a, struct raster_rect b)
{
   return (struct raster_rect){ GIR_MIN(a.x0, b.x0), GIR_MIN(a.y0, b.y0), GIR_MAX(a.x1, b.x1),
                                GIR_MAX(a.y1, b.y1) };
}

/* The first column whose centre is not left of the edge, at height y. */
static int crossing(const int32_t top[2], const int32_t bottom[2], int32_t y)
{
   int64_t height = bottom[1] - top[1], pixel = height * RASTER_UNIT;
   int64_t x = (top[0] - RASTER_UNIT / 2) * height + (int64_t)(y - top[1]) * (bottom[0] - top[0]);
   return (int)(x / pixel + (x % pixel > 0));
}

static void find_span(struct raster_walk *walk, unsigned row)
{
   const struct raster_primitive *p = walk->primitive;
   int y = walk->y + (int)row, first = INT_MAX, last = INT_MIN;
   int32_t centre = y * RASTER_UNIT + RASTER_UNIT / 2;
   for (unsigned i = 0, before = p->corner_count - 1; i < p->corner_count; before = i++) {
      const int32_t *a = p->corners[before], *b = p->corners[i];
      if ((a[1] <= centre) != (b[1] <= centre)) {
         int column = a[1] < b[1] ? crossing(a, b, centre) : crossing(b, a, centre);
         first = GIR_MIN(first, column);
         last = GIR_MAX(last, column);
      }
   }
   first = GIR_MAX(first, walk->bounds.x0);
   last = GIR_MIN(last, walk->bounds.x1);

   bool empty = first >= last || y < walk->bounds.y0 || y >= walk->bounds.y1;
   walk->first[row] = empty ? walk->bounds.x1 : first;
   walk->last[row] = empty ? walk->bounds.x0 : last;
}

struct raster_walk raster_begin(const struct raster_primitive *p, struct raster_rect bounds)
{
   bounds = raster_intersect(bounds, p->bounds);
   if (raster_is_empty(bounds))
      return (struct raster_walk){ p };
   return (struct raster_walk){ p, bounds, .y = (bounds.y0 & ~1) - 2 };
}

static unsigned coverage(const struct raster_walk *walk)
{
   int4 x = { walk->x, walk->x + 1, walk->x, walk->x + 1 };
   int4 first = { walk->first[0], walk->first[0], walk->first[1], walk->first[1] };
   int4 last = { walk->last[0], walk->last[0], walk->last[1], walk->last[1] };
   int4 bits = (x >= first) & (x < last) & (int4){ 1, 2, 4, 8 };
   return bits[0] | bits[1] | bits[2] | bits[3];
}

static inline float4 evaluate(const struct raster_plane *plane, double x, double y)
{
   double top = plane->at + plane->across * x + plane->down * y, bottom = top + plane->down;
   return (float4){ (float)top, (float)(top + plane->across), (float)bottom,
                    (float)(bottom + plane->across) };
}

bool raster_next(struct raster_walk *walk, struct raster_quad *quad)
{
   for (quad->covered = 0; !quad->covered; walk->x += 2) {
      while (walk->x >= walk->end) {
         if (walk->y + 2 >= walk->bounds.y1)
            return false;
         walk->y += 2;
         find_span(walk, 0);
         find_span(walk, 1);
         walk->x = GIR_MIN(walk->first[0], walk->first[1]) & ~1;
         walk->end = GIR_MAX(walk->last[0], walk->last[1]);
      }
      quad->x = walk->x;
      quad->y = walk->y;
      quad->covered = coverage(walk);
   }

   const struct raster_primitive *p = walk->primitive;
   double x = quad->x - p->bounds.x0, y = quad->y - p->bounds.y0;
   quad->z = evaluate(&p->z, x, y);
   quad->q = evaluate(&p->q, x, y);
   quad->weights[0] = evaluate(&p->weights[0], x, y) / quad->q;
   quad->weights[1] = evaluate(&p->weights[1], x, y) / quad->q;
   return true;
}
