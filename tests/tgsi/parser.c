/* What the reader accepts, what it says about the rest, and that no text can crash it. */
#include "fixture.h"
#include "tgsi/write.h"

#define HEAD "FRAG\nDCL OUT[0], COLOR\nDCL TEMP[0..1]\nDCL CONST[0..3]\n"

static const char sample[] = "FRAG\n"
                             "PROPERTY FS_COORD_ORIGIN LOWER_LEFT\n"
                             "PROPERTY FS_COLOR0_WRITES_ALL_CBUFS 1\n"
                             "DCL IN[0].xy, GENERIC[9], PERSPECTIVE, CENTROID\n"
                             "DCL IN[1], COLOR[1], COLOR\n"
                             "DCL IN[2], FACE, CONSTANT\n"
                             "DCL OUT[0], POSITION\n"
                             "DCL OUT[1], COLOR\n"
                             "DCL SAMP[0..1]\n"
                             "DCL SVIEW[0..1], SHADOW2D, FLOAT\n"
                             "DCL CONST[0][0..4]\n"
                             "DCL TEMP[0..1]\n"
                             "DCL TEMP[2..4], ARRAY(1), LOCAL\n"
                             "DCL ADDR[0]\n"
                             "IMM[0] FLT32 {0x3f000000, -1.5, 2, 1e2}\n"
                             "IMM[1] INT32 {-2147483648, 1, 4, 0}\n"
                             "  0: UARL ADDR[0].x, CONST[0][1].yyyy\n"
                             "  1: TXP TEMP[0], IN[1], SAMP[ADDR[0].x], SHADOW2D, IMM[1].yzw\n"
                             "  2: BGNLOOP :0\n"
                             "  3:   FSLT TEMP[1].xz, -|TEMP[0].wzyx|, IN[2].xxxx\n"
                             "  4:   UIF TEMP[1].zzzz :6\n"
                             "  5:     BRK\n"
                             "  6:   ELSE :99\n"
                             "  7:     KILL_IF IN[0].xyyy\n"
                             "  8:   ENDIF\n"
                             "  9:   MOV TEMP[ADDR[0].x+3](1).yw, CONST[ADDR[0].x-1]\n"
                             " 10:   MAD_SAT_PRECISE TEMP[0], TEMP[0], IMM[0], TEMP[3]\n"
                             " 11: ENDLOOP :0\n"
                             " 12: MOV OUT[1], TEMP[0]\n"
                             " 13: MOV OUT[0].z, IN[0].xxxx\n"
                             " 14: END\n";

static struct session session;

TEST(parses_every_part)
{
   begin(&session);
   const struct tgsi_program *program =
      tgsi_parse(&session.arena, &session.diag, "t", sample, sizeof(sample));
   require(&session, program);
   assert_int_equal(program->properties[TGSI_PROPERTY_FS_COORD_ORIGIN], TGSI_ORIGIN_LOWER_LEFT);
   assert_memory_equal(program->immediates.items[0].bits,
                       ((uint32_t[]){ 0x3f000000, 0xbfc00000, 0x40000000, 0x42c80000 }), 16);
   assert_int_equal(program->immediates.items[1].bits[0], 0x80000000);
   assert_int_equal(program->instructions.count, 15);

   const struct tgsi_instruction *instrs = program->instructions.items;
   const struct tgsi_operand *compare = tgsi_operands(program, &instrs[3]);
   assert_int_equal(instrs[3].position.line, 20);
   assert_int_equal(instrs[3].position.column, 8);
   assert_int_equal(compare[0].channels, 0x5);
   assert_int_equal(compare[1].channels, 0x0123);
   assert_int_equal(compare[1].modifiers, TGSI_NEGATE | TGSI_ABSOLUTE);

   const struct tgsi_operand *move = tgsi_operands(program, &instrs[9]);
   assert_true(move[0].index == 3 && move[0].array_id == 1 && move[0].channels == 0xa);
   assert_true(move[1].index == -1 && move[1].address.file == TGSI_FILE_ADDR);
   assert_true(instrs[10].opcode == TGSI_OP_MAD && instrs[10].saturate && instrs[10].precise);
   assert_true(instrs[1].num_offsets == 1 && instrs[1].target == TGSI_TARGET_SHADOW2D);
}

TEST(places_variables_and_instructions)
{
   begin(&session);
   const struct gir_shader *shader = read_valid(&session, "t", sample, sizeof(sample), true);
   const struct gir_variable *generic = gir_variable_at(shader, GIR_MODE_INPUT, 0);
   const struct gir_variable *color = gir_variable_at(shader, GIR_MODE_INPUT, 1);
   assert_true(generic->semantic_index == 9 && gir_type(shader, generic->type)->length == 2);
   assert_true(color->semantic == GIR_SEMANTIC_COLOR && color->interpolation == GIR_INTERP_COLOR);
   assert_null(gir_variable_at(shader, GIR_MODE_INPUT, 2));
   assert_int_equal(gir_variable_at(shader, GIR_MODE_OUTPUT, 0)->semantic, GIR_SEMANTIC_FRAG_DEPTH);
   assert_int_equal(gir_variable_at(shader, GIR_MODE_OUTPUT, 1)->semantic, GIR_SEMANTIC_FRAG_COLOR);
   assert_int_equal(gir_count_slots(shader, GIR_MODE_UNIFORM), 5);

   const struct gir_impl *impl = shader->entry->impl;
   unsigned masks[2] = { 0 };
   gir_for_each_def (def, impl) {
      const struct gir_instr *instr = gir_instr(impl, def);
      assert_in_range(gir_place_of(shader, instr->loc).line, 17, 31);
      if (gir_is_intrinsic(instr, GIR_INTRINSIC_store_output))
         masks[gir_index(impl, instr, GIR_INDEX_base)] +=
            gir_index(impl, instr, GIR_INDEX_write_mask);
   }
   assert_true(masks[0] == 0x1 && masks[1] == 0xf);
}

TEST(accepts_other_spellings)
{
   static const char *const texts[] = {
      "\xef\xbb\xbf"
      "FRAG\r\nDCL OUT[0], COLOR\r\nIMM UINT32 {7}\r\n  0: MOV OUT[0], IMM[0].xxxx\r\n  1: END",
      "frag dcl out[0],color,invariant imm[0] uint32{0,0x7} mov\tout [ 0 ].XYZW ,\n imm[0].YyYy "
      "end\n\n",
   };
   for (unsigned i = 0; i < GIR_COUNT_OF(texts); i++) {
      begin(&session);
      struct gir_shader *shader = read_valid(&session, "t", texts[i], strlen(texts[i]), true);
      assert_int_equal(run_on(&session, shader, NULL, 0).words[3], 7);
   }
}

static void expect_error(const char *text, enum gallite_error error, const char *message)
{
   assert_null(tgsi_read(&session.arena, &session.diag, "t", text, strlen(text), true));
   const char *log = gir_text_string(&session.diag.log);
   if (strncmp(log, message, strlen(message)) != 0 || session.diag.error != error)
      fail_msg("wanted %d, %s; got %d, %s", error, message, session.diag.error, log);
}

TEST(errors_have_a_place_and_a_cause)
{
#define CASE(error, text, place, cause)                         \
   {                                                            \
      GALLITE_ERROR_##error, text, "t:" place ": error: " cause \
   }
   static const struct {
      enum gallite_error error;
      const char *text, *message;
   } cases[] = {
      CASE(SYNTAX, "", "1:1", "expected a stage, but the text ends"),
      CASE(SYNTAX, HEAD, "5:1", "expected END, but the text ends"),
      CASE(SYNTAX, HEAD "END\nEND", "6:1", "expected nothing after END, found 'E'"),
      CASE(SYNTAX, HEAD " 0: FOO_SAT", "5:5", "unknown opcode 'FOO_SAT'"),
      CASE(SYNTAX, HEAD "\xff", "5:1", "expected an opcode, found byte 0xff"),
      CASE(SYNTAX, HEAD "MOV OUT[0], TEMP[0].x", "5:21", "expected exactly 4 of x, y, z and w"),
      CASE(SYNTAX, HEAD "MOV OUT[0].yx, TEMP[0]", "5:12", "a mask is a part of xyzw"),
      CASE(SYNTAX, HEAD "ADD OUT[0], TEMP[0]\nEND", "6:1", "expected ',', found 'E'"),
      CASE(SYNTAX, HEAD "IMM FLT32 {1, 2, 3, 4, 5}", "5:22", "expected '}', found ','"),
      CASE(SYNTAX, HEAD "DCL IN[0], SHINY", "5:12", "unknown attribute 'SHINY'"),
      CASE(INVALID, HEAD "MOV OUT[0], TEMP[2]", "5:13", "TEMP[2] is not declared"),
      CASE(INVALID, HEAD "DCL IN[1]\nMOV OUT[0], IN[0]", "6:13", "IN[0] is not declared"),
      CASE(INVALID, HEAD "MOV CONST[0], TEMP[0]", "5:5", "CONST cannot stand here"),
      CASE(INVALID, HEAD "DCL OUT[0], COLOR[1]", "5:1", "OUT[0] is declared twice"),
      CASE(INVALID, HEAD "DCL TEMP[3..2]", "5:13", "this range ends before it starts"),
      CASE(INVALID, HEAD "IMM[1] UINT32 {0}", "5:5", "immediates count up from 0"),
      CASE(INVALID, HEAD "ELSE", "5:1", "ELSE without IF"),
      CASE(INVALID, HEAD "BGNLOOP\nENDIF", "6:1", "ENDIF without IF"),
      CASE(INVALID, HEAD "BRK", "5:1", "BRK outside a loop"),
      CASE(INVALID, HEAD "BGNLOOP\nEND", "6:1", "END before ENDLOOP"),
      CASE(INVALID, "VERT\nKILL\nEND", "2:1", "KILL cannot stand in a VERT shader"),
      CASE(LIMIT, HEAD "DCL TEMP[0..4000000000]", "5:13", "this number is too large"),
      CASE(UNSUPPORTED, HEAD "LIT", "5:1", "the opcode LIT is not supported"),
      CASE(UNSUPPORTED, HEAD "DCL SV[0], VERTEXID\nEND", "5:1", "the semantic VERTEXID is not"),
      CASE(UNSUPPORTED, HEAD "DCL MEMORY[0], GLOBAL\nEND", "5:1",
           "the kind of memory GLOBAL is not"),
      CASE(UNSUPPORTED, HEAD "PROPERTY LEGACY_MATH_RULES 1", "5:1",
           "the property LEGACY_MATH_RULES"),
      CASE(UNSUPPORTED, HEAD "DCL SAMP[0]\nTEX OUT[0], TEMP[0], SAMP[0], 2D_MSAA\nEND", "6:1",
           "TEX is not supported on a 2D_MSAA texture"),
      CASE(LIMIT, "TESS_EVAL\nPROPERTY TES_SPACING 3", "2:1",
           "TES_SPACING: needs 3, the limit is 2"),
      CASE(LIMIT, HEAD "DCL BUFFER[128]", "5:1", "registers of this file: needs 129"),
      CASE(LIMIT, HEAD "IMM UINT64 {18446744073709551616}", "5:13", "this number is too large"),
      CASE(SYNTAX, HEAD "DCL IMAGE[0], 2D, PIPE_FORMAT_DXT1_RGB", "5:19", "unknown image format"),
      CASE(SYNTAX, HEAD "DCL BUFFER[0], WR", "5:16", "unknown attribute 'WR'"),
      CASE(INVALID, HEAD "DCL IMM[0]", "5:1", "IMM cannot be declared"),
      CASE(INVALID, HEAD "MOV OUT[0], CONST[1][0]", "5:13", "constant buffer 1 is not declared"),
      CASE(INVALID, HEAD "MOV OUT[0][0], TEMP[0]", "5:5", "OUT has only one index"),
      CASE(INVALID, HEAD "LOAD TEMP[0], TEMP[0], TEMP[0]", "5:15", "TEMP cannot stand here"),
      CASE(INVALID, HEAD "LOAD TEMP[0], IMAGE[0], TEMP[0]", "5:15", "IMAGE[0] is not declared"),
      CASE(INVALID, HEAD "INTERP_CENTROID TEMP[0], TEMP[0]", "5:26", "TEMP cannot stand here"),
      CASE(INVALID, HEAD "BARRIER\nEND", "5:1", "BARRIER cannot stand in a FRAG shader"),
      CASE(INVALID, HEAD "DCL HWATOMIC[1][2]\nLOAD TEMP[0], HWATOMIC[0][2], TEMP[0]\nEND", "6:1",
           "HWATOMIC[0][2] is not declared"),
      CASE(INVALID, "GEOM\nDCL CONST[0]\nEMIT CONST[0]\nEND", "3:1",
           "the stream must be a constant below 4"),
      CASE(INVALID, "GEOM\nDCL IN[][0], POSITION\nDCL TEMP[0]\nMOV TEMP[0], IN[0]\nEND", "4:1",
           "IN[0] needs a vertex"),
      CASE(INVALID, "TESS_EVAL\nDCL IN[0], PATCH\nDCL TEMP[0]\nMOV TEMP[0], IN[1][0]\nEND", "4:1",
           "IN[0] has no vertices"),
      CASE(UNSUPPORTED, HEAD "DCL SAMP[0]\nTXB OUT[0], TEMP[0], SAMP[0], SHADOWCUBE\nEND", "6:1",
           "TXB is not supported on a SHADOWCUBE texture"),
   };
   for (unsigned i = 0; i < GIR_COUNT_OF(cases); i++) {
      begin(&session);
      expect_error(cases[i].text, cases[i].error, cases[i].message);
   }
}

TEST(nesting_is_limited)
{
   begin(&session);
   struct gir_text text = { &session.arena };
   gir_text_printf(&text, HEAD);
   for (unsigned i = 0; i <= GIR_MAX_NESTING; i++)
      gir_text_printf(&text, "BGNLOOP\n");
   expect_error(gir_text_string(&text), GALLITE_ERROR_LIMIT,
                "t:261:1: error: nested control flow: needs 257, the limit is 256");
}

TEST(mutants_are_read_or_refused)
{
   enum { MUTANTS = 20000 };
   uint64_t seed = 1;
   unsigned accepted = 0;
   for (unsigned i = 0; i < MUTANTS; i++) {
      char text[sizeof(sample)];
      size_t length = sizeof(sample) - 1;
      memcpy(text, sample, length);
      for (unsigned changes = 0; changes <= i % 2; changes++)
         length = mutate(text, length, &seed);

      begin(&session);
      struct gir_shader *shader =
         tgsi_read(&session.arena, &session.diag, "t", text, length, i & 2);
      accepted += shader != NULL;
      if (shader)
         require(&session, gir_validate(shader, GALLITE_ERROR_INTERNAL));
      if (!shader || !lower_to_floats(shader)) {
         require(&session, session.diag.error && session.diag.error != GALLITE_ERROR_INTERNAL);
         assert_in_range(gir_text_string(&session.diag.log)[2], '1', '9');
      }
   }
   assert_in_range(accepted, MUTANTS / 100, MUTANTS / 2);
}

static const char plain_sample[] = "FRAG\n"
                                   "DCL IN[0].xy, GENERIC[9], PERSPECTIVE\n"
                                   "DCL IN[1], POSITION, LINEAR\n"
                                   "DCL OUT[0], COLOR\n"
                                   "DCL SAMP[0..1]\n"
                                   "DCL SVIEW[0], 2D, FLOAT\n"
                                   "DCL SVIEW[1], RECT, FLOAT\n"
                                   "DCL CONST[0..1000]\n"
                                   "DCL TEMP[0..12]\n"
                                   "IMM[0] UINT32 {0, 4294967295, 1065353216, 7}\n"
                                   "  0: TEX TEMP[10], IN[0].xyyy, SAMP[0], 2D\n"
                                   "  1: TXP TEMP[1].xw, IN[1], SAMP[1], RECT\n"
                                   "  2: FSLT TEMP[2].z, -|TEMP[10].wzyx|, CONST[999]\n"
                                   "  3: UIF TEMP[2].zzzz :5\n"
                                   "  4:   MUL_SAT TEMP[1].yz, -IMM[0].zzzz, |IN[1]|\n"
                                   " 10: ELSE :7\n"
                                   " 11:   OR TEMP[1], TEMP[2], CONST[1000].xxyy\n"
                                   "100: ENDIF\n"
                                   "101: LRP OUT[0], TEMP[1], TEMP[10], IN[0].xyxy\n"
                                   "102: END\n";

/* A line that ends in CRLF is never plain. Gives whether the text is a program. */
static bool means_the_same_with_crlf(const char *text, size_t length)
{
   begin(&session);
   struct gir_text crlf = { &session.arena };
   for (size_t i = 0; i < length; i++) {
      gir_text_append(&crlf, "\r", text[i] == '\n');
      gir_text_append(&crlf, &text[i], 1);
   }
   struct gir_diag diag = { .log.arena = &session.arena };
   const struct tgsi_program *plain = tgsi_parse(&session.arena, &session.diag, "t", text, length);
   const struct tgsi_program *general =
      tgsi_parse(&session.arena, &diag, "t", crlf.chars.items, crlf.chars.count);
   assert_string_equal(gir_text_string(&session.diag.log), gir_text_string(&diag.log));
   if (!plain)
      return false;

   struct gir_text first = { &session.arena }, second = { &session.arena };
   tgsi_write_text(plain, &first);
   tgsi_write_text(general, &second);
   assert_string_equal(gir_text_string(&first), gir_text_string(&second));
   for (uint32_t i = 0; i < plain->instructions.count; i++)
      assert_memory_equal(&plain->instructions.items[i].position,
                          &general->instructions.items[i].position, sizeof(struct tgsi_position));
   return true;
}

TEST(plain_lines_mean_what_others_do)
{
   enum { MUTANTS = 20000 };
   static const char continued[] = "FRAG\nDCL IN[0], COLOR\n, CONSTANT\nDCL TEMP[0]\n"
                                   "  0: UIF TEMP[0].xxxx\n :2\n  1: ENDIF\n  2: END\n";
   assert_true(means_the_same_with_crlf(continued, sizeof(continued) - 1));
   assert_true(means_the_same_with_crlf(plain_sample, sizeof(plain_sample) - 1));

   uint64_t seed = 1;
   unsigned accepted = 0;
   for (unsigned i = 0; i < MUTANTS; i++) {
      char text[sizeof(plain_sample)];
      memcpy(text, plain_sample, sizeof(text));
      accepted += means_the_same_with_crlf(text, mutate(text, sizeof(text) - 1, &seed));
   }
   assert_in_range(accepted, MUTANTS / 100, MUTANTS / 2);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(parses_every_part),
      cmocka_unit_test(places_variables_and_instructions),
      cmocka_unit_test(accepts_other_spellings),
      cmocka_unit_test(plain_lines_mean_what_others_do),
      cmocka_unit_test(errors_have_a_place_and_a_cause),
      cmocka_unit_test(nesting_is_limited),
      cmocka_unit_test(mutants_are_read_or_refused),
   };
   int failures = cmocka_run_group_tests(tests, NULL, NULL);
   gir_arena_finish(&session.arena);
   return failures;
}
