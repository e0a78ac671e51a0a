/* Vertex fetch and vertex textures, against values worked out from GL's specification. */
#include "../unit/test.h"
#include "pipe/common/vertex/fetch.h"
#include "pipe/common/vertex/sample.h"

#include <math.h>

static void expect_near(const float *got, const float *want, unsigned row)
{
   for (unsigned lane = 0; lane < 4; lane++) {
      if (!(fabsf(got[lane] - want[lane]) <= 1e-6f * fmaxf(1, fabsf(want[lane]))))
         fail_msg("case %u: lane %u is %g, not %g", row, lane, got[lane], want[lane]);
   }
}

static void expect_fetch(const struct vertex_stream *stream, uint32_t record, const float *want,
                         unsigned row)
{
   vertex_row lanes[4] = { 0 };
   vertex_fetch(stream, &record, 1, lanes);
   float got[4];
   for (unsigned lane = 0; lane < 4; lane++)
      got[lane] = gir_bits_float(lanes[lane][0]);
   expect_near(got, want, row);
}

#define ELEMENT(name, count, ...)                                        \
   {                                                                     \
      .type = GALLITE_COMPONENT_##name, .components = count, __VA_ARGS__ \
   }
#define NORM .normalized = true

TEST(every_type_converts_from_an_odd_address)
{
   /* clang-format off */
   static const struct {
      struct gallite_vertex_element element;
      unsigned size;
      uint32_t words[4];
      float value[4];
   } cases[] = {
      { ELEMENT(FLOAT32, 2, NORM), 8, { 0x3fc00000, 0xc0000000 },      { 1.5f, -2, 0, 1 } },
      { ELEMENT(FLOAT16, 3),       6, { 0xc0003e00, 0x7bff },          { 1.5f, -2, 65504, 1 } },
      { ELEMENT(FLOAT64, 2),      16, { 0, 0x3ff80000, 0, 0xc0000000 }, { 1.5f, -2, 0, 1 } },
      { ELEMENT(UINT8, 4),         4, { 0xff800100 },                  { 0, 1, 128, 255 } },
      { ELEMENT(UINT8, 4, NORM, .bgra = true), 4, { 0x663300ff },      { 0.2f, 0, 1, 0.4f } },
      { ELEMENT(INT8, 3),          3, { 0x7f80ff },                    { -1, -128, 127, 1 } },
      { ELEMENT(INT8, 4, NORM),    4, { 0x007f8180 },                  { -1, -1, 1, 0 } },
      { ELEMENT(UINT16, 1),        2, { 0xffff },                      { 65535, 0, 0, 1 } },
      { ELEMENT(UINT16, 2, NORM),  4, { 0x3333ffff },                  { 1, 0.2f, 0, 1 } },
      { ELEMENT(INT16, 2),         4, { 0x7fff8000 },                  { -32768, 32767, 0, 1 } },
      { ELEMENT(INT16, 2, NORM),   4, { 0x7fff8000 },                  { -1, 1, 0, 1 } },
      { ELEMENT(UINT32, 1),        4, { 0x80000000 },                  { 0x1p31f, 0, 0, 1 } },
      { ELEMENT(UINT32, 2, NORM),  8, { 0xffffffff, 0x40000000 },      { 1, 0.25f, 0, 1 } },
      { ELEMENT(INT32, 1),         4, { 0xfffffffd },                  { -3, 0, 0, 1 } },
      { ELEMENT(INT32, 2, NORM),   8, { 0x80000000, 0x40000000 },      { -1, 0.5f, 0, 1 } },
      { ELEMENT(UINT10_10_10_2, 4),       4, { 0xbff00801 },           { 1, 2, 1023, 2 } },
      { ELEMENT(UINT10_10_10_2, 4, NORM), 4, { 0x400003ff },           { 1, 0, 0, 1 / 3.0f } },
      { ELEMENT(INT10_10_10_2, 4),        4, { 0xa007ffff },           { -1, 511, -512, -2 } },
      { ELEMENT(INT10_10_10_2, 4, NORM),  4, { 0x6007fc00 },           { 0, 1, -1, 1 } },
   };
   /* clang-format on */
   for (unsigned i = 0; i < GIR_COUNT_OF(cases); i++) {
      uint8_t bytes[3 + sizeof(cases[i].words)];
      memcpy(bytes + 3, cases[i].words, sizeof(cases[i].words));
      assert_int_equal(vertex_element_size(&cases[i].element), cases[i].size);

      struct vertex_stream stream = { bytes, 3 + cases[i].size, 1, cases[i].element };
      expect_fetch(&stream, 3, cases[i].value, i);
      expect_fetch(&stream, 4, (const float[]){ 0, 0, 0, 1 }, i);
   }
}

TEST(an_offset_does_not_wrap_around)
{
   static const float value[4] = { 1, 2, 3, 4 };
   struct vertex_stream stream = { (const uint8_t *)value, sizeof(value), 16, ELEMENT(FLOAT32, 4) };
   expect_fetch(&stream, 1u << 28, (const float[]){ 0, 0, 0, 1 }, 0);
   stream.stride = 0;
   expect_fetch(&stream, 1u << 28, value, 1);
}

/* A texel's red is its number within the level, and its green is the level. */
static float sample_red(struct vertex_texture texture, enum gir_tex_op op, enum gir_tex_dim dim,
                        struct gir_lookup_point point, float *green)
{
   static float levels[2][6 * 4][4];
   for (unsigned level = 0; level < 2; level++) {
      for (unsigned i = 0; i < 6 * 4; i++) {
         levels[level][i][0] = (float)i;
         levels[level][i][1] = (float)level;
      }
      texture.levels[level] = (const float(*)[4])levels[level];
   }

   struct vertex_texture units[PIPE_MAX_UNITS] = { [3] = texture };
   float texels[GIR_QUAD][4];
   vertex_sample(units,
                 &(struct gir_lookup){ op, dim, .texture = 3, .wanted = 2, .points[1] = point },
                 texels);
   if (green)
      *green = texels[1][1];
   return texels[1][0];
}

TEST(each_wrap_mode_with_each_filter)
{
   /* At s = -0.375 and s = 1.125 of four texels, with a border of 9. */
   static const float expected[][2][2] = {
      [GALLITE_WRAP_REPEAT] = { { 2, 0 }, { 2, 0 } },
      [GALLITE_WRAP_CLAMP] = { { 0, 3 }, { 4.5f, 6 } },
      [GALLITE_WRAP_CLAMP_TO_EDGE] = { { 0, 3 }, { 0, 3 } },
      [GALLITE_WRAP_CLAMP_TO_BORDER] = { { 9, 9 }, { 9, 9 } },
      [GALLITE_WRAP_MIRRORED_REPEAT] = { { 1, 3 }, { 1, 3 } },
   };
   for (unsigned i = 0; i < 4 * GIR_COUNT_OF(expected); i++) {
      struct vertex_texture texture = {
         GALLITE_TEXTURE_1D,
         4,
         1,
         1,
         1,
         .sampler = { { i / 4 }, .mag_filter = i / 2 % 2, .border = { 9 } },
      };
      struct gir_lookup_point point = { { i % 2 ? 1.125f : -0.375f } };
      assert_float_equal(sample_red(texture, GIR_TEX_tex, GIR_DIM_1D, point, NULL),
                         expected[i / 4][i / 2 % 2][i % 2], 1e-6);
      point.coord[0] = i % 2 ? NAN : -INFINITY; /* anything, but from inside the image */
      sample_red(texture, GIR_TEX_tex, GIR_DIM_1D, point, NULL);
   }
}

TEST(levels_slices_and_faces)
{
   struct vertex_texture texture = {
      GALLITE_TEXTURE_3D,
      2,
      2,
      2,
      2,
      .sampler = { .mag_filter = GALLITE_FILTER_LINEAR,
                   .mipmaps = true,
                   .mip_filter = GALLITE_FILTER_LINEAR,
                   .max_lod = 1 },
   };
   struct gir_lookup_point point = { { 0.5f, 0.25f, 0.625f } };
   float level;
   assert_float_equal(sample_red(texture, GIR_TEX_txl, GIR_DIM_3D, point, &level), 3.5f, 1e-6);
   point.lod = 0.25f;
   assert_float_equal(sample_red(texture, GIR_TEX_txl, GIR_DIM_3D, point, &level), 3.75f, 1e-6);
   assert_float_equal(level, 0.25f, 1e-6);
   point.ddy[1] = sqrtf(0.5f);
   sample_red(texture, GIR_TEX_txd, GIR_DIM_3D, point, &level);
   assert_float_equal(level, 0.5f, 1e-6);

   /* Each looks at the texel of its face where s is high and t is low. */
   static const float directions[6][3] = { { 2, 1, -1 }, { -2, 1, 1 }, { 1, 2, -1 },
                                           { 1, -2, 1 }, { 1, 1, 2 },  { -1, 1, -2 } };
   texture = (struct vertex_texture){ GALLITE_TEXTURE_CUBE, 2, 2, 1, 1 };
   for (unsigned face = 0; face < 6; face++) {
      point = (struct gir_lookup_point){ 0 };
      memcpy(point.coord, directions[face], sizeof(directions[face]));
      assert_float_equal(sample_red(texture, GIR_TEX_tex, GIR_DIM_CUBE, point, NULL),
                         (float)(4 * face + 1), 1e-6);
   }
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_type_converts_from_an_odd_address),
      cmocka_unit_test(an_offset_does_not_wrap_around),
      cmocka_unit_test(each_wrap_mode_with_each_filter),
      cmocka_unit_test(levels_slices_and_faces),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
