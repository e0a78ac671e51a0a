/* Every opcode against values from tables and hand arithmetic, none computed by its own row. */
#include "../unit/test.h"
#include "ir/instr.h"

#include <math.h>

/* Operands and results are written as numbers, and turned to 32-bit lanes by the opcode's types. */
static const struct {
   enum gir_op op;
   double result, in[GIR_MAX_ALU_SRCS];
} cases[] = {
#define IS(result, op, ...) \
   {                        \
      GIR_OP_##op, result,  \
      {                     \
         __VA_ARGS__        \
      }                     \
   }
   /* clang-format off */
   IS(7, mov, 7), IS(2, bcsel, 1, 2, 3), IS(3, bcsel, 0, 2, 3),
   IS(-0.0, fneg, 0), IS(2.5, fabs, -2.5), IS(1, fsat, 3), IS(0, fsat, NAN), IS(0.25, fsat, 0.25),
   IS(-1, fsign, -0.1), IS(0, fsign, 0), IS(-2, ffloor, -1.5), IS(-1, fceil, -1.5),
   IS(-1, ftrunc, -1.9), IS(2, fround_even, 2.5), IS(4, fround_even, 3.5), IS(0.75, ffract, -1.25),
   IS(0.125, frcp, 8), IS(INFINITY, frcp, 0), IS(0.25, frsq, 16), IS(1.41421356237, fsqrt, 2),
   IS(NAN, fsqrt, -1), IS(0.70710678119, fexp2, -0.5), IS(3.32192809489, flog2, 10),
   IS(0.84147098481, fsin, 1), IS(0.54030230587, fcos, 1), IS(0.70710678119, fsin_turns, 0.125),
   IS(-1, fcos_turns, 0.5), IS(0, fddx, 5), IS(0, fddy, 5), IS(5, fsum, 5), IS(6, fdot, 2, 3),
   IS(16777216, fadd, 16777216, 1), IS(16777220, fadd, 16777218, 1), IS(-6, fmul, 2, -3),
   IS(INFINITY, fmul, 1e30, 1e30), IS(0.75, fdiv, 3, 4), IS(2, fmod, -1, 3), IS(-2, fmod, 1, -3),
   IS(81, fpow, 3, 4), IS(1, fmin, NAN, 1), IS(-2, fmin, -2, 1), IS(1, fmax, -2, 1),
   IS(10, ffma, 2, 3, 4), IS(3, flrp, 2, 6, 0.25), IS(2, fcsel, -1, 2, 3), IS(3, fcsel, -0.0, 2, 3),
   IS(0, slt, 1, 1), IS(1, slt, 0, 1), IS(1, sge, 1, 1), IS(1, seq, 0, -0.0), IS(1, sne, NAN, NAN),
   IS(1, flt, -1, 0), IS(0, flt, NAN, 0), IS(0, fge, NAN, 0), IS(1, fge, 2, 2),
   IS(0, feq, NAN, NAN), IS(1, feq, 2, 2), IS(1, fneu, NAN, NAN), IS(0, fneu, 2, 2),
   IS(-5, ineg, 5), IS(5, iabs, -5), IS(INT32_MIN, iabs, INT32_MIN), IS(-1, isign, -9),
   IS(-6, inot, 5), IS(INT32_MIN, iadd, INT32_MAX, 1), IS(0, imul, 65536, 65536), IS(-6, imul, -2, 3),
   IS(-2, idiv, -7, 3), IS(INT32_MIN, idiv, INT32_MIN, -1), IS(-1, irem, -7, 3), IS(0, irem, 1, 0),
   IS(INT32_MAX, udiv, -1, 2), IS(-1, udiv, 1, 0), IS(5, umod, -1, 10),
   IS(-1, imin, -1, 1), IS(1, imax, -1, 1), IS(1, umin, -1, 1), IS(-1, umax, -1, 1),
   IS(8, iand, 12, 10), IS(14, ior, 12, 10), IS(6, ixor, 12, 10),
   IS(6, ishl, 3, 33), IS(-4, ishr, -7, 1), IS(15, ushr, -1, 28),
   IS(1, ilt, -1, 0), IS(0, ige, -1, 0), IS(0, ult, -1, 0), IS(1, uge, -1, 0), IS(1, ieq, 3, 3),
   IS(0, ine, 3, 3), IS(1.5, f2f, 1.5), IS(-2, f2i, -2.9), IS(0, f2i, NAN), IS(3e9, f2u, 3e9),
   IS(-1, i2f, -1), IS(4294967296, u2f, -1), IS(-3, i2i, -3), IS(3, u2u, 3),
   IS(1, b2f, 1), IS(1, b2i, 1), IS(-1, b2mask, 1),
   IS(0, fddx_fine, 5), IS(0, fddy_fine, 5), IS(0.375, ldexp, 3, -3), IS(0x1p100, ldexp, 0x1p-100, 200),
   IS(-1, imul_high, -1, 1), IS(1 << 30, imul_high, INT32_MIN, INT32_MIN), IS(-2, umul_high, -1, -1),
   IS(0x1e6a2c48, bitfield_reverse, 0x12345678), IS(13, bit_count, 0x12345678),
   IS(3, find_lsb, 0x28), IS(-1, find_lsb, 0), IS(31, ufind_msb, -1), IS(-1, ufind_msb, 0),
   IS(-1, ifind_msb, -1), IS(2, ifind_msb, -8), IS(3, ifind_msb, 8),
   IS(-6, ibitfield_extract, 0x3a5, 4, 4), IS(0, ibitfield_extract, -1, 32, 0),
   IS(10, ubitfield_extract, 0x3a5, 4, 4), IS(-7, ubitfield_extract, -7, 0, 32),
   IS(0x1cd4, bitfield_insert, 0x1234, 0xabcd, 4, 8), IS(9, bitfield_insert, 5, 9, 0, 32),
   IS(0xc0003c00, pack_half_2x16_split, 1, -2), IS(1, unpack_half_2x16_split_x, 0xc0003c00),
   IS(-2, unpack_half_2x16_split_y, 0xc0003c00), IS(5, pack_64_2x32_split, 5, 6),
   IS(5, unpack_64_2x32_split_x, 5), IS(0, unpack_64_2x32_split_y, 5),
   /* clang-format on */
};

static uint64_t as_lane(double number, enum gir_alu_type type)
{
   return type == GIR_FLOAT ? gir_float_bits((float)number) : (uint32_t)(int64_t)number;
}

TEST(each_opcode_gives_its_known_values)
{
   bool tested[GIR_OP_COUNT] = { [GIR_OP_vec] = true };
   for (size_t i = 0; i < GIR_COUNT_OF(cases); i++) {
      const struct gir_op_info *info = &gir_op_infos[cases[i].op];
      uint64_t in[GIR_MAX_ALU_SRCS], out;
      struct gir_operand operands[GIR_MAX_ALU_SRCS];
      for (unsigned j = 0; j < info->num_srcs; j++) {
         in[j] = as_lane(cases[i].in[j], info->src_types[j]);
         operands[j] = (struct gir_operand){ &in[j], info->src_types[j] == GIR_BOOL ? 1 : 32 };
      }
      gir_eval_alu(cases[i].op, 1, operands, info->result_type == GIR_BOOL ? 1 : 32, &out);
      if (out != as_lane(cases[i].result, info->result_type))
         fail_msg("%s(%g, ...) gave %#x", info->name, cases[i].in[0], (unsigned)out);
      tested[cases[i].op] = true;
   }
   for (unsigned op = 0; op < GIR_OP_COUNT; op++) {
      if (!tested[op])
         fail_msg("%s has no case", gir_op_infos[op].name);
   }
}

static uint64_t eval(enum gir_op op, uint64_t a, uint64_t b, unsigned size, unsigned result_size)
{
   uint64_t result;
   gir_eval_alu(op, 1, (struct gir_operand[]){ { &a, size }, { &b, size } }, result_size, &result);
   return result;
}

TEST(other_bit_sizes)
{
   assert_int_equal(eval(GIR_OP_fadd, 0x6800, 0x3c00, 16, 16), 0x6800); /* 2048 + 1 */
   assert_int_equal(eval(GIR_OP_fadd, 0x7bff, 0x7bff, 16, 16), 0x7c00);
   assert_int_equal(eval(GIR_OP_f2f, 0x3555, 0, 16, 64), 0x3fd5540000000000);
   assert_int_equal(eval(GIR_OP_i2i, 0x80, 0, 8, 32), 0xffffff80);
   assert_int_equal(eval(GIR_OP_u2u, 0x80, 0, 8, 32), 0x80);
   assert_int_equal(eval(GIR_OP_inot, 1, 0, 1, 1), 0);
   assert_int_equal(eval(GIR_OP_idiv, 1ull << 63, UINT64_MAX, 64, 64), 1ull << 63);
   assert_int_equal(eval(GIR_OP_pack_64_2x32_split, 5, 6, 32, 64), 0x600000005);
   assert_int_equal(eval(GIR_OP_unpack_64_2x32_split_x, 0x600000005, 0, 64, 32), 5);
   assert_int_equal(eval(GIR_OP_unpack_64_2x32_split_y, 0x600000005, 0, 64, 32), 6);
}

TEST(reductions_sum_every_lane)
{
   const uint64_t lanes[] = { 0x3f800000, 0x40000000, 0x40400000 }; /* 1, 2, 3 */
   const struct gir_operand operands[] = { { lanes, 32 }, { lanes, 32 } };
   uint64_t result;
   gir_eval_alu(GIR_OP_fdot, 3, operands, 32, &result);
   assert_int_equal(result, gir_float_bits(14));
   gir_eval_alu(GIR_OP_fsum, 3, operands, 32, &result);
   assert_int_equal(result, gir_float_bits(6));
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_opcode_gives_its_known_values),
      cmocka_unit_test(other_bit_sizes),
      cmocka_unit_test(reductions_sum_every_lane),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
