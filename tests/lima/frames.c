/* Frames that piglit's small windows never make: every shape of block, partial updates, and more
 * draws than a job holds. It runs on the model of each chip. */
#include "scene.h"

#include <stdlib.h>

static int set_up(void **state)
{
   open_scene(state);
   bind_shader(GALLITE_STAGE_FRAGMENT,
               "FRAG\nDCL OUT[0], COLOR\nDCL CONST[0]\nMOV OUT[0], CONST[0]\nEND\n");
   bind_state(gallite_rasterizer_create(scene.screen,
                                        &(struct gallite_rasterizer_state){ .scissor = true }));
   return 0;
}

static void fill(struct gallite_rect rect, uint32_t pixel)
{
   static const unsigned shifts[] = { 16, 8, 0, 24 };
   float color[4];
   for (unsigned lane = 0; lane < 4; lane++)
      color[lane] = (float)(pixel >> shifts[lane] & 255) / 255;
   gallite_set_constants(scene.pipe, GALLITE_STAGE_FRAGMENT, color, 1);
   gallite_set_scissor(scene.pipe, &rect);
   draw(WHOLE_FRAME);
}

static void paint(uint32_t *pixels, uint32_t width, struct gallite_rect rect, uint32_t bits,
                  uint32_t mask)
{
   for (size_t y = rect.min_y; y < rect.max_y; y++) {
      for (size_t x = rect.min_x; x < rect.max_x; x++)
         pixels[y * width + x] = (pixels[y * width + x] & ~mask) | bits;
   }
}

/* Gives a copy of what it writes, in which neighbours differ in every channel. */
static uint32_t *write_noise(struct gallite_resource *texture, int32_t width, int32_t height)
{
   uint32_t *pixels = calloc((size_t)width * height, sizeof(*pixels));
   for (int32_t i = 0; i < width * height; i++)
      pixels[i] = i * 2654435761u;
   succeed(!gallite_resource_write(texture, 0, &(struct gallite_box){ 0, 0, 0, width, height, 1 },
                                   pixels, width * sizeof(*pixels), 0));
   return pixels;
}

static void expect_pixels(struct gallite_resource *texture, int32_t width, int32_t height,
                          const uint32_t *expected)
{
   uint32_t *pixels = calloc((size_t)width * height, sizeof(*pixels));
   succeed(!gallite_resource_read(texture, 0, &(struct gallite_box){ 0, 0, 0, width, height, 1 },
                                  pixels, width * sizeof(*pixels), 0));
   for (int32_t i = 0; i < width * height; i++) {
      if (pixels[i] != expected[i])
         fail_msg("%dx%d: (%d, %d) is %08x, not %08x", width, height, i % width, i / width,
                  pixels[i], expected[i]);
   }
   free(pixels);
}

TEST(a_draw_changes_only_its_pixels_in_frames_of_any_shape)
{
   static const uint16_t sizes[][2] = { { 1, 1 },     { 17, 15 },   { 4096, 33 },
                                        { 33, 4096 }, { 401, 399 }, { 1057, 1009 } };
   for (unsigned i = 0; i < GIR_COUNT_OF(sizes); i++) {
      uint16_t width = sizes[i][0], height = sizes[i][1];
      set_framebuffer(width, height, false);
      uint32_t *expected = write_noise(scene.color, width, height);

      const struct gallite_rect rects[] = { { width / 3, height / 2, width, height },
                                            { 0, height / 5, width / 2 + 1, height / 2 + 1 } };
      for (unsigned frame = 0; frame < GIR_COUNT_OF(rects); frame++) {
         fill(rects[frame], 0x12345678 << frame);
         paint(expected, width, rects[frame], 0x12345678 << frame, UINT32_MAX);
         succeed(!gallite_flush(scene.screen, NULL));
      }
      expect_pixels(scene.color, width, height, expected);
      free(expected);
   }
}

TEST(clearing_depth_or_stencil_keeps_every_bit_of_the_other)
{
   enum { SIZE = 40 };
   const struct gallite_rect all = { 0, 0, SIZE, SIZE };
   set_framebuffer(SIZE, SIZE, true);
   for (unsigned buffer = GALLITE_CLEAR_DEPTH; buffer <= GALLITE_CLEAR_STENCIL; buffer++) {
      uint32_t *expected = write_noise(scene.depth, SIZE, SIZE);
      uint32_t mask = buffer == GALLITE_CLEAR_DEPTH ? 0xffffff : 0xff000000;
      succeed(!gallite_clear(scene.pipe, buffer, (const float[4]){ 0 }, 0.2, 0x5a));
      paint(expected, SIZE, all, 0x5a333333 & mask, mask);
      expect_pixels(scene.depth, SIZE, SIZE, expected);
      free(expected);
   }
}

TEST(no_draw_is_lost_between_jobs)
{
   enum { SIZE = 76 };
   set_framebuffer(SIZE, SIZE, false);
   uint32_t *expected = write_noise(scene.color, SIZE, SIZE);
   for (uint32_t i = 0; i < SIZE * SIZE; i++) {
      expected[i] = ~expected[i];
      fill((struct gallite_rect){ i % SIZE, i / SIZE, i % SIZE + 1, i / SIZE + 1 }, expected[i]);
   }
   expect_pixels(scene.color, SIZE, SIZE, expected);
   free(expected);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_draw_changes_only_its_pixels_in_frames_of_any_shape),
      cmocka_unit_test(clearing_depth_or_stencil_keeps_every_bit_of_the_other),
      cmocka_unit_test(no_draw_is_lost_between_jobs),
   };
   return cmocka_run_group_tests(tests, set_up, close_scene);
}
