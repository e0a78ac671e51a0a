/* Sets a primitive up: clips it to an outline, and finds the planes that are interpolated over it.
 */
#include "model/common/raster.h"
#include "util/bits.h"

#include <math.h>

#define PLANE_COUNT 6 /* two for each axis, the lower first */

/* The part of clip space that is kept: the state's, within the guard band. */
struct volume {
   double limits[PLANE_COUNT];
};

/* A vertex after the viewport: x, y and z are no longer multiplied by w. */
struct projected {
   double at[3], q;
};

static struct volume volume_of(const struct raster_state *state)
{
   struct volume volume;
   for (unsigned axis = 0; axis < 3; axis++) {
      double min = state->min[axis], max = state->max[axis];
      if (axis < 2 && state->scale[axis] != 0) {
         double middle = -(double)state->offset[axis] / state->scale[axis];
         double reach = RASTER_GUARD_BAND / fabs((double)state->scale[axis]);
         min = GIR_MAX(min, middle - reach);
         max = GIR_MIN(max, middle + reach);
      }
      volume.limits[2 * axis] = min;
      volume.limits[2 * axis + 1] = max;
   }
   return volume;
}

static double coordinate(const struct raster_vertex *v, unsigned axis)
{
   return axis == 0 ? v->x : axis == 1 ? v->y : v->z;
}

/* Negative outside. */
static double distance(const struct volume *volume, unsigned plane, const struct raster_vertex *v)
{
   if (!isfinite(volume->limits[plane]))
      return 1;
   double beyond = coordinate(v, plane / 2) - volume->limits[plane] * v->w;
   return plane % 2 ? -beyond : beyond;
}

static unsigned planes_outside(const struct volume *volume, const struct raster_vertex *v)
{
   unsigned planes = 0;
   for (unsigned plane = 0; plane < PLANE_COUNT; plane++)
      planes |= (unsigned)(distance(volume, plane, v) < 0) << plane;
   return planes;
}

static bool are_finite(const struct raster_vertex *vertices, unsigned count)
{
   double sum = 0;
   for (const struct raster_vertex *v = vertices; v < vertices + count; v++)
      sum += fabs(v->x) + fabs(v->y) + fabs(v->z) + fabs(v->w);
   return isfinite(sum);
}

static struct raster_vertex mix(const struct raster_vertex *a, const struct raster_vertex *b,
                                double t)
{
   return (struct raster_vertex){ a->x + t * (b->x - a->x), a->y + t * (b->y - a->y),
                                  a->z + t * (b->z - a->z), a->w + t * (b->w - a->w) };
}

/* Gives the new count. An edge is always cut from its inner end, so that both of the polygons that
 * share it get the same corner. */
static unsigned clip_polygon(const struct volume *volume, unsigned plane,
                             struct raster_vertex *corners, unsigned count)
{
   struct raster_vertex kept[2 * RASTER_MAX_CORNERS];
   unsigned kept_count = 0;
   for (unsigned i = 0; i < count; i++) {
      const struct raster_vertex *a = &corners[i], *b = &corners[(i + 1) % count];
      double da = distance(volume, plane, a), db = distance(volume, plane, b);
      if (da >= 0)
         kept[kept_count++] = *a;
      if (da > 0 && db < 0)
         kept[kept_count++] = mix(a, b, da / (da - db));
      else if (da < 0 && db > 0)
         kept[kept_count++] = mix(b, a, db / (db - da));
   }
   /* Only rounding, in a polygon of next to no area, makes a plane cut more than two edges. */
   if (kept_count > RASTER_MAX_CORNERS)
      return 0;
   memcpy(corners, kept, kept_count * sizeof(*kept));
   return kept_count;
}

/* Snaps x and y. Gives false behind the eye, and well outside the guard band. */
static bool project(const struct raster_state *state, const struct raster_vertex *v,
                    struct projected *p)
{
   double grid = 1 << state->subpixel_bits;
   p->q = 1 / v->w;
   for (unsigned axis = 0; axis < 3; axis++)
      p->at[axis] = coordinate(v, axis) / v->w * state->scale[axis] + state->offset[axis];
   for (unsigned axis = 0; axis < 2; axis++)
      p->at[axis] = floor(p->at[axis] * grid + 0.5) / grid;
   return v->w > 0 && fabs(p->at[0]) < 2 * RASTER_GUARD_BAND &&
          fabs(p->at[1]) < 2 * RASTER_GUARD_BAND;
}

static void add_corner(struct raster_primitive *p, double x, double y)
{
   p->corners[p->corner_count][0] = (int32_t)floor(x * RASTER_UNIT + 0.5);
   p->corners[p->corner_count++][1] = (int32_t)floor(y * RASTER_UNIT + 0.5);
}

/* The first pixel whose centre is not before this. */
static int first_pixel(int32_t position)
{
   return (position + RASTER_UNIT / 2 - 1) >> gir_first_bit(RASTER_UNIT);
}

static bool find_bounds(struct raster_primitive *p)
{
   int32_t min[2] = { INT32_MAX, INT32_MAX }, max[2] = { INT32_MIN, INT32_MIN };
   for (unsigned i = 0; i < p->corner_count; i++) {
      for (unsigned axis = 0; axis < 2; axis++) {
         min[axis] = GIR_MIN(min[axis], p->corners[i][axis]);
         max[axis] = GIR_MAX(max[axis], p->corners[i][axis]);
      }
   }
   p->bounds = (struct raster_rect){ first_pixel(min[0]), first_pixel(min[1]), first_pixel(max[0]),
                                     first_pixel(max[1]) };
   return !raster_is_empty(p->bounds);
}

static int64_t twice_the_area(const struct raster_primitive *p)
{
   int64_t area = 0;
   for (unsigned i = 0, before = p->corner_count - 1; i < p->corner_count; before = i++)
      area += (int64_t)p->corners[before][0] * p->corners[i][1] -
              (int64_t)p->corners[i][0] * p->corners[before][1];
   return area;
}

static struct raster_plane scaled(struct raster_plane plane, double factor)
{
   return (struct raster_plane){ plane.at * factor, plane.across * factor, plane.down * factor };
}

static struct raster_plane sum(struct raster_plane a, struct raster_plane b)
{
   return (struct raster_plane){ a.at + b.at, a.across + b.across, a.down + b.down };
}

/* The vertex in pixels from the planes' origin and in depth from `depth`, all multiplied by w. */
static struct raster_vertex from_origin(const struct raster_primitive *p,
                                        const struct raster_state *state,
                                        const struct raster_vertex *v, double depth)
{
   double origin[3] = { p->bounds.x0 + 0.5, p->bounds.y0 + 0.5, depth }, at[3];
   struct projected snapped;
   bool visible = project(state, v, &snapped);
   for (unsigned axis = 0; axis < 3; axis++)
      at[axis] = visible ? (snapped.at[axis] - origin[axis]) * v->w
                         : coordinate(v, axis) * state->scale[axis] +
                              (state->offset[axis] - origin[axis]) * v->w;
   return (struct raster_vertex){ at[0], at[1], at[2], v->w };
}

/* The rows of the inverse of the matrix of the vertices' x, y and w are each vertex's weight over
 * w. That holds behind the eye too (Olano and Greer, 1997). `depth` is that of any corner:
 * measuring from it keeps a flat primitive's depth exact. */
static bool find_planes(struct raster_primitive *p, const struct raster_state *state,
                        const struct raster_vertex vertices[3], double depth)
{
   struct raster_vertex v[3];
   struct raster_plane rows[3], q = { 0 }, z = { 0 };
   for (unsigned i = 0; i < 3; i++)
      v[i] = from_origin(p, state, &vertices[i], depth);
   for (unsigned i = 0; i < 3; i++) {
      const struct raster_vertex *a = &v[(i + 1) % 3], *b = &v[(i + 2) % 3];
      rows[i] = (struct raster_plane){ a->x * b->y - a->y * b->x, a->y * b->w - a->w * b->y,
                                       a->w * b->x - a->x * b->w };
      q = sum(q, rows[i]);
      z = sum(z, scaled(rows[i], v[i].z));
   }

   double inverse = 1 / (rows[0].at * v[0].w + rows[0].across * v[0].x + rows[0].down * v[0].y);
   p->q = scaled(q, inverse);
   p->z = sum(scaled(z, inverse), (struct raster_plane){ depth });
   p->weights[0] = scaled(rows[1], inverse);
   p->weights[1] = scaled(rows[2], inverse);
   return isfinite(inverse);
}

static bool set_up_polygon(struct raster_primitive *p, const struct raster_state *state,
                           const struct raster_vertex vertices[3], struct raster_vertex *corners,
                           unsigned count)
{
   if (!are_finite(corners, count))
      return false;
   struct volume volume = volume_of(state);
   unsigned cutting = 0;
   for (unsigned i = 0; i < count; i++)
      cutting |= planes_outside(&volume, &corners[i]);
   gir_for_each_bit (plane, cutting)
      count = clip_polygon(&volume, plane, corners, count);

   double depth = 0;
   p->corner_count = 0;
   for (unsigned i = 0; i < count; i++) {
      struct projected corner;
      if (project(state, &corners[i], &corner)) {
         add_corner(p, corner.at[0], corner.at[1]);
         depth = corner.at[2];
      }
   }
   int64_t area = twice_the_area(p);
   p->positive = area > 0;
   return area && find_bounds(p) && find_planes(p, state, vertices, depth);
}

bool raster_triangle(struct raster_primitive *p, const struct raster_state *state,
                     const struct raster_vertex vertices[3])
{
   struct raster_vertex corners[RASTER_MAX_CORNERS];
   memcpy(corners, vertices, 3 * sizeof(*vertices));
   return set_up_polygon(p, state, vertices, corners, 3);
}

bool raster_rectangle(struct raster_primitive *p, const struct raster_state *state,
                      const struct raster_vertex vertices[3])
{
   struct raster_vertex middle = mix(&vertices[1], &vertices[2], 0.5);
   struct raster_vertex corners[RASTER_MAX_CORNERS] = { vertices[0], vertices[1],
                                                        mix(&vertices[0], &middle, 2),
                                                        vertices[2] };
   return set_up_polygon(p, state, vertices, corners, 4);
}

/* Narrows `ends`, which are fractions of the way from the first vertex to the second. */
static bool clip_line(const struct volume *volume, const struct raster_vertex vertices[2],
                      double ends[2])
{
   for (unsigned plane = 0; plane < PLANE_COUNT; plane++) {
      double d0 = distance(volume, plane, &vertices[0]), d1 = distance(volume, plane, &vertices[1]);
      if (d0 < 0 && d1 < 0)
         return false;
      if (d0 < 0)
         ends[0] = fmax(ends[0], d0 / (d0 - d1));
      if (d1 < 0)
         ends[1] = fmin(ends[1], d0 / (d0 - d1));
   }
   return ends[0] < ends[1];
}

/* A line draws the pixels whose diamonds it leaves. Gives the pixel boundary, along its major axis,
 * before the first diamond that it has not left by the time it is at `end`. */
static double boundary_at(const struct projected *end, unsigned major, double direction)
{
   double along = end->at[major] * direction, aside = end->at[!major];
   bool in_diamond = fabs(along - floor(along) - 0.5) + fabs(aside - floor(aside) - 0.5) < 0.5;
   return (in_diamond ? floor(along) : ceil(along - 0.5)) * direction;
}

static struct raster_plane along_line(struct raster_plane progress, double first, double last)
{
   return sum(scaled(progress, last - first), (struct raster_plane){ first });
}

bool raster_line(struct raster_primitive *p, const struct raster_state *state,
                 const struct raster_vertex vertices[2], float width)
{
   struct volume volume = volume_of(state);
   double ends[2] = { 0, 1 };
   if (!are_finite(vertices, 2) || !clip_line(&volume, vertices, ends))
      return false;
   struct raster_vertex first = mix(&vertices[0], &vertices[1], ends[0]),
                        last = mix(&vertices[1], &vertices[0], 1 - ends[1]);
   struct projected a, b;
   if (!project(state, &first, &a) || !project(state, &last, &b))
      return false;

   unsigned major = fabs(b.at[1] - a.at[1]) > fabs(b.at[0] - a.at[0]);
   double length = b.at[major] - a.at[major];
   if (length == 0)
      return false;
   double slope = (b.at[!major] - a.at[!major]) / length;
   double half_width = fmin(fmax(floor(width + 0.5), 1), RASTER_GUARD_BAND) / 2;
   *p = (struct raster_primitive){ 0 };
   for (unsigned i = 0; i < 4; i++) {
      double at[2];
      at[major] = boundary_at(i == 1 || i == 2 ? &b : &a, major, copysign(1, length));
      at[!major] =
         a.at[!major] + slope * (at[major] - a.at[major]) + (i < 2 ? -half_width : half_width);
      add_corner(p, at[0], at[1]);
   }
   if (!find_bounds(p))
      return false;

   double origin = (major ? p->bounds.y0 : p->bounds.x0) + 0.5;
   struct raster_plane progress = { (origin - a.at[major]) / length, !major / length,
                                    major / length };
   p->z = along_line(progress, a.at[2], b.at[2]);
   p->q = along_line(progress, a.q, b.q);
   p->weights[0] = along_line(progress, ends[0] * a.q, ends[1] * b.q);
   return true;
}

bool raster_point(struct raster_primitive *p, const struct raster_state *state,
                  const struct raster_vertex *vertex, float width, float height)
{
   struct volume volume = volume_of(state);
   struct projected centre;
   if (!are_finite(vertex, 1) || planes_outside(&volume, vertex) ||
       !project(state, vertex, &centre) || !(width > 0 && height > 0))
      return false;

   double across = fmin(width, RASTER_GUARD_BAND), down = fmin(height, RASTER_GUARD_BAND);
   double left = centre.at[0] - across / 2, top = centre.at[1] - down / 2;
   *p = (struct raster_primitive){ .z = { centre.at[2] }, .q = { centre.q } };
   add_corner(p, left, top);
   add_corner(p, left + across, top);
   add_corner(p, left + across, top + down);
   add_corner(p, left, top + down);
   if (!find_bounds(p))
      return false;

   p->weights[0] =
      scaled((struct raster_plane){ p->bounds.x0 + 0.5 - left, 1, 0 }, centre.q / across);
   p->weights[1] = scaled((struct raster_plane){ p->bounds.y0 + 0.5 - top, 0, 1 }, centre.q / down);
   return true;
}

void raster_offset_depth(struct raster_primitive *p, double factor, double bias)
{
   p->z.at += factor * fmax(fabs(p->z.across), fabs(p->z.down)) + bias;
}
