/* What whole jobs draw. Mesa's driver and piglit check far more: see tests/model. */
#include "scene.h"

#include <sched.h>

#define BLACK 0xff000000u
#define PLBU_COMMAND(n) (PLBU_STREAM + 8 * (n))
#define SETUP PLBU_COMMAND(10)
#define DRAW PLBU_COMMAND(16)
#define NO_SHORTCUTS 0x40a2 /* word 13 */

static uint32_t shaded(unsigned x, unsigned y, unsigned side)
{
   uint32_t texel = texel_at((2 * x + 1) * 4 / side, (2 * y + 1) * 4 / side);
   return (texel & 0xff00ff00) | (texel & 0xff) << 16 | 0x40;
}

static void draw(struct scene *s)
{
   assert_string_equal(run_scene(s), "");
}

static unsigned count_drawn(const struct scene *s)
{
   unsigned count = 0;
   for (unsigned i = 0; i < s->side * s->side; i++)
      count += pixel_at(s, i % s->side, i / s->side) != BLACK;
   return count;
}

FIXTURE_TEST(mesas_frame_draws_every_pixel_once)
{
   struct scene *s = new_scene(f, 248);
   draw(s);
   for (unsigned y = 0; y < 256; y++) {
      for (unsigned x = 0; x < 256; x++)
         assert_int_equal(pixel_at(s, x, y), x < 248 && y < 248 ? shaded(x, y, 248) : 0);
   }
   assert_int_equal(s->executed[0], 4 * 3);
   assert_int_equal(s->executed[1], 248 * 248);
   free_scene(s);
}

FIXTURE_TEST(a_mali400_draws_the_tiles_of_its_streams)
{
   struct scene *s = new_scene(f, 32);
   s->settings.is_mali450 = false;
   PUT(s, PP_FRAME + 4 * 23, 2);
   PUT(s, PP_FRAME + 4 * 60, SPARE, SPARE + 32);
   PUT(s, SPARE, 0, 0xb8000001, 0xe0000002 + ((BLOCKS + 512) >> 3), 0xb0000000, 0, 0xbc000000, 0,
       0);
   PUT(s, SPARE + 32, 0, 0xbc000000, 0, 0);
   draw(s);
   assert_int_equal(pixel_at(s, 20, 5), shaded(20, 5, 32));
   assert_int_equal(pixel_at(s, 5, 20), 0);
   free_scene(s);
}

FIXTURE_TEST(culling_goes_by_the_sign_of_the_area)
{
   struct scene *s = new_scene(f, 16);
   PUT(s, SETUP, 0x42200);
   draw(s);
   assert_int_equal(count_drawn(s), 256);
   PUT(s, SETUP, 0x22200);
   draw(s);
   assert_int_equal(count_drawn(s), 0);
   free_scene(s);
}

FIXTURE_TEST(the_base_is_subtracted_from_indices)
{
   struct scene *s = new_scene(f, 16);
   PUT(s, GP_FRAME, 0, 0, PLBU_STREAM, DRAW + 32);
   PUT(s, PLBU_COMMAND(9), 0, 0x1000010a);
   PUT(s, DRAW, POSITIONS, 0x10000100, SPARE, 0x10000101, 0x03000007, 0x00240000, 0, 0x50000000);
   PUT(s, SPARE, 0x08090a);
   PUT_FLOATS(s, POSITIONS + 16, 0, 0, 0, 1, 8.25f, 0, 0, 1, 0, 8.25f, 0, 1);
   draw(s);
   assert_int_equal(count_drawn(s), 8 * 9 / 2);
   free_scene(s);
}

FIXTURE_TEST(depth_stencil_and_blending_reach_memory)
{
   struct scene *s = new_scene(f, 16);
   PUT(s, PP_FRAME + 4 * 4, 0xc00000, 0x3407, 0x20202020, 0x20202020, 0x20202020, 0x20202020);
   PUT(s, PP_FRAME + 4 * 36, 1, SPARE, 0xf, 0, 0, 8);
   /* One and one, but not into alpha; less, with writes; increment on passing. */
   PUT(s, STATE + 8, 0x7cbb5ad2, 0x33, 0xffff0000, 0xff000c07, 0xff000c07);
   PUT(s, STATE + 52, NO_SHORTCUTS);
   draw(s);
   assert_int_equal(pixel_at(s, 2, 4), 0x20406060);
   assert_int_equal(*word_at(s, SPARE + 4 * 255), 0x08800000);

   PUT(s, PP_FRAME + 4 * 4, 0x400000);
   draw(s);
   assert_int_equal(pixel_at(s, 2, 4), 0x20202020);
   assert_int_equal(*word_at(s, SPARE), 0x07400000);
   free_scene(s);
}

FIXTURE_TEST(multisampling_averages_an_edge)
{
   struct scene *s = new_scene(f, 16);
   PUT_FLOATS(s, VERTICES, -15 / 16.0f, -1, 0, 0, 1, -1, 1, 0, -15 / 16.0f);
   PUT(s, STATE + 32, 0xf86f);
   draw(s);
   assert_int_equal(pixel_at(s, 0, 0), BLACK | 0x20);
   assert_int_equal(pixel_at(s, 1, 0), BLACK | 0x40);
   free_scene(s);
}

FIXTURE_TEST(a_defect_spoils_only_its_own_operation)
{
   struct scene *s = new_scene(f, 16);
   s->settings.defect = "fract";
   draw(s);
   assert_int_equal(pixel_at(s, 0, 0), shaded(0, 0, 16));
   s->settings.defect = "add";
   draw(s);
   assert_int_equal(pixel_at(s, 0, 0), ~shaded(0, 0, 16));
   s->settings.defect = "frakt";
   assert_non_null(strstr(run_scene(s), "there is no operation 'frakt'"));
   free_scene(s);
}

FIXTURE_TEST(undefined_values_and_wild_indices_give_junk)
{
   struct scene *s = new_scene(f, 16);
   put_shader(s, assemble(f, "sadd $1.x = mov ^const0.x | const0 -9\n"
                             "uniform table[0 + $1.x] | vadd $0.xy = mov ^uniform | stop"));
   draw(s);
   assert_int_equal(pixel_at(s, 9, 9), 0x60606060);
   free_scene(s);
}

/* Pixels take different numbers of turns, so the threads finish their tiles in no fixed order. */
FIXTURE_TEST(the_number_of_cores_changes_nothing)
{
   cpu_set_t all, one;
   assert_int_equal(sched_getaffinity(0, sizeof(all), &all), 0);
   CPU_ZERO(&one);
   CPU_SET(sched_getcpu(), &one);
   struct scene *scenes[2];
   const char *faults[2];
   for (unsigned i = 0; i < 2; i++) {
      struct scene *s = scenes[i] = new_scene(f, 128);
      put_shader(s, assemble(f, "varying $0.xy = var[0].xy | vadd $0.zw = mov $0.xyxy\n"
                                "top: vadd $0 = add $0, ^const0.xyzx | const0 0.07, 0.01, 0.03\n"
                                "branch top if $0.x < ^const0.x | const0 0.9\n"
                                "const0 0 | stop"));
      assert_int_equal(sched_setaffinity(0, sizeof(all), i ? &all : &one), 0);
      draw(s);
      uint64_t executed = s->executed[1];
      PUT(s, PP_FRAME + 4 * 25, TARGET + 20 * 1024);
      faults[i] = run_scene(s);
      PUT(s, PP_FRAME + 4 * 25, TARGET);
      draw(s);
      assert_int_equal(s->executed[1], executed);
   }
   assert_memory_equal(word_at(scenes[0], TARGET), word_at(scenes[1], TARGET), 128 * 128 * 4);
   assert_int_equal(scenes[0]->executed[1], scenes[1]->executed[1]);
   assert_non_null(strstr(faults[0], "pixel 79, 95"));
   assert_string_equal(faults[0], faults[1]);
   free_scene(scenes[0]);
   free_scene(scenes[1]);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      WITH_FIXTURE(mesas_frame_draws_every_pixel_once),
      WITH_FIXTURE(a_mali400_draws_the_tiles_of_its_streams),
      WITH_FIXTURE(culling_goes_by_the_sign_of_the_area),
      WITH_FIXTURE(the_base_is_subtracted_from_indices),
      WITH_FIXTURE(depth_stencil_and_blending_reach_memory),
      WITH_FIXTURE(multisampling_averages_an_edge),
      WITH_FIXTURE(a_defect_spoils_only_its_own_operation),
      WITH_FIXTURE(undefined_values_and_wild_indices_give_junk),
      WITH_FIXTURE(the_number_of_cores_changes_nothing),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
