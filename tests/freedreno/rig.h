/* A pipe on one of the model's chips, with a framebuffer. Any failure or fault fails the test. */
#pragma once

#include "../unit/test.h"

#include "model/drm/environment.h"

#include <gallite/pipe.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define OK(call) assert_int_equal(call, GALLITE_OK)

struct rig {
   struct gallite_screen *screen;
   struct gallite_pipe *pipe;
   struct gallite_resource *color, *depth;
   int32_t width, height;
   char faults[32];
};

static inline struct gallite_resource *make_texture(struct rig *rig, enum gallite_format format,
                                                    uint32_t width, uint32_t height,
                                                    uint32_t last_level)
{
   struct gallite_resource *texture = gallite_resource_create(
      rig->screen,
      &(struct gallite_resource_info){ GALLITE_TEXTURE_2D, format, width, height, 1, last_level });
   assert_non_null(texture);
   return texture;
}

static inline void bind(struct rig *rig, struct gallite_state *state)
{
   assert_non_null(state);
   OK(gallite_bind_state(rig->pipe, state));
   gallite_state_destroy(state);
}

static inline void use_area(struct rig *rig, int32_t left, int32_t width)
{
   float x = (float)width / 2, y = (float)rig->height / 2;
   gallite_set_viewport(rig->pipe,
                        &(struct gallite_viewport){ { x, y, 0.5f }, { (float)left + x, y, 0.5f } });
}

static inline void open_rig(struct rig *rig, const char *chip, int32_t width, int32_t height,
                            enum gallite_format color, enum gallite_format depth)
{
   *rig = (struct rig){ .width = width, .height = height, .faults = "/tmp/gallite-faults-XXXXXX" };
   assert_int_equal(close(mkstemp(rig->faults)), 0);
   setenv(MODEL_ENV_FAULTS, rig->faults, true);
   setenv(MODEL_ENV_CHIP, chip, true);
   rig->screen = gallite_screen_open("a2xx", NULL, 0);
   OK(gallite_screen_error(rig->screen, NULL));
   assert_non_null(strstr(gallite_screen_name(rig->screen), chip + 1));

   rig->pipe = gallite_pipe_create(rig->screen);
   rig->color = make_texture(rig, color, width, height, 0);
   rig->depth = depth ? make_texture(rig, depth, width, height, 0) : NULL;
   OK(gallite_set_framebuffer(rig->pipe, &(struct gallite_surface){ rig->color }, 1,
                              &(struct gallite_surface){ rig->depth }));
   use_area(rig, 0, width);
}

static inline void close_rig(struct rig *rig)
{
   gallite_pipe_destroy(rig->pipe);
   gallite_resource_destroy(rig->color);
   gallite_resource_destroy(rig->depth);
   gallite_screen_destroy(rig->screen);

   FILE *faults = fopen(rig->faults, "r");
   assert_true(faults && fgetc(faults) == EOF);
   fclose(faults);
   unlink(rig->faults);
}

static inline void use_shaders(struct rig *rig, const char *vertex, const char *fragment)
{
   for (enum gallite_stage stage = 0; stage <= GALLITE_STAGE_FRAGMENT; stage++) {
      const char *text = stage ? fragment : vertex;
      const struct gallite_source source = { NULL, stage ? "frag" : "vert", text, strlen(text) };
      struct gallite_shader *shader =
         gallite_shader_create(rig->screen, stage, &source, 1, NULL, 0);
      assert_non_null(shader);
      OK(gallite_bind_shader(rig->pipe, stage, shader));
      gallite_shader_destroy(shader);
   }
}

/* The shader's only attribute. */
static inline enum gallite_error draw(struct rig *rig, enum gallite_primitive primitive,
                                      const float *positions, uint32_t count)
{
   const struct gallite_box box = { .width = (int32_t)(count * sizeof(float[4])), 1, 1 };
   struct gallite_resource *buffer =
      gallite_resource_create(rig->screen, &(struct gallite_resource_info){ .width = box.width });
   OK(gallite_resource_write(buffer, 0, &box, positions, 0, 0));
   OK(gallite_set_vertex_buffers(
      rig->pipe, &(struct gallite_vertex_buffer){ buffer, 0, sizeof(float[4]) }, 1));
   gallite_resource_destroy(buffer);
   bind(rig, gallite_vertex_elements_create(
                rig->screen, &(struct gallite_vertex_element){ .components = 4 }, 1));
   return gallite_draw(rig->pipe, &(struct gallite_draw_info){ primitive, .count = count });
}

static inline enum gallite_error fill_viewport(struct rig *rig)
{
   static const float corners[] = { -1, -1, 0, 1, 1, -1, 0, 1, -1, 1, 0, 1, 1, 1, 0, 1 };
   return draw(rig, GALLITE_TRIANGLE_STRIP, corners, 4);
}

/* The caller frees it. */
static inline uint8_t *read_back(const struct rig *rig, struct gallite_resource *surface,
                                 enum gallite_format format)
{
   size_t stride = (size_t)rig->width * gallite_format_size(format);
   uint8_t *bytes = malloc(stride * rig->height);
   OK(gallite_resource_read(
      surface, 0, &(struct gallite_box){ 0, 0, 0, rig->width, rig->height, 1 }, bytes, stride, 0));
   return bytes;
}
