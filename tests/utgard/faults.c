/* Each kind of fault is reported with its place, and no job can crash or hang the model. */
#include "scene.h"

#define VS(command, word) (VS_STREAM + 8 * (command) + 4 * (word))
#define PLBU(command, word) (PLBU_STREAM + 8 * (command) + 4 * (word))
#define RS(word) (STATE + 4 * (word))
#define PP(word) (PP_FRAME + 4 * (word))

struct damage {
   uint32_t address, value;
   const char *place, *cause;
};

static void assert_fault(const char *log, const char *place, const char *cause)
{
   if (strncmp(log, place, strlen(place)) != 0 || !strstr(log, cause))
      fail_msg("expected '%s' ... '%s', but got '%s'", place, cause, log);
}

static void try_each(struct fixture *f, const struct damage *cases, size_t count)
{
   for (const struct damage *c = cases; c < cases + count; c++) {
      struct scene *s = new_scene(f, 32);
      PUT(s, c->address, c->value);
      assert_fault(run_scene(s), c->place, c->cause);
      free_scene(s);
   }
}

FIXTURE_TEST(bad_addresses)
{
   static const struct damage cases[] = {
      { GP_FRAME, NOWHERE, "frame:word 0:", "commands at 0x10000000" },
      { VS(2, 0), NOWHERE,
        "VS stream at 0xfb68d240:word 4:", "48 bytes of uniforms at 0x10000000" },
      { VS(3, 0), VERTEX_SHADER + 0xf0, "VS stream at 0xfb68d240:word 6:", "the program" },
      { ATTRIBUTES + 12, 0x800001, "attribute descriptors at 0xfb68d040:word 2:", "vertex 1 of" },
      { OUTPUTS, POSITIONS + 0x60, "output descriptors at 0xfb68d0c0:word 0:", "vertex 2 of" },
      { BLOCK_TABLE + 4, NOWHERE, "PLBU stream at 0xfb68d2c0:word 32:", "a list at 0x10000000" },
      { PLBU(11, 1), 0x81000000, "PLBU stream at 0xfb68d2c0:word 32:", "position 0 of" },
      { GP_FRAME + 20, HEAP + 64, "PLBU stream at 0xfb68d2c0:word 32:", "heap is exhausted" },
      { PLBU(11, 0), NOWHERE, "render state at 0x10000000:word 0:", "bad address" },
      { RS(9), NOWHERE | 10, "render state at 0xfb68d200:word 9:", "shader at 0x10000000" },
      { RS(11), NOWHERE, "render state at 0xfb68d200:word 11:", "pointer to the uniforms" },
      { RS(12), NOWHERE, "render state at 0xfb68d200:word 12:", "the texture list" },
      { RS(15), POSITIONS + 0x70, "render state at 0xfb68d200:word 15:", "vertex 1 of" },
      { DESCRIPTOR + 28, 0x00fb78d1, "texture descriptor at 0xfb68d1c0:word 6:", "bad address" },
      { PP(1), NOWHERE, "frame:word 1:", "the default render state" },
      { PP(13), 0x10001, "frame:word 70:", "1024 bytes of stack" },
      { PP(25), TARGET + 8, "frame:word 25:", "pixel 31, 31" },
      { PP(62), TARGET, "frame:word 62:", "no GP job has left a whole list" },
   };
   try_each(f, cases, GIR_COUNT_OF(cases));
}

FIXTURE_TEST(unproven_encodings)
{
   static const struct damage cases[] = {
      { VS(10, 1), 0xf0000000, "VS stream at 0xfb68d240:word 20:", "0xf0000000 is unproven" },
      { ATTRIBUTES + 4, 0x8031, "attribute descriptors at 0xfb68d040:word 1:", "type 12" },
      { OUTPUTS + 12, 0x800d, "output descriptors at 0xfb68d0c0:word 3:", "bits 0x0000000c" },
      { VERTEX_SHADER + 24, 0x441fe400, "vertex shader at 0xfb68b000:word 6:", "adder opcode 3" },
      { VERTEX_SHADER + 4, 0x4480aacc, "vertex shader at 0xfb68b000:word 1:", "uniform offset" },
      { VERTEX_SHADER + 32, 0x64cb3ad5,
        "vertex shader at 0xfb68b000:word 8:", "lane w is undefined" },
      { PLBU(13, 1), 0x10000103, "PLBU stream at 0xfb68d2c0:word 26:", "0x10000103 is unproven" },
      { PLBU(16, 1), 0x000a0000, "PLBU stream at 0xfb68d2c0:word 33:", "draw mode 10" },
      { RS(2), 0xfc3b1ad6, "render state at 0xfb68d200:word 2:", "blend equation 6" },
      { RS(8), 0x0100f807, "render state at 0xfb68d200:word 8:", "colour registers 0x100" },
      { RS(10), 2, "render state at 0xfb68d200:word 10:", "varying type 2" },
      { RS(14), 0x00013001, "render state at 0xfb68d200:word 14:", "bits 0x00000001" },
      { FRAGMENT_SHADER + 12, 0x39002000, "fragment shader at 0xfb68c000:word 0:", "magic" },
      { DESCRIPTOR, 0x95, "texture descriptor at 0xfb68d1c0:word 0:", "format 0x15" },
      { DESCRIPTOR, 0xd6, "texture descriptor at 0xfb68d1c0:word 0:", "bits 0x00000040" },
      { PP(21), 0x60c, "frame:word 21:", "scale and flip" },
      { PP(26), 0xd, "frame:word 26:", "pixel format 13" },
   };
   try_each(f, cases, GIR_COUNT_OF(cases));
}

FIXTURE_TEST(broken_promises)
{
   static const struct damage cases[] = {
      { VS(4, 0), 0x00000800, "VS stream", "reads an attribute later than was announced" },
      { VS(4, 0), 0x00100400, "VS stream", "length was announced wrongly" },
      { VS(5, 0), 0x00000100, "VS stream", "numbers of attributes and outputs" },
      { GP_FRAME + 4, VS(11, 0), "PLBU stream", "unless the VS shades it" },
      { PLBU(17, 0), 0x00010002, "PLBU stream", "signals 1 draws, but the PLBU waits for 0" },
      { PLBU(16, 1), 0x00040000, "PLBU stream", "a count of 4 leaves a primitive incomplete" },
      { PLBU(16, 1), 0x00010000, "PLBU stream", "have no size" },
      { PLBU(4, 1), 0x28000001, "PLBU stream", "4 blocks, but only 2 pointers" },
      { GP_FRAME + 12, PLBU(18, 0), "frame:word 3:", "no end command" },
      { RS(9), FRAGMENT_SHADER | 9, "fragment shader", "announced as 9" },
      { RS(8), 0xf804, "render state at 0xfb68d200:word 13:", "the depth test is early" },
      { RS(2), 0x7c3b1ad2, "render state at 0xfb68d200:word 13:", "pixel kill" },
      { RS(13), 0x000012a2, "fragment shader", "there is no texture 0" },
   };
   try_each(f, cases, GIR_COUNT_OF(cases));
}

FIXTURE_TEST(endless_shaders_and_jobs)
{
   struct scene *s = new_scene(f, 2);
   put_shader(s, assemble(f, "const0 0\ntop: branch top"));
   assert_fault(run_scene(s), "fragment shader at 0xfb68c000:word 3:", "still running");

   /* Goes back to itself if lane x of uniform 2, which is 1, is not 0. */
   PUT(s, VERTEX_SHADER + 32, 0xad4ad6b5, 0x038082b5, 0x0007ffe0, 0x02d65500);
   assert_fault(run_scene(s), "vertex shader at 0xfb68b000:word 8:", "still running");
   free_scene(s);

   s = new_scene(f, 64);
   s->settings.time_limit = 10000;
   assert_fault(run_scene(s), "frame:", "timed out");
   s->settings.time_limit = MALI_TIME_LIMIT;
   assert_string_equal(run_scene(s), "");

   /* A full piece of a list that goes on with itself. */
   uint32_t *list = word_at(s, BLOCKS);
   for (unsigned i = 4; i < 128; i++)
      list[i] = list[3];
   PUT(s, BLOCKS + 4, 125, BLOCKS);
   struct mali_job job = s->settings;
   job.time_limit = 1 << 18;
   assert_false(mali_run_pp(&job, word_at(s, PP_FRAME)));
   assert_fault(take_log(f), "frame:", "timed out");
   free_scene(s);
}

static void damage_word(uint32_t *word, uint32_t *seed)
{
   static const uint32_t nasty[] = { 0,          UINT32_MAX, 0x7f800000, 0xff7fffff, 0x7f7fffff,
                                     0x00000001, 0xbf800000, STATE,      BLOCKS,     HEAP,
                                     TARGET,     POSITIONS,  PLBU_STREAM };
   switch (random_below(seed, 4)) {
   case 0: *word = nasty[random_below(seed, GIR_COUNT_OF(nasty))]; break;
   case 1: *word ^= next_random(seed) & 0x3fu << random_below(seed, 32); break;
   default: *word ^= 1u << random_below(seed, 32);
   }
}

/* Under the sanitizers. Every third time, what the GP has left for the PP is damaged instead. */
FIXTURE_TEST(damaged_jobs_fault_or_finish)
{
   static const struct {
      uint32_t address, words;
   } parts[] = { { POSITIONS, 32 },   { HEAP, 24 },          { BLOCKS, 5 },
                 { STATE, 16 },       { DESCRIPTOR, 10 },    { FRAGMENT_SHADER, 10 },
                 { PP_FRAME, 23 },    { PP(24), 12 },        { PP(62), 4 },
                 { VERTICES, 28 },    { OUTPUTS, 4 },        { VS_STREAM, 24 },
                 { PLBU_STREAM, 38 }, { VERTEX_SHADER, 12 }, { GP_FRAME, 6 } };
   unsigned trials = getenv("GALLITE_FULL") ? 100000 : 6000, faults = 0;
   uint32_t seed = 5;
   for (unsigned i = 0; i < trials; i++) {
      struct scene *s = new_scene(f, 20);
      s->settings.time_limit = 1 << 18;
      struct mali_job job = s->settings;
      bool after_gp = i % 3 == 0;
      assert_true(!after_gp || mali_run_gp(&job, word_at(s, GP_FRAME)));
      for (unsigned count = 1 + random_below(&seed, 4); count; count--) {
         unsigned part = random_below(&seed, after_gp ? 5 : GIR_COUNT_OF(parts));
         damage_word(word_at(s, parts[part].address + 4 * random_below(&seed, parts[part].words)),
                     &seed);
      }
      faults += after_gp ? !mali_run_pp(&job, word_at(s, PP_FRAME)) : *run_scene(s) != 0;
      take_log(f);
      free_scene(s);
      gir_arena_reset(&f->arena);
   }
   assert_in_range(faults, trials / 4, trials * 9 / 10);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      WITH_FIXTURE(bad_addresses),
      WITH_FIXTURE(unproven_encodings),
      WITH_FIXTURE(broken_promises),
      WITH_FIXTURE(endless_shaders_and_jobs),
      WITH_FIXTURE(damaged_jobs_fault_or_finish),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
