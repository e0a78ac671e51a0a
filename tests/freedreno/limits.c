/* What the driver does at the edges of the hardware. */
#include "rig.h"

#include <math.h>

#define RGBA GALLITE_FORMAT_R8G8B8A8_UNORM

static const char *const chips[] = { "a200", "a220" };

enum { TEXT_SIZE = 1 << 15 };

/* Each step is one instruction that needs the one before. */
static const char *with_steps(char *text, const char *head, unsigned steps, const char *tail)
{
   char *end = stpcpy(text, head);
   for (unsigned i = 0; i < steps; i++)
      end = stpcpy(end, "x = x.yzwx * k + x;\n");
   stpcpy(end, tail);
   return text;
}

static enum gallite_error draw_steps(struct rig *rig, unsigned in_vertex, unsigned in_fragment)
{
   static char texts[2][TEXT_SIZE];
   use_shaders(rig,
               with_steps(texts[0],
                          "attribute vec4 position; uniform vec4 k; varying vec4 v; void main() {\n"
                          "vec4 x = position.wwww * vec4(0.1, 0.2, 0.3, 0.4);\n",
                          in_vertex, "v = x; gl_Position = position; }"),
               with_steps(texts[1], "uniform vec4 k; varying vec4 v; void main() { vec4 x = v;\n",
                          in_fragment, "gl_FragColor = x; }"));
   const float k[] = { 0x1p-10f, 0x1p-10f, 0x1p-10f, 0x1p-10f };
   OK(gallite_set_constants(rig->pipe, GALLITE_STAGE_VERTEX, k, 1));
   OK(gallite_set_constants(rig->pipe, GALLITE_STAGE_FRAGMENT, k, 1));
   return fill_viewport(rig);
}

static void assert_steps(const uint8_t pixel[4], unsigned steps)
{
   double x[] = { 0.1, 0.2, 0.3, 0.4, 0 };
   for (unsigned i = 0; i < steps; i++) {
      x[4] = x[0];
      for (unsigned lane = 0; lane < 4; lane++)
         x[lane] += x[lane + 1] * 0x1p-10;
   }
   for (unsigned lane = 0; lane < 4; lane++)
      assert_true(fabs(pixel[lane] - 255 * x[lane]) < 0.6);
}

/* The split of the store moves both ways within a batch, and the last two go to the CPU. */
TEST(long_programs_share_the_store_or_leave_it)
{
   static const unsigned steps[][2] = { { 1, 1 },   { 20, 400 },  { 400, 20 },
                                        { 90, 90 }, { 300, 300 }, { 700, 1 } };
   enum { CASES = sizeof(steps) / sizeof(*steps) };
   for (unsigned chip = 0; chip < 2; chip++) {
      struct rig rig;
      open_rig(&rig, chips[chip], CASES, 1, RGBA, GALLITE_FORMAT_NONE);
      for (int i = 0; i < CASES; i++) {
         use_area(&rig, i, 1);
         OK(draw_steps(&rig, steps[i][0], steps[i][1]));
      }
      uint8_t *pixels = read_back(&rig, rig.color, RGBA);
      for (size_t i = 0; i < CASES; i++)
         assert_steps(&pixels[4 * i], steps[i][0] + steps[i][1]);
      free(pixels);
      close_rig(&rig);
   }
}

TEST(a_fragment_shader_that_does_not_fit_is_an_error_and_harms_nothing)
{
   struct rig rig;
   open_rig(&rig, "a200", 1, 1, RGBA, GALLITE_FORMAT_NONE);
   const char *message;
   assert_int_equal(draw_steps(&rig, 1, 600), GALLITE_ERROR_LIMIT);
   gallite_screen_error(rig.screen, &message);
   assert_non_null(strstr(message, "instruction slots: needs "));

   OK(draw_steps(&rig, 50, 50));
   uint8_t *pixel = read_back(&rig, rig.color, RGBA);
   assert_steps(pixel, 100);
   free(pixel);
   close_rig(&rig);
}

static struct gallite_resource *make_numbered_levels(struct rig *rig, uint32_t width,
                                                     uint32_t height, uint32_t last_level)
{
   struct gallite_resource *texture =
      make_texture(rig, GALLITE_FORMAT_L8_UNORM, width, height, last_level);
   uint8_t *texels = malloc((size_t)width * height);
   for (uint32_t level = 0; level <= last_level; level++) {
      const struct gallite_box box = {
         0, 0, 0, (int32_t)(width >> level), (int32_t)(height >> level), 1
      };
      memset(texels, (int)level + 1, (size_t)width * height);
      OK(gallite_resource_write(texture, level, &box, texels, width, 0));
   }
   free(texels);
   return texture;
}

/* At 2080 texels, level 5 has a pitch from which the GPU cannot derive that of level 6. */
TEST(a_view_may_start_at_any_level)
{
   enum { LAST = 7 };
   static const uint32_t widths[] = { 128, 200, 2080 };
   struct rig rig;
   open_rig(&rig, "a200", 2, 1, RGBA, GALLITE_FORMAT_NONE);
   use_shaders(&rig, "attribute vec4 position; void main() { gl_Position = position; }",
               "uniform sampler2D s; uniform vec2 step;\n"
               "void main() { gl_FragColor = texture2D(s, 0.9 + step * gl_FragCoord.xy); }");
   struct gallite_state *sampler = gallite_sampler_create(
      rig.screen, &(struct gallite_sampler_state){ .mipmaps = true, .max_lod = LAST });
   OK(gallite_bind_sampler(rig.pipe, GALLITE_STAGE_FRAGMENT, 0, sampler));
   gallite_state_destroy(sampler);

   for (unsigned i = 0; i < 3; i++) {
      struct gallite_resource *texture = make_numbered_levels(&rig, widths[i], 128, LAST);
      for (uint32_t first = 0; first < LAST; first++) {
         OK(gallite_set_view(rig.pipe, GALLITE_STAGE_FRAGMENT, 0,
                             &(struct gallite_view){ texture, .first_level = first, LAST }));
         for (int column = 0; column < 2; column++) {
            const float step[4] = { 0, column ? 2.0f / (float)(128 >> first) : 0 };
            OK(gallite_set_constants(rig.pipe, GALLITE_STAGE_FRAGMENT, step, 1));
            use_area(&rig, column, 1);
            OK(fill_viewport(&rig));
         }
         uint8_t *pixels = read_back(&rig, rig.color, RGBA);
         assert_int_equal(pixels[0], first + 1);
         assert_int_equal(pixels[4], first + 2);
         free(pixels);
      }
      gallite_resource_destroy(texture);
   }
   close_rig(&rig);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(long_programs_share_the_store_or_leave_it),
      cmocka_unit_test(a_fragment_shader_that_does_not_fit_is_an_error_and_harms_nothing),
      cmocka_unit_test(a_view_may_start_at_any_level),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
