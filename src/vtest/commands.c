/* Runs the commands of a submit on the selected context's pipe. */
#include "vtest/connection.h"

#include <inttypes.h>
#include <search.h>
#include <stdlib.h>

/* Contexts */

void vtest_destroy_context(void *context)
{
   struct vtest_context *ended = context;
   tdestroy(ended->objects, vtest_destroy_object);
   gallite_resource_destroy(ended->indices);
   gallite_pipe_destroy(ended->pipe);
   free(ended);
}

static bool create_context(struct vtest_connection *c, const struct vtest_command *command)
{
   struct vtest_context *context =
      vtest_add(c, &c->contexts, "context", command->words[0], sizeof(*context));
   if (!context)
      return false;
   context->pipe = vtest_need(c, gallite_pipe_create(c->screen));
   /* Mesa takes the scissor to be empty at first, and sends only changes. */
   gallite_set_scissor(context->pipe, &(struct gallite_rect){ 0 });
   return true;
}

static bool select_context(struct vtest_connection *c, const struct vtest_command *command)
{
   c->context = vtest_find(&c->contexts, command->words[0]);
   return c->context || vtest_fail(&c->link, "there is no context %" PRIu32, command->words[0]);
}

static bool destroy_context(struct vtest_connection *c, const struct vtest_command *command)
{
   if (c->context && c->context->handle == command->words[0])
      c->context = NULL;
   vtest_remove(&c->contexts, command->words[0], vtest_destroy_context);
   return true;
}

/* An object may be gone already, with the context that made it. */
static bool destroy_object(struct vtest_connection *c, const struct vtest_command *command)
{
   vtest_remove(&c->context->objects, command->words[0], vtest_destroy_object);
   return true;
}

/* State */

static bool ignore(struct vtest_connection *c, const struct vtest_command *command)
{
   (void)c;
   (void)command;
   return true;
}

static bool set_viewport(struct vtest_connection *c, const struct vtest_command *command)
{
   struct gallite_viewport viewport;
   memcpy(&viewport, command->words + 1, sizeof(viewport));
   gallite_set_viewport(c->context->pipe, &viewport);
   return true;
}

static struct gallite_rect read_rect(const uint32_t *words)
{
   return (struct gallite_rect){ vtest_bits(words[0], 0, 16), vtest_bits(words[0], 16, 16),
                                 vtest_bits(words[1], 0, 16), vtest_bits(words[1], 16, 16) };
}

static bool set_scissor(struct vtest_connection *c, const struct vtest_command *command)
{
   struct gallite_rect scissor = read_rect(command->words + 1);
   gallite_set_scissor(c->context->pipe, &scissor);
   return true;
}

static bool set_blend_color(struct vtest_connection *c, const struct vtest_command *command)
{
   float color[4];
   memcpy(color, command->words, sizeof(color));
   gallite_set_blend_color(c->context->pipe, color);
   return true;
}

static bool set_stencil_reference(struct vtest_connection *c, const struct vtest_command *command)
{
   gallite_set_stencil_reference(c->context->pipe, vtest_bits(command->words[0], 0, 8),
                                 vtest_bits(command->words[0], 8, 8));
   return true;
}

static bool set_polygon_stipple(struct vtest_connection *c, const struct vtest_command *command)
{
   gallite_set_polygon_stipple(c->context->pipe, command->words);
   return true;
}

static bool set_clip_planes(struct vtest_connection *c, const struct vtest_command *command)
{
   for (unsigned i = 0; i < command->num_words / 4; i++) {
      float plane[4];
      memcpy(plane, &command->words[4 * i], sizeof(plane));
      vtest_check(c, "cannot set a clip plane", gallite_set_clip_plane(c->context->pipe, i, plane));
   }
   return true;
}

static bool set_framebuffer(struct vtest_connection *c, const struct vtest_command *command)
{
   uint32_t num_colors = command->num_words - 2;
   if (command->words[0] != num_colors)
      return vtest_fail(&c->link, "a framebuffer counts %" PRIu32 " colours, and names %" PRIu32,
                        command->words[0], num_colors);

   struct gallite_surface surfaces[1 + VTEST_MAX_COLORS]; /* depth comes first */
   for (unsigned i = 0; i <= num_colors; i++) {
      const struct vtest_object *object =
         vtest_object(c, VTEST_OBJECT_SURFACE, command->words[1 + i]);
      if (!object)
         return false;
      surfaces[i] = object->surface;
   }
   return vtest_check(
      c, "a framebuffer is refused",
      gallite_set_framebuffer(c->context->pipe, surfaces + 1, num_colors, surfaces));
}

static bool set_vertex_buffers(struct vtest_connection *c, const struct vtest_command *command)
{
   struct gallite_vertex_buffer buffers[VTEST_MAX_SLOTS];
   unsigned count = command->num_words / 3;
   for (unsigned i = 0; i < count; i++) {
      const uint32_t *words = &command->words[3 * i];
      buffers[i] = (struct gallite_vertex_buffer){ words[2] ? vtest_storage(c, words[2]) : NULL,
                                                   .stride = words[0], .offset = words[1] };
      if (words[2] && !buffers[i].buffer)
         return false;
   }
   return vtest_check(c, "vertex buffers are refused",
                      gallite_set_vertex_buffers(c->context->pipe, buffers, count));
}

static bool set_index_buffer(struct vtest_connection *c, const struct vtest_command *command)
{
   struct vtest_context *context = c->context;
   gallite_resource_destroy(context->indices);
   context->indices = NULL;
   if (command->num_words == 1 || !command->words[0])
      return true;

   struct gallite_resource *indices = vtest_storage(c, command->words[0]);
   if (!indices)
      return false;
   context->indices = gallite_resource_ref(indices);
   context->index_size = command->words[1];
   context->index_offset = command->words[2];
   return true;
}

/* Mesa also clears the stages and units that it was never offered. */

static bool set_constants(struct vtest_connection *c, const struct vtest_command *command)
{
   uint32_t stage = command->words[0], buffer = command->words[1];
   return stage >= VTEST_DRAWING_STAGES || buffer ||
          vtest_check(c, "constants are refused",
                      gallite_set_constants(c->context->pipe, stage, command->words + 2,
                                            (command->num_words - 2) / 4));
}

static bool set_units(struct vtest_connection *c, const struct vtest_command *command)
{
   bool views = command->opcode == VTEST_SET_SAMPLER_VIEWS;
   uint32_t stage = command->words[0], unit = command->words[1];
   uint32_t num_units =
      stage < VTEST_DRAWING_STAGES ? gallite_screen_cap(c->screen, GALLITE_CAP_TEXTURE_UNITS) : 0;
   struct gallite_pipe *pipe = c->context->pipe;
   for (unsigned i = 2; i < command->num_words && unit < num_units; i++, unit++) {
      const struct vtest_object *object =
         vtest_object(c, views ? VTEST_OBJECT_VIEW : VTEST_OBJECT_SAMPLER, command->words[i]);
      if (!object)
         return false;
      vtest_check(c, "cannot bind a texture",
                  views ? gallite_set_view(pipe, stage, unit, object->handle ? &object->view : NULL)
                        : gallite_bind_sampler(pipe, stage, unit, object->state));
   }
   return true;
}

/* Drawing */

static bool clear(struct vtest_connection *c, const struct vtest_command *command)
{
   const uint32_t *words = command->words;
   float color[4];
   double depth;
   memcpy(color, &words[1], sizeof(color));
   memcpy(&depth, &words[5], sizeof(depth));
   return vtest_check(c, "a clear is dropped",
                      gallite_clear(c->context->pipe, words[0], color, depth, words[7]));
}

static bool draw(struct vtest_connection *c, const struct vtest_command *command)
{
   const struct vtest_context *context = c->context;
   const uint32_t *words = command->words;
   struct gallite_draw_info info = { .first = words[0],
                                     .count = words[1],
                                     .primitive = words[2],
                                     .instances = words[4],
                                     .first_instance = words[6] };
   if (words[3]) {
      if (!context->indices)
         return vtest_fail(&c->link, "an indexed draw has no index buffer");
      info.first = 0; /* the buffer's offset counts it already */
      info.indices = context->indices;
      info.index_size = context->index_size;
      info.index_offset = context->index_offset;
      info.index_bias = words[5];
      info.restarts = words[7];
      info.restart_index = words[8];
   }
   return context->shader_refused[VTEST_VERTEX] || context->shader_refused[VTEST_FRAGMENT] ||
          vtest_check(c, "a draw is dropped", gallite_draw(context->pipe, &info));
}

static bool blit(struct vtest_connection *c, const struct vtest_command *command)
{
   const uint32_t *words = command->words, *to = &words[3], *from = &words[12];
   struct gallite_blit_info info = {
      .to = { vtest_storage(c, to[0]), .level = to[1], .format = to[2], .box = vtest_box(&to[3]) },
      .from = { .level = from[1], .format = from[2], .box = vtest_box(&from[3]) },
      .channels = vtest_bits(words[0], 0, 6),
      .filter = vtest_bits(words[0], 8, 2),
      .has_scissor = vtest_bit(words[0], 10),
      .scissor = read_rect(&words[1]),
   };
   info.from.resource = info.to.resource ? vtest_storage(c, from[0]) : NULL;
   return info.from.resource && vtest_check(c, "a blit is dropped", gallite_blit(&info));
}

static bool copy(struct vtest_connection *c, const struct vtest_command *command)
{
   const uint32_t *words = command->words;
   struct gallite_region to = { vtest_storage(c, words[0]), .level = words[1],
                                .box = { words[2], words[3], words[4] } };
   struct gallite_region from = { to.resource ? vtest_storage(c, words[5]) : NULL,
                                  .level = words[6], .box = vtest_box(&words[7]) };
   return from.resource && vtest_check(c, "a copy is dropped", gallite_copy(&to, &from));
}

/* Queries */

/* Mesa asks for ever unless it finds the result done, so even a refused query has one. */
static bool write_result(struct vtest_connection *c, const struct vtest_object *object)
{
   enum { DONE = 1 };
   struct {
      uint32_t state, size;
      uint64_t value;
   } result = { DONE, sizeof(result.value) };

   const struct vtest_resource *resource = vtest_resource(c, object->result_handle);
   if (!resource)
      return false;
   if ((uint64_t)object->result_offset + sizeof(result) > resource->shared_size)
      return vtest_fail(&c->link, "query %" PRIu32 " has no room for its result", object->handle);
   vtest_check(c, "a query has no result",
               object->query && gallite_query_result(object->query, &result.value));
   memcpy((char *)resource->shared + object->result_offset, &result, sizeof(result));
   return true;
}

static bool query(struct vtest_connection *c, const struct vtest_command *command)
{
   const struct vtest_object *object = vtest_object(c, VTEST_OBJECT_QUERY, command->words[0]);
   if (!object)
      return false;
   if (command->opcode == VTEST_GET_QUERY_RESULT)
      return write_result(c, object);
   return !object->query ||
          vtest_check(c, "a query is dropped",
                      command->opcode == VTEST_BEGIN_QUERY ? gallite_query_begin(object->query)
                                                           : gallite_query_end(object->query));
}

enum { ANY = VTEST_MAX_COMMAND_WORDS };

/* A command has `least` words, and then up to `more` groups of `group` words. */
static const struct command_kind {
   vtest_handler *run;
   uint16_t least, more, group;
   bool needs_no_context;
} command_kinds[] = {
   [VTEST_NOP] = { ignore, 0, ANY, 1, .needs_no_context = true },
   [VTEST_CREATE_OBJECT] = { vtest_create_object, 1, ANY, 1 },
   [VTEST_BIND_OBJECT] = { vtest_bind_object, 1 },
   [VTEST_DESTROY_OBJECT] = { destroy_object, 1 },
   [VTEST_SET_VIEWPORT_STATE] = { set_viewport, 7 },
   [VTEST_SET_FRAMEBUFFER_STATE] = { set_framebuffer, 2, VTEST_MAX_COLORS, 1 },
   [VTEST_SET_VERTEX_BUFFERS] = { set_vertex_buffers, 0, VTEST_MAX_SLOTS, 3 },
   [VTEST_CLEAR] = { clear, 8 },
   [VTEST_DRAW_VBO] = { draw, 12 },
   [VTEST_SET_SAMPLER_VIEWS] = { set_units, 2, ANY, 1 },
   [VTEST_SET_INDEX_BUFFER] = { set_index_buffer, 1, 1, 2 },
   [VTEST_SET_CONSTANT_BUFFER] = { set_constants, 2, ANY, 4 },
   [VTEST_SET_STENCIL_REF] = { set_stencil_reference, 1 },
   [VTEST_SET_BLEND_COLOR] = { set_blend_color, 4 },
   [VTEST_SET_SCISSOR_STATE] = { set_scissor, 3 },
   [VTEST_BLIT] = { blit, 21 },
   [VTEST_RESOURCE_COPY_REGION] = { copy, 13 },
   [VTEST_BIND_SAMPLER_STATES] = { set_units, 2, ANY, 1 },
   [VTEST_BEGIN_QUERY] = { query, 1 },
   [VTEST_END_QUERY] = { query, 1 },
   [VTEST_GET_QUERY_RESULT] = { query, 2 },
   [VTEST_SET_POLYGON_STIPPLE] = { set_polygon_stipple, 32 },
   [VTEST_SET_CLIP_STATE] = { set_clip_planes, 32 },
   [VTEST_SET_SAMPLE_MASK] = { ignore, 1 }, /* nothing is multisampled */
   [VTEST_SET_SUB_CTX] = { select_context, 1, .needs_no_context = true },
   [VTEST_CREATE_SUB_CTX] = { create_context, 1, .needs_no_context = true },
   [VTEST_DESTROY_SUB_CTX] = { destroy_context, 1, .needs_no_context = true },
   [VTEST_BIND_SHADER] = { vtest_bind_shader, 2 },
   [VTEST_LINK_SHADER] = { ignore, VTEST_STAGE_COUNT }, /* a hint */
};

bool vtest_run_command(struct vtest_connection *c, const struct vtest_command *command)
{
   if (command->opcode >= GIR_COUNT_OF(command_kinds) || !command_kinds[command->opcode].run)
      return vtest_fail(&c->link, "command %u was not offered", command->opcode);

   const struct command_kind *kind = &command_kinds[command->opcode];
   int extra = command->num_words - kind->least;
   if (extra && (extra < 0 || extra > kind->more * kind->group || extra % kind->group))
      return vtest_fail(&c->link, "command %u cannot have %u words", command->opcode,
                        command->num_words);
   if (!c->context && !kind->needs_no_context)
      return vtest_fail(&c->link, "command %u comes before any context", command->opcode);
   return kind->run(c, command);
}
