/* The whole language as text and as tokens: the interface that is kept, tokens spelled by hand,
 * what GPUs with only floats say, and mutants. */
#include "fixture.h"
#include "ir/serialize/serialize.h"
#include "ir/text/text.h"
#include "tgsi/write.h"

#include <stdlib.h>

static const char *const samples[] = {
   "GEOM\n"
   "PROPERTY GS_INPUT_PRIMITIVE TRIANGLES_ADJACENCY\n"
   "PROPERTY GS_MAX_OUTPUT_VERTICES 3\n"
   "DCL IN[][0], PRIM_ID\n"
   "DCL IN[][1..2], ARRAY(1), GENERIC[4]\n"
   "DCL OUT[0].yw, GENERIC[0], STREAM(0, 1, 0, 3)\n"
   "DCL OUT[1].x, LAYER\n"
   "DCL OUT[2].x, GENERIC[1]\n"
   "DCL OUT[2].y, GENERIC[1]\n"
   "DCL SV[0], INVOCATIONID\n"
   "DCL CONST[2][0..7]\n"
   "DCL TEMP[0..1]\n"
   "DCL TEMP[2..3], ARRAY(1), LOCAL\n"
   "DCL ADDR[0..1]\n"
   "IMM[0] UINT32 {1, 0, 2, 3}\n"
   "IMM[1] FLT64 {0.5, -3}\n"
   "UARL ADDR[1].x, SV[0].xxxx\n"
   "UARL ADDR[0].x, IN[0].xxxx\n"
   "DLDEXP TEMP[ADDR[0].x+2](1), IN[ADDR[1].x][ADDR[0].x+1](1), CONST[2][ADDR[0].x+3]\n"
   "BGNLOOP\n"
   "DMAD OUT[2].zw, TEMP[2], IMM[1], TEMP[3]\n"
   "VOTE_ANY TEMP[0].x, OUT[2].zzzz\n"
   "UIF TEMP[0].xxxx\n"
   "BRK\n"
   "ENDIF\n"
   "BFI OUT[0].yw, TEMP[2], TEMP[3], IMM[0], IMM[0].wwww\n"
   "EMIT IMM[0].xxxx\n"
   "ENDLOOP\n"
   "END\n",

   "FRAG\n"
   "PROPERTY FS_EARLY_DEPTH_STENCIL 1\n"
   "DCL IN[0].xy, GENERIC[0], CONSTANT\n"
   "DCL IN[1].xy, GENERIC[1], LINEAR, SAMPLE\n"
   "DCL OUT[0], COLOR[1]\n"
   "DCL OUT[1], SAMPLEMASK\n"
   "DCL SAMP[0..1]\n"
   "DCL SVIEW[0..1], 2D_ARRAY, SINT\n"
   "DCL IMAGE[2], CUBEARRAY, PIPE_FORMAT_R16G16B16A16_FLOAT\n"
   "DCL IMAGE[3], BUFFER, PIPE_FORMAT_R32_SINT, WR\n"
   "DCL BUFFER[1..2]\n"
   "DCL HWATOMIC[3][4..6]\n"
   "DCL TEMP[0..2]\n"
   "DCL ADDR[0..2]\n"
   "IMM[0] INT32 {1, 0, 2, -3}\n"
   "UARL ADDR[2].x, IN[0].zzzz\n"
   "INTERP_OFFSET TEMP[0], IN[1], IN[1].yxxx\n"
   "TG4 TEMP[1], TEMP[0], IMM[0].zzzz, SAMP[ADDR[2].x], 2D_ARRAY, IMM[0].wzy\n"
   "TXQ TEMP[2], TEMP[1], SAMP[1], 2D_ARRAY\n"
   "LOAD TEMP[0], IMAGE[2], TEMP[2], RESTRICT, CUBEARRAY, PIPE_FORMAT_R16G16B16A16_FLOAT\n"
   "ATOMCAS TEMP[1].x, IMAGE[3], TEMP[0], TEMP[1], IMM[0], BUFFER, PIPE_FORMAT_R32_SINT\n"
   "ATOMUADD TEMP[1].y, HWATOMIC[3][ADDR[2].x+5], IMM[0], TEMP[1]\n"
   "STORE BUFFER[ADDR[2].x+1].xz, TEMP[1], TEMP[0], COHERENT, VOLATILE\n"
   "MEMBAR IMM[0].zzzz\n"
   "DEMOTE\n"
   "DDY_FINE OUT[0], TEMP[0]\n"
   "READ_INVOC OUT[1].x, TEMP[1], IMM[0]\n"
   "END\n",
};

static struct session session;

static struct gir_shader *read_text(const char *text)
{
   return read_valid(&session, "t", text, strlen(text), true);
}

static const uint32_t *tokens_of(const char *text, uint32_t *count)
{
   const struct tgsi_program *program =
      tgsi_parse(&session.arena, &session.diag, "t", text, strlen(text));
   require(&session, program);
   const uint32_t *tokens = tgsi_write_tokens(program, &session.arena, &session.diag, count);
   require(&session, tokens);
   return tokens;
}

static void expect_in(const char *text, const char *part)
{
   if (!strstr(text, part))
      fail_msg("there is no `%s` in:\n%s", part, text);
}

TEST(the_interface_is_kept)
{
   begin(&session);
   const char *text = gir_print(read_text(samples[0]));
   expect_in(text, "info gs_input_primitive=12\ninfo gs_vertices_out=3\n");
   expect_in(text, "f32x4[2] location=1 semantic_index=4 per_vertex\n");
   expect_in(text, "f32x4 location=0 unused_lanes=5 streams=196\n");
   expect_in(text, "f32 location=1 semantic=layer\n");
   expect_in(text, "f32x4 location=2 semantic_index=1\n"); /* merged, and widened by its store */
   expect_in(text, "f32x4[8] binding=2\n");

   text = gir_print(read_text(samples[1]));
   expect_in(text, "f32x3 location=0 interpolation=flat\n"); /* widened by its read */
   expect_in(text, "f32x2 location=1 semantic_index=1 interpolation=linear sampling=sample\n");
   expect_in(text, "sampler.2d.array.int texture_unit=1\n");
   expect_in(text, "image.cube.array binding=2 format=R16G16B16A16_FLOAT access=non_writable\n");
   expect_in(text, "u32[3] location=4 binding=3\n");
   expect_in(text, "access=restrict image_dim=cube image_array=1 format=R16G16B16A16_FLOAT\n");
   expect_in(text, "range=2 write_mask=xz access=volatile|coherent\n");
}

/* Worked out from the layout of each token, without the table of fields. */
static const uint32_t by_hand[] = {
   0x00001602, 5,                            /* 22 tokens; COMP */
   0x00014023, 64,                           /* PROPERTY CS_FIXED_BLOCK_WIDTH 64 */
   0x000fb020, 0x00010001,                   /* DCL BUFFER[1] */
   0x001f1030, 0x00070000, 3,                /* DCL CONST[3][0..7] */
   0x000f4020, 0x00020000,                   /* DCL TEMP[0..2] */
   0x00040051, 1,          2,          3, 4, /* IMM UINT32 {1, 2, 3, 4} */
   0x212a2062, 0x00000005,                   /* STORE ... COHERENT, VOLATILE */
   0x0000045b,                               /* BUFFER[1].xz */
   0x15400007,                               /* IMM[0].yyyy */
   0x86c00171, 0x00200024, 0x00030000,       /* -CONST[3][TEMP[2].z+5].wzyx */
   0x00075002,                               /* END */
};

TEST(tokens_mean_what_their_text_does)
{
   begin(&session);
   assert_string_equal(
      gir_print(read_valid(&session, "t", (const char *)by_hand, sizeof(by_hand), true)),
      gir_print(read_text(
         "COMP PROPERTY CS_FIXED_BLOCK_WIDTH 64 DCL BUFFER[1] DCL CONST[3][0..7] DCL TEMP[0..2] "
         "IMM UINT32 {1, 2, 3, 4}\n"
         "STORE BUFFER[1].xz, IMM[0].yyyy, -CONST[3][TEMP[2].z+5].wzyx, COHERENT, VOLATILE END")));

   for (unsigned i = 0; i < GIR_COUNT_OF(samples); i++) {
      uint32_t count;
      const char *tokens = (const char *)tokens_of(samples[i], &count);
      assert_string_equal(
         gir_print(read_valid(&session, "t", tokens, count * sizeof(uint32_t), true)),
         gir_print(read_text(samples[i])));
   }
}

TEST(errors_in_tokens_have_a_word_and_a_cause)
{
   static const struct {
      unsigned word;
      uint32_t token;
      const char *message;
   } cases[] = {
      { 0, 0x00001702, "word 0: error: the tokens should have 100 bytes, but have 96" },
      { 1, 6, "word 1: error: unknown stage 6" },
      { 2, 0x00014024, "word 2: error: unknown kind of item 4" },
      { 2, 0x00014033, "word 3: error: the item ends here, before its size says" },
      { 4, 0x002fb020, "word 5: error: more tokens should follow this one" },
      { 5, 0x00000001, "word 5: error: this range ends before it starts" },
      { 16, 0x21202062, "word 16: error: the opcode 2 is not supported" },
      { 16, 0x20aa2062, "word 16: error: these are not the operands of STORE" },
      { 16, 0x212a2ff2, "word 16: error: this item cannot have 256 tokens" },
      { 18, 0x0000005b, "word 18: error: BUFFER[0] is not declared" },
      { 22, 0x00020000, "word 20: error: constant buffer 2 is not declared" },
      { 23, 0x0004e002, "word 23: error: ENDIF without IF" },
      { 23, 0x0006b002, "word 23: error: expected END, but the tokens end" },
   };
   for (unsigned i = 0; i < GIR_COUNT_OF(cases); i++) {
      uint32_t tokens[GIR_COUNT_OF(by_hand)];
      memcpy(tokens, by_hand, sizeof(tokens));
      tokens[cases[i].word] = cases[i].token;
      begin(&session);
      assert_null(tgsi_read(&session.arena, &session.diag, "t", tokens, sizeof(tokens), true));
      expect_in(gir_text_string(&session.diag.log), cases[i].message);
   }
}

TEST(gpus_with_only_floats_refuse_by_name)
{
   static const char *const cases[][2] = {
      { "DEMOTE", "t:2:1: error: this GPU has no demote" },
      { "LOAD OUT[0], BUFFER[0], IN[0]", "t:2:1: error: this GPU has no load_ssbo" },
      { "BFI OUT[0], IN[0], IN[0], IN[0], IN[0]", "t:2:1: error: this GPU has no bitfield_insert" },
      { "F2D OUT[0], IN[0]", "t:2:1: error: this GPU has no numbers of 64 bits" },
      { "TXF OUT[0], IN[0], SAMP[0], 2D", "t:2:1: error: this GPU has no txf" },
      { "DCL SVIEW[0], 2D, UINT\nTEX OUT[0], IN[0], SAMP[0], 2D",
        "t:3:1: error: this GPU has no integer textures" },
      { "DCL IN[1], LAYER\nMOV OUT[0], IN[1]", "t:3:1: error: this GPU has no layer" },
      { "DCL OUT[1], STENCIL\nMOV OUT[1], IN[0]", "t:4:1: error: this GPU has no frag_stencil" },
      { "POPC TEMP[0], IN[0]", "" },
   };
   for (unsigned i = 0; i < GIR_COUNT_OF(cases); i++) {
      begin(&session);
      struct gir_text text = { &session.arena };
      gir_text_printf(&text,
                      "FRAG DCL IN[0], GENERIC[0], LINEAR DCL OUT[0], COLOR DCL TEMP[0] DCL "
                      "SAMP[0] DCL BUFFER[0]\n%s\nEND",
                      cases[i][0]);
      assert_int_equal(lower_to_floats(read_text(gir_text_string(&text))), !*cases[i][1]);
      expect_in(gir_text_string(&session.diag.log), cases[i][1]);
   }
}

/* Whatever is accepted must survive both of the IR's forms, a run and the optimiser. The bytes are
 * copied out of the arena, so that a sanitizer sees any read past their end. */
static bool exercise(const void *bytes, size_t size, bool optimize)
{
   void *exact = memcpy(malloc(size), bytes, size);
   struct gir_shader *shader = tgsi_read(&session.arena, &session.diag, "t", exact, size, optimize);
   free(exact);
   if (!shader) {
      require(&session, session.diag.error && session.diag.error != GALLITE_ERROR_INTERNAL);
      return false;
   }

   const char *text = gir_print(shader);
   const struct gir_shader *parsed =
      gir_parse(&session.arena, &session.diag, "t", text, strlen(text));
   const void *serialized = gir_serialize(shader, &size);
   const struct gir_shader *restored =
      gir_deserialize(&session.arena, &session.diag, "t", serialized, size);
   require(&session, parsed && restored);
   assert_string_equal(gir_print(parsed), text);
   assert_string_equal(gir_print(restored), text);

   uint32_t words[8] = { 0 };
   struct gir_buffers buffers = {
      (struct gir_buffer[4]){ { words, 8 }, { words, 8 }, { words, 8 }, { words, 8 } }, 4
   };
   struct gir_interp *interp = gir_interp_create(shader);
   require(&session, interp);
   gir_interp_run(interp,
                  &(struct gir_run){
                     .max_steps = 200, .ubos = buffers, .ssbos = buffers, .counters = buffers });

   if (!lower_to_floats(shader))
      require(&session, session.diag.error && session.diag.error != GALLITE_ERROR_INTERNAL);
   return true;
}

TEST(mutants_are_read_or_refused)
{
   enum { MUTANTS = 4000 };
   uint64_t seed = 1;
   unsigned texts = 0, tokens = 0;
   for (unsigned i = 0; i < MUTANTS; i++) {
      const char *sample = samples[i % GIR_COUNT_OF(samples)];
      begin(&session);
      uint32_t count, *words = (uint32_t *)tokens_of(sample, &count);
      uint32_t *word = &words[next_random(&seed) % count];
      *word = i % 8 < 6 ? *word ^ 1u << next_random(&seed) % 32 : words[next_random(&seed) % count];
      tokens += exercise(words, count * sizeof(*words), i & 2);

      begin(&session);
      char *text = gir_strndup(&session.arena, sample, strlen(sample));
      size_t length = mutate(text, strlen(text), &seed);
      texts += exercise(text, length, i & 2);
   }
   assert_in_range(texts, MUTANTS / 100, MUTANTS / 2);
   assert_in_range(tokens, MUTANTS / 10, 3 * MUTANTS / 4);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_interface_is_kept),
      cmocka_unit_test(tokens_mean_what_their_text_does),
      cmocka_unit_test(errors_in_tokens_have_a_word_and_a_cause),
      cmocka_unit_test(gpus_with_only_floats_refuse_by_name),
      cmocka_unit_test(mutants_are_read_or_refused),
   };
   int failures = cmocka_run_group_tests(tests, NULL, NULL);
   gir_arena_finish(&session.arena);
   return failures;
}
