/* Formats, against bytes that were worked out by hand from their specifications. */
#include "values.h"

#include "model/common/texel.h"

#define FORMAT(type, ...) ((struct texel_format){ TEXEL_##type, { __VA_ARGS__ } })
#define BYTES(...) ((const uint8_t[]){ __VA_ARGS__ })

TEST(components_count_from_the_lowest_bit)
{
   assert_near(texel_unpack(TEXEL_RGBA8, BYTES(0, 51, 255, 102)), 0, 0.2f, 1, 0.4f);
   assert_near(texel_unpack(FORMAT(UNORM, 5, 6, 5), BYTES(0xbf, 0x0a)), 1, 1 / 3.0f, 1 / 31.0f, 1);
   assert_near(texel_unpack(FORMAT(UNORM, 10, 10, 10, 2), BYTES(0, 0xfc, 0x0f, 0x40)), 0, 1, 0,
               1 / 3.0f);
   assert_near(texel_unpack(FORMAT(UNORM, 0, 0, 0, 8), BYTES(51)), 0, 0, 0, 0.2f);
   assert_near(texel_unpack(FORMAT(SNORM, 8, 8, 8), BYTES(0x80, 0x81, 0x7f)), -1, -1, 1, 1);
   assert_near(texel_unpack(FORMAT(SINT, 16, 16), BYTES(0xfe, 0xff, 0, 1)), -2, 256, 0, 1);
   assert_near(texel_unpack(FORMAT(UINT, 32), BYTES(0, 0, 0, 0x80)), 0x1p31f, 0, 0, 1);
   assert_near(texel_unpack(FORMAT(FLOAT, 16, 16), BYTES(0, 0x3e, 0, 0xc0)), 1.5f, -2, 0, 1);
}

static uint64_t packed(struct texel_format format, float4 value)
{
   uint64_t bits = 0;
   texel_pack(format, value, &bits);
   return bits;
}

TEST(packing_clamps_and_rounds_to_nearest)
{
   assert_int_equal(packed(TEXEL_RGBA8, (float4){ -1, 0.5f, 7, NAN }), 0x00ff8000);
   assert_int_equal(packed(FORMAT(UNORM, 4, 4, 4, 4), (float4){ 0.03f, 0.04f, 1, 0.4f }), 0x6f10);
   assert_int_equal(packed(FORMAT(SNORM, 8, 8, 8), (float4){ -9, 1, NAN }), 0x007f81);
   assert_int_equal(packed(FORMAT(SINT, 8, 8), (float4){ -300, 300 }), 0x7f80);
   assert_int_equal(packed(FORMAT(FLOAT, 32, 32), (float4){ 1, -2 }), 0xc00000003f800000);
   assert_int_equal(texel_to_unorm(1, 32), UINT32_MAX);
}

/* Tiles are reloaded, and fast clears sent, through float. */
TEST(normalized_values_survive_float)
{
   for (uint32_t value = 0; value < 1 << 24; value += value < 1 << 16 ? 1 : 251) {
      uint32_t word = value << 8 | (value & 0xff);
      assert_int_equal(packed(FORMAT(UNORM, 8, 24), texel_unpack(FORMAT(UNORM, 8, 24), &word)),
                       word);
      assert_int_equal(texel_pack_rgba8(texel_unpack_rgba8(word)), word);
   }
}

static float4 bytes_at(enum texel_type type, const uint8_t *block, unsigned x, unsigned y)
{
   return __builtin_convertvector(
      __builtin_convertvector(texel_decompress(type, block, x, y) * 255.0f + 0.5f, int4), float4);
}

TEST(etc1_blocks)
{
   /* Side by side: (0x44, 0x88, 0xff) with table 0, and (0x11, 0x22, 0) with table 7. */
   const uint8_t *individual = BYTES(0x41, 0x82, 0xf0, 0x1c, 0x80, 0x02, 0x80, 0x10);
   assert_near(bytes_at(TEXEL_ETC1, individual, 0, 0), 70, 138, 255, 255);
   assert_near(bytes_at(TEXEL_ETC1, individual, 0, 1), 66, 134, 253, 255);
   assert_near(bytes_at(TEXEL_ETC1, individual, 1, 0), 76, 144, 255, 255);
   assert_near(bytes_at(TEXEL_ETC1, individual, 2, 0), 64, 81, 47, 255);
   assert_near(bytes_at(TEXEL_ETC1, individual, 3, 3), 0, 0, 0, 255);

   /* One above the other: (28, 4, 3) of 31 with table 1, then (-4, 2, 0) more with table 2. */
   const uint8_t *differential = BYTES(0xe4, 0x22, 0x18, 0x2b, 0, 0, 0, 0);
   assert_near(bytes_at(TEXEL_ETC1, differential, 3, 1), 236, 38, 29, 255);
   assert_near(bytes_at(TEXEL_ETC1, differential, 0, 2), 207, 58, 33, 255);
}

#define RED_TO_BLUE 0x00, 0xf8, 0x1f, 0x00, 0xe4, 0, 0, 0 /* the first row has each code */
#define BLUE_TO_RED 0x1f, 0x00, 0x00, 0xf8, 0xe4, 0, 0, 0

TEST(s3tc_blocks)
{
   assert_near(bytes_at(TEXEL_DXT1, BYTES(RED_TO_BLUE), 1, 0), 0, 0, 255, 255);
   assert_near(bytes_at(TEXEL_DXT1, BYTES(RED_TO_BLUE), 2, 0), 170, 0, 85, 255);
   assert_near(bytes_at(TEXEL_DXT1, BYTES(BLUE_TO_RED), 2, 0), 128, 0, 128, 255);
   assert_near(bytes_at(TEXEL_DXT1, BYTES(BLUE_TO_RED), 3, 0), 0, 0, 0, 0);
   assert_near(bytes_at(TEXEL_DXT3, BYTES(0, 0x50, 0, 0, 0, 0, 0, 0, BLUE_TO_RED), 3, 0), 170, 0,
               85, 85);

   /* The first row's alpha has codes 2, 6, 7 and 1. */
   const uint8_t *eight = BYTES(70, 0, 0xf2, 0x03, 0, 0, 0, 0, RED_TO_BLUE);
   const uint8_t *six = BYTES(0, 50, 0xf2, 0x03, 0, 0, 0, 0, RED_TO_BLUE);
   float4 of_eight, of_six;
   for (unsigned x = 0; x < 4; x++) {
      of_eight[x] = bytes_at(TEXEL_DXT5, eight, x, 0)[3];
      of_six[x] = bytes_at(TEXEL_DXT5, six, x, 0)[3];
   }
   assert_near(of_eight, 60, 20, 10, 0);
   assert_near(of_six, 10, 0, 255, 50);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(components_count_from_the_lowest_bit),
      cmocka_unit_test(packing_clamps_and_rounds_to_nearest),
      cmocka_unit_test(normalized_values_survive_float),
      cmocka_unit_test(etc1_blocks),
      cmocka_unit_test(s3tc_blocks),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
