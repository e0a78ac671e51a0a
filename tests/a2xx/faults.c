/* Each kind of bad stream is a fault that names its packet, and no stream crashes or hangs. */
#include "frame.h"

static void assert_fault(struct frame *frame, const char *wanted)
{
   assert_false(submit(frame));
   const char *log = take_log(frame->f);
   if (!strstr(log, wanted))
      fail_msg("wanted '%s', got '%s'", wanted, log);
   free_frame(frame);
   gir_arena_reset(&frame->f->arena);
}

FIXTURE_TEST(bad_packets)
{
   const struct {
      struct isa_code words;
      const char *text;
   } cases[] = {
      { CODE(0x40000000, 0), "the effect of packet 0x40000000 is not known" },
      { CODE(0xc0002700, 0), "the effect of packet 0xc0002700 is not known" },
      { CODE(0xc0002601, 0), "the effect of packet 0xc0002601 is not known" },
      { CODE(0xc0011000, 0), "packet 0xc0011000 runs past the end of its buffer" },
      { CODE(0xc0003700, 0), "packet 0xc0003700 is too short" },
      { CODE(0x00000123, 0), "the effect of register 0x0123 is not known" },
      { CODE(0x00002104, 0), "the effect of a packet of type 0 on a context's state" },
      { CODE(0xc0012d00, 0x50000, 0), "there is no constant space 0x5" },
      { CODE(0xc0022d00, 0x7ff, 0, 0), "words of constant space 0: needs 2049, the limit is 2048" },
      { CODE(0xc0022e00, 0x5000, 0, 1), "constants: 4 bytes at 0x00005000 are in no buffer" },
      { CODE(0xc0012b00, 2, 0), "there is no shader stage 2" },
      { CODE(0xc0012b00, 0, 3), "the program has 0 words, but its size is given as 0x3" },
      { CODE(0xc0013d00, ADDRESS(COMMANDS), 0),
        "a store: 4 bytes at 0x01000000 are in no buffer that is listed as written" },
      { CODE(0xc0023d00, ADDRESS(DATA) + BUFFER_BYTES - 4, 0, 0),
        "a store: 8 bytes at 0x0120fffc" },
      { CODE(0xc0013d00, ADDRESS(DATA) + 1, 0), "a store: 0x01200001 is not a multiple of 4" },
      { CODE(0xc0004600, 21), "the effect of event 0x15" },
      { CODE(0xc0035200, 0x5d0, 1, 1, 1), "this waits for ever" },
      { CODE(0xc0013700, ADDRESS(CALLED), 0x4001), "commands: 65540 bytes at 0x01100000" },
      { CODE(0xc0012200, 0, 0x00030087), "the effect of draw initiator 0x00030087 is not known" },
      { CODE(0xc0012200, 0, 0x00030004), "this draw has 2 words, and should have 4" },
      { CODE(0xc0012200, 0, 0x7fff0084), "indices in a draw: needs 32767, the limit is 32766" },
      { CODE(0xc0032200, 0, 0x00030004, ADDRESS(DATA), 4), "this draw has too few bytes" },
      { CODE(0xc0032200, 0, 0x00030004, 0, 6), "indices: 6 bytes at 0x00000000 are in no buffer" },
      { CODE(0xc0012200, 0, 0x00030084), "a board is only known to work with an invalidation" },
   };
   for (unsigned i = 0; i < GIR_COUNT_OF(cases); i++) {
      struct frame frame = new_frame(f, 200);
      const char *wanted = format(f, "commands at 0x01000000:word %u: error: %s",
                                  frame.lengths[COMMANDS], cases[i].text);
      append(&frame, cases[i].words);
      assert_fault(&frame, wanted);
   }
}

FIXTURE_TEST(bad_state)
{
   static const struct {
      uint32_t number, value;
      const char *text;
   } cases[] = {
      { 0x2000, 32, "column 63 lies beyond the surface's pitch" },
      { 0x2000, 0x4040, "the effect of multisampling" },
      { 0x2001, 0x3d005,
        "bytes of GMEM for the colour surface: needs 266240, the limit is 262144" },
      { 0x2001, 6, "the effect of RB_COLOR_INFO = 0x6 is not known" },
      { 0x2001, ADDRESS(CALLED) | 0x45, "the colour surface: 16384 bytes at 0x01100000" },
      { 0x2200, 1, "this needs RB_STENCILREFMASK, which the submission has not set" },
      { 0x2204, 0x10000, "the effect of PA_CL_CLIP_CNTL = 0x10000 is not known" },
      { 0x2208, 5, "the effect of this RB_MODECONTROL" },
      { 0x2180, 0x10030300, "vertex program:word 9: error: r1 is used, but the program has 1 " },
      { 0x2180, 0x10430303, "registers for the inputs: needs 5, the limit is 4" },
   };
   for (unsigned i = 0; i < GIR_COUNT_OF(cases); i++) {
      struct frame frame = new_frame(f, 200);
      SET(&frame, cases[i].number, cases[i].value);
      draw(&frame, 4, 3);
      assert_fault(&frame, cases[i].text);
   }
}

FIXTURE_TEST(bad_programs_and_what_they_read)
{
   static const struct {
      const char *program, *text;
   } cases[] = {
      { "top: jump top\n" SHOW("r0"), "pixel program:word 0: error: still running after" },
      { "exec\nscalar _ = killne r2.x\n" SHOW("r0"), "a kill depends on an undefined value" },
      { SHOW("c224"), "there is no constant 224" },
      { SHOW_TEXTURE, "texture 0 has an unknown format" },
   };
   for (unsigned i = 0; i < GIR_COUNT_OF(cases); i++) {
      struct frame frame = new_frame(f, 200);
      load_program(&frame, A2XX_STAGE_PIXEL, cases[i].program);
      draw(&frame, 4, 3);
      assert_fault(&frame, cases[i].text);
   }

   struct frame frame = new_frame(f, 200);
   bind_texture(&frame, 100, 40, 0, 7 << 6);
   load_program(&frame, A2XX_STAGE_PIXEL, SHOW_TEXTURE);
   draw(&frame, 4, 3);
   assert_fault(&frame, "a texture's smaller level: 4 bytes at 0x01210000 are in no buffer");

   frame = new_frame(f, 200);
   use_vertices(&frame, BUFFER_BYTES);
   draw(&frame, 4, 3);
   assert_fault(&frame, "there is no buffer[20, 0]");
}

FIXTURE_TEST(programs_must_fit_their_share_of_the_store)
{
   for (unsigned reloads = 0; reloads < 2; reloads++) {
      struct frame frame = new_frame(f, 200);
      split_store(&frame, 0x1ff);
      load_program(&frame, A2XX_STAGE_VERTEX, PASS_VERTEX);
      if (reloads)
         load_program(&frame, A2XX_STAGE_PIXEL, SHOW("r0"));
      draw(&frame, 4, 3);
      assert_fault(&frame, reloads ? "slots for the pixel program: needs 2, the limit is 1"
                                   : "there is no pixel program");
   }
}

FIXTURE_TEST(calls_go_one_level_deep)
{
   struct frame frame = new_frame(f, 200);
   PACKET(&frame, 0x37, ADDRESS(CALLED), 4);
   frame.writing = CALLED;
   append(&frame, CODE(0x80000000));
   PACKET(&frame, 0x37, ADDRESS(CALLED), 4);
   assert_fault(&frame,
                "commands at 0x01100000:word 1: error: a called buffer cannot call another");
}

/* The packet that is `index` packets after the one at word `start` becomes a NOP. */
static void drop_packet(struct frame *frame, uint32_t start, unsigned index)
{
   uint32_t *header = words_of(frame, COMMANDS) + start;
   for (unsigned i = 0; i < index; i++)
      header += (*header >> 16 & 0x3fff) + 2;
   *header = (*header & 0x3fff0000) | 0xc0001000;
}

FIXTURE_TEST(no_precaution_may_be_left_out)
{
   for (unsigned gpu_id = 200; gpu_id <= 220; gpu_id += 20) {
      unsigned packets = gpu_id == 200 ? 17 : 16, the_draw = packets - 14;
      for (unsigned dropped = 0; dropped < packets; dropped += dropped + 1 == the_draw ? 2 : 1) {
         struct frame frame = new_frame(f, gpu_id);
         uint32_t start = frame.lengths[COMMANDS];
         draw(&frame, 4, 3);
         drop_packet(&frame, start, dropped);
         assert_fault(&frame, "a board is only known to work with");
      }
   }
}

FIXTURE_TEST(nor_may_the_start_of_a_batch_be_shortened)
{
   static const char *const missed[] = {
      "RBBM_PM_OVERRIDE1",    "RBBM_PM_OVERRIDE2", "RB_BC_CONTROL",    "PA_SC_VIZ_QUERY",
      "VGT_OUT_DEALLOC_CNTL", "the shader units",  "INVALIDATE_STATE",
   };
   for (unsigned i = 0; i < GIR_COUNT_OF(missed); i++) {
      struct frame frame = new_frame(f, 200);
      draw(&frame, 4, 3);
      drop_packet(&frame, 0, i);
      assert_fault(&frame, missed[i]);
   }
}

FIXTURE_TEST(an_a220_must_be_idle_for_a_copy)
{
   struct frame frame = new_frame(f, 220);
   SET(&frame, 0x2208, 6);
   draw_rectangle(&frame);
   assert_fault(&frame, "a WAIT_FOR_IDLE before each copy");
}

FIXTURE_TEST(bins_must_not_cull_what_shows)
{
   struct frame frame = new_frame(f, 200);
   run_binning_pass(&frame);
   choose_bin(&frame, 6, 1);
   draw_binned(&frame);
   assert_fault(&frame, "the bin bytes cull the primitive at index 0, which covers (0, 0)");
}

static struct frame busy_frame(struct fixture *f, unsigned gpu_id)
{
   struct frame frame = new_frame(f, gpu_id);
   if (gpu_id == 200)
      run_binning_pass(&frame);
   SET(&frame, 0x200f, 12 << 16 | 12);
   SET(&frame, 0x210c, 0xffffff01, 0xffffff02, F(0.5f));
   SET(&frame, 0x2200, 0x3a5ac7b7, 0x07060706, 0xc0e);
   SET(&frame, 0x2280, 0x200020, 0x400001, 0x20);
   SET(&frame, 0x2380, F(1), F(1), F(1), F(1));
   SET(&frame, 0x231d, 0);
   bind_texture(&frame, 100, 40, 0xa80000, 6 << 6);
   load_program(&frame, A2XX_STAGE_PIXEL, SHOW_TEXTURE);
   for (uint32_t primitive = 1; primitive <= 4; primitive += primitive)
      draw(&frame, primitive, 4);
   if (gpu_id == 200) {
      choose_bin(&frame, 1, 1);
      draw_binned(&frame);
   }
   resolve(&frame, 0, 3, 5);
   return frame;
}

/* Most changes to a header only end the stream, so it is the payloads that change. */
static void damage(struct frame *frame, uint32_t *seed)
{
   uint32_t *words = words_of(frame, COMMANDS), *header = words;
   uint32_t *word = words + random_below(seed, frame->lengths[COMMANDS]);
   while (header < word)
      header += (*header >> 16 & 0x3fff) + 2;
   if (header == word && random_below(seed, 16))
      word++;
   uint32_t kind = random_below(seed, 8);
   *word = kind == 0   ? next_random(seed)
           : kind == 1 ? UINT32_MAX
                       : *word ^ 1u << random_below(seed, 32);
}

FIXTURE_TEST(damaged_streams_run_or_fault)
{
   const char *full = getenv("GALLITE_FULL");
   unsigned rounds = full && *full == '1' ? 400000 : 20000, faults = 0;
   uint32_t seed = 1;
   struct frame frames[] = { busy_frame(f, 200), busy_frame(f, 220) };
   for (unsigned round = 0; round < rounds; round++) {
      struct frame *frame = &frames[round % 2];
      size_t size = (frame->lengths[COMMANDS] + 1) * sizeof(uint32_t);
      void *intact = gir_memdup(&f->arena, words_of(frame, COMMANDS), size, 1);
      for (unsigned i = 0; round >= 2 && i <= round % 3; i++)
         damage(frame, &seed);

      bool ran = submit(frame);
      const char *log = take_log(f);
      if (ran ? *log : round < 2 || strncmp(log, "commands at 0x", 14) != 0)
         fail_msg("round %u: %s", round, log);
      faults += !ran;
      memcpy(words_of(frame, COMMANDS), intact, size);
      gir_arena_reset(&f->arena);
   }
   assert_in_range(faults, rounds / 4, rounds - rounds / 10);
   free_frame(&frames[0]);
   free_frame(&frames[1]);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      WITH_FIXTURE(bad_packets),
      WITH_FIXTURE(bad_state),
      WITH_FIXTURE(bad_programs_and_what_they_read),
      WITH_FIXTURE(programs_must_fit_their_share_of_the_store),
      WITH_FIXTURE(calls_go_one_level_deep),
      WITH_FIXTURE(no_precaution_may_be_left_out),
      WITH_FIXTURE(nor_may_the_start_of_a_batch_be_shortened),
      WITH_FIXTURE(an_a220_must_be_idle_for_a_copy),
      WITH_FIXTURE(bins_must_not_cull_what_shows),
      WITH_FIXTURE(damaged_streams_run_or_fault),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
