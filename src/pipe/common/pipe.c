/* Pipes, and binding state to them. A call that fails changes nothing. */
#include "pipe/common/pipe.h"

#include "pipe/common/stack.h"

#include <stdlib.h>

struct gallite_pipe *gallite_pipe_create(struct gallite_screen *screen)
{
   struct gallite_pipe *pipe = pipe_calloc(screen, 1, sizeof(*pipe));
   if (!pipe)
      return NULL;
   pipe->screen = screen;
   pipe->blend.channels = GALLITE_CHANNEL_RGBA;
   pipe->scissor = (struct gallite_rect){ 0, 0, UINT32_MAX, UINT32_MAX };
   memset(pipe->stipple, 0xff, sizeof(pipe->stipple));
   return pipe;
}

void gallite_pipe_destroy(struct gallite_pipe *pipe)
{
   if (!pipe)
      return;
   for (struct pipe_bindings *stage = pipe->stages; stage < pipe->stages + PIPE_STAGES; stage++) {
      gallite_shader_destroy(stage->shader);
      for (unsigned unit = 0; unit < PIPE_MAX_UNITS; unit++)
         gallite_resource_destroy(stage->units[unit].view.texture);
      free(stage->constants);
   }
   gallite_set_vertex_buffers(pipe, NULL, 0);
   gallite_set_framebuffer(pipe, NULL, 0, NULL);
   gallite_resource_destroy(pipe->stipple_texture);
   gallite_resource_destroy(pipe->tally);
   gallite_resource_destroy(pipe->spare_depth);
   free(pipe);
}

static enum gallite_error refuse(struct gallite_pipe *pipe, const char *reason)
{
   return pipe_status(pipe->screen, pipe_fail_argument(pipe->screen, "%s", reason));
}

enum gallite_error gallite_bind_state(struct gallite_pipe *pipe, const struct gallite_state *state)
{
   switch (state ? state->kind : PIPE_STATE_SAMPLER) {
   case PIPE_STATE_BLEND: pipe->blend = state->blend; break;
   case PIPE_STATE_DEPTH_STENCIL_ALPHA: pipe->tests = state->tests; break;
   case PIPE_STATE_RASTERIZER: pipe->rasterizer = state->rasterizer; break;
   case PIPE_STATE_ELEMENTS: pipe->elements = state->elements; break;
   case PIPE_STATE_SAMPLER: return refuse(pipe, "the state to bind is NULL or a sampler");
   }
   return GALLITE_OK;
}

enum gallite_error gallite_bind_shader(struct gallite_pipe *pipe, enum gallite_stage stage,
                                       struct gallite_shader *shader)
{
   if (!pipe_check_stage(pipe->screen, stage))
      return pipe->screen->error;
   if (shader && (shader->stage != stage || shader->screen != pipe->screen))
      return refuse(pipe, "the shader is of another stage, or another screen");

   if (shader)
      shader->references++;
   gallite_shader_destroy(pipe->stages[stage].shader);
   pipe->stages[stage].shader = shader;
   return GALLITE_OK;
}

static bool check_index(struct gallite_screen *screen, const char *what, uint64_t index,
                        uint32_t count)
{
   return index < count || pipe_fail_limit(screen, what, index + 1, count);
}

static bool check_count(struct gallite_screen *screen, const char *what, size_t count,
                        uint32_t limit)
{
   return count <= limit || pipe_fail_limit(screen, what, count, limit);
}

static bool check_unit(struct gallite_screen *screen, enum gallite_stage stage, uint32_t unit)
{
   return pipe_check_stage(screen, stage) &&
          check_index(screen, "texture units", unit, PIPE_MAX_UNITS);
}

enum gallite_error gallite_bind_sampler(struct gallite_pipe *pipe, enum gallite_stage stage,
                                        uint32_t unit, const struct gallite_state *sampler)
{
   if (!check_unit(pipe->screen, stage, unit))
      return pipe->screen->error;
   if (sampler && sampler->kind != PIPE_STATE_SAMPLER)
      return refuse(pipe, "the state is no sampler");
   pipe->stages[stage].units[unit].sampler =
      sampler ? sampler->sampler : (struct gallite_sampler_state){ 0 };
   return GALLITE_OK;
}

static bool check_view(struct gallite_screen *screen, const struct gallite_view *view)
{
   for (unsigned i = 0; i < 4; i++) {
      if ((unsigned)view->swizzle[i] > GALLITE_SWIZZLE_ONE)
         return pipe_fail_argument(screen, "there is no swizzle %u", view->swizzle[i]);
   }
   return pipe_check_reserved(screen, view) && pipe_check_owner(screen, view->texture) &&
          pipe_view_format(view->texture, view->format) &&
          pipe_check_level(view->texture, view->last_level) &&
          (view->first_level <= view->last_level ||
           pipe_fail_argument(screen, "a view's first level is after its last"));
}

enum gallite_error gallite_set_view(struct gallite_pipe *pipe, enum gallite_stage stage,
                                    uint32_t unit, const struct gallite_view *view)
{
   struct gallite_resource *texture = view ? view->texture : NULL;
   if (!check_unit(pipe->screen, stage, unit) || (texture && !check_view(pipe->screen, view)))
      return pipe->screen->error;

   struct pipe_unit *bound = &pipe->stages[stage].units[unit];
   pipe_resource_assign(&bound->view.texture, texture);
   if (!texture)
      return GALLITE_OK;
   bound->view = *view;
   bound->format = pipe_view_format(texture, view->format);
   for (unsigned i = 0; i < 4 && !view->swizzles; i++)
      bound->view.swizzle[i] = i;
   return GALLITE_OK;
}

enum gallite_error gallite_set_constants(struct gallite_pipe *pipe, enum gallite_stage stage,
                                         const void *vectors, size_t count)
{
   if (!pipe_check_stage(pipe->screen, stage) ||
       !check_count(pipe->screen, "constant vectors", count, PIPE_MAX_CONSTANTS))
      return pipe->screen->error;

   struct pipe_bindings *bound = &pipe->stages[stage];
   if (count > bound->capacity) {
      void *larger = pipe_calloc(pipe->screen, count, sizeof(*bound->constants));
      if (!larger)
         return pipe->screen->error;
      free(bound->constants);
      bound->constants = larger;
      bound->capacity = (uint32_t)count;
   }
   if (count)
      memcpy(bound->constants, vectors, count * sizeof(*bound->constants));
   bound->num_constants = (uint32_t)count;
   return GALLITE_OK;
}

enum gallite_error gallite_set_vertex_buffers(struct gallite_pipe *pipe,
                                              const struct gallite_vertex_buffer *buffers,
                                              size_t count)
{
   if (!check_count(pipe->screen, "vertex buffers", count, PIPE_MAX_ELEMENTS))
      return pipe->screen->error;
   for (size_t i = 0; i < count; i++) {
      if (!pipe_check_owner(pipe->screen, buffers[i].buffer))
         return pipe->screen->error;
      if (buffers[i].buffer && !pipe_is_buffer(buffers[i].buffer))
         return refuse(pipe, "a texture cannot hold vertices");
   }

   for (size_t i = 0; i < count; i++)
      gallite_resource_ref(buffers[i].buffer);
   for (size_t i = 0; i < PIPE_MAX_ELEMENTS; i++) {
      gallite_resource_destroy(pipe->vertex_buffers[i].buffer);
      pipe->vertex_buffers[i] = i < count ? buffers[i] : (struct gallite_vertex_buffer){ 0 };
   }
   return GALLITE_OK;
}

static bool attach(struct gallite_screen *screen, const struct gallite_surface *surface,
                   enum gallite_format_use use, struct pipe_attachment *attachment)
{
   if (!surface || !surface->texture)
      return true;
   struct gallite_resource *texture = surface->texture;
   *attachment = (struct pipe_attachment){ texture, NULL, surface->level, surface->layer };
   if (!pipe_check_owner(screen, texture) || !pipe_check_level(texture, surface->level) ||
       !check_index(screen, "layers", surface->layer,
                    pipe_level_box(texture, surface->level).depth))
      return false;

   if (use == GALLITE_USE_DEPTH_STENCIL && texture->info.kind == GALLITE_TEXTURE_3D)
      return pipe_fail(screen, GALLITE_ERROR_UNSUPPORTED, "a 3D texture cannot be a depth buffer");

   attachment->format = pipe_view_format(texture, surface->format);
   return attachment->format &&
          (gallite_screen_format_uses(screen, attachment->format->format) & use ||
           pipe_fail(screen, GALLITE_ERROR_UNSUPPORTED, "format %u cannot be a %s buffer",
                     attachment->format->format,
                     use == GALLITE_USE_COLOR_BUFFER ? "colour" : "depth"));
}

enum gallite_error gallite_set_framebuffer(struct gallite_pipe *pipe,
                                           const struct gallite_surface *colors, size_t num_colors,
                                           const struct gallite_surface *depth_stencil)
{
   struct gallite_screen *screen = pipe->screen;
   struct pipe_attachments next = { 0 };
   struct pipe_attachment mirror = { 0 };
   if (!check_count(screen, "colour buffers", num_colors, 2) ||
       !attach(screen, num_colors > 1 ? &colors[1] : NULL, GALLITE_USE_COLOR_BUFFER, &mirror) ||
       !attach(screen, num_colors ? colors : NULL, GALLITE_USE_COLOR_BUFFER, &next.color) ||
       !attach(screen, depth_stencil, GALLITE_USE_DEPTH_STENCIL, &next.depth_stencil))
      return screen->error;

   pipe_resource_assign(&pipe->attachments.color.texture, next.color.texture);
   pipe_resource_assign(&pipe->attachments.depth_stencil.texture, next.depth_stencil.texture);
   pipe_resource_assign(&pipe->mirror.texture, mirror.texture);
   pipe->attachments = next;
   pipe->mirror = mirror;
   return GALLITE_OK;
}

void gallite_set_viewport(struct gallite_pipe *pipe, const struct gallite_viewport *viewport)
{
   pipe->viewport = *viewport;
}

void gallite_set_scissor(struct gallite_pipe *pipe, const struct gallite_rect *scissor)
{
   pipe->scissor = *scissor;
}

void gallite_set_blend_color(struct gallite_pipe *pipe, const float color[4])
{
   for (unsigned i = 0; i < 4; i++)
      pipe->blend_color[i] = pipe_saturate(color[i]);
}

void gallite_set_stencil_reference(struct gallite_pipe *pipe, uint8_t front, uint8_t back)
{
   pipe->stencil_reference[0] = front;
   pipe->stencil_reference[1] = back;
}

void gallite_set_polygon_stipple(struct gallite_pipe *pipe, const uint32_t rows[32])
{
   memcpy(pipe->stipple, rows, sizeof(pipe->stipple));
   pipe_resource_assign(&pipe->stipple_texture, NULL);
}

enum gallite_error gallite_set_clip_plane(struct gallite_pipe *pipe, uint32_t index,
                                          const float plane[4])
{
   if (!check_index(pipe->screen, "clip planes", index, PIPE_MAX_CLIP_PLANES))
      return pipe->screen->error;
   memcpy(pipe->clip_planes[index], plane, sizeof(pipe->clip_planes[index]));
   return GALLITE_OK;
}

static bool clear(struct gallite_pipe *pipe, const struct pipe_attachment *target, unsigned buffers,
                  const float color[4], double depth, uint8_t stencil)
{
   struct pipe_attachments drawable = pipe->attachments;
   if (!pipe_stack_lend(target, &drawable.color))
      return false;
   bool cleared = pipe_queue_clear(pipe->screen, &drawable, buffers, color, depth, stencil);
   return pipe_stack_take_back(target, &drawable.color) && cleared;
}

enum gallite_error gallite_clear(struct gallite_pipe *pipe, unsigned buffers, const float color[4],
                                 double depth, uint8_t stencil)
{
   return pipe_status(pipe->screen,
                      clear(pipe, &pipe->mirror, buffers & GALLITE_CLEAR_COLOR, color, 0, 0) &&
                         clear(pipe, &pipe->attachments.color, buffers, color, depth, stencil));
}
