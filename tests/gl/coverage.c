/* The self-test's shaders have the kinds of encoding and bundle that real shaders compile to, and
 * each of its a2xx probes relies on the feature that it asks about. */
#include "../unit/test.h"
#include "kinds.h"
#include "selftest/scene.h"
#include "util/bits.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

/* A compiler that learns a rare kind need not wait for the generator to find it. */
enum { LEAST_PERCENT = 97 };

static struct gallite_context *context;
static struct gir_arena arena;

static struct gallite_program *compile(const char *target, struct gallite_source source,
                                       bool preamble)
{
   struct gallite_option option = { GALLITE_OPTION_NO_PREAMBLE };
   return gallite_compile(context, target, &source, 1, &option, !preamble);
}

static struct gallite_program *compile_scene(const char *target,
                                             const struct selftest_family *family, unsigned number)
{
   gir_arena_reset(&arena);
   struct selftest_shaders shaders = selftest_scene(&arena, family, number).shaders;
   /* The a2xx driver lowers a depth output before the compiler sees it. */
   bool lowered = family->ingredients & SELFTEST_DEPTH_OUTPUT && strcmp(target, "a2xx") == 0;
   const char *text =
      lowered || family->ingredients & SELFTEST_IN_VERTICES ? shaders.vertex : shaders.fragment;
   struct gallite_program *program =
      compile(target, (struct gallite_source){ NULL, "tgsi", text, strlen(text) }, false);
   if (gallite_program_error(program))
      fail_msg("%s %u: %s", family->name, number, gallite_program_diagnostics(program));
   return program;
}

static void add_kinds(struct kinds *kinds, kind_finder *find, const struct gallite_program *program)
{
   size_t size;
   const uint32_t *words = gallite_program_binary(program, &size);
   if (words)
      find(kinds, (struct isa_code){ words, size / 4 }, &(struct gir_diag){ .log.arena = &arena });
   gir_arena_reset(&arena);
}

static void add_files(struct kinds *kinds, kind_finder *find, const char *target,
                      const char *variable, const char *pattern)
{
   static char text[1 << 20];
   const char *folder = getenv(variable);
   if (!folder || !*folder)
      return;
   snprintf(text, sizeof(text), "%s/%s", folder, pattern);
   glob_t paths;
   assert_int_equal(glob(text, GLOB_BRACE, NULL, &paths), 0);
   for (size_t i = 0; i < paths.gl_pathc; i++) {
      FILE *file = fopen(paths.gl_pathv[i], "rbe");
      assert_non_null(file);
      struct gallite_source source = { paths.gl_pathv[i], NULL, text,
                                       fread(text, 1, sizeof(text), file) };
      fclose(file);
      add_kinds(kinds, find, compile(target, source, true));
   }
   globfree(&paths);
}

static void measure(const char *target, kind_finder *find)
{
   static struct kinds real, drawn;
   real.count = drawn.count = 0;
   add_files(&real, find, target, "GALLITE_SOURCE_DIR", "{examples/*.frag,tests/field-cases/?s-*}");
   add_files(&real, find, target, "GALLITE_SHARED", "data/corpus/{*,*/*}/*.tgsi");

   const struct selftest_family *family;
   for (unsigned i = 0; (family = selftest_family(target, i)); i++) {
      for (unsigned number = 0; number < family->num_scenes; number++)
         add_kinds(&drawn, find, compile_scene(target, family, number));
   }

   size_t covered = 0;
   for (size_t i = 0; i < real.count; i++) {
      if (has_kind(&drawn, real.items[i].name))
         covered++;
      else
         print_message("not drawn: %s\n", real.items[i].name);
   }
   print_message("%s: %zu of %zu kinds are drawn, and %zu others\n", target, covered, real.count,
                 drawn.count - covered);
   assert_in_range(real.count, 50, SIZE_MAX);
   assert_in_range(100 * covered, LEAST_PERCENT * real.count, SIZE_MAX);
}

TEST(mali400_kinds_are_covered)
{
   measure("mali400", find_mali400_kinds);
}

TEST(a2xx_kinds_are_covered)
{
   measure("a2xx", find_a2xx_kinds);
}

/* Whether a feature that the program relies on has `part` in its name. */
static bool relies_on(const struct gallite_program *program, const char *part)
{
   const char *name;
   uint64_t value;
   for (size_t i = 0; (name = gallite_program_statistic(program, i, &value)); i++) {
      if (strstr(name, "unproven-") && strstr(name, part))
         return true;
   }
   return false;
}

TEST(each_a2xx_probe_relies_on_its_feature_and_no_plain_scene_does)
{
   static const char *const probes[][2] = {
      { "level-lookups", "-pixel-lod" },
      { "gradients", "unproven-gradients" },
      { "gradient-lookups", "unproven-gradients" },
      { "vertex-high-constants", "-high-constants" },
      { "long-vertex-programs", "-long-program" },
      { "high-constants", "-high-constants" },
      { "address-register", "-address-register" },
      { "vertex-address-register", "-address-register" },
      { "long-programs", "-long-program" },
      { "uniform-loops", "-loops" },
      { "divergent-loops", "-loops" },
      { "vertex-loops", "-loops" },
   };
   const struct selftest_family *family;
   unsigned num_found = 0;
   for (unsigned i = 0; (family = selftest_family("a2xx", i)); i++) {
      const char *own = "";
      for (size_t k = 0; k < GIR_COUNT_OF(probes); k++)
         own = strcmp(probes[k][0], family->name) == 0 ? probes[k][1] : own;
      num_found += *own && family->question;

      unsigned num_relying = 0;
      for (unsigned number = 0; number < family->num_scenes; number++) {
         const struct gallite_program *program = compile_scene("a2xx", family, number);
         num_relying += relies_on(program, own);
         for (size_t k = 0; k < GIR_COUNT_OF(probes) && !family->question; k++) {
            if (relies_on(program, probes[k][1]))
               fail_msg("%s %u relies on %s", family->name, number, probes[k][1]);
         }
      }
      if (*own && 2 * num_relying < family->num_scenes)
         fail_msg("only %u of %s rely on %s", num_relying, family->name, own);
   }
   assert_int_equal(num_found, GIR_COUNT_OF(probes));
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(mali400_kinds_are_covered),
      cmocka_unit_test(a2xx_kinds_are_covered),
      cmocka_unit_test(each_a2xx_probe_relies_on_its_feature_and_no_plain_scene_does),
   };
   context = gallite_context_create();
   int failed = cmocka_run_group_tests(tests, NULL, NULL);
   gallite_context_destroy(context);
   gir_arena_finish(&arena);
   return failed;
}
