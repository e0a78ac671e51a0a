/* Draws whose vertices the GPU shades. It gets those that it is known to do right, and no others.
 */
#include "pipe/common/draw.h"

#include <math.h>

enum { MAX_INDEX = (1 << 24) - 1, MAX_CONVERTED = 1 << 18, LIST_LENGTH = 6 * 1024 };

static bool is_one_pixel(float size)
{
   return size < 1.5f;
}

static bool rasterizes(const struct pipe_pass *pass)
{
   const struct gallite_pipe *pipe = pass->pipe;
   const struct gallite_rasterizer_state *r = &pipe->rasterizer;
   const struct pipe_shader_facts *vertex = &pipe->stages[GALLITE_STAGE_VERTEX].shader->facts;
   const struct pipe_shader_facts *fragment = &pipe->stages[GALLITE_STAGE_FRAGMENT].shader->facts;
   if (r->clip_planes || r->no_depth_clip || r->clip_half_z || fragment->has_flat_inputs ||
       (r->flat_shade && fragment->has_color_inputs) ||
       (r->two_sided_color && vertex->writes_back_colors))
      return false;

   switch (prim_vertices_each(pass->info->primitive)) {
   case 1:
      return is_one_pixel(r->point_size) && !r->point_size_from_shader && !r->smooth_points &&
             !fragment->reads_point_coord && !(r->point_sprite && r->sprite_coordinates);
   case 2: return is_one_pixel(r->line_width) && !r->line_stipple;
   default:
      return r->front_mode == GALLITE_POLYGON_FILL && r->back_mode == GALLITE_POLYGON_FILL &&
             !(r->offset_fill && (r->offset_units != 0 || r->offset_scale != 0)) &&
             r->cull != (GALLITE_FACE_FRONT | GALLITE_FACE_BACK);
   }
}

/* Shading on the CPU instead would round differently, and a pass that tests for equal depth would
 * then depend on the format of its attributes. */
static enum pipe_outcome convert_attribute(const struct pipe_pass *pass, uint32_t slot,
                                           uint32_t base, struct pipe_attribute *attribute)
{
   struct vertex_stream streams[PIPE_MAX_ELEMENTS];
   pipe_list_streams(pass->pipe, streams);
   uint32_t count = pass->greatest_vertex - base + 1, size = sizeof(float[4]);
   if (count > MAX_CONVERTED)
      return PIPE_DECLINED;
   *attribute = (struct pipe_attribute){
      { .components = 4 }, pipe_bo_create(pass->pipe->screen, count * size), 0, size
   };
   if (!attribute->bo)
      return PIPE_FAILED;

   uint32_t *next = (uint32_t *)attribute->bo->map;
   for (uint32_t done = 0; done < count; done += VERTEX_BATCH) {
      vertex_row records, lanes[4];
      uint32_t some = GIR_MIN(count - done, VERTEX_BATCH);
      for (uint32_t i = 0; i < VERTEX_BATCH; i++)
         records[i] = base + done + i;
      vertex_fetch(&streams[slot], records, some, lanes);
      for (uint32_t i = 0; i < 4 * some; i++)
         *next++ = lanes[i % 4][i / 4];
   }
   return PIPE_DRAWN;
}

/* Vertex 0 of the driver's draw is `base`. The caller releases the buffer object. */
static enum pipe_outcome find_attribute(const struct pipe_pass *pass, uint32_t slot, uint32_t base,
                                        struct pipe_attribute *attribute)
{
   const struct gallite_vertex_element *element = &pass->pipe->elements.items[slot];
   const struct gallite_vertex_buffer *bound = &pass->pipe->vertex_buffers[element->buffer];
   uint64_t start = (uint64_t)bound->offset + element->offset;
   uint64_t last = (uint64_t)pass->greatest_vertex * bound->stride;
   if (!bound->buffer || element->instance_divisor || last > UINT32_MAX ||
       start + last + vertex_element_size(element) > bound->buffer->info.width)
      return PIPE_DECLINED;

   *attribute = (struct pipe_attribute){ *element, NULL, (uint32_t)start + base * bound->stride,
                                         bound->stride };
   if (!pass->pipe->screen->driver->fetches(attribute))
      return convert_attribute(pass, slot, base, attribute);
   attribute->bo =
      pipe_buffer_mirror(bound->buffer, (uint32_t)(start + last) + vertex_element_size(element));
   if (!attribute->bo)
      return PIPE_FAILED;
   attribute->bo->references++;
   return PIPE_DRAWN;
}

static bool emit(struct pipe_pass *pass)
{
   const struct gallite_viewport *viewport = &pass->pipe->viewport;
   float low[2], high[2];
   for (unsigned axis = 0; axis < 2; axis++) {
      low[axis] = viewport->translate[axis] - fabsf(viewport->scale[axis]) - 1;
      high[axis] = viewport->translate[axis] + fabsf(viewport->scale[axis]) + 1;
   }
   return pipe_queue_draw(pass->pipe->screen, &pass->attachments, &pass->draw,
                          pipe_pixels_between(low, high));
}

/* ---- Any draw, as lists of single primitives ---- */

struct list {
   struct pipe_pass *pass;
   unsigned each;
   uint32_t limit;
   bool failed;
   uint32_t indices[LIST_LENGTH];
};

static void end_list(struct list *list)
{
   list->failed = list->failed || (list->pass->draw.count && !emit(list->pass));
   list->pass->draw.count = 0;
}

static void add_to_list(void *data, const struct prim_primitive *primitive)
{
   struct list *list = data;
   struct pipe_draw *draw = &list->pass->draw;
   if (draw->count + list->each > list->limit)
      end_list(list);
   for (unsigned i = 0; i < list->each; i++)
      list->indices[draw->count++] = primitive->vertices[i] - list->pass->least_vertex;
}

static bool emit_lists(struct pipe_pass *pass)
{
   static const uint8_t modes[] = { GALLITE_POINTS, GALLITE_LINES, GALLITE_TRIANGLES };
   struct list list = { pass, prim_vertices_each(pass->info->primitive),
                        GIR_MIN(LIST_LENGTH, pass->pipe->screen->device.caps.max_indices) };
   pass->draw.primitive = modes[list.each - 1];
   pass->draw.count = 0;
   pass->draw.indices = list.indices;
   pass->draw.index_size = sizeof(*list.indices);
   prim_assemble(&pass->elements, false, add_to_list, &list);
   end_list(&list);
   pass->draw.indices = NULL;
   return !list.failed;
}

/* ---- A draw as it was given ---- */

static bool takes_whole(const struct pipe_pass *pass)
{
   const struct pipe_caps *caps = &pass->pipe->screen->device.caps;
   const struct prim_elements *elements = &pass->elements;
   return caps->primitives >> elements->mode & 1 && elements->mode < GALLITE_QUADS &&
          elements->count <= caps->max_indices &&
          (!elements->indices ||
           (elements->index_size > 1 && !elements->restarts && pass->info->index_bias >= 0 &&
            elements->bias <= pass->least_vertex));
}

static bool emit_whole(struct pipe_pass *pass)
{
   const struct prim_elements *elements = &pass->elements;
   unsigned each = prim_vertices_each(elements->mode);
   bool is_list = elements->mode == GALLITE_LINES || elements->mode == GALLITE_TRIANGLES;
   pass->draw.primitive = elements->mode;
   pass->draw.count = elements->count - (is_list ? elements->count % each : 0);
   pass->draw.indices = elements->indices;
   pass->draw.index_size = elements->index_size;
   return elements->count < each || emit(pass);
}

enum pipe_outcome pipe_draw_on_gpu(struct pipe_pass *pass)
{
   const struct gallite_pipe *pipe = pass->pipe;
   struct pipe_draw *draw = &pass->draw;
   uint32_t num_inputs = pipe->stages[GALLITE_STAGE_VERTEX].shader->facts.num_inputs;
   bool whole = takes_whole(pass);
   uint32_t base = whole ? pass->elements.bias : pass->least_vertex;
   if (!pipe->screen->driver->fetches || pass->after_part || pass->info->instances > 1 ||
       num_inputs > pipe->elements.count || base > pass->least_vertex ||
       pass->greatest_vertex - base > MAX_INDEX || !rasterizes(pass))
      return PIPE_DECLINED;

   struct pipe_key key = { .clamps_colors = pipe_clamps_colors(pipe) };
   const struct pipe_variant *vertex =
      pipe_prepare_stage(pipe, GALLITE_STAGE_VERTEX, &key, pass->fragment, &draw->vertex);
   if (!vertex || vertex->diag.error)
      return vertex ? PIPE_DECLINED : PIPE_FAILED;

   enum pipe_outcome outcome = PIPE_DRAWN;
   while (outcome == PIPE_DRAWN && draw->num_attributes < num_inputs) {
      uint32_t slot = draw->num_attributes;
      outcome = find_attribute(pass, slot, base, &draw->attributes[slot]);
      draw->num_attributes += outcome == PIPE_DRAWN;
   }
   if (outcome == PIPE_DRAWN) {
      draw->max_index = pass->greatest_vertex - base;
      draw->viewport = pipe->viewport;
      draw->cull = prim_vertices_each(pass->info->primitive) == 3 ? pipe->rasterizer.cull : 0;
      outcome = (whole ? emit_whole(pass) : emit_lists(pass)) ? PIPE_DRAWN : PIPE_FAILED;
   }
   while (draw->num_attributes)
      pipe_bo_unref(draw->attributes[--draw->num_attributes].bo);
   return outcome;
}
