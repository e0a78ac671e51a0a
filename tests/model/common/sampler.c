/* Wrapping, filters and level selection, against values worked out from the GL specification. */
#include "values.h"

#include "model/common/sampler.h"

#define BORDER 9

/* Each texel is its own number. */
static const float numbers[] = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 };

static struct model_sampler sampler(unsigned dimensions, unsigned width, unsigned height,
                                    unsigned depth, bool linear)
{
   return (struct model_sampler){
      { TEXEL_FLOAT, { 32 } },
      { 0, 1, 2, 3 },
      dimensions,
      .levels = { { (const uint8_t *)numbers,
                    { width, height, depth },
                    4 * width,
                    4 * width * height } },
      .level_count = 1,
      .border = { BORDER },
      .magnify_linear = linear,
      .minify_linear = linear,
      .min_lod = -INFINITY,
      .max_lod = INFINITY,
   };
}

static float sample(const struct model_sampler *s, float x, float y, float z, float lod)
{
   float4 texel;
   assert_true(sampler_sample(s, (float[]){ x, y, z }, 0, lod, &texel));
   return texel[0];
}

TEST(wrap_modes)
{
   static const struct {
      unsigned mode;
      const char *nearest; /* texels -5 to 8 of a texture of four */
      float4 linear;       /* at -1.25, 0, 1 and 1.125 */
   } cases[] = {
      { SAMPLER_REPEAT, "30123012301230", { 2.5f, 1.5f, 1.5f, 0 } },
      { SAMPLER_CLAMP_TO_EDGE, "00000012333333", { 0, 0, 3, 3 } },
      { SAMPLER_CLAMP, "00000012333333", { 4.5f, 4.5f, 6, 6 } },
      { SAMPLER_CLAMP_TO_BORDER, "99999012399999", { 9, 4.5f, 6, 9 } },
      { SAMPLER_MIRROR + SAMPLER_REPEAT, "33210012332100", { 2.5f, 0, 3, 3 } },
      { SAMPLER_MIRROR + SAMPLER_CLAMP_TO_EDGE, "33210012333333", { 3, 0, 3, 3 } },
      { SAMPLER_MIRROR + SAMPLER_CLAMP, "33210012333333", { 6, 0, 6, 6 } },
      { SAMPLER_MIRROR + SAMPLER_CLAMP_TO_BORDER, "93210012399999", { 9, 0, 6, 9 } },
   };
   for (unsigned i = 0; i < GIR_COUNT_OF(cases); i++) {
      struct model_sampler nearest = sampler(1, 4, 1, 1, false), linear = sampler(1, 4, 1, 1, true);
      nearest.wrap[0] = linear.wrap[0] = cases[i].mode;
      char text[16] = "";
      for (int texel = -5; texel <= 8; texel++)
         text[texel + 5] = (char)('0' + sample(&nearest, ((float)texel + 0.5f) / 4, 0, 0, 0));
      assert_string_equal(text, cases[i].nearest);

      float4 got = { -1.25f, 0, 1, 1.125f };
      for (unsigned j = 0; j < 4; j++)
         got[j] = sample(&linear, got[j], 0, 0, 0);
      check_near(got, cases[i].linear, __LINE__);
   }
}

static size_t by_columns(const struct sampler_level *level, unsigned x, unsigned y, unsigned bytes)
{
   return (size_t)(x * level->size[1] + y) * bytes;
}

TEST(filters_in_two_and_three_dimensions)
{
   struct model_sampler s = sampler(2, 4, 4, 1, true);
   assert_true(sample(&s, 0.4375f, 0.5f, 0, 0) == 1.25f + 4 * 1.5f);
   s.in_texels = true;
   assert_true(sample(&s, 1.75f, 2, 0, 0) == 1.25f + 4 * 1.5f);
   s.address = by_columns;
   assert_true(sample(&s, 1.75f, 2, 0, 0) == 4 * 1.25f + 1.5f);

   s = sampler(3, 2, 2, 4, true);
   assert_true(sample(&s, 0.5f, 0.75f, 0.6875f, 0) == 0.5f + 2 + 4 * 2.25f);
}

TEST(faces_and_swizzles)
{
   struct model_sampler s = sampler(2, 2, 1, 1, false);
   memcpy(s.swizzle, (uint8_t[]){ SAMPLER_SWIZZLE_1, 3, SAMPLER_SWIZZLE_0, 0 }, 4);
   float4 texel;
   assert_true(sampler_sample(&s, (float[]){ 0.75f, 0, 0 }, 5, 0, &texel));
   assert_near(texel, 1, 1, 0, 11);

   static const float directions[6][3] = { { 4, 1, 2 },  { -4, 1, 2 }, { 1, 4, 2 },
                                           { 1, -4, 2 }, { 1, 2, 4 },  { 1, 2, -4 } };
   static const float eighths[6][2] = {
      { 2, 3 }, { 6, 3 }, { 5, 6 }, { 5, 2 }, { 5, 2 }, { 3, 2 }
   };
   for (unsigned face = 0; face < 6; face++) {
      float coords[3];
      assert_int_equal(sampler_cube_face(directions[face]), face);
      sampler_cube_project(directions[face], face, coords);
      assert_true(coords[0] * 8 == eighths[face][0] && coords[1] * 8 == eighths[face][1]);

      float back[3];
      sampler_cube_direction(coords, face, back);
      for (unsigned axis = 0; axis < 3; axis++)
         assert_true(back[axis] * fabsf(directions[face][face / 2]) == directions[face][axis]);
   }
}

/* At s = 0.25, level 0 gives 1 or 0.5, level 1 gives 4, and level 2 gives 6. */
static struct model_sampler with_levels(enum sampler_mip mip)
{
   struct model_sampler s = sampler(1, 4, 1, 1, false);
   s.levels[1] = (struct sampler_level){ (const uint8_t *)&numbers[4], { 2, 1, 1 } };
   s.levels[2] = (struct sampler_level){ (const uint8_t *)&numbers[6], { 1, 1, 1 } };
   s.level_count = 3;
   s.magnify_linear = true;
   s.mip = mip;
   return s;
}

static float4 at_lods(const struct model_sampler *s, float4 lods)
{
   for (unsigned i = 0; i < 4; i++)
      lods[i] = sample(s, 0.25f, 0, 0, lods[i]);
   return lods;
}

TEST(level_selection)
{
   struct model_sampler none = with_levels(SAMPLER_MIP_NONE), s = with_levels(SAMPLER_MIP_NEAREST);
   assert_near(at_lods(&none, (float4){ -1, 0, 0.1f, 2 }), 0.5f, 0.5f, 1, 1);
   assert_near(at_lods(&s, (float4){ 0, 0.5f, 0.51f, 99 }), 0.5f, 1, 4, 6);
   s.mip = SAMPLER_MIP_LINEAR;
   assert_near(at_lods(&s, (float4){ -INFINITY, 0.25f, 1.5f, INFINITY }), 0.5f, 1.75f, 5, 6);
   s.min_lod = 0.5f;
   s.max_lod = 1;
   assert_near(at_lods(&s, (float4){ -3, NAN, 0.75f, 2 }), 2.5f, 2.5f, 3.25f, 4);

   s.levels[1].data = NULL;
   assert_false(sampler_sample(&s, (float[3]){ 0 }, 0, 0.75f, &(float4){ 0 }));

   s = sampler(2, 8, 2, 1, false);
   assert_true(sampler_lod(&s, (float[]){ 0.25f, 0, 99 }, (float[]){ 0, 0.5f, 99 }) == 1);
   assert_float_equal(sampler_lod(&s, (float[3]){ 0 }, (float[]){ 0.375f, 2, 0 }), log2f(5), 1e-6);
}

TEST(any_coordinates_stay_within_the_texels)
{
   uint32_t seed = 1;
   for (unsigned round = 0; round < 50000; round++) {
      struct model_sampler s =
         round % 3 ? sampler(3, 3, 1, 5, round % 2) : with_levels(round / 3 % 3);
      float floats[4];
      for (unsigned i = 0; i < 4; i++) {
         floats[i] = hostile_float(&seed);
         s.wrap[i % 3] = random_below(&seed, 8);
      }
      float value = sample(&s, floats[0], floats[1], floats[2], floats[3]);
      assert_true(value >= 0 && value <= 14);
   }
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(wrap_modes),
      cmocka_unit_test(filters_in_two_and_three_dimensions),
      cmocka_unit_test(faces_and_swizzles),
      cmocka_unit_test(level_selection),
      cmocka_unit_test(any_coordinates_stay_within_the_texels),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
