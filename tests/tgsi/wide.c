/* The 64-bit opcodes, against values worked out by hand. */
#include "world.h"

static uint64_t D(double value)
{
   return gir_lane_from_float(value, 64);
}

/* Source i is CONST[i]. A source or result of 32 bits is the low word. */
static void check_wide(const char *opcode, const char *mask, unsigned num_srcs,
                       const uint64_t *srcs, uint64_t result)
{
   struct world w = { 0 };
   char body[100];
   int length = sprintf(body, "%s OUT[0].%s", opcode, mask);
   for (size_t i = 0; i < num_srcs; i++) {
      w.constants[4 * i] = srcs[i];
      w.constants[4 * i + 1] = srcs[i] >> 32;
      length += sprintf(body + length, ", CONST[%zu]", i);
   }
   w = run(VERT, body, w);
   if (w.out[0][0][0] != (uint32_t)result || w.out[0][0][1] != (mask[1] ? result >> 32 : UNDEFINED))
      fail_msg("%s gives 0x%x, 0x%x", opcode, (unsigned)w.out[0][0][0], (unsigned)w.out[0][0][1]);
}

#define CHECK(mask, opcode, result, ...)                                   \
   check_wide(#opcode, #mask, GIR_COUNT_OF(((uint64_t[]){ __VA_ARGS__ })), \
              (uint64_t[]){ __VA_ARGS__ }, result)
#define BIG INT64_C(0x500000000)

TEST(double_opcodes)
{
   /* clang-format off */
   CHECK(xy, DADD, 0x3ff0000000000001, D(1), D(0x1p-52)); CHECK(xy, DMUL, D(-1e200), D(1e100), D(-1e100));
   CHECK(xy, DDIV, 0x3fd5555555555555, D(1), D(3));       CHECK(xy, DMIN, D(-2), D(-2), D(1));
   CHECK(xy, DMAX, D(1), D(-2), D(1));                    CHECK(xy, DMAD, D(10), D(2), D(3), D(4));
   CHECK(xy, DFMA, D(-0x1p-60), D(1 + 0x1p-30), D(1 - 0x1p-30), D(-1));
   CHECK(xy, DABS, D(2), D(-2));        CHECK(xy, DNEG, D(-2), D(2));      CHECK(xy, DSSG, D(-1), D(-1e-300));
   CHECK(xy, DRCP, D(0.125), D(8));     CHECK(xy, DRSQ, D(0.25), D(16));   CHECK(xy, DSQRT, 0x3ff6a09e667f3bcd, D(2));
   CHECK(xy, DFRAC, D(0.75), D(-1.25)); CHECK(xy, DFLR, D(-2), D(-1.5));   CHECK(xy, DCEIL, D(2), D(1.25));
   CHECK(xy, DTRUNC, D(-1), D(-1.9));   CHECK(xy, DROUND, D(4), D(3.5));   CHECK(xy, DADD_SAT, D(1), D(1), D(1));
   CHECK(xy, DLDEXP, D(0x3p-900), D(3), (uint32_t)-900);
   CHECK(x, DSLT, -1, D(1), D(1 + 0x1p-50)); CHECK(x, DSGE, 0, D(1), D(1 + 0x1p-50));
   CHECK(x, DSEQ, -1, D(0), D(-0.0));        CHECK(x, DSNE, -1, D(1), D(1 + 0x1p-50));
   CHECK(xy, F2D, D(1.5), F(1.5f));     CHECK(xy, I2D, D(-1), UINT32_MAX); CHECK(xy, U2D, D(4294967295), UINT32_MAX);
   CHECK(x, D2F, 0x3eaaaaab, D(1.0 / 3)); CHECK(x, D2I, -2, D(-2.9));      CHECK(x, D2U, 3000000001, D(3000000001));
   /* clang-format on */
}

TEST(integer_opcodes_of_64_bits)
{
   /* clang-format off */
   CHECK(xy, U64ADD, 0x100000000, UINT32_MAX, 1); CHECK(xy, U64MUL, 0xf00000000, BIG, 3);
   CHECK(xy, I64DIV, -0x280000000, -BIG, 2);      CHECK(xy, U64DIV, INT64_MAX, -1, 2);
   CHECK(xy, I64MOD, 2, BIG, 3);                  CHECK(xy, U64MOD, 5, -1, 10);
   CHECK(xy, I64MIN, -BIG, -BIG, 1);              CHECK(xy, I64MAX, 1, -BIG, 1);
   CHECK(xy, U64MIN, 1, -BIG, 1);                 CHECK(xy, U64MAX, -BIG, -BIG, 1);
   CHECK(xy, I64ABS, BIG, -BIG);                  CHECK(xy, I64NEG, -BIG, BIG);  CHECK(xy, I64SSG, -1, -BIG);
   CHECK(xy, U64SHL, BIG, 5, 96);                 CHECK(xy, I64SHR, -5, -BIG, 32); CHECK(xy, U64SHR, 1, -1, 63);
   CHECK(x, U64SEQ, 0, BIG, 0);                   CHECK(x, U64SNE, -1, BIG, 0);
   CHECK(x, I64SLT, -1, -BIG, 0);                 CHECK(x, U64SLT, 0, -BIG, 0);
   CHECK(x, I64SGE, 0, -BIG, 0);                  CHECK(x, U64SGE, -1, -BIG, 0);
   CHECK(xy, I2I64, -1, UINT32_MAX);              CHECK(xy, U2I64, UINT32_MAX, UINT32_MAX);
   CHECK(xy, F2I64, -BIG, F(-0x5p32f));           CHECK(xy, F2U64, 1ull << 63, F(0x1p63f));
   CHECK(xy, D2I64, -BIG, D(-0x5p32));            CHECK(xy, D2U64, 1ull << 63, D(0x1p63));
   CHECK(xy, I642D, D(-1), -1);                   CHECK(xy, U642D, D(0x1p64), -1);
   CHECK(x, I642F, F(-1), -1);                    CHECK(x, U642F, F(0x1p64f), -1);
   /* clang-format on */
}

TEST(pairs_of_channels)
{
   struct world w = run(VERT,
                        "IMM FLT64 {1, -2} IMM INT64 {-1, 4294967296}\n"
                        "DMUL TEMP[0], IMM[2], -|IMM[2].zwzw| D2I OUT[0].xy, TEMP[0] U64SLT "
                        "OUT[1].xz, IMM[3], IMM[3].xyxy\n"
                        "U2I64 TEMP[1], IMM[0].wzzz MOV OUT[0].zw, TEMP[1].xxxz",
                        NOTHING);
   EXPECT(w.out[0][0], -2, 4, 3, 2);
   EXPECT(w.out[0][1], 0, UNDEFINED, -1, UNDEFINED);

   /* Mesa's two ways of meaning the first pair, and the plain meaning of the second. */
   w = run(
      VERT,
      "IMM FLT64 {1, -2} MOV TEMP[1], IMM[2] MOV TEMP[1].xy, IMM[2].xyxy DNEG TEMP[0].zw, TEMP[1]\n"
      "DNEG TEMP[2].zw, TEMP[1] D2I OUT[0].x, TEMP[0].zwzw D2I OUT[0].y, TEMP[1] D2I OUT[0].z, "
      "TEMP[2].zwzw",
      NOTHING);
   EXPECT(w.out[0][0], -1, 1, 2, UNDEFINED);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(double_opcodes),
      cmocka_unit_test(integer_opcodes_of_64_bits),
      cmocka_unit_test(pairs_of_channels),
   };
   int failures = cmocka_run_group_tests(tests, NULL, NULL);
   gir_arena_finish(&session.arena);
   return failures;
}
