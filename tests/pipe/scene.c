#include "scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void scene_check(const struct scene *s, bool succeeded, const char *call)
{
   const char *message;
   gallite_screen_error(s->screen, &message);
   if (!succeeded)
      fail_msg("%s: %s", call, message);
}

void expect_error(const struct scene *s, enum gallite_error error, const char *words)
{
   const char *message;
   enum gallite_error got = gallite_screen_error(s->screen, &message);
   if (got != error || !strstr(message, words))
      fail_msg("error %d says '%s'; wanted %d with '%s'", got, message, error, words);
}

struct gallite_resource *create(const struct scene *s, struct gallite_resource_info info)
{
   struct gallite_resource *resource = gallite_resource_create(s->screen, &info);
   scene_check(s, resource, "creating a resource");
   return resource;
}

struct gallite_resource *create_buffer(const struct scene *s, const void *bytes, uint32_t size)
{
   struct gallite_resource *buffer = create(s, (struct gallite_resource_info){ .width = size });
   OK(gallite_resource_write(buffer, 0, &(struct gallite_box){ .width = size }, bytes, 0, 0));
   return buffer;
}

void bind_state(const struct scene *s, struct gallite_state *state)
{
   scene_check(s, state, "creating a state");
   OK(gallite_bind_state(s->pipe, state));
   gallite_state_destroy(state);
}

void bind_sampler(const struct scene *s, enum gallite_stage stage,
                  struct gallite_sampler_state sampler)
{
   struct gallite_state *state = gallite_sampler_create(s->screen, &sampler);
   scene_check(s, state, "creating a sampler");
   OK(gallite_bind_sampler(s->pipe, stage, 0, state));
   gallite_state_destroy(state);
}

void bind_shader(const struct scene *s, enum gallite_stage stage, const char *body)
{
   char *text;
   int size = asprintf(&text, "%s\n%s\nEND\n", stage ? "FRAG" : "VERT", body);
   assert_true(size > 0);
   struct gallite_shader *shader = gallite_shader_create(
      s->screen, stage, &(struct gallite_source){ "test.tgsi", NULL, text, size }, 1, NULL, 0);
   free(text);
   scene_check(s, shader, body);
   OK(gallite_bind_shader(s->pipe, stage, shader));
   gallite_shader_destroy(shader);
}

void set_color(const struct scene *s, float red, float green, float blue, float alpha)
{
   OK(gallite_set_constants(s->pipe, GALLITE_STAGE_FRAGMENT,
                            (const float[]){ red, green, blue, alpha }, 1));
}

void draw_rectangle(const struct scene *s)
{
   OK(gallite_draw(s->pipe, &(struct gallite_draw_info){ GALLITE_TRIANGLE_STRIP, .count = 4 }));
}

uint32_t pixel_at(const struct scene *s, int32_t x, int32_t y)
{
   uint32_t pixel;
   OK(gallite_resource_read(s->color, 0, &(struct gallite_box){ x, y, 0, 1, 1, 1 }, &pixel, 0, 0));
   return pixel;
}

bool is_near(uint32_t got, uint32_t want, int tolerance)
{
   bool near = true;
   for (unsigned shift = 0; shift < 32; shift += 8)
      near &= abs((uint8_t)(got >> shift) - (uint8_t)(want >> shift)) <= tolerance;
   return near;
}

uint32_t random_below(uint64_t *seed, uint32_t count)
{
   *seed = *seed * 6364136223846793005u + 1442695040888963407u;
   return (uint32_t)(*seed >> 32) % count;
}

int scene_setup(void **state)
{
   static const float corners[] = { -1, -1, 1, -1, -1, 1, 1, 1 };
   struct scene *s = *state = calloc(1, sizeof(*s));
   assert_non_null(s);
   s->screen = gallite_screen_open(NULL, NULL, 0);
   OK(gallite_screen_error(s->screen, NULL));
   s->pipe = gallite_pipe_create(s->screen);

   struct gallite_resource_info info = { GALLITE_TEXTURE_2D, GALLITE_FORMAT_R8G8B8A8_UNORM, SIZE,
                                         SIZE };
   s->color = create(s, info);
   info.format = GALLITE_FORMAT_Z24_UNORM_S8_UINT;
   s->depth = create(s, info);
   OK(gallite_set_framebuffer(s->pipe, &(struct gallite_surface){ s->color }, 1,
                              &(struct gallite_surface){ s->depth }));
   gallite_set_viewport(s->pipe, &(struct gallite_viewport){ { SIZE / 2.0f, SIZE / 2.0f, 0.5f },
                                                             { SIZE / 2.0f, SIZE / 2.0f, 0.5f } });

   struct gallite_resource *buffer = create_buffer(s, corners, sizeof(corners));
   OK(gallite_set_vertex_buffers(s->pipe, &(struct gallite_vertex_buffer){ buffer, 0, 8 }, 1));
   gallite_resource_destroy(buffer);
   bind_state(s, gallite_vertex_elements_create(
                    s->screen, &(struct gallite_vertex_element){ .components = 2 }, 1));
   bind_shader(s, GALLITE_STAGE_VERTEX,
               "DCL IN[0]\nDCL OUT[0], POSITION\nDCL OUT[1], GENERIC[0]\nDCL CONST[0]\n"
               "MOV OUT[0], IN[0]\nMOV OUT[1], CONST[0]");
   bind_shader(s, GALLITE_STAGE_FRAGMENT, "DCL OUT[0], COLOR\nDCL CONST[0]\nMOV OUT[0], CONST[0]");
   return 0;
}

int scene_teardown(void **state)
{
   struct scene *s = *state;
   gallite_pipe_destroy(s->pipe);
   gallite_resource_destroy(s->color);
   gallite_resource_destroy(s->depth);
   gallite_screen_destroy(s->screen);
   free(s);
   return 0;
}
