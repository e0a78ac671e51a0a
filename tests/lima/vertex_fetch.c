/* Vertex fetch, against values worked out from GL's specification. */
#include "../unit/test.h"
#include "pipe/common/vertex/fetch.h"
#include "util/bits.h"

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

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_type_converts_from_an_odd_address),
      cmocka_unit_test(an_offset_does_not_wrap_around),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
