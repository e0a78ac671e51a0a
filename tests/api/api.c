/* The installed header and the shared library, as a caller sees them. */
#include "../unit/test.h"

#include <gallite/gallite.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

static const char tgsi[] = "FRAG\n"
                           "DCL IN[0], GENERIC[0], PERSPECTIVE\n"
                           "DCL OUT[0], COLOR\n"
                           "IMM[0] FLT32 {0.25, 0.5, 0.75, 1.5}\n"
                           "MUL OUT[0], IN[0], IMM[0]\n"
                           "END\n";
static const char vertex[] = "#version 110\n"
                             "varying vec4 shade;\n"
                             "void main() { gl_Position = shade = gl_Vertex; }\n";
static const char fragment[] = "#version 110\n"
                               "uniform vec4 a, b;\n"
                               "varying vec4 shade;\n"
                               "void main() { gl_FragColor = shade * sqrt(a + b) * GAIN; }\n";
static const struct gallite_option gain = { GALLITE_OPTION_DEFINE, "GAIN=2.0" };

static struct gallite_source source(const char *name, const char *text)
{
   return (struct gallite_source){ name, NULL, text, strlen(text) };
}

static struct gallite_program *compile(void **context, const char *target,
                                       struct gallite_source one)
{
   return gallite_compile(*context, target, &one, 1, NULL, 0);
}

static uint64_t statistic(const struct gallite_program *program, const char *wanted)
{
   assert_string_equal(gallite_program_diagnostics(program), "");
   const char *name;
   uint64_t value = 0;
   for (size_t i = 0; (name = gallite_program_statistic(program, i, &value)); i++) {
      if (strcmp(name, wanted) == 0)
         return value;
   }
   fail_msg("no statistic %s", wanted);
   return 0;
}

static void assert_refused(struct gallite_program *program, enum gallite_error error,
                           const char *text)
{
   assert_int_equal(gallite_program_error(program), error);
   if (!strstr(gallite_program_diagnostics(program), text))
      fail_msg("'%s' is not in: %s", text, gallite_program_diagnostics(program));

   size_t size = 1;
   assert_null(gallite_program_binary(program, &size));
   assert_int_equal(size, 0);
   assert_null(gallite_program_stage(program));
   assert_null(gallite_program_statistic(program, 0, &(uint64_t){ 0 }));
   assert_null(gallite_program_text(program, GALLITE_TEXT_ASSEMBLY));
}

static void compiles_for_every_target(void **context)
{
   size_t count = 0;
   for (const char *target; (target = gallite_target_name(count)); count++) {
      struct gallite_program *program = compile(context, target, source("a.tgsi", tgsi));
      assert_int_equal(gallite_program_error(program), GALLITE_OK);
      assert_string_equal(gallite_program_stage(program), "frag");
      assert_true(statistic(program, "instructions") > 0);
      assert_non_null(strstr(gallite_program_text(program, GALLITE_TEXT_ASSEMBLY), "0.75"));
      assert_non_null(strstr(gallite_program_text(program, GALLITE_TEXT_IR), "fmul"));
      assert_null(gallite_program_text(program, 0));
   }
   assert_true(count >= 2);
}

static void gives_the_binary_that_it_counts(void **context)
{
   struct gallite_program *program = compile(context, "mali400", source(NULL, tgsi));
   size_t size;
   const uint32_t *words = gallite_program_binary(program, &size);
   assert_int_equal(statistic(program, "instructions"), 1);
   assert_int_equal(size, 4 * statistic(program, "words"));
   /* The control word of a last instruction: its length, then the stop bit. */
   assert_int_equal(words[0] & 0x3f, size / 4 | 0x20);
}

static void links_sources_and_picks_a_stage(void **context)
{
   struct gallite_source sources[] = { source("a.vert", vertex), source("a.frag", fragment) };
   struct gallite_option options[] = { gain, { GALLITE_OPTION_STAGE, "vert" } };
   assert_string_equal(
      gallite_program_stage(gallite_compile(*context, "ir", sources, 2, options, 1)), "frag");
   assert_string_equal(
      gallite_program_stage(gallite_compile(*context, "ir", sources, 2, options, 2)), "vert");

   sources[0] = source("a.vert", "void main() { gl_Position = gl_Vertex; }");
   assert_refused(gallite_compile(*context, "ir", sources, 2, options, 1), GALLITE_ERROR_LINK,
                  "shade");
   sources[1] = source("a.tgsi", tgsi);
   assert_refused(gallite_compile(*context, "ir", sources, 2, NULL, 0), GALLITE_ERROR_LINK,
                  "another language");
   sources[0] = sources[1];
   assert_refused(gallite_compile(*context, "ir", sources, 2, NULL, 0), GALLITE_ERROR_LINK,
                  "already a frag");
}

static void the_preamble_is_on_unless_turned_off(void **context)
{
   struct gallite_source one = source("a.frag", fragment);
   struct gallite_option options[] = { gain, { GALLITE_OPTION_NO_PREAMBLE } };
   assert_true(statistic(gallite_compile(*context, "mali400", &one, 1, options, 1), "preamble") >
               0);
   assert_int_equal(
      statistic(gallite_compile(*context, "mali400", &one, 1, options, 2), "preamble"), 0);
}

static void the_kind_overrides_the_name(void **context)
{
   struct gallite_source one = source("misnamed.spv", tgsi);
   assert_int_not_equal(gallite_program_error(compile(context, "ir", one)), GALLITE_OK);
   one.kind = "tgsi";
   assert_int_equal(gallite_program_error(compile(context, "ir", one)), GALLITE_OK);
   assert_string_equal(gallite_program_stage(compile(context, "ir", source("a.vert.glsl", vertex))),
                       "vert");
}

static void refuses_wrong_calls(void **context)
{
   struct gallite_source one = source("a.tgsi", tgsi);
   assert_refused(compile(context, "mali", one), GALLITE_ERROR_ARGUMENT, "no target 'mali'");
   assert_refused(compile(context, NULL, one), GALLITE_ERROR_ARGUMENT, "no target");
   assert_refused(gallite_compile(*context, "ir", NULL, 0, NULL, 0), GALLITE_ERROR_ARGUMENT,
                  "no sources");
   assert_refused(compile(context, "ir", (struct gallite_source){ .size = 1 }),
                  GALLITE_ERROR_ARGUMENT, "no bytes");
   assert_refused(compile(context, "ir", (struct gallite_source){ .kind = "hlsl" }),
                  GALLITE_ERROR_ARGUMENT, "'hlsl'");

   static const struct {
      struct gallite_option option;
      const char *text;
   } cases[] = {
      { { 1000 }, "no option 1000" },
      { { GALLITE_OPTION_DEFINE }, "needs a value" },
      { { GALLITE_OPTION_STAGE }, "needs a value" },
      { { GALLITE_OPTION_STAGE, "pixel" }, "no stage 'pixel'" },
      { { GALLITE_OPTION_STAGE, "vert" }, "does not compile vert" },
      { { GALLITE_OPTION_BINNING }, "no binning variant" },
   };
   for (size_t i = 0; i < COUNT(cases); i++)
      assert_refused(gallite_compile(*context, "mali400", &one, 1, &cases[i].option, 1),
                     GALLITE_ERROR_ARGUMENT, cases[i].text);
}

static void refuses_bad_sources_and_goes_on(void **context)
{
   assert_refused(compile(context, "mali400", source("a.tgsi", "FRAG\nBOGUS\n")),
                  GALLITE_ERROR_SYNTAX, "a.tgsi:2:1: error: ");
   assert_refused(compile(context, "mali400", source("a.vert", vertex)), GALLITE_ERROR_STAGE,
                  "no frag shader");

   struct gallite_source huge = { "a.tgsi", NULL, calloc(GALLITE_MAX_SOURCE_SIZE + 1, 1),
                                  GALLITE_MAX_SOURCE_SIZE + 1 };
   assert_refused(compile(context, "ir", huge), GALLITE_ERROR_LIMIT,
                  "needs 16777217, the limit is 16777216");
   free((void *)huge.bytes);

   assert_int_equal(statistic(compile(context, "mali400", source("a.tgsi", tgsi)), "instructions"),
                    1);
}

static void keeps_none_of_its_arguments(void **context)
{
   char *name = strdup("a.tgsi"), *text = strdup(tgsi);
   struct gallite_program *program = compile(context, "ir", source(name, text));
   char *before = strdup(gallite_program_text(program, GALLITE_TEXT_IR));
   memset(name, 'x', strlen(name));
   memset(text, 'x', strlen(text));
   free(name);
   free(text);
   assert_string_equal(gallite_program_text(program, GALLITE_TEXT_IR), before);
   free(before);
}

static char *listing(void **context, const char *target, struct gallite_source one)
{
   struct gallite_program *program = gallite_compile(*context, target, &one, 1, &gain, 1);
   assert_string_equal(gallite_program_diagnostics(program), "");
   return strdup(gallite_program_text(program, GALLITE_TEXT_ASSEMBLY));
}

/* The build makes the locale "comma", and LOCPATH leads to it. */
static void ignores_the_locale(void **context)
{
   const struct gallite_source sources[] = {
      source("a.tgsi", tgsi),
      source("a.frag", "void main() { gl_FragColor = gl_Color * 0.375; }")
   };
   for (size_t t = 0; gallite_target_name(t); t++) {
      for (size_t i = 0; i < COUNT(sources); i++) {
         char *plain = listing(context, gallite_target_name(t), sources[i]);
         assert_non_null(setlocale(LC_NUMERIC, "comma"));
         char *foreign = listing(context, gallite_target_name(t), sources[i]);
         assert_string_equal(localeconv()->decimal_point, ",");
         setlocale(LC_NUMERIC, "C");
         assert_string_equal(plain, foreign);
         free(plain);
         free(foreign);
      }
   }
}

static int create_context(void **context)
{
   *context = gallite_context_create();
   return !*context;
}

static int destroy_context(void **context)
{
   gallite_context_destroy(*context);
   gallite_context_destroy(NULL);
   return 0;
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(compiles_for_every_target),
      cmocka_unit_test(gives_the_binary_that_it_counts),
      cmocka_unit_test(links_sources_and_picks_a_stage),
      cmocka_unit_test(the_preamble_is_on_unless_turned_off),
      cmocka_unit_test(the_kind_overrides_the_name),
      cmocka_unit_test(refuses_wrong_calls),
      cmocka_unit_test(refuses_bad_sources_and_goes_on),
      cmocka_unit_test(keeps_none_of_its_arguments),
      cmocka_unit_test(ignores_the_locale),
   };
   return cmocka_run_group_tests(tests, create_context, destroy_context);
}
