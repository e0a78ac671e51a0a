/* Each opcode against a value worked out from its definition, and what Mesa's idioms become. */
#include "fixture.h"

#include <math.h>
#include <stdio.h>

static struct session session;

static struct gir_shader *read_body(const char *body, bool optimize)
{
   begin(&session);
   struct gir_text text = { &session.arena };
   gir_text_printf(
      &text,
      "FRAG DCL IN[0], FACE DCL OUT[0], COLOR DCL CONST[0..7] DCL TEMP[0..3] DCL ADDR[0]\n"
      "IMM FLT32 {0, 1, 0.5, 2} IMM INT32 {1, 4, 32, -1}\n%s\nEND",
      body);
   return read_valid(&session, "t", text.chars.items, text.chars.count, optimize);
}

/* Source i is CONST[i], and has one value in all channels. */
static void check_opcode(const char *opcode, unsigned num_srcs, const uint32_t *srcs,
                         uint32_t result)
{
   uint32_t constants[4 * 4];
   char body[100];
   int length = sprintf(body, "%s OUT[0].y", opcode);
   for (unsigned i = 0; i < 4 * num_srcs; i++)
      constants[i] = srcs[i / 4];
   for (unsigned i = 0; i < num_srcs; i++)
      length += sprintf(body + length, ", CONST[%u]", i);

   for (unsigned optimize = 0; optimize < 2; optimize++) {
      struct gir_result_slot out = run_on(&session, read_body(body, optimize), constants, num_srcs);
      if (out.defined != 0x2 || out.words[1] != result)
         fail_msg("%s gives 0x%x, not 0x%x", opcode, (unsigned)out.words[1], (unsigned)result);
   }
}

#define F(value) gir_float_bits(value)
#define CHECK(opcode, result, ...)                                                                 \
   check_opcode(#opcode, GIR_COUNT_OF(((uint32_t[]){ __VA_ARGS__ })), (uint32_t[]){ __VA_ARGS__ }, \
                result)

TEST(float_opcodes)
{
   CHECK(ADD, F(5), F(2), F(3)), CHECK(MUL, F(6), F(2), F(3)), CHECK(DIV, F(1.5), F(3), F(2));
   CHECK(MAD, F(10), F(2), F(3), F(4)), CHECK(FMA, F(10), F(2), F(3), F(4));
   CHECK(LRP, F(5), F(0.25), F(8), F(4)), CHECK(ADD_SAT, F(1), F(2), F(3));
   CHECK(MIN, F(2), F(2), F(3)), CHECK(MAX, F(3), F(2), F(3));
   CHECK(DP2, F(12), F(2), F(3)), CHECK(DP3, F(18), F(2), F(3)), CHECK(DP4, F(24), F(2), F(3));
   CHECK(RCP, F(0.25), F(4)), CHECK(RSQ, F(0.5), F(4)), CHECK(SQRT, F(3), F(9));
   CHECK(EX2, F(8), F(3)), CHECK(LG2, F(3), F(8)), CHECK(POW, F(9), F(3), F(2));
   CHECK(SIN, F(0), F(0)), CHECK(COS, F(1), F(0));
   CHECK(FLR, F(-2), F(-1.25)), CHECK(CEIL, F(2), F(1.25)), CHECK(TRUNC, F(-1), F(-1.75));
   CHECK(ROUND, F(2), F(2.5)), CHECK(FRC, F(0.75), F(-1.25)), CHECK(SSG, F(-1), F(-3));
   CHECK(SLT, F(1), F(1), F(2)), CHECK(SGE, F(0), F(1), F(2)), CHECK(SEQ, F(1), F(2), F(2));
   CHECK(SNE, F(0), F(2), F(2)), CHECK(SGT, F(1), F(3), F(2)), CHECK(SLE, F(0), F(3), F(2));
   CHECK(CMP, F(5), F(-1), F(5), F(6)), CHECK(CMP, F(6), F(-0.0), F(5), F(6));
   CHECK(ARL, -2, F(-1.25)), CHECK(ARR, 2, F(1.75)), CHECK(LDEXP, F(0x1p100), F(0x1p-100), 200);
   CHECK(PK2H, 0x3c003c00, F(1)), CHECK(UP2H, F(-2), 0xc0003c00);
}

TEST(integer_opcodes)
{
   CHECK(FSLT, -1, F(1), F(2)), CHECK(FSGE, 0, F(NAN), F(2)), CHECK(FSEQ, -1, F(0), F(-0.0));
   CHECK(FSNE, -1, F(NAN), F(NAN)), CHECK(ISLT, -1, -1, 0), CHECK(ISGE, 0, -1, 0);
   CHECK(USLT, 0, -1, 0), CHECK(USGE, -1, -1, 0), CHECK(USEQ, -1, 3, 3), CHECK(USNE, 0, 3, 3);
   CHECK(UCMP, 5, F(-0.0), 5, 6), CHECK(I2F, F(-3), -3), CHECK(U2F, F(0x1p31), 0x80000000);
   CHECK(F2I, -1, F(-1.75)), CHECK(F2U, 0x80000000, F(0x1p31)), CHECK(UARL, -3, -3);
   CHECK(UADD, 1, -2, 3), CHECK(UMUL, -6, -2, 3), CHECK(UMAD, 10, 2, 3, 4);
   CHECK(IMUL_HI, -1, -2, 3), CHECK(UMUL_HI, 2, -2, 3), CHECK(IDIV, -2, -7, 3), CHECK(MOD, 1, 7, 3);
   CHECK(UDIV, -1, 7, 0), CHECK(UMOD, 0, -1, 3), CHECK(INEG, -3, 3), CHECK(IABS, 3, -3);
   CHECK(ISSG, -1, -3), CHECK(IMIN, -1, -1, 1), CHECK(IMAX, 1, -1, 1), CHECK(UMIN, 1, -1, 1);
   CHECK(UMAX, -1, -1, 1), CHECK(NOT, -6, 5), CHECK(AND, 4, 5, 6), CHECK(OR, 7, 5, 6);
   CHECK(XOR, 3, 5, 6), CHECK(SHL, 6, 3, 33), CHECK(ISHR, -2, -4, 1), CHECK(USHR, 15, -4, 28);
   CHECK(IBFE, -6, 0x5a0, 4, 4), CHECK(UBFE, 10, 0x5a0, 4, 4), CHECK(UBFE, 0, -1, 4, 0);
   CHECK(UBFE, -3, -3, 0, 32), CHECK(BFI, 0x1b3, 0x123, 0xab, 4, 4), CHECK(BFI, 7, 5, 7, 0, 32);
   CHECK(BREV, 0x1e6a2c48, 0x12345678), CHECK(POPC, 13, 0x12345678), CHECK(LSB, 3, 0x12345678);
   CHECK(LSB, -1, 0), CHECK(UMSB, 28, 0x12345678), CHECK(IMSB, 2, -5), CHECK(IMSB, -1, -1);
}

/* The ALU opcodes that are left after lowering, in order. */
static void expect_lowered(const char *body, const char *expected)
{
   struct gir_shader *shader = read_body(body, true);
   require(&session, lower_to_floats(shader) && gir_opt_simplify(shader));
   struct gir_text names = { &session.arena };
   gir_for_each_def (def, shader->entry->impl) {
      const struct gir_instr *instr = gir_instr(shader->entry->impl, def);
      if (instr->type == GIR_INSTR_ALU)
         gir_text_printf(&names, &" %s"[!names.chars.count], gir_op_infos[instr->op].name);
   }
   assert_string_equal(gir_text_string(&names), expected);
}

TEST(masks_cost_nothing)
{
#define TWO_TESTS "FSLT TEMP[0].x, CONST[0], CONST[1] FSGE TEMP[1].x, CONST[2], CONST[3] "
#define SELECT " UCMP OUT[0], TEMP[0].xxxx, CONST[4], CONST[5]"
   expect_lowered(TWO_TESTS "AND TEMP[0].x, TEMP[0], TEMP[1]" SELECT, "slt sge fmul fcsel");
   expect_lowered(TWO_TESTS "NOT TEMP[0].x, TEMP[0]" SELECT, "sge fcsel");
   expect_lowered(TWO_TESTS "AND OUT[0].x, TEMP[0], IMM[0].yyyy", "slt");
   expect_lowered(TWO_TESTS "AND TEMP[0].x, TEMP[0], IMM[1] I2F OUT[0].x, TEMP[0]", "slt");
   expect_lowered(TWO_TESTS "AND TEMP[0].x, TEMP[0], IMM[0].yyyy KILL_IF -TEMP[0].xxxx", "flt");
   expect_lowered(TWO_TESTS "UIF TEMP[0].xxxx KILL ENDIF", "flt");
   expect_lowered("MOV TEMP[0], CONST[0]" SELECT, "fcsel");
   expect_lowered("SGE TEMP[0].x, IN[0].xxxx, IMM[0].xxxx" SELECT, "fcsel");
}

TEST(byte_offsets_become_indices)
{
   expect_lowered("SHL TEMP[0].x, CONST[0], IMM[1].yyyy UADD TEMP[0].x, TEMP[0], IMM[1].zzzz "
                  "USHR TEMP[0].x, TEMP[0], IMM[1].yyyy UARL ADDR[0].x, TEMP[0] "
                  "MOV OUT[0], CONST[ADDR[0].x]",
                  "fadd");
}

/* The reciprocal is truncated to fp16, and other results are rounded to it. */
static void as_fp16(void *data, struct gir_float_step *step)
{
   enum { DROPPED_BITS = 0x1fff };
   (void)data;
   for (unsigned lane = 0; lane < step->instr->num_components; lane++) {
      uint64_t *bits = &step->result[lane];
      *bits = step->instr->op == GIR_OP_frcp
                 ? *bits & ~(uint64_t)DROPPED_BITS
                 : F(gir_lane_as_float(gir_lane_from_float(gir_bits_float(*bits), 16), 16));
   }
}

TEST(quotients_survive_fp16)
{
   enum { LIMIT = 512 };
   struct gir_shader *shader = read_body("IDIV TEMP[0].xy, CONST[0], CONST[1] "
                                         "MOD TEMP[0].z, CONST[0].xxxx, CONST[1].xxxx "
                                         "I2F OUT[0].xyz, TEMP[0]",
                                         true);
   require(&session, lower_to_floats(shader));
   struct gir_interp *interp = gir_interp_create(shader);
   for (int divisor = 1; divisor <= LIMIT; divisor++) {
      /* Whole quotients, and those that just miss, are the ones at risk. */
      for (int step = 0; step / 2 * divisor <= LIMIT; step++) {
         int dividend = step / 2 * divisor - step % 2;
         uint32_t constants[8] = { dividend, -dividend, [4] = divisor, divisor };
         struct gir_run run = { { constants, 2 }, .float_step = as_fp16 };
         assert_int_equal(gir_interp_run(interp, &run), GIR_RUN_DONE);
         const uint32_t *out = run.invocations[0].outputs[0].words;
         assert_int_equal((int)gir_bits_float(out[0]), dividend / divisor);
         assert_int_equal((int)gir_bits_float(out[1]), -dividend / divisor);
         assert_int_equal((int)gir_bits_float(out[2]), dividend % divisor);
      }
   }
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(float_opcodes),          cmocka_unit_test(integer_opcodes),
      cmocka_unit_test(masks_cost_nothing),     cmocka_unit_test(byte_offsets_become_indices),
      cmocka_unit_test(quotients_survive_fp16),
   };
   int failures = cmocka_run_group_tests(tests, NULL, NULL);
   gir_arena_finish(&session.arena);
   return failures;
}
