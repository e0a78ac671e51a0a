/* Runs every .gir file under tests/ir, or under the paths that it is given. A file is text IR
 * (docs/file-formats.md), and its directives are comments that start a line:
 *
 *    ; passes: simplify flatten   Runs these, from the table below.
 *    ; check: %a = fmul %x, 2.0   The result, printed with literals, has such a line after the last
 *    ;                            one matched. `%name` is any def, the same one each time, and
 *    ;                            `...` is any text.
 *    ; check-not: fneg            No such line lies between the matches around this.
 *    ; error: 3:1: error: text    Parsing or a pass fails, and says this.
 *    ; run: in0 = (1, 2) u3 = (5i, 0xff) gives out0 = (0.5, _, undef)
 *
 * A `run` line is interpreted before and after the passes. It sets inputs, uniforms, `frag_coord`,
 * `point_coord`, `front_face`, `vertex_id` and `instance_id`; the rest are 0. A number is a float,
 * compared to five digits, unless it is hexadecimal or ends in `i`. `_` is any lane and `undef` an
 * undefined one. Four values with `|` between them are those of the quad's invocations. Besides
 * outputs, a run may give `discard` (or `discard = 1 | 0 | 0 | 0`), `undefined_flow` or `endless`.
 * A texel is (s, t, r + bias + lod, unit), and a shadow lookup gives comparator <= s.
 *
 * Before and after the passes, the shader must also be valid, and print and parse back alike.
 * GALLITE_PRINT=1 shows each result. */
#include "runner.h"

#include "../unit/test.h"
#include "ir/passes/passes.h"
#include "ir/text/text.h"
#include "ir/validate.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

static bool flatten(struct gir_shader *shader)
{
   return gir_opt_flatten(shader, 8);
}

static bool preamble(struct gir_shader *shader)
{
   return gir_opt_preamble(shader, 4, GIR_MAX_SLOTS);
}

static bool lower_tex(struct gir_shader *shader)
{
   return gir_lower_tex(shader, &(struct gir_lower_tex_options){ true, true, true, true });
}

static bool lower_shadow(struct gir_shader *shader)
{
   return gir_lower_tex(shader, &(struct gir_lower_tex_options){ .shadow = true });
}

static const struct pass {
   const char *name;
   bool (*run)(struct gir_shader *shader);
} passes[] = {
   { "simplify", gir_opt_simplify },
   { "optimize", gir_optimize },
   { "inline", gir_inline_functions },
   { "vars_to_ssa", gir_vars_to_ssa },
   { "unroll", gir_unroll_loops },
   { "lower_variables", gir_lower_variables },
   { "ints_to_floats", gir_lower_ints_to_floats },
   { "bools_to_floats", gir_lower_bools_to_floats },
   { "phis_to_regs", gir_phis_to_regs },
   { "flatten", flatten },
   { "matrix_chains", gir_opt_matrix_chains },
   { "preamble", preamble },
   { "lower_tex", lower_tex },
   { "lower_shadow", lower_shadow },
};

struct file_test {
   const char *path;
   struct gir_arena arena;
   struct gir_diag diag;   /* what the compiler says */
   struct gir_diag faults; /* what is wrong with that */
   struct gir_text text;
};

/* A scanner for the next directive of this kind. Start with all zeros. */
static bool next_directive(struct file_test *t, const char *kind, struct gir_scanner *s)
{
   const char *text = gir_text_string(&t->text);
   char prefix[32];
   size_t length = snprintf(prefix, sizeof(prefix), "; %s", kind);
   uint32_t number = s->line;
   for (const char *line = s->end ? s->end + (*s->end != '\0') : text; *line;) {
      const char *end = strchrnul(line, '\n'), *start = line + strspn(line, " ");
      number++;
      if (strncmp(start, prefix, length) == 0 && start[length] && strchr(":-", start[length])) {
         *s = (struct gir_scanner){ &t->arena, &t->faults, t->path, start + length,
                                    end,       line,       number };
         gir_scan_accept(s, ":");
         return true;
      }
      line = end + (*end != '\0');
   }
   return false;
}

#define for_each_directive(s, t, kind) \
   for (struct gir_scanner s = { 0 }; next_directive(t, kind, &s);)

static void fault(struct file_test *t, const char *what, const char *detail)
{
   gir_fail(&t->faults, (struct gir_place){ t->path }, GALLITE_ERROR_INVALID, "%s\n%s", what,
            detail);
}

static void check_round_trip(struct file_test *t, const struct gir_shader *shader)
{
   for (unsigned options = 0; options <= (GIR_PRINT_LOCATIONS | GIR_PRINT_LITERALS); options++) {
      const char *text = gir_print_with(shader, options);
      struct gir_shader *again = gir_parse(&t->arena, &t->faults, "printed", text, strlen(text));
      if (!again || strcmp(gir_print_with(again, options), text) != 0) {
         fault(t, "this does not parse back alike:", text);
         return;
      }
   }
}

static void check_behaviour(struct file_test *t, const struct gir_shader *shader, bool after_passes)
{
   check_round_trip(t, shader);
   for_each_directive(s, t, "run") check_run(&s, shader, after_passes);
}

static bool run_pass(struct gir_scanner *s, struct gir_shader *shader)
{
   for (size_t i = 0; i < GIR_COUNT_OF(passes); i++) {
      if (gir_scan_accept(s, passes[i].name))
         return passes[i].run(shader) && gir_validate(shader, GALLITE_ERROR_INTERNAL);
   }
   gir_scan_expected(s, "a pass");
   return false;
}

static bool run_passes(struct file_test *t, struct gir_shader *shader)
{
   for_each_directive(s, t, "passes")
   {
      for (; gir_scan_peek(&s) != '\n'; gir_scan_accept(&s, ",")) {
         if (!run_pass(&s, shader))
            return false;
      }
   }
   return true;
}

static void check_lines(struct file_test *t, const char *printed)
{
   const char *end = strchr(printed, '\0');
   struct matcher matcher = { printed };
   GIR_ARRAY(struct gir_scanner) forbidden = { 0 };

   struct gir_scanner s = { 0 };
   for (bool more = true; more;) {
      more = next_directive(t, "check", &s);
      if (more && strncmp(s.at, "-not:", strlen("-not:")) == 0) {
         s.at += strlen("-not:");
         *GIR_PUSH(&t->arena, forbidden) = s;
         continue;
      }

      const char *match = more ? find_line(&matcher, &s, end, true) : end;
      if (!match) {
         gir_scan_fail(&s, gir_scan_place(&s), "no line matches this");
         return;
      }
      while (forbidden.count) {
         struct gir_scanner *pattern = &forbidden.items[--forbidden.count];
         if (find_line(&matcher, pattern, match, false))
            gir_scan_fail(pattern, gir_scan_place(pattern), "a line matches this");
      }
      matcher.next = strchrnul(match, '\n');
   }
}

static void check_error(struct file_test *t)
{
   const char *said = gir_text_string(&t->diag.log);
   bool expected = false;
   for_each_directive(s, t, "error")
   {
      expected = true;
      if (!find_line(&(struct matcher){ said }, &s, strchr(said, '\0'), false))
         gir_scan_fail(&s, gir_scan_place(&s), "the error is another: %s", *said ? said : "none");
   }
   if (t->diag.error && !expected)
      fault(t, "unexpected error:", said);
}

static void read_file(struct file_test *t)
{
   FILE *file = fopen(t->path, "rb");
   assert_non_null(file);
   char block[BUFSIZ];
   for (size_t length; (length = fread(block, 1, sizeof(block), file));)
      gir_text_append(&t->text, block, length);
   assert_int_equal(fclose(file), 0);
}

static void run_file(void *data)
{
   struct file_test *t = data;
   read_file(t);

   static const char *const assertions[] = { "check", "run", "error" };
   bool asserts = false;
   for (size_t i = 0; i < GIR_COUNT_OF(assertions); i++)
      asserts |= next_directive(t, assertions[i], &(struct gir_scanner){ 0 });
   if (!asserts)
      fault(t, "the file asserts nothing", "");

   struct gir_shader *shader =
      gir_parse(&t->arena, &t->diag, t->path, gir_text_string(&t->text), t->text.chars.count);
   if (shader)
      check_behaviour(t, shader, false);
   if (shader && run_passes(t, shader)) {
      const char *printed = gir_print_with(shader, GIR_PRINT_LITERALS);
      if (next_directive(t, "passes", &(struct gir_scanner){ 0 }))
         check_behaviour(t, shader, true);
      check_lines(t, printed);
      if (t->faults.error || getenv("GALLITE_PRINT"))
         (void)fputs(printed, stderr);
   } else if (!t->diag.error) {
      fault(t, "the passes stopped without an error", "");
   }
   check_error(t);
}

static void test_file(void **state)
{
   struct file_test t = { *state };
   t.diag.log.arena = t.faults.log.arena = t.text.arena = &t.arena;
   bool passed = gir_arena_guard(&t.arena, run_file, &t) && !t.faults.error;
   (void)fputs(gir_text_string(&t.faults.log), stderr);
   gir_arena_finish(&t.arena);
   assert_true(passed);
}

struct search {
   struct gir_arena arena;
   char **paths;
   GIR_ARRAY(struct CMUnitTest) tests;
};

/* Not by fts: on a 32-bit host under qemu-user, it cannot read a 64-bit kernel's folders. */
static void add_files(struct search *search, const char *file_or_folder)
{
   struct gir_text pattern = { .arena = &search->arena };
   bool is_file = strstr(file_or_folder, ".gir");
   gir_text_printf(&pattern, "%s%s", file_or_folder, is_file ? "" : "/{,*/}*.gir");

   glob_t found = { 0 };
   glob(gir_text_string(&pattern), GLOB_BRACE, NULL, &found);
   for (size_t i = 0; i < found.gl_pathc; i++) {
      char *path = gir_strndup(&search->arena, found.gl_pathv[i], strlen(found.gl_pathv[i]));
      *GIR_PUSH(&search->arena, search->tests) =
         (struct CMUnitTest){ path, test_file, .initial_state = path };
   }
   globfree(&found);
}

static void find_files(void *data)
{
   struct search *search = data;
   struct gir_text folder = { .arena = &search->arena };
   const char *source = getenv("GALLITE_SOURCE_DIR");
   gir_text_printf(&folder, "%s/tests/ir", source ? source : ".");

   if (!*search->paths)
      add_files(search, gir_text_string(&folder));
   for (char **path = search->paths; *path; path++)
      add_files(search, *path);
}

int main(int argc __attribute__((unused)), char **argv)
{
   struct search search = { .paths = argv + 1 };
   bool failed = !gir_arena_guard(&search.arena, find_files, &search) || !search.tests.count ||
                 _cmocka_run_group_tests("ir", search.tests.items, search.tests.count, NULL, NULL);
   gir_arena_finish(&search.arena);
   return failed;
}
