/* A pipe on the model, with a vertex shader that passes positions on, and two triangles. */
#pragma once

#include "../unit/test.h"
#include "util/bits.h"

#include <gallite/pipe.h>

/* Their first vertices. The second covers the frame, at depth 0.5. */
enum triangle { SMALL_TRIANGLE = 0, WHOLE_FRAME = 3 };

static struct {
   struct gallite_screen *screen;
   struct gallite_pipe *pipe;
   struct gallite_resource *color, *depth; /* the pipe holds them */
} scene;

static inline void succeed(bool succeeded)
{
   const char *message;
   if (gallite_screen_error(scene.screen, &message) || !succeeded)
      fail_msg("%s", message);
}

static inline struct gallite_resource *
create(enum gallite_resource_kind kind, enum gallite_format format, uint32_t width, uint32_t height)
{
   struct gallite_resource *resource = gallite_resource_create(
      scene.screen, &(struct gallite_resource_info){ kind, format, width, height });
   succeed(resource);
   return resource;
}

static inline void bind_shader(enum gallite_stage stage, const char *text)
{
   struct gallite_source source = { .name = "test.tgsi", .bytes = text, .size = strlen(text) };
   struct gallite_shader *shader = gallite_shader_create(scene.screen, stage, &source, 1, NULL, 0);
   succeed(shader && !gallite_bind_shader(scene.pipe, stage, shader));
   gallite_shader_destroy(shader);
}

static inline void bind_state(struct gallite_state *state)
{
   succeed(state && !gallite_bind_state(scene.pipe, state));
   gallite_state_destroy(state);
}

static inline void set_framebuffer(uint32_t width, uint32_t height, bool has_depth)
{
   scene.color = create(GALLITE_TEXTURE_2D, GALLITE_FORMAT_B8G8R8A8_UNORM, width, height);
   scene.depth = has_depth
                    ? create(GALLITE_TEXTURE_2D, GALLITE_FORMAT_Z24_UNORM_S8_UINT, width, height)
                    : NULL;
   succeed(!gallite_set_framebuffer(scene.pipe, &(struct gallite_surface){ scene.color }, 1,
                                    &(struct gallite_surface){ scene.depth }));
   gallite_resource_destroy(scene.color);
   gallite_resource_destroy(scene.depth);

   float x = (float)width / 2, y = (float)height / 2;
   gallite_set_viewport(scene.pipe, &(struct gallite_viewport){ { x, y, 0.5f }, { x, y, 0.5f } });
}

static inline void draw(enum triangle triangle)
{
   succeed(
      !gallite_draw(scene.pipe, &(struct gallite_draw_info){ GALLITE_TRIANGLES, triangle, 3 }));
}

static inline int open_scene(void **state __attribute__((unused)))
{
   scene.screen = gallite_screen_open("mali400", NULL, 0);
   succeed(true);
   scene.pipe = gallite_pipe_create(scene.screen);
   bind_shader(GALLITE_STAGE_VERTEX,
               "VERT\nDCL IN[0]\nDCL OUT[0], POSITION\nDCL OUT[1], GENERIC[0]\n"
               "MOV OUT[0], IN[0]\nMOV OUT[1], IN[0]\nEND\n");

   static const float corners[][2] = { { -1, -1 }, { 1, -1 }, { -1, 1 },
                                       { -1, -1 }, { 3, -1 }, { -1, 3 } };
   struct gallite_vertex_buffer vertices = { create(GALLITE_BUFFER, 0, sizeof(corners), 0), 0,
                                             sizeof(*corners) };
   gallite_resource_write(vertices.buffer, 0, &(struct gallite_box){ .width = sizeof(corners) },
                          corners, 0, 0);
   gallite_set_vertex_buffers(scene.pipe, &vertices, 1);
   gallite_resource_destroy(vertices.buffer);
   bind_state(gallite_vertex_elements_create(
      scene.screen, &(struct gallite_vertex_element){ .components = 2 }, 1));
   return 0;
}

static inline int close_scene(void **state __attribute__((unused)))
{
   gallite_pipe_destroy(scene.pipe);
   gallite_screen_destroy(scene.screen);
   return 0;
}
