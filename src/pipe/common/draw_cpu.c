/* Draws whose vertices the CPU shades, assembles and clips. */
#include "pipe/common/draw.h"
#include "pipe/common/primitives/primitives.h"
#include "pipe/common/sample.h"
#include "pipe/common/vertex/vertex.h"

#include <math.h>

enum { MAX_SHADED_BYTES = 1 << 29 };

struct cpu_draw {
   struct pipe_pass *pass;
   struct vertex_program *program;
   struct vertex_draw vertices;
   struct prim_draw primitives;
   float (*outputs)[4];
   bool emit_failed;
};

static struct gallite_rect damage_of(const struct prim_batch *batch)
{
   float low[2] = { INFINITY, INFINITY }, high[2] = { -INFINITY, -INFINITY };
   for (uint32_t i = 0; i < batch->num_vertices; i++) {
      for (unsigned axis = 0; axis < 2; axis++) {
         low[axis] = GIR_MIN(batch->positions[i][axis] - 1, low[axis]);
         high[axis] = GIR_MAX(batch->positions[i][axis] + 1, high[axis]);
      }
   }
   return pipe_pixels_between(low, high);
}

static bool emit(void *data, const struct prim_batch *batch)
{
   struct cpu_draw *c = data;
   struct pipe_pass *pass = c->pass;
   struct gallite_screen *screen = pass->pipe->screen;
   struct pipe_draw *draw = &pass->draw;
   struct gallite_rect damage = damage_of(batch);
   uint32_t each = batch->lines ? 2 : 3;
   uint32_t step =
      each * (pass->after_part ? pass->part_size : screen->device.caps.max_indices / each);

   draw->primitive = batch->lines ? GALLITE_LINES : GALLITE_TRIANGLES;
   draw->index_size = sizeof(*batch->indices);
   draw->max_index = batch->num_vertices - 1;
   draw->vertices =
      (struct pipe_vertices){ batch->num_vertices, batch->positions, batch->varyings };
   for (uint32_t done = 0; done < batch->num_indices && !c->emit_failed; done += draw->count) {
      draw->indices = batch->indices + done;
      draw->count = GIR_MIN(step, batch->num_indices - done);
      c->emit_failed = !pipe_queue_draw(screen, &pass->attachments, draw, damage) ||
                       (pass->after_part && !pass->after_part(pass));
   }
   return !c->emit_failed;
}

/* Indices that lie far apart get a vertex each, rather than shading all that are between them. */
static bool is_sparse(const struct pipe_pass *pass)
{
   return pass->elements.indices &&
          (pass->greatest_vertex - pass->least_vertex) / 2 > pass->elements.count;
}

static void list_sparse_vertices(struct cpu_draw *c, struct gir_arena *arena)
{
   struct prim_elements *elements = &c->primitives.elements;
   uint32_t *ids = GIR_NEW(arena, uint32_t, elements->count);
   uint32_t *places = GIR_NEW_UNSET(arena, uint32_t, elements->count);
   for (uint32_t i = 0; i < elements->count; i++) {
      memcpy(&ids[i], (const char *)elements->indices + (size_t)i * elements->index_size,
             elements->index_size);
      places[i] = elements->restarts && ids[i] == elements->restart_index ? UINT32_MAX : i;
      ids[i] += elements->bias;
   }
   c->vertices.ids = ids;
   *elements =
      (struct prim_elements){ elements->mode, places,    sizeof(*places), elements->count, 0,
                              true,           UINT32_MAX };
}

static void allocate(void *data)
{
   struct cpu_draw *c = data;
   struct gir_arena *arena = &c->pass->pipe->screen->scratch;
   if (is_sparse(c->pass))
      list_sparse_vertices(c, arena);
   else
      c->primitives.elements.bias -= c->pass->least_vertex;
   c->outputs = gir_alloc(arena, (size_t)c->vertices.count * vertex_num_outputs(c->program),
                          sizeof(*c->outputs));
   c->primitives.vertices = (const float(*)[4])c->outputs;
}

void pipe_list_streams(const struct gallite_pipe *pipe, struct vertex_stream *streams)
{
   for (uint32_t i = 0; i < pipe->elements.count; i++) {
      const struct gallite_vertex_element *element = &pipe->elements.items[i];
      const struct gallite_vertex_buffer *bound = &pipe->vertex_buffers[element->buffer];
      uint64_t start = (uint64_t)bound->offset + element->offset;
      streams[i] = (struct vertex_stream){ .stride = bound->stride, .element = *element };
      if (bound->buffer && start < bound->buffer->info.width) {
         streams[i].data = bound->buffer->bytes + start;
         streams[i].size = bound->buffer->info.width - (size_t)start;
      }
   }
}

static struct prim_draw describe_primitives(struct cpu_draw *c, const struct pipe_variant *vertex)
{
   const struct pipe_pass *pass = c->pass;
   const struct gallite_pipe *pipe = pass->pipe;
   const struct pipe_program *fragment = &pass->fragment->program;
   const struct pipe_format *depth = pass->attachments.depth_stencil.format;
   return (struct prim_draw){
      .elements = pass->elements,
      .num_vertices = c->vertices.count,
      .vertex_shader = vertex->program.shader,
      .fragment_shader = fragment->shader,
      .varyings = fragment->varyings,
      .num_varyings = fragment->num_varyings,
      .rasterizer = &pipe->rasterizer,
      .viewport = &pipe->viewport,
      .clip_planes = pipe->clip_planes,
      .depth_bits = depth ? depth->channels[PIPE_DEPTH].bits : 0,
      .needs_facing = pipe->stages[GALLITE_STAGE_FRAGMENT].shader->facts.reads_facing ||
                      pipe->tests.back.enabled,
      .emit = emit,
      .data = c,
   };
}

static bool run_instances(struct cpu_draw *c, const struct pipe_sampling *sampling)
{
   struct gallite_screen *screen = c->pass->pipe->screen;
   uint64_t bytes =
      (uint64_t)c->vertices.count * vertex_num_outputs(c->program) * sizeof(*c->outputs);
   if (bytes > MAX_SHADED_BYTES)
      return pipe_fail_limit(screen, "bytes of shaded vertices", bytes, MAX_SHADED_BYTES);
   gir_arena_reset(&screen->scratch);
   if (!gir_arena_guard(&screen->scratch, allocate, c))
      return pipe_fail_memory(screen);

   for (; c->vertices.instance < GIR_MAX(c->pass->info->instances, 1); c->vertices.instance++) {
      if (!vertex_run(c->program, &c->vertices, c->outputs))
         return pipe_fail(screen, GALLITE_ERROR_LIMIT, "a loop of the vertex shader does not end");
      if (sampling->failed)
         return false;
      if (!prim_run(&c->primitives, &screen->primitives))
         return !c->emit_failed && pipe_fail_memory(screen);
   }
   return true;
}

bool pipe_draw_on_cpu(struct pipe_pass *pass)
{
   const struct gallite_pipe *pipe = pass->pipe;
   struct pipe_sampling sampling = { pipe->stages[GALLITE_STAGE_VERTEX].units };
   struct pipe_key key = { .on_cpu = true, .clamps_colors = pipe_clamps_colors(pipe) };
   const struct pipe_variant *vertex =
      pipe_prepare_stage(pipe, GALLITE_STAGE_VERTEX, &key, NULL, &sampling.stage);
   if (!vertex || vertex->diag.error)
      return vertex && pipe_fail_diag(pipe->screen, &vertex->diag);

   pass->draw.vertex.program = NULL;
   pass->draw.vertex.num_textures = 0;
   pass->draw.viewport = (struct gallite_viewport){ { 1, 1, 1 } };

   struct vertex_stream streams[PIPE_MAX_ELEMENTS];
   pipe_list_streams(pipe, streams);
   struct cpu_draw c = { pass, vertex->on_cpu };
   c.vertices = (struct vertex_draw){
      .streams = streams,
      .num_streams = pipe->elements.count,
      .uniforms = *vertex->constants,
      .num_uniform_slots = vertex->num_constants,
      .texture = pipe_sample,
      .data = &sampling,
      .first = pass->least_vertex,
      .count = !pass->elements.indices || is_sparse(pass)
                  ? pass->elements.count
                  : pass->greatest_vertex - pass->least_vertex + 1,
      .base_instance = pass->info->first_instance,
      .base_vertex = pass->elements.indices ? pass->info->index_bias : 0,
   };
   c.primitives = describe_primitives(&c, vertex);
   return run_instances(&c, &sampling);
}
