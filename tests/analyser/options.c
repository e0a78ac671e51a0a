/* The library's options for warnings and for -O3. */
#include "../unit/test.h"

#include <gallite/gallite.h>
#include <string.h>

static const char shader[] = "precision highp float; void main() { gl_FragColor = vec4(1.0); }";

static void expect(enum gallite_option_key key, const char *value, enum gallite_error error,
                   const char *diagnostic)
{
   struct gallite_context *context = gallite_context_create();
   const struct gallite_source source = { "a.frag", NULL, shader, strlen(shader) };
   const struct gallite_option options[] = { { GALLITE_OPTION_WARNINGS_AS_ERRORS },
                                             { key, value } };
   struct gallite_program *program = gallite_compile(context, "mali400", &source, 1, options, 2);
   assert_int_equal(gallite_program_error(program), error);
   assert_non_null(strstr(gallite_program_diagnostics(program), diagnostic));
   gallite_context_destroy(context);
}

static void warnings_start_off(void **state)
{
   (void)state;
   expect(GALLITE_OPTION_NO_PREAMBLE, NULL, GALLITE_OK, "");
   expect(GALLITE_OPTION_WARNING, "fp16-range", GALLITE_OK, "");
   expect(GALLITE_OPTION_WARNING, "fp16", GALLITE_ERROR_WARNING, "a.frag:1:1: warning: highp");
}

static void values_are_checked(void **state)
{
   (void)state;
   expect(GALLITE_OPTION_OPTIMIZATION, "3", GALLITE_OK, "");
   expect(GALLITE_OPTION_OPTIMIZATION, "30", GALLITE_ERROR_ARGUMENT, "no level");
   expect(GALLITE_OPTION_OPTIMIZATION, NULL, GALLITE_ERROR_ARGUMENT, "needs a value");
   expect(GALLITE_OPTION_WARNING, "no-", GALLITE_ERROR_ARGUMENT, "no warning");
   expect(GALLITE_OPTION_WARNING, NULL, GALLITE_ERROR_ARGUMENT, "needs a value");
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(warnings_start_off),
      cmocka_unit_test(values_are_checked),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
