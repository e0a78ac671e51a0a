/* glslang does not promise SPIR-V for old GLSL, so every program of the corpus is read. */
#include "fixture.h"

#include <glob.h>
#include <stdio.h>

READER_TEST(every_program_has_both_stages)
{
   enum { NUM_PROGRAMS = 414 };
   glob_t files;
   const char *pattern = format(f, "%s/data/corpus/*/*.shader_test", getenv("GALLITE_SHARED"));
   assert_int_equal(glob(pattern, 0, NULL, &files), 0);
   assert_int_equal(files.gl_pathc, NUM_PROGRAMS);

   char *text = NULL;
   size_t capacity = 0;
   for (size_t i = 0; i < files.gl_pathc; i++) {
      FILE *file = fopen(files.gl_pathv[i], "r");
      assert_non_null(file);
      assert_true(getdelim(&text, &capacity, '\0', file) > 0);
      fclose(file);

      f->options.optimize = i % 2;
      expect_read(f, files.gl_pathv[i], text);
      assert_non_null(f->program.stages[GIR_STAGE_VERTEX]);
      assert_non_null(f->program.stages[GIR_STAGE_FRAGMENT]);
      gir_arena_reset(&f->arena);
   }
   free(text);
   globfree(&files);
}

int main(void)
{
   const struct CMUnitTest tests[] = { cmocka_unit_test(every_program_has_both_stages) };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
