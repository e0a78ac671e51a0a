/* Frames on the whole GPU, against pixels that were worked out by hand. */
#include "frame.h"

/* The triangle's parameter at (10.5, 40.5) is (0.164, 0.633, 0, 1). */
#define AT_10_40 0xff00a12a

static void finish(struct frame *frame, uint32_t base)
{
   resolve(frame, base, 0, 0);
   if (!submit(frame))
      fail_msg("%s", take_log(frame->f));
}

/* Finishes the frame, and gives that one word of the surface at `base`. */
static uint32_t result(struct frame *frame, uint32_t base, unsigned x, unsigned y)
{
   finish(frame, base);
   uint32_t word = pixel(frame, x, y);
   free_frame(frame);
   return word;
}

FIXTURE_TEST(every_chip_draws_and_counts_its_instructions)
{
   for (const unsigned *id = (const unsigned[]){ 200, 201, 220, 0 }; *id; id++) {
      struct frame frame = new_frame(f, *id);
      draw(&frame, 4, 3);
      assert_int_equal(result(&frame, 0, 10, 40), AT_10_40);
      assert_int_equal(frame.submission.vertex_instructions, 2 * 3 * 4);
      assert_int_equal(frame.submission.pixel_instructions, SIZE * SIZE);
   }
}

FIXTURE_TEST(gmem_starts_as_rubbish_and_the_scissor_is_exclusive)
{
   for (unsigned widens = 0; widens < 2; widens++) {
      struct frame frame = new_frame(f, 200);
      frame.submission.excuses_mesa = widens;
      SET(&frame, 0x2082, 63 << 16 | 10);
      draw(&frame, 4, 3);
      SET(&frame, 0x2082, SIZE << 16 | SIZE);
      SET(&frame, 0x2205, 0x80240);
      assert_int_equal(result(&frame, 0, 10, 40), widens ? AT_10_40 : 0xa5a5a5a5);
   }
}

FIXTURE_TEST(a_defect_spoils_its_operation_alone)
{
   for (unsigned used = 0; used < 2; used++) {
      struct frame frame = new_frame(f, 200);
      frame.submission.defect = used ? "max" : "frac";
      draw(&frame, 4, 3);
      assert_int_equal(result(&frame, 0, 10, 40) != AT_10_40, used);
   }
}

FIXTURE_TEST(indices_are_offset_and_clamped)
{
   struct frame frame = new_frame(f, 200);
   put_data(&frame, INDICES_AT + 1, (uint8_t[]){ 5, 6, 99 }, 3);
   SET(&frame, 0x2100, 2, 0, 0xfffffb);
   before_draw(&frame);
   PACKET(&frame, 0x22, 0, 0x00032004, ADDRESS(DATA) + INDICES_AT + 1, 3);
   after_draw(&frame);
   SET(&frame, 0x2102, 0);
   assert_int_equal(result(&frame, 0, 10, 40), AT_10_40);
}

/* The triangle's area is positive, so it is a back face unless bit 2 is set. */
FIXTURE_TEST(culling_and_the_generated_parameter)
{
   static const struct {
      uint32_t mode, wanted;
   } cases[] = { { 0, 0x00ff280a }, { 1, 0x00ff280a }, { 2, 0xa5a5a5a5 }, { 6, 0x0000280a } };
   for (unsigned i = 0; i < GIR_COUNT_OF(cases); i++) {
      struct frame frame = new_frame(f, 200);
      PACKET(&frame, 0x2d, 0x480, F(1 / 255.0f), 0, 0, 0);
      load_program(
         &frame, A2XX_STAGE_PIXEL,
         "exec\nvector r0 = mul abs(r1), c0.xxyy\nvector r0.z = setgt c0.y, r1.x\n" SHOW("r0"));
      SET(&frame, 0x2180, 0x10070303);
      SET(&frame, 0x2205, 0x90240 | cases[i].mode);
      draw(&frame, 4, 3);
      SET(&frame, 0x2205, 0x90240);
      assert_int_equal(result(&frame, 0, 10, 40), cases[i].wanted);
   }
}

/* 565 with blue in the low bits: (0.164, 0.633, 0) is (5, 40, 0), and at the next column (6, 40,
 * 0). */
FIXTURE_TEST(narrow_formats_masks_and_blending)
{
   struct frame frame = new_frame(f, 200);
   SET(&frame, 0x2001, 0x202);
   SET(&frame, 0x2104, 0x3);
   draw(&frame, 4, 3);
   assert_int_equal(result(&frame, 0, 5, 20),
                    (6 << 11 | 40 << 5 | 5) << 16 | (5 << 11 | 40 << 5 | 5));

   /* Colour: source times the constant, less the destination times 0. Alpha: the minimum. */
   frame = new_frame(f, 200);
   SET(&frame, 0x2105, 255, 51, 0, 0);
   SET(&frame, 0x2201, 0x0141002c, 0xc07);
   draw(&frame, 4, 3);
   assert_int_equal(result(&frame, 0, 10, 40), 0xa500202a);

   frame = new_frame(f, 200);
   SET(&frame, 0x2202, 0x627);
   draw(&frame, 4, 3);
   assert_int_equal(result(&frame, 0, 10, 40), AT_10_40 ^ 0xa5a5a5a5);
}

/* Depth 0.5 against the rubbish's 0xa5a5a5: less passes, and the stencil goes up or is inverted. */
FIXTURE_TEST(depth_stencil_and_kill)
{
   static const struct {
      uint32_t control, wanted;
      bool kills;
   } cases[] = {
      { 0x000ac717, 0x800000a6 },       { 0x000ac747, 0xa5a5a55a },
      { 0x000ac713, 0xa5a5a5a6 },       { 0x000ac717, 0xa5a5a5a5, true },
      { 0x000ac71f, 0x800000a6, true }, /* the early test cannot know */
   };
   for (unsigned i = 0; i < GIR_COUNT_OF(cases); i++) {
      struct frame frame = new_frame(f, 200);
      if (cases[i].kills)
         load_program(&frame, A2XX_STAGE_PIXEL, "exec\nscalar _ = killne r0.w\n" SHOW("r0"));
      SET(&frame, 0x210d, 0xffffff00);
      SET(&frame, 0x2200, cases[i].control);
      draw(&frame, 4, 3);
      assert_int_equal(result(&frame, 0x8000, 10, 40), cases[i].wanted);
   }
}

FIXTURE_TEST(the_fast_clear_fills_gmem_with_exact_patterns)
{
   struct frame frame = new_frame(f, 200);
   PACKET(&frame, 0x2d, 0x480, F(0x11 / 255.0f), F(0x22 / 255.0f), F(0x33 / 255.0f),
          F(0x44 / 255.0f));
   load_program(&frame, A2XX_STAGE_PIXEL, SHOW("c0"));
   SET(&frame, 0x2000, 0x8020, 5, 0x2001);
   SET(&frame, 0x200f, 16 << 16 | 32);
   SET(&frame, 0x2200, 0x877f);
   SET(&frame, 0x210d, 0xffff0078);
   SET(&frame, 0x2113, 0, F((float)(0xfedcba / (double)0xffffff)));
   draw_rectangle(&frame);
   start_batch(&frame);
   finish(&frame, 0);
   for (unsigned i = 0; i < SIZE * SIZE; i++)
      assert_int_equal(pixel(&frame, i % SIZE, i / SIZE),
                       i < SIZE * SIZE / 2 ? 0x44332211 : 0xfedcba78);
   free_frame(&frame);
}

FIXTURE_TEST(the_a22x_clear_takes_its_values_from_registers)
{
   for (uint32_t base = 0; base <= 0x8000; base += 0x8000) {
      struct frame frame = new_frame(f, 220);
      SET(&frame, 0x2209, 0x84, 0x88888888, 0x44332211);
      SET(&frame, 0x2318, 0xe8);
      SET(&frame, 0x231d, 0x12345678);
      draw_rectangle(&frame);
      SET(&frame, 0x2209, 0);
      assert_int_equal(result(&frame, base, 63, 63), base ? 0x123456a5 : 0x44332211);
   }
}

/* The levels of a 100x40 texture lie at 0, 0x8000, 0xa000, 0xb000 and so on, with pitches of 128,
 * 64 and then 32 texels. Here a pixel spans 1.56 texels, which picks level 1. */
FIXTURE_TEST(mip_levels_lie_where_the_gpu_puts_them)
{
   static const struct {
      uint32_t word3, word4, offset;
   } cases[] = {
      { 0x1000000, 0, 4 * (25 * 128 + 16) },
      { 0, 6 << 6, 0x8000 + 4 * (12 * 64 + 8) },
      { 0, 32 << 12 | 6 << 6, 0xa000 + 4 * (6 * 32 + 4) },
      { 0, 6 << 6 | 3 << 2, 0xb000 + 4 * (3 * 32 + 1) },
   };
   for (unsigned i = 0; i < GIR_COUNT_OF(cases); i++) {
      struct frame frame = new_frame(f, 200);
      for (uint32_t offset = 0; offset < BUFFER_BYTES - TEXTURE_AT; offset += 4)
         put_data(&frame, TEXTURE_AT + offset, &offset, 4);
      bind_texture(&frame, 100, 40, cases[i].word3, cases[i].word4);
      load_program(&frame, A2XX_STAGE_PIXEL, SHOW_TEXTURE);
      draw(&frame, 4, 3);
      assert_int_equal(result(&frame, 0, 10, 40), cases[i].offset);
   }
}

FIXTURE_TEST(drawing_straight_to_memory)
{
   struct frame frame = new_frame(f, 200);
   SET(&frame, 0x2001, ADDRESS(TARGET) | 0x45);
   draw(&frame, 4, 3);
   PACKET(&frame, 0x46, 4, ADDRESS(TARGET), 77);
   assert_true(submit(&frame));
   assert_int_equal(pixel(&frame, 10, 40), AT_10_40);
   assert_int_equal(pixel(&frame, 0, 0), 77);
   free_frame(&frame);
}

static void put_slanted_triangle(struct frame *frame)
{
   PUT_FLOATS(frame, VERTICES_AT, -0.9f, -0.8f, 0, 1, 1, 0, 0, 1, 1.7f, -1.1f, 0, 2, 0, 1, 0, 1,
              -0.6f, -0.3f, 0, 3, 0, 0, 1, 1);
}

FIXTURE_TEST(binned_tiles_give_the_pixels_of_one_tile)
{
   struct frame whole = new_frame(f, 200), tiled = new_frame(f, 200);
   put_slanted_triangle(&whole);
   draw_rectangle(&whole);
   draw(&whole, 4, 3);
   finish(&whole, 0);
   assert_int_not_equal(pixel(&whole, 40, 16), 0);

   put_slanted_triangle(&tiled);
   run_binning_pass(&tiled);
   tiled.writing = CALLED;
   draw_rectangle(&tiled);
   draw_binned(&tiled);
   tiled.writing = COMMANDS;
   SET(&tiled, 0x2000, 32);
   SET(&tiled, 0x200f, 32 << 16 | 32);
   for (uint32_t tile = 0; tile < 4; tile++) {
      uint32_t x = tile % 2 * 32, y = tile / 2 * 32;
      SET(&tiled, 0x2080, (-y & 0x7fff) << 16 | (-x & 0x7fff));
      choose_bin(&tiled, x / 32 + 1, y / 32 + 1);
      PACKET(&tiled, 0x37, ADDRESS(CALLED), tiled.lengths[CALLED]);
      append(&tiled, CODE(0x80000000));
      resolve(&tiled, 0, x, y);
   }
   if (!submit(&tiled))
      fail_msg("%s", take_log(f));
   assert_memory_equal(tiled.regions[DATA].data + BINS_AT, "\x49\x4a\x49", 4);
   assert_memory_equal(words_of(&tiled, TARGET), words_of(&whole, TARGET), BUFFER_BYTES);
   free_frame(&whole);
   free_frame(&tiled);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      WITH_FIXTURE(every_chip_draws_and_counts_its_instructions),
      WITH_FIXTURE(gmem_starts_as_rubbish_and_the_scissor_is_exclusive),
      WITH_FIXTURE(a_defect_spoils_its_operation_alone),
      WITH_FIXTURE(indices_are_offset_and_clamped),
      WITH_FIXTURE(culling_and_the_generated_parameter),
      WITH_FIXTURE(narrow_formats_masks_and_blending),
      WITH_FIXTURE(depth_stencil_and_kill),
      WITH_FIXTURE(the_fast_clear_fills_gmem_with_exact_patterns),
      WITH_FIXTURE(the_a22x_clear_takes_its_values_from_registers),
      WITH_FIXTURE(mip_levels_lie_where_the_gpu_puts_them),
      WITH_FIXTURE(drawing_straight_to_memory),
      WITH_FIXTURE(binned_tiles_give_the_pixels_of_one_tile),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
