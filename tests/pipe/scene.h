/* A pipe with a small framebuffer and a rectangle that covers it, on whatever device is there. */
#pragma once

#include "../unit/test.h"

#include <gallite/pipe.h>

enum {
   SIZE = 16,
   EVERY_BUFFER = GALLITE_CLEAR_COLOR | GALLITE_CLEAR_DEPTH | GALLITE_CLEAR_STENCIL
};

struct scene {
   struct gallite_screen *screen;
   struct gallite_pipe *pipe;
   struct gallite_resource *color, *depth;
};

int scene_setup(void **state);
int scene_teardown(void **state);

#define SCENE_TEST(name)                   \
   static void name##_in(struct scene *s); \
   static void name(void **state)          \
   {                                       \
      name##_in(*state);                   \
   }                                       \
   static void name##_in(struct scene *s)
#define IN_SCENE(name) cmocka_unit_test_setup_teardown(name, scene_setup, scene_teardown)

/* Fails with the screen's message. */
#define OK(call) scene_check(s, (call) == GALLITE_OK, #call)
void scene_check(const struct scene *s, bool succeeded, const char *call);

/* The screen's latest failure is of this kind, and its message has these words. */
void expect_error(const struct scene *s, enum gallite_error error, const char *words);

struct gallite_resource *create(const struct scene *s, struct gallite_resource_info info);
struct gallite_resource *create_buffer(const struct scene *s, const void *bytes, uint32_t size);

/* Binds the state, and destroys it. */
void bind_state(const struct scene *s, struct gallite_state *state);
void bind_sampler(const struct scene *s, enum gallite_stage stage,
                  struct gallite_sampler_state sampler);

/* TGSI, without its first and last lines. The first vertex shader passes IN[0] on as the position,
 * and CONST[0] as GENERIC[0]; the first fragment shader gives CONST[0]. */
void bind_shader(const struct scene *s, enum gallite_stage stage, const char *body);

void set_color(const struct scene *s, float red, float green, float blue, float alpha);
void draw_rectangle(const struct scene *s);

/* 0xAABBGGRR, to within `tolerance` in each channel. */
uint32_t pixel_at(const struct scene *s, int32_t x, int32_t y);
bool is_near(uint32_t got, uint32_t want, int tolerance);
#define expect_pixel(x, y, want)                                             \
   do {                                                                      \
      if (!is_near(pixel_at(s, x, y), want, 1))                              \
         fail_msg("the pixel is %08x, not %08x", pixel_at(s, x, y), (want)); \
   } while (0)

/* A seeded number below `count`. */
uint32_t random_below(uint64_t *seed, uint32_t count);
