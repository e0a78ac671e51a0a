/* A shader that writes the depth which its fragment has anyway must change nothing, so the GPU's
 * own depth test is the reference for the driver's. */
#include "rig.h"

#include "check/random.h"

#define RGBA GALLITE_FORMAT_R8G8B8A8_UNORM

enum { WIDTH = 200, HEIGHT = 170, VERTICES = 24 }; /* several tiles on an a201 */

/* Overlapping triangles, many of them at the same depth. */
static void draw_layers(struct rig *rig, struct check_random *random)
{
   float positions[VERTICES][4], z = 0;
   for (unsigned i = 0; i < VERTICES; i++) {
      z = i % 3 ? z : (float)check_random_below(random, 5) / 2 - 1;
      positions[i][0] = check_random_between(random, -1, 1);
      positions[i][1] = check_random_between(random, -1, 1);
      positions[i][2] = z;
      positions[i][3] = 1;
   }
   OK(draw(rig, GALLITE_TRIANGLES, (const float *)positions, VERTICES));
}

/* Every comparison, with and without writes and a stencil. */
static void render(const char *chip, enum gallite_format depth, const char *fragment_shader,
                   uint8_t *surfaces[2])
{
   struct rig rig;
   struct check_random random = { 2 };
   const struct gallite_blend_equation over = { GALLITE_BLEND_ADD, GALLITE_FACTOR_SRC_ALPHA,
                                                GALLITE_FACTOR_INV_SRC_ALPHA };
   open_rig(&rig, chip, WIDTH, HEIGHT, RGBA, depth);
   use_shaders(&rig, "attribute vec4 p; varying vec4 v; void main() { gl_Position = v = p; }",
               fragment_shader);
   bind(&rig, gallite_blend_create(
                 rig.screen, &(struct gallite_blend_state){ true, over, over, .channels = 15 }));
   gallite_set_stencil_reference(rig.pipe, 1, 0);
   OK(gallite_clear(rig.pipe, ~0u, (const float[4]){ 0 }, 0.75, 0));

   for (unsigned i = 0; i < 32; i++) {
      const struct gallite_depth_stencil_alpha_state tests = {
         true,
         i & 1,
         i >> 2,
         { i & 2, GALLITE_COMPARE_NOT_EQUAL, GALLITE_STENCIL_INCREMENT, GALLITE_STENCIL_INVERT,
           GALLITE_STENCIL_DECREMENT_WRAP, 3, 255 },
         { i & 2, GALLITE_COMPARE_ALWAYS, GALLITE_STENCIL_KEEP, GALLITE_STENCIL_INCREMENT_WRAP,
           GALLITE_STENCIL_INVERT, 255, 15 },
      };
      bind(&rig, gallite_depth_stencil_alpha_create(rig.screen, &tests));
      draw_layers(&rig, &random);
   }
   surfaces[0] = read_back(&rig, rig.color, RGBA);
   surfaces[1] = read_back(&rig, rig.depth, depth);
   close_rig(&rig);
}

static void assert_same_as_the_gpu(const char *chip, enum gallite_format depth)
{
   uint8_t *wanted[2], *found[2];
   render(chip, depth, "varying vec4 v; void main() { gl_FragColor = vec4(abs(v.xyz), 0.2); }",
          wanted);
   render(chip, depth,
          "varying vec4 v; void main() { gl_FragColor = vec4(abs(v.xyz), 0.2);\n"
          "gl_FragDepth = floor(2.0 * v.z + 2.5) / 4.0; }",
          found);
   for (unsigned i = 0; i < 2; i++) {
      size_t size = (size_t)WIDTH * HEIGHT * gallite_format_size(i ? depth : RGBA);
      assert_true(memcmp(wanted[i], wanted[i] + size / 2, size / 2) != 0);
      assert_true(memcmp(found[i], wanted[i], size) == 0);
      free(wanted[i]);
      free(found[i]);
   }
}

TEST(with_a_stencil_buffer)
{
   assert_same_as_the_gpu("a201", GALLITE_FORMAT_S8_UINT_Z24_UNORM);
}

TEST(with_16_bits_on_an_a220)
{
   assert_same_as_the_gpu("a220", GALLITE_FORMAT_Z16_UNORM);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(with_a_stencil_buffer),
      cmocka_unit_test(with_16_bits_on_an_a220),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
