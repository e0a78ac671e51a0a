/* Takes each primitive through the stage. A filled triangle that needs nothing of its own keeps
 * sharing its vertices; any other primitive works on private copies. */
#include "pipe/common/primitives/stage.h"

#include <assert.h>
#include <math.h>

enum { DEPTH_PLANES = 3 << 4 };

/* The planes that cut the primitive, or -1 if nothing of it can show. */
static inline int cutting_planes(const struct prim_stage *stage,
                                 const struct prim_primitive *primitive, unsigned count)
{
   unsigned any = 0, all = ~0u;
   for (unsigned i = 0; i < count; i++) {
      if (primitive->vertices[i] >= stage->draw->num_vertices)
         return -1;
      any |= stage->outcodes[primitive->vertices[i]];
      all &= stage->outcodes[primitive->vertices[i]];
   }
   bool dropped = all || any & PRIM_NOT_FINITE || stage->failed ||
                  primitive->provoking >= stage->draw->num_vertices;
   return dropped ? -1 : (int)any;
}

static void project(const struct prim_stage *stage, struct prim_corner *corners, unsigned count)
{
   for (unsigned i = 0; i < count; i++)
      prim_project(stage, corners[i].position, corners[i].position);
}

static void take_point(void *data, const struct prim_primitive *point)
{
   struct prim_stage *stage = data;
   if (cutting_planes(stage, point, 1))
      return;
   struct prim_corner centre;
   prim_load_corner(stage, point->vertices[0], point->provoking, false, &centre);
   project(stage, &centre, 1);
   prim_draw_point(stage, &centre, false);
}

static void take_line(void *data, const struct prim_primitive *line)
{
   struct prim_stage *stage = data;
   if (!line->continues)
      stage->stipple_count = 0;
   int planes = cutting_planes(stage, line, 2);
   if (planes < 0)
      return;

   struct prim_corner ends[2];
   for (unsigned i = 0; i < 2; i++)
      prim_load_corner(stage, line->vertices[i], line->provoking, false, &ends[i]);
   if (!prim_clip_line(stage, planes, ends))
      return;
   project(stage, ends, 2);
   prim_draw_line(stage, &ends[0], &ends[1], false);
}

/* Has the sign of the area in the window, of whatever part is in front of the eye. */
static double orientation(const struct prim_stage *stage, const uint32_t vertices[3])
{
   const float *a = prim_shaded(stage, vertices[0])[stage->linkage.position];
   const float *b = prim_shaded(stage, vertices[1])[stage->linkage.position];
   const float *c = prim_shaded(stage, vertices[2])[stage->linkage.position];
   const float *scale = stage->draw->viewport->scale;
   return (a[0] * ((double)b[1] * c[3] - (double)c[1] * b[3]) +
           b[0] * ((double)c[1] * a[3] - (double)a[1] * c[3]) +
           c[0] * ((double)a[1] * b[3] - (double)b[1] * a[3])) *
          scale[0] * scale[1];
}

static void offset_depth(const struct prim_stage *stage, struct prim_corner *corners,
                         unsigned count)
{
   double normal[3] = { 0 };
   for (unsigned i = 0; i < count; i++) {
      const float *from = corners[i].position, *to = corners[(i + 1) % count].position;
      for (unsigned axis = 0; axis < 3; axis++) {
         unsigned u = (axis + 1) % 3, v = (axis + 2) % 3;
         normal[axis] += ((double)from[u] - to[u]) * ((double)from[v] + to[v]);
      }
   }

   /* The unit is two steps of the buffer, so that rounding cannot undo it. */
   const struct gallite_rasterizer_state *state = stage->state;
   double slope = normal[2] ? fmax(fabs(normal[0]), fabs(normal[1])) / fabs(normal[2]) : 0;
   double unit = stage->draw->depth_bits ? ldexp(2, -(int)stage->draw->depth_bits) : 0;
   double offset = slope * state->offset_scale + unit * state->offset_units;
   if (state->offset_clamp)
      offset = (state->offset_clamp > 0 ? fmin : fmax)(offset, state->offset_clamp);
   for (unsigned i = 0; i < count; i++)
      corners[i].position[2] = (float)(corners[i].position[2] + offset);
}

static bool is_offset(const struct gallite_rasterizer_state *state, enum gallite_polygon_mode mode)
{
   return mode == GALLITE_POLYGON_FILL   ? state->offset_fill
          : mode == GALLITE_POLYGON_LINE ? state->offset_line
                                         : state->offset_point;
}

static void draw_polygon(struct prim_stage *stage, const struct prim_primitive *triangle,
                         unsigned planes, enum gallite_polygon_mode mode, bool back)
{
   struct prim_corner corners[PRIM_MAX_CORNERS];
   for (unsigned i = 0; i < 3; i++) {
      prim_load_corner(stage, triangle->vertices[i], triangle->provoking, back, &corners[i]);
      corners[i].starts_edge =
         triangle->outline >> i & 1 && (corners[i].starts_edge || !triangle->follows_flags);
   }
   unsigned count = prim_clip_triangle(stage, planes, corners);
   if (count < 3)
      return;
   project(stage, corners, count);
   if (is_offset(stage->state, mode))
      offset_depth(stage, corners, count);

   if (mode == GALLITE_POLYGON_FILL) {
      prim_put_polygon(stage, corners, count);
      return;
   }
   if (triangle->outline & 1)
      stage->stipple_count = 0;
   for (unsigned i = 0; i < count; i++) {
      if (corners[i].starts_edge && mode == GALLITE_POLYGON_LINE)
         prim_draw_line(stage, &corners[i], &corners[(i + 1) % count], back);
      else if (corners[i].starts_edge)
         prim_draw_point(stage, &corners[i], back);
   }
}

static void take_triangle(void *data, const struct prim_primitive *triangle)
{
   struct prim_stage *stage = data;
   const struct gallite_rasterizer_state *state = stage->state;
   int planes = cutting_planes(stage, triangle, 3);
   if (planes < 0)
      return;

   double area = orientation(stage, triangle->vertices);
   bool back = (area < 0) != state->front_is_ccw;
   enum gallite_polygon_mode mode = back ? state->back_mode : state->front_mode;
   if (state->cull & (back ? GALLITE_FACE_BACK : GALLITE_FACE_FRONT) ||
       (area == 0 && mode == GALLITE_POLYGON_FILL))
      return;

   if (planes || mode != GALLITE_POLYGON_FILL || state->offset_fill || stage->linkage.flat.count ||
       (back && stage->linkage.two_sided))
      draw_polygon(stage, triangle, planes, mode, back);
   else
      prim_put_shared_triangle(stage, triangle->vertices);
}

struct job {
   struct prim_stage stage;
   struct gir_arena *arena;
};

static void allocate(void *data)
{
   struct job *job = data;
   struct prim_stage *stage = &job->stage;
   stage->outcodes = GIR_NEW_UNSET(job->arena, uint16_t, stage->draw->num_vertices);
   stage->numbers = GIR_NEW(job->arena, uint64_t, stage->draw->num_vertices);
   stage->indices = GIR_NEW_UNSET(job->arena, uint16_t, PRIM_MAX_INDICES);
   stage->positions = gir_alloc(job->arena, PRIM_MAX_VERTICES, sizeof(*stage->positions));
   stage->lanes = GIR_NEW_UNSET(job->arena, float, stage->num_lanes *PRIM_MAX_VERTICES);
}

bool prim_run(const struct prim_draw *draw, struct gir_arena *scratch)
{
   assert(draw->num_varyings <= PRIM_MAX_VARYINGS);
   const struct gallite_rasterizer_state *state = draw->rasterizer;
   struct job job = { .arena = scratch };
   struct prim_stage *stage = &job.stage;
   stage->draw = draw;
   stage->state = state;
   stage->vertex_slots = gir_count_slots(draw->vertex_shader, GIR_MODE_OUTPUT);
   stage->num_lanes = 4 * (size_t)draw->num_varyings;
   stage->planes = (gir_mask(PRIM_FRUSTUM_PLANES) & ~(state->no_depth_clip ? DEPTH_PLANES : 0)) |
                   (unsigned)state->clip_planes << PRIM_FRUSTUM_PLANES;
   stage->first_number = 1;
   prim_link(draw, &stage->linkage);
   if (stage->linkage.position < 0 || state->discard)
      return true;

   gir_arena_reset(scratch);
   if (!gir_arena_guard(scratch, allocate, &job))
      return false;
   for (uint32_t vertex = 0; vertex < draw->num_vertices; vertex++)
      stage->outcodes[vertex] = prim_outcode(stage, vertex);

   unsigned each = prim_vertices_each(draw->elements.mode);
   prim_assemble(&draw->elements, state->first_vertex_provokes,
                 each == 1   ? take_point
                 : each == 2 ? take_line
                             : take_triangle,
                 stage);
   prim_flush(stage);
   return !stage->failed;
}
