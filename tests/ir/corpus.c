/* Text, serialized IR and clones round-trip on the corpus: from both readers, as read and once
 * optimised. It takes a sample, or every file with GALLITE_FULL=1. */
#include "fixture.h"
#include "glsl/glsl.h"
#include "ir/passes/passes.h"
#include "tgsi/tgsi.h"

#include <glob.h>

enum { SAMPLE_STEP = 9 };

static void check_corpus(struct fixture *f, const char *extension,
                         struct gir_program (*read)(struct fixture *f, struct gir_glsl_source))
{
   const char *shared = getenv("GALLITE_SHARED"), *full = getenv("GALLITE_FULL");
   assert_non_null(shared);
   struct gir_text pattern = { .arena = &f->arena };
   gir_text_printf(&pattern, "%s/data/corpus/*/*.%s", shared, extension);
   glob_t paths;
   assert_int_equal(glob(gir_text_string(&pattern), 0, NULL, &paths), 0);

   unsigned count = 0;
   for (size_t i = 0; i < paths.gl_pathc; i += full && *full == '1' ? 1 : SAMPLE_STEP, reset(f)) {
      struct gir_text text = read_file(f, paths.gl_pathv[i]);
      struct gir_program program =
         read(f, (struct gir_glsl_source){ paths.gl_pathv[i], text.chars.items, text.chars.count,
                                           true });
      for (unsigned stage = 0; stage < GIR_STAGE_COUNT && !f->diag.error; stage++) {
         struct gir_shader *shader = program.stages[stage];
         if (!shader)
            continue;
         assert_round_trips(f, shader);
         if (gir_optimize(shader) && gir_opt_preamble(shader, 16, GIR_MAX_SLOTS) &&
             gir_phis_to_regs(shader))
            assert_round_trips(f, shader);
         count++;
      }
      if (f->diag.error)
         fail_msg("%s", said(f));
   }
   print_message("%u shaders\n", count);
   globfree(&paths);
}

static struct gir_program read_tgsi(struct fixture *f, struct gir_glsl_source source)
{
   return (struct gir_program){ { tgsi_read(&f->arena, &f->diag, source.file, source.text,
                                            source.length, false) } };
}

static struct gir_program read_glsl(struct fixture *f, struct gir_glsl_source source)
{
   struct gir_program program = { 0 };
   gir_read_glsl(&f->arena, &f->diag, &source, 1, &(struct gir_glsl_options){ 0 }, &program);
   return program;
}

IR_TEST(from_tgsi)
{
   check_corpus(f, "tgsi", read_tgsi);
}

IR_TEST(from_glsl)
{
   check_corpus(f, "shader_test", read_glsl);
}

int main(void)
{
   const struct CMUnitTest tests[] = { cmocka_unit_test(from_tgsi), cmocka_unit_test(from_glsl) };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
