/* The comparison of two shaders sees each kind of difference, and excuses only rounding. */
#include "check/twin.h"

#include "../unit/test.h"
#include "tgsi/tgsi.h"

#define REGISTERS                                                                  \
   "DCL CONST[0..1]\nDCL TEMP[0..1]\nDCL SAMP[0]\nDCL SVIEW[0], 2D_ARRAY, FLOAT\n" \
   "DCL BUFFER[0]\nDCL IMAGE[0], 1D, PIPE_FORMAT_NONE, WR\nIMM[0] UINT32 {0, 1, 2, 4}\n"

static const char fragment[] =
   "FRAG\nDCL IN[0], GENERIC[0], PERSPECTIVE\nDCL OUT[0], COLOR\nDCL OUT[1], COLOR[1]\n" REGISTERS;
static const char geometry[] = "GEOM\nPROPERTY GS_INPUT_PRIMITIVE LINES\nDCL IN[][0], POSITION\n"
                               "DCL OUT[0], POSITION\n" REGISTERS;

static enum check_verdict compare(const char *head, const char *source, const char *twin)
{
   struct gir_arena arena = { 0 };
   struct gir_diag diag = { .log.arena = &arena };
   const struct gir_shader *shaders[2];
   for (unsigned i = 0; i < 2; i++) {
      struct gir_text text = { &arena };
      gir_text_printf(&text, "%s%s\nEND\n", head, i ? twin : source);
      shaders[i] = tgsi_read(&arena, &diag, "test", text.chars.items, text.chars.count, false);
      if (!shaders[i])
         fail_msg("%s", gir_text_string(&diag.log));
   }
   enum check_verdict verdict = check_twin(shaders[0], shaders[1], false, 0);
   gir_arena_finish(&arena);
   return verdict;
}

TEST(differences_fail)
{
   static const struct {
      const char *head, *source, *twin;
   } cases[] = {
      { fragment, "MUL OUT[1], IN[0], CONST[0]", "MUL OUT[1], IN[0].xyzz, CONST[0]" },
      { fragment, "MOV OUT[0], IN[0]", "MOV OUT[0].xyz, IN[0]" },
      { fragment, "UADD OUT[0].x, IN[0], IMM[0].yyyy", "UADD OUT[0].x, IN[0], IMM[0].zzzz" },
      { fragment, "U64MUL OUT[0], IN[0], CONST[0]", "U64ADD OUT[0], IN[0], CONST[0]" },
      { fragment, "DADD OUT[0], IN[0], CONST[0]", "DADD OUT[0], IN[0], CONST[0].zwxy" },
      { fragment, "KILL_IF IN[0].xxxx", "KILL_IF IN[0].yyyy" },
      { fragment, "FSLT TEMP[0], IN[0], CONST[0]\nVOTE_ANY OUT[0].x, TEMP[0]",
        "FSLT TEMP[0], IN[0], CONST[0]\nVOTE_ALL OUT[0].x, TEMP[0]" },
      { fragment, "TEX OUT[0], IN[0], SAMP[0], 2D_ARRAY",
        "TEX OUT[0], IN[0].xyww, SAMP[0], 2D_ARRAY" },
      { fragment, "TEX OUT[0], IN[0], SAMP[0], 2D_ARRAY, IMM[0].xyx",
        "TEX OUT[0], IN[0], SAMP[0], 2D_ARRAY, IMM[0].yxx" },
      { fragment, "STORE BUFFER[0].x, IMM[0].wwww, CONST[0]",
        "STORE BUFFER[0].x, IMM[0], CONST[0]" },
      { fragment, "STORE IMAGE[0], IMM[0], IN[0], COHERENT, 1D",
        "STORE IMAGE[0], IMM[0], IN[0], 1D" },
      { geometry, "MOV OUT[0], IN[0][0]\nEMIT IMM[0]", "MOV OUT[0], IN[1][0]\nEMIT IMM[0]" },
      { geometry, "MOV OUT[0], IN[0][0]\nEMIT IMM[0]\nENDPRIM IMM[0]",
        "MOV OUT[0], IN[0][0]\nEMIT IMM[0]" },
   };
   for (size_t i = 0; i < GIR_COUNT_OF(cases); i++) {
      if (compare(cases[i].head, cases[i].source, cases[i].source) != CHECK_PASSED ||
          compare(cases[i].head, cases[i].source, cases[i].twin) != CHECK_FAILED)
         fail_msg("not told from its twin: %s", cases[i].source);
   }
}

TEST(rounding_passes)
{
   assert_int_equal(compare(fragment, "MUL TEMP[0], IN[0], CONST[0]\nADD OUT[0], TEMP[0], CONST[1]",
                            "FMA OUT[0], IN[0], CONST[0], CONST[1]"),
                    CHECK_PASSED);
}

TEST(undefined_results_are_inconclusive)
{
   static const char source[] = "DIV OUT[0], IN[0], IMM[0].xxxx";
   assert_int_equal(compare(fragment, source, source), CHECK_INCONCLUSIVE);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(differences_fail),
      cmocka_unit_test(rounding_passes),
      cmocka_unit_test(undefined_results_are_inconclusive),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
