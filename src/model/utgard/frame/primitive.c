/* Turns a primitive into the quads that it covers of one tile. */
#include "model/utgard/frame/worker.h"

#define SETUP_TIME 64
#define QUAD_TIME 4

/* From the pixel's centre. The GPU's are not published; this is the usual rotated grid. */
static const float sample_offsets[MALI_SAMPLES][2] = {
   { -0.125f, -0.375f }, { 0.375f, -0.125f }, { -0.375f, 0.125f }, { 0.125f, 0.375f }
};

struct outline {
   struct raster_vertex vertices[3];
   float size;
};

static bool fetch_vertices(const struct draw *draw, const struct list_primitive *primitive,
                           struct outline *outline, struct facet *facet)
{
   const struct mali_reader *r = &draw->place;
   bool rectangle = draw->record.shape == LIST_RECTANGLE;
   for (unsigned i = 0; i < 3; i++) {
      uint32_t vertex = primitive->vertices[rectangle && i < 2 ? !i : i];
      const void *at = mali_item(r, "position", draw->positions, vertex, LIST_POSITION_BYTES,
                                 LIST_POSITION_BYTES);
      if (!at)
         return false;
      float position[4];
      memcpy(position, at, sizeof(position));
      outline->vertices[i] = raster_unproject(position[0], position[1], position[2], position[3]);
      if (draw->varying_stride)
         facet->varyings[i] = mali_item(MALI_AT(r, MALI_RS_VARYINGS), "vertex", draw->varyings,
                                        vertex, draw->varying_stride, draw->varying_stride);
   }

   outline->size = draw->record.fixed_size;
   if (draw->record.shape == LIST_POINT &&
       !gir_field_get(&draw->record.setup, MALI_SETUP_FIXED_SIZE)) {
      const void *size =
         mali_item(r, "point size", draw->point_sizes, primitive->vertices[0], 4, 4);
      if (size)
         memcpy(&outline->size, size, sizeof(outline->size));
   }
   return mali_ok(r->job);
}

/* False if nothing is left of it. */
static bool set_up(const struct draw *draw, const struct raster_state *state,
                   const struct outline *outline, struct raster_primitive *p, struct facet *facet)
{
   facet->front = true;
   switch (draw->record.shape) {
   case LIST_POINT:
      if (!raster_point(p, state, outline->vertices, outline->size, outline->size))
         return false;
      break;
   case LIST_LINE:
      if (!raster_line(p, state, outline->vertices, outline->size))
         return false;
      break;
   case LIST_TRIANGLE:
      if (!raster_triangle(p, state, outline->vertices) ||
          gir_field_get(&draw->record.setup,
                        p->positive ? MALI_SETUP_CULL_POSITIVE : MALI_SETUP_CULL_NEGATIVE))
         return false;
      facet->front = p->positive != draw->front_is_negative;
      break;
   default: return raster_rectangle(p, state, outline->vertices);
   }
   raster_offset_depth(p, draw->offset_factor, draw->offset_bias);
   return true;
}

/* The next pending quad's place has been filled in. */
static bool add_quad(struct worker *w, const struct facet *facet, unsigned coverage)
{
   struct pending_quad *quad = &w->pending[w->pending_count];
   quad->facet = *facet;
   quad->coverage = coverage;
   w->job.time += QUAD_TIME;
   if (w->draw.tests_early)
      worker_test_depth_stencil(w, quad, NULL);
   w->pending_count += worker_samples(w, quad) != 0;
   return w->pending_count < PP_GROUP_QUADS || worker_shade_pending(w);
}

static unsigned enabled_samples(const struct draw *draw)
{
   unsigned coverage = 0;
   gir_for_each_bit (sample, draw->sample_mask)
      coverage |= 0xfu << 4 * sample;
   return coverage;
}

static void move_plane(struct raster_plane *plane, double x, double y)
{
   plane->at += plane->across * x + plane->down * y;
}

/* Turns a sample's primitive into one that fills `bounds` and is evaluated at pixels' centres. */
static void widen(struct raster_primitive *p, unsigned sample, struct raster_rect bounds)
{
   double x = (double)(bounds.x0 - p->bounds.x0) - sample_offsets[sample][0];
   double y = (double)(bounds.y0 - p->bounds.y0) - sample_offsets[sample][1];
   move_plane(&p->z, x, y);
   move_plane(&p->q, x, y);
   move_plane(&p->weights[0], x, y);
   move_plane(&p->weights[1], x, y);
   p->bounds = bounds;
   p->corner_count = 4;
   for (unsigned i = 0; i < 4; i++) {
      p->corners[i][0] = (i == 1 || i == 2 ? bounds.x1 : bounds.x0) * RASTER_UNIT;
      p->corners[i][1] = (i >= 2 ? bounds.y1 : bounds.y0) * RASTER_UNIT;
   }
}

/* Each sample's coverage is that of the primitive moved by the sample's offset. */
static bool draw_multisampled(struct worker *w, const struct outline *outline, struct facet *facet,
                              struct raster_rect bounds)
{
   uint16_t coverage[TILE_PIXELS / 4] = { 0 };
   struct raster_primitive shaded = { 0 }, p;
   struct facet found = *facet;
   struct raster_quad quad;
   gir_for_each_bit (sample, w->draw.sample_mask) {
      struct raster_state state = w->draw.raster;
      state.offset[0] = -sample_offsets[sample][0];
      state.offset[1] = -sample_offsets[sample][1];
      if (!set_up(&w->draw, &state, outline, &p, &found))
         continue;
      for (struct raster_walk walk = raster_begin(&p, bounds); raster_next(&walk, &quad);)
         coverage[tile_index(quad.x, quad.y) / 4] |= quad.covered << 4 * sample;
      shaded = p;
      *facet = found;
      widen(&shaded, sample, bounds);
   }

   for (unsigned i = 0; i < MALI_SAMPLES; i++) {
      facet->sample_depths[i] =
         (float)(shaded.z.across * sample_offsets[i][0] + shaded.z.down * sample_offsets[i][1]);
   }
   for (struct raster_walk walk = raster_begin(&shaded, bounds); raster_next(&walk, &quad);) {
      w->pending[w->pending_count].at = quad;
      if (!add_quad(w, facet, coverage[tile_index(quad.x, quad.y) / 4]))
         return false;
   }
   return true;
}

bool worker_draw_primitive(struct worker *w, const struct list_primitive *primitive)
{
   const struct draw *draw = &w->draw;
   struct outline outline;
   struct facet facet = { 0 };
   struct raster_rect bounds = raster_intersect(w->tile.bounds, draw->record.scissor);
   w->job.time += SETUP_TIME;
   if (!fetch_vertices(draw, primitive, &outline, &facet))
      return false;
   if (raster_is_empty(bounds))
      return true;
   if (draw->multisampled)
      return draw_multisampled(w, &outline, &facet, bounds);

   struct raster_primitive p;
   if (!set_up(draw, &draw->raster, &outline, &p, &facet))
      return true;
   unsigned enabled = enabled_samples(draw);
   for (struct raster_walk walk = raster_begin(&p, bounds);
        raster_next(&walk, &w->pending[w->pending_count].at);) {
      if (!add_quad(w, &facet, w->pending[w->pending_count].at.covered * EVERY_SAMPLE & enabled))
         return false;
   }
   return true;
}
