/* Runs the example that its first argument names, and looks at the picture. */
#include "scene.h"

#include <png.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static char **arguments;

TEST(the_example_draws_a_chequered_triangle)
{
   pid_t example;
   int status;
   remove(arguments[2]);
   assert_int_equal(posix_spawn(&example, arguments[1], NULL, NULL, arguments + 1, environ), 0);
   assert_true(waitpid(example, &status, 0) == example && status == 0);

   static uint32_t pixels[256][256];
   png_image image = { .version = PNG_IMAGE_VERSION };
   assert_true(png_image_begin_read_from_file(&image, arguments[2]));
   assert_int_equal(PNG_IMAGE_SIZE(image), sizeof(pixels));
   assert_true(png_image_finish_read(&image, NULL, pixels, 0, NULL));

   /* The apex is at (128, 16) and the base in row 240, so the triangle widens by 1 in 2. */
   for (int y = 0; y < 256; y++) {
      for (int x = 0; x < 256; x++) {
         bool inside = y < 240 && 2 * abs(2 * x + 1 - 256) < 2 * y + 1 - 32;
         uint32_t want = !inside ? 0xff663300 : (x / 32 + y / 32) % 2 ? 0xff3399ff : 0xff113355;
         if (!is_near(pixels[y][x], want, 1))
            fail_msg("(%d, %d) is %08x, not %08x", x, y, pixels[y][x], want);
      }
   }
}

int main(int argc, char **argv)
{
   const struct CMUnitTest tests[] = { cmocka_unit_test(the_example_draws_a_chequered_triangle) };
   arguments = argv;
   return argc == 3 ? cmocka_run_group_tests(tests, NULL, NULL) : 2;
}
