/* Assembles, clips and culls a draw's primitives, and queues those that reach the scissor. */
#include "model/a2xx/gpu/draw.h"

#include <math.h>

#define SUBPIXEL_BITS 4
#define WHOLE_SIZE_UNIT 8.0f /* sizes are halved, in sixteenths */

struct setup {
   struct a2xx_gpu *gpu;
   const struct a2xx_draw_call *call;
   struct raster_state raster;
   uint32_t mode, transform;
   uint32_t indices[3]; /* the running primitive's, as positions in the draw */
};

static struct raster_rect read_scissor(struct a2xx_gpu *gpu, enum a2xx_register first,
                                       struct gir_field x, struct gir_field y)
{
   uint32_t from = a2xx_register(gpu, first), to = a2xx_register(gpu, first + 1);
   return (struct raster_rect){ a2xx_get(from, x), a2xx_get(from, y), a2xx_get(to, x),
                                a2xx_get(to, y) };
}

static void find_scissor(struct setup *s)
{
   struct a2xx_gpu *gpu = s->gpu;
   struct a2xx_scratch *scratch = gpu->scratch;
   uint32_t offset = a2xx_register(gpu, A2XX_PA_SC_WINDOW_OFFSET);
   int x = a2xx_get_signed(offset, A2XX_SCREEN_X), y = a2xx_get_signed(offset, A2XX_SCREEN_Y);
   struct raster_rect screen =
      read_scissor(gpu, A2XX_PA_SC_SCREEN_SCISSOR_TL, A2XX_SCREEN_X, A2XX_SCREEN_Y);
   struct raster_rect window =
      read_scissor(gpu, A2XX_PA_SC_WINDOW_SCISSOR_TL, A2XX_WINDOW_X, A2XX_WINDOW_Y);
   if (!a2xx_field(gpu, A2XX_PA_SC_WINDOW_SCISSOR_TL, A2XX_WINDOW_NO_OFFSET))
      window = raster_move(window, x, y);

   bool moves = a2xx_get(s->mode, A2XX_SU_WINDOW_OFFSET);
   window.x1 += a2xx_scissor_excuse(gpu);
   window.y1 += a2xx_scissor_excuse(gpu);
   scratch->offset[0] = moves ? x : 0;
   scratch->offset[1] = moves ? y : 0;
   scratch->scissor =
      raster_move(raster_intersect(screen, window), -scratch->offset[0], -scratch->offset[1]);
}

static void find_viewport(struct setup *s)
{
   struct a2xx_gpu *gpu = s->gpu;
   s->transform = a2xx_register(gpu, A2XX_PA_CL_VTE_CNTL);
   s->raster = (struct raster_state){
      { -1, -1, -1 }, { 1, 1, 1 }, { 1, 1, 1 }, .subpixel_bits = SUBPIXEL_BITS
   };

   /* Mesa's a22x clear does not set the depth range, and has no use for it. */
   bool has_depth =
      !a2xx_is_clearing(gpu) && a2xx_field(gpu, A2XX_RB_DEPTHCONTROL, A2XX_DEPTH_TEST);
   gir_for_each_bit (i, a2xx_get(s->transform, A2XX_VTE_APPLY) & gir_mask(has_depth ? 6 : 4))
      (i % 2 ? s->raster.offset : s->raster.scale)[i / 2] =
         a2xx_float_register(gpu, A2XX_PA_CL_VPORT_XSCALE + i);

   if (gpu->is_set[A2XX_PA_SU_VTX_CNTL] &&
       !a2xx_field(gpu, A2XX_PA_SU_VTX_CNTL, A2XX_VTX_HALF_CENTRES)) {
      s->raster.offset[0] += 0.5f;
      s->raster.offset[1] += 0.5f;
   }
}

static struct raster_vertex position_of(const struct setup *s, const float *vertex)
{
   const float *p = vertex + A2XX_VERTEX_POSITION;
   double w = a2xx_get(s->transform, A2XX_VTE_REAL_W) ? p[3] : 1.0 / p[3];
   double xy = a2xx_get(s->transform, A2XX_VTE_XY_DIVIDED) ? w : 1;
   double z = a2xx_get(s->transform, A2XX_VTE_Z_DIVIDED) ? w : 1;
   return (struct raster_vertex){ p[0] * xy, p[1] * xy, p[2] * z, w };
}

/* Whether all of its vertices lie before the current bins, or all beyond, in columns or in rows. */
static bool is_culled_by_bin(const struct setup *s)
{
   const struct gir_field axes[] = { A2XX_BIN_COLUMN, A2XX_BIN_ROW };
   bool culled = false;
   for (unsigned axis = 0; axis < 2; axis++) {
      uint32_t min = a2xx_field(s->gpu, A2XX_VGT_CURRENT_BIN_ID_MIN, axes[axis]);
      uint32_t max = a2xx_field(s->gpu, A2XX_VGT_CURRENT_BIN_ID_MAX, axes[axis]);
      bool before = true, beyond = true;
      for (unsigned i = 0; i < 3; i++) {
         before &= a2xx_get(s->call->bins[s->indices[i]], axes[axis]) < min;
         beyond &= a2xx_get(s->call->bins[s->indices[i]], axes[axis]) > max;
      }
      culled |= before || beyond;
   }
   return culled;
}

/* Culling only saves work, so the model sets up every primitive, and holds the bins to that. */
static void enqueue(const struct setup *s, const struct a2xx_queued_primitive *p)
{
   struct a2xx_scratch *scratch = s->gpu->scratch;
   if (raster_is_empty(raster_intersect(p->raster.bounds, scratch->scissor)))
      return;
   if (s->call->bins && is_culled_by_bin(s)) {
      struct raster_walk walk = raster_begin(&p->raster, scratch->scissor);
      struct raster_quad quad;
      if (raster_next(&walk, &quad))
         a2xx_gpu_fault(s->gpu,
                        "the bin bytes cull the primitive at index %u, which covers (%d, %d)",
                        s->indices[0], quad.x, quad.y);
      return;
   }
   scratch->queue[scratch->queued++] = *p;
   if (scratch->queued == A2XX_QUEUED_PRIMITIVES)
      a2xx_draw_pixels(s->gpu);
}

/* The units are not known. These are the ones in which Mesa's values mean what GL asks for. */
static void offset_depth(const struct setup *s, struct a2xx_queued_primitive *p)
{
   enum a2xx_register scale =
      p->back ? A2XX_PA_SU_POLY_OFFSET_BACK_SCALE : A2XX_PA_SU_POLY_OFFSET_FRONT_SCALE;
   double steps = a2xx_field(s->gpu, A2XX_RB_DEPTH_INFO, A2XX_DEPTH_24_8) ? 0xffffff : 0xffff;
   raster_offset_depth(&p->raster, a2xx_float_register(s->gpu, scale) / 2,
                       a2xx_float_register(s->gpu, scale + 1) / steps);
}

static bool set_up_point(const struct setup *s, struct a2xx_queued_primitive *p)
{
   struct a2xx_gpu *gpu = s->gpu;
   float width, height;
   if (a2xx_field(gpu, A2XX_SQ_PROGRAM_CNTL, A2XX_SQ_VERTEX_EXPORTS) == A2XX_EXPORTS_POINT_SIZE) {
      float min = (float)a2xx_field(gpu, A2XX_PA_SU_POINT_MINMAX, A2XX_POINT_HALF_MIN);
      float max = (float)a2xx_field(gpu, A2XX_PA_SU_POINT_MINMAX, A2XX_POINT_HALF_MAX);
      width = height =
         fminf(fmaxf(p->vertices[0][A2XX_VERTEX_POINT_SIZE] * WHOLE_SIZE_UNIT, min), max);
   } else {
      width = (float)a2xx_field(gpu, A2XX_PA_SU_POINT_SIZE, A2XX_POINT_HALF_WIDTH);
      height = (float)a2xx_field(gpu, A2XX_PA_SU_POINT_SIZE, A2XX_POINT_HALF_HEIGHT);
   }
   struct raster_vertex centre = position_of(s, p->vertices[0]);
   return raster_point(&p->raster, &s->raster, &centre, width / WHOLE_SIZE_UNIT,
                       height / WHOLE_SIZE_UNIT);
}

static bool set_up_line(const struct setup *s, struct a2xx_queued_primitive *p)
{
   struct raster_vertex ends[] = { position_of(s, p->vertices[0]), position_of(s, p->vertices[1]) };
   float width = (float)a2xx_field(s->gpu, A2XX_PA_SU_LINE_CNTL, A2XX_LINE_HALF_WIDTH);
   return raster_line(&p->raster, &s->raster, ends, width / WHOLE_SIZE_UNIT);
}

/* A point has the same vertex twice. */
static void draw_point_or_line(const struct setup *s, unsigned corners, const float *from,
                               const float *to, bool back, bool is_offset)
{
   struct a2xx_queued_primitive p = { .vertices = { from, to, from }, corners, back };
   if (!(corners == 1 ? set_up_point(s, &p) : set_up_line(s, &p)))
      return;
   if (is_offset)
      offset_depth(s, &p);
   enqueue(s, &p);
}

static void draw_polygon(const struct setup *s, const float *const vertices[3])
{
   struct a2xx_queued_primitive p;
   struct raster_vertex corners[3];
   for (unsigned i = 0; i < 3; i++) {
      p.vertices[i] = vertices[i];
      corners[i] = position_of(s, vertices[i]);
   }
   if (!(s->call->topology == MODEL_RECTANGLES ? raster_rectangle
                                               : raster_triangle)(&p.raster, &s->raster, corners))
      return;
   p.corners = 3;
   p.back = p.raster.positive != a2xx_get(s->mode, A2XX_SU_POSITIVE_IS_FRONT);
   if (a2xx_get(s->mode, p.back ? A2XX_SU_CULL_BACK : A2XX_SU_CULL_FRONT))
      return;

   bool is_offset = a2xx_get(s->mode, p.back ? A2XX_SU_OFFSET_BACK : A2XX_SU_OFFSET_FRONT);
   uint32_t fill = a2xx_get(s->mode, p.back ? A2XX_SU_BACK_MODE : A2XX_SU_FRONT_MODE);
   if (!a2xx_get(s->mode, A2XX_SU_POLYGON_MODES) || fill >= A2XX_POLYGON_FILLED) {
      if (is_offset)
         offset_depth(s, &p);
      enqueue(s, &p);
      return;
   }
   for (unsigned i = 0; i < 3 && a2xx_gpu_runs(s->gpu); i++)
      draw_point_or_line(s, fill + 1, vertices[i], vertices[(i + fill) % 3], p.back, is_offset);
}

bool a2xx_draw_primitives(struct a2xx_gpu *gpu, const struct a2xx_draw_call *call)
{
   struct setup s = { gpu, call, .mode = a2xx_register(gpu, A2XX_PA_SU_SC_MODE_CNTL) };
   if (a2xx_get(s.mode, A2XX_SU_DISCARD_ALL))
      return true;
   find_scissor(&s);
   find_viewport(&s);

   const struct a2xx_vertices *shaded = &gpu->scratch->vertices;
   uint32_t count = model_primitive_count(call->topology, call->count);
   for (uint32_t i = 0; i < count && a2xx_gpu_runs(gpu); i++) {
      unsigned corners = model_assemble(call->topology, call->count, i, s.indices);
      const float *vertices[3];
      for (unsigned v = 0; v < 3; v++)
         vertices[v] = shaded->floats.items + shaded->of_index.items[s.indices[v]];
      if (corners == 3)
         draw_polygon(&s, vertices);
      else
         draw_point_or_line(&s, corners, vertices[0], vertices[1], false,
                            a2xx_get(s.mode, A2XX_SU_OFFSET_POINTS_AND_LINES));
   }
   return a2xx_gpu_runs(gpu) && a2xx_charge(gpu, UINT64_C(4) * count) && a2xx_draw_pixels(gpu);
}
