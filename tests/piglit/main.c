/* Anchors the GLSL reader, the passes and the interpreter on the values in piglit's shader tests.
 *
 * Usage: piglit --piglit | --field-cases | FILE...
 *
 * Each test runs as it was read, and again after each group of passes. Every test that the harness
 * can run must pass, but for the faults of glslang below, and there must be enough of them. */
#include "harness.h"
#include "ir/passes/passes.h"
#include "ir/validate.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MIN_PIGLIT_TESTS = 3050, MIN_FIELD_CASES = 9, SAMPLE_ONE_IN = 7 };

static const char piglit_pattern[] = "/usr/lib/*/piglit";

/* These go wrong before there is any SPIR-V. They are run and reported, and never count as passed
 * unless they do pass. */
static const struct {
   const char *file, *cause;
} glslang_faults[] = {
   { "/glsl-const-builtin-degrees.", "it folds floats in double precision" },
   { "/glsl-const-folding-01.", "it refuses a call of an undefined function in dead code" },
   { "/fs-do-while-scope.", "it gives a `do` without braces no scope" },
   { "/vs-out-conversion-int-to-float-vec4-index.",
     "it indexes a converted `out` argument after the call" },
};

/* These stand in for a stage that a test leaves to the fixed-function pipeline. */
static const char fixed_vertex[] = "void main() {\n"
                                   "   gl_Position = ftransform();\n"
                                   "   gl_FrontColor = gl_Color;\n"
                                   "   gl_TexCoord[0] = gl_MultiTexCoord0;\n"
                                   "}\n";
static const char fixed_fragment[] = "void main() { gl_FragColor = gl_Color; }\n";

static bool flatten(struct gir_shader *shader)
{
   enum { MAX_COST = 16 };
   return gir_opt_matrix_chains(shader) && gir_opt_flatten(shader, MAX_COST);
}

static bool lower_to_floats(struct gir_shader *shader)
{
   return gir_lower_ints_to_floats(shader) && gir_lower_bools_to_floats(shader);
}

static bool hoist_and_leave_ssa(struct gir_shader *shader)
{
   enum { MAX_SLOTS = 16 };
   return gir_opt_preamble(shader, MAX_SLOTS, GIR_MAX_SLOTS) && gir_phis_to_regs(shader);
}

static const struct {
   const char *name;
   bool (*run)(struct gir_shader *shader);
} steps[] = {
   { "optimised", gir_optimize },
   { "flattened", flatten },
   { "lowered to floats", lower_to_floats },
   { "with a preamble and registers", hoist_and_leave_ssa },
};

struct suite {
   struct gir_arena arena;
   const char *file;
   bool samples;
   unsigned num_files, num_runnable, num_passed, num_failed, num_glslang_faults;
};

static bool read_program(struct gir_diag *diag, const struct gir_glsl_source *test,
                         const struct script *script, bool optimize, struct gir_program *program)
{
   struct gir_glsl_source sources[3] = { *test };
   size_t count = 1;
   if (!script->has_vertex_shader) {
      sources[count++] = (struct gir_glsl_source){ "fixed.vert", fixed_vertex, strlen(fixed_vertex),
                                                   .stage = GIR_STAGE_VERTEX };
   }
   if (!script->has_fragment_shader) {
      sources[count++] =
         (struct gir_glsl_source){ "fixed.frag", fixed_fragment, strlen(fixed_fragment),
                                   .stage = GIR_STAGE_FRAGMENT };
   }
   const struct gir_glsl_options options = { .optimize = optimize, .default_version = 110 };
   return gir_read_glsl(diag->log.arena, diag, sources, count, &options, program);
}

static const char as_read[] = "as read";

/* Returns the state of the shaders in which the test failed, or NULL. */
static const char *find_failure(struct gir_diag *diag, const struct gir_glsl_source *source,
                                const struct script *script)
{
   struct gir_program program;
   if (!read_program(diag, source, script, false, &program) ||
       !run_script(script, &program, source->file))
      return as_read;
   if (!read_program(diag, source, script, true, &program))
      return "read with the optimising builder";

   for (size_t i = 0; i < GIR_COUNT_OF(steps); i++) {
      if (!steps[i].run(program.stages[GIR_STAGE_VERTEX]) ||
          !steps[i].run(program.stages[GIR_STAGE_FRAGMENT]) ||
          !run_script(script, &program, source->file))
         return steps[i].name;
   }
   return NULL;
}

static _Noreturn void give_up(const char *what)
{
   perror(what);
   exit(EXIT_FAILURE);
}

/* As one string, to be freed. */
static char *read_file(const char *path)
{
   char *text = NULL;
   size_t capacity = 0;
   FILE *file = fopen(path, "r");
   if (!file || getdelim(&text, &capacity, '\0', file) < 0)
      give_up(path);
   fclose(file);
   return text;
}

static void judge(struct suite *suite, const char *failure, const struct gir_diag *diag)
{
   for (size_t i = 0; i < GIR_COUNT_OF(glslang_faults) && failure == as_read; i++) {
      if (strstr(suite->file, glslang_faults[i].file)) {
         printf("fails in glslang: %s: %s\n", suite->file, glslang_faults[i].cause);
         suite->num_glslang_faults++;
         return;
      }
   }
   if (failure)
      printf("FAILED %s: %s\n%s", failure, suite->file, gir_text_string(&diag->log));
   *(failure ? &suite->num_failed : &suite->num_passed) += 1;
}

static void run_test(void *data)
{
   struct suite *suite = data;
   struct gir_diag diag = { .log.arena = &suite->arena };
   char *text = read_file(suite->file);
   struct gir_glsl_source source = { suite->file, text, strlen(text), .is_shader_test = true };

   struct gir_shader_test test;
   if (!gir_parse_shader_test(&suite->arena, &diag, &source, &test))
      give_up(gir_text_string(&diag.log));

   struct script script = parse_script(&suite->arena, &test);
   if (script.lacks) {
      printf("not run: %s: the harness lacks \"%s\"\n", suite->file, script.lacks);
   } else if (suite->num_runnable++ % SAMPLE_ONE_IN == 0 || !suite->samples) {
      judge(suite, find_failure(&diag, &source, &script), &diag);
   }
   free(text);
}

static void run_file(struct suite *suite, const char *file)
{
   suite->file = file;
   suite->num_files++;
   if (!gir_arena_guard(&suite->arena, run_test, suite))
      give_up(file);
   gir_arena_reset(&suite->arena);
   fflush(stdout);
}

/* `folder` is taken as it is, and `pattern` with wildcards and braces. */
static void run_matches(struct suite *suite, const char *folder, const char *pattern)
{
   glob_t found;
   if (chdir(folder) != 0 || glob(pattern, GLOB_BRACE, NULL, &found) != 0)
      give_up(folder);
   for (size_t i = 0; i < found.gl_pathc; i++)
      run_file(suite, found.gl_pathv[i]);
   globfree(&found);
}

/* The list has a heading, and the file in its third column. */
static void run_listed(struct suite *suite, const char *piglit, const char *shared)
{
   if (chdir(shared) != 0)
      give_up(shared);
   char *list = read_file("data/piglit.tsv"), *rest = list, file[1024];
   if (chdir(piglit) != 0)
      give_up(piglit);

   strsep(&rest, "\n");
   for (char *row; (row = strsep(&rest, "\n")) && sscanf(row, "%*[^\t]%*s%1023s", file) == 1;)
      run_file(suite, file);
   free(list);
}

static void run_piglit(struct suite *suite)
{
   const char *full = getenv("GALLITE_FULL"), *shared = getenv("GALLITE_SHARED");
   suite->samples = !full || strcmp(full, "1") != 0;

   glob_t piglit;
   if (glob(piglit_pattern, 0, NULL, &piglit) != 0)
      give_up(piglit_pattern);
   if (shared && *shared) {
      run_listed(suite, piglit.gl_pathv[0], shared);
   } else {
      run_matches(suite, piglit.gl_pathv[0],
                  "{,generated_}tests/spec/glsl-{1.10,1.20,es-1.00}/{,*/,*/*/}*.shader_test");
   }
   globfree(&piglit);
}

int main(int argc, char **argv)
{
   struct suite suite = { 0 };
   unsigned needed = 1;
   if (argc == 2 && strcmp(argv[1], "--piglit") == 0) {
      needed = MIN_PIGLIT_TESTS;
      run_piglit(&suite);
   } else if (argc == 2 && strcmp(argv[1], "--field-cases") == 0) {
      const char *source_dir = getenv("GALLITE_SOURCE_DIR");
      needed = MIN_FIELD_CASES;
      run_matches(&suite, source_dir ? source_dir : ".", "tests/field-cases/*.shader_test");
   } else {
      for (int i = 1; i < argc; i++)
         run_file(&suite, argv[i]);
   }
   gir_arena_finish(&suite.arena);

   printf("%u files; the harness can run %u and needs %u; "
          "%u passed, %u failed, and %u failed in glslang\n",
          suite.num_files, suite.num_runnable, needed, suite.num_passed, suite.num_failed,
          suite.num_glslang_faults);
   return suite.num_failed || suite.num_runnable < needed ? EXIT_FAILURE : EXIT_SUCCESS;
}
