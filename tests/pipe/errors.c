/* Wrong calls get an error with its reason, and do no harm. */
#include "scene.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

SCENE_TEST(a_screen_says_why_it_did_not_open)
{
   static const struct {
      const char *target, *path, *words;
      enum gallite_error error;
   } cases[] = {
      { "voodoo", NULL, "no driver for 'voodoo'", GALLITE_ERROR_ARGUMENT },
      { NULL, "/nonexistent", "/nonexistent: No such file", GALLITE_ERROR_DEVICE },
      { "a2xx", "/dev/null", "/dev/null: this is no a2xx GPU", GALLITE_ERROR_DEVICE },
   };
   for (unsigned i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
      const struct scene other = { gallite_screen_open(cases[i].target, cases[i].path, 0) };
      expect_error(&other, cases[i].error, cases[i].words);
      gallite_screen_destroy(other.screen);
   }
   OK(gallite_screen_error(s->screen, NULL));
}

SCENE_TEST(wrong_arguments_are_named)
{
   struct gallite_resource_info info = { GALLITE_TEXTURE_2D, GALLITE_FORMAT_A8_UNORM, 5000 };
   assert_null(gallite_resource_create(s->screen, &info));
   expect_error(s, GALLITE_ERROR_LIMIT, "needs 5000, the limit is");
   info.reserved[0] = 1;
   assert_null(gallite_resource_create(s->screen, &info));
   expect_error(s, GALLITE_ERROR_ARGUMENT, "reserved");

   assert_true(
      gallite_resource_read(s->color, 0, &(struct gallite_box){ 1, 0, 0, SIZE, 1, 1 }, NULL, 0, 0));
   expect_error(s, GALLITE_ERROR_ARGUMENT, "not inside 16 by 16 by 1");
   assert_true(gallite_set_framebuffer(s->pipe, &(struct gallite_surface){ s->depth }, 1, NULL));
   expect_error(s, GALLITE_ERROR_UNSUPPORTED, "cannot be a colour buffer");
   assert_null(gallite_sampler_create(s->screen, &(struct gallite_sampler_state){ { 0, 0, 7 } }));
   expect_error(s, GALLITE_ERROR_ARGUMENT, "no wrap mode 7");

   struct gallite_draw_info draw = { .count = 3, .indices = create_buffer(s, "\0\0\0", 4), 2 };
   assert_true(gallite_draw(s->pipe, &draw));
   expect_error(s, GALLITE_ERROR_ARGUMENT, "end at byte 6 of a buffer of 4");
   gallite_resource_destroy(draw.indices);

   set_color(s, 0, 1, 0, 0);
   draw_rectangle(s);
   expect_pixel(0, 0, 0xff00);
}

SCENE_TEST(a_shader_fails_with_its_place)
{
   assert_null(gallite_shader_create(s->screen, GALLITE_STAGE_FRAGMENT,
                                     &(struct gallite_source){ "a.tgsi", NULL, "FRAG\nFLY", 8 }, 1,
                                     NULL, 0));
   expect_error(s, GALLITE_ERROR_SYNTAX, "a.tgsi:2:1: error");

   bind_shader(s, GALLITE_STAGE_FRAGMENT,
               "DCL IN[0], GENERIC[0], PERSPECTIVE\nDCL OUT[0], COLOR\nBREV OUT[0], IN[0]");
   for (unsigned again = 0; again < 2; again++) {
      assert_true(
         gallite_draw(s->pipe, &(struct gallite_draw_info){ GALLITE_TRIANGLES, .count = 3 }));
      expect_error(s, GALLITE_ERROR_UNSUPPORTED, "test.tgsi:4:");
   }
}

/* ---- Random calls. The sanitizers and the model's checks are the judges. ---- */

enum { RESOURCES = 8 };

struct fuzzer {
   const struct scene *s;
   uint64_t seed;
   struct gallite_resource *resources[RESOURCES];
};

/* Mostly below `usual`. */
static uint32_t number(struct fuzzer *f, uint32_t usual)
{
   static const uint32_t extremes[] = { 17, 255, INT32_MAX, 1u << 31, UINT32_MAX, UINT32_MAX - 3 };
   return random_below(&f->seed, 24) ? random_below(&f->seed, usual)
                                     : extremes[random_below(&f->seed, 6)];
}

static float real(struct fuzzer *f)
{
   static const float values[] = { 0, 0.5f, 1, 8, 8, -8, 3, 1e30f, -INFINITY, NAN };
   return values[random_below(&f->seed, 10)];
}

static bool flag(struct fuzzer *f)
{
   return !random_below(&f->seed, 4);
}

static struct gallite_resource *resource(struct fuzzer *f)
{
   return f->resources[random_below(&f->seed, RESOURCES)];
}

static struct gallite_region region(struct fuzzer *f)
{
   struct gallite_region region = { resource(f) };
   region.format = flag(f) ? number(f, 24) : 0;
   region.level = flag(f) ? number(f, 3) : 0;
   int32_t *fields[] = { &region.box.x,     &region.box.y,      &region.box.z,
                         &region.box.width, &region.box.height, &region.box.depth };
   for (unsigned i = 0; i < 6; i++)
      *fields[i] = (int32_t)(number(f, i % 3 == 2 ? 1 : 5) + i / 3);
   return region;
}

static void replace_resource(struct fuzzer *f)
{
   struct gallite_resource_info info = { number(f, 6) };
   info.format = number(f, 23);
   info.width = number(f, 70);
   info.height = info.kind < GALLITE_TEXTURE_2D ? 1 : flag(f) ? number(f, 40) : info.width;
   info.depth = number(f, 2);
   info.last_level = flag(f) ? number(f, 4) : 0;
   struct gallite_resource *created = gallite_resource_create(f->s->screen, &info);
   struct gallite_resource **slot = &f->resources[random_below(&f->seed, RESOURCES)];
   if (created) {
      gallite_resource_destroy(*slot);
      *slot = created;
   }
}

static struct gallite_state *random_state(struct fuzzer *f)
{
   uint32_t n[10];
   float x[4];
   for (unsigned i = 0; i < 10; i++)
      n[i] = number(f, i < 4 ? 2 : i < 7 ? 5 : 8);
   for (unsigned i = 0; i < 4; i++)
      x[i] = real(f);

   struct gallite_screen *screen = f->s->screen;
   switch (number(f, 5)) {
   case 0:
      return gallite_blend_create(
         screen,
         &(struct gallite_blend_state){
            n[0], { n[4], n[7], n[8] }, { n[5], n[8], n[9] }, n[1], n[7], n[2], n[8] + n[9] });
   case 1:
      return gallite_depth_stencil_alpha_create(
         screen,
         &(struct gallite_depth_stencil_alpha_state){ n[0],
                                                      n[1],
                                                      n[7],
                                                      { n[2], n[8], n[4], n[5], n[9], 255, 255 },
                                                      { n[3] },
                                                      n[6] == 1,
                                                      n[9],
                                                      x[0] });
   case 2:
      return gallite_rasterizer_create(
         screen, &(struct gallite_rasterizer_state){ .scissor = n[0],
                                                     .clip_planes = n[1] & n[2],
                                                     .cull = n[4],
                                                     .front_mode = n[5] / 2,
                                                     .polygon_stipple = n[3],
                                                     .offset_fill = n[6] == 1,
                                                     .offset_units = x[0],
                                                     .offset_scale = x[1],
                                                     .line_width = x[2],
                                                     .point_size = x[3] });
   case 3:
      return gallite_sampler_create(
         screen,
         &(struct gallite_sampler_state){
            { n[4], n[5], n[6] }, n[0], n[1], n[2], n[3], x[0], x[1], x[2], .border = { x[3] } });
   default:
      return gallite_vertex_elements_create(
         screen,
         &(struct gallite_vertex_element){ n[0] & n[1], n[4], n[2] & n[3], n[7], n[5], n[6] & 1 },
         1);
   }
}

static void change_state(struct fuzzer *f)
{
   struct gallite_state *state = random_state(f);
   gallite_bind_state(f->s->pipe, state);
   gallite_bind_sampler(f->s->pipe, number(f, 2), 0, state);
   gallite_state_destroy(state);
}

static void change_bindings(struct fuzzer *f)
{
   struct gallite_pipe *pipe = f->s->pipe;
   struct gallite_region a = region(f), b = region(f);
   struct gallite_viewport viewport;
   switch (number(f, 6)) {
   case 0:
      gallite_set_view(pipe, number(f, 2), 0,
                       &(struct gallite_view){ a.resource, a.format, a.level, b.level });
      break;
   case 1:
      gallite_set_framebuffer(
         pipe, &(struct gallite_surface){ a.resource, a.format, a.level, a.box.z }, !flag(f),
         &(struct gallite_surface){ a.box.x & 1 ? b.resource : NULL, b.format, b.level });
      break;
   case 2:
      gallite_set_vertex_buffers(
         pipe, &(struct gallite_vertex_buffer){ a.resource, a.box.x, 4 * (uint32_t)a.box.y }, 1);
      break;
   case 3:
      gallite_set_scissor(pipe,
                          &(struct gallite_rect){ a.box.x, a.box.y, b.box.width, b.box.height });
      break;
   default:
      for (unsigned i = 0; i < 6; i++)
         (i < 3 ? viewport.scale : viewport.translate)[i % 3] = real(f);
      gallite_set_viewport(pipe, &viewport);
   }
}

static enum gallite_error do_work(struct fuzzer *f)
{
   static uint8_t bytes[1 << 16];
   struct gallite_region a = region(f), b = region(f);
   struct gallite_draw_info draw = { number(f, 10), a.box.x, number(f, 9) };
   switch (number(f, 10)) {
   case 0: return gallite_copy(&a, &b);
   case 1: return gallite_blit(&(struct gallite_blit_info){ a, b, number(f, 64), b.box.x & 1 });
   case 2: return gallite_resource_read(a.resource, a.level, &a.box, bytes, 64, 4096);
   case 3: return gallite_generate_mipmaps(a.resource);
   case 4: return gallite_clear(f->s->pipe, a.box.x, (const float[4]){ real(f) }, b.box.x - 0.5, 1);
   case 5:
      for (unsigned i = 0; i < 64; i++)
         bytes[i] = (uint8_t)random_below(&f->seed, 256);
      a.box.width = (int32_t)number(f, 64);
      return gallite_resource_write(a.resource, a.level, &a.box, bytes, 0, 0);
   case 6:
      draw.indices = a.resource;
      draw.index_size = a.box.y;
      draw.index_offset = b.box.x;
      draw.index_bias = b.box.y;
      draw.instances = b.box.width;
      return gallite_draw(f->s->pipe, &draw);
   default: return gallite_draw(f->s->pipe, &draw);
   }
}

SCENE_TEST(random_calls_do_no_harm)
{
   struct fuzzer f = { s, 1 };
   for (unsigned i = 0; i < RESOURCES; i++)
      f.resources[i] = gallite_resource_ref(i % 2 ? s->color : s->depth);
   bind_shader(s, GALLITE_STAGE_VERTEX,
               "DCL IN[0]\nDCL OUT[0], POSITION\nDCL OUT[1], GENERIC[0]\nDCL SAMP[0]\n"
               "MOV OUT[0], IN[0]\nTXL OUT[1], IN[0], SAMP[0], 2D");
   bind_shader(s, GALLITE_STAGE_FRAGMENT,
               "DCL IN[0], GENERIC[0], PERSPECTIVE\nDCL OUT[0], COLOR\nDCL SAMP[0]\n"
               "TEX OUT[0], IN[0], SAMP[0], 2D");

   unsigned outcomes[2] = { 0 };
   for (unsigned call = 0; call < (getenv("GALLITE_FULL") ? 200000 : 10000); call++) {
      replace_resource(&f);
      change_state(&f);
      change_bindings(&f);
      enum gallite_error error = do_work(&f);
      scene_check(s, error != GALLITE_ERROR_DEVICE && error != GALLITE_ERROR_INTERNAL, "a call");
      outcomes[error != GALLITE_OK]++;
   }
   assert_true(outcomes[0] > 3000 && outcomes[1] > 1000);
   for (unsigned i = 0; i < RESOURCES; i++)
      gallite_resource_destroy(f.resources[i]);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      IN_SCENE(a_screen_says_why_it_did_not_open),
      IN_SCENE(wrong_arguments_are_named),
      IN_SCENE(a_shader_fails_with_its_place),
      IN_SCENE(random_calls_do_no_harm),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
