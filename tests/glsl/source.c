/* From text to glslang and back: versions, macros, includes, and the places of diagnostics. */
#include "fixture.h"

static void expect_red(struct fixture *f, const char *file, const char *text, float red)
{
   expect_read(f, file, text);
   struct vec4 color = run_shader(f->program.stages[GIR_STAGE_FRAGMENT], (struct vec4){ 0 });
   assert_float_equal(color.lanes[0], red, 0);
}

static void expect_error(struct fixture *f, const char *file, const char *text,
                         enum gallite_error error, const char *part)
{
   assert_false(read_text(f, file, text));
   expect_log(f, error, part);
}

READER_TEST(version_comes_from_text_requirement_option_or_guess)
{
   const char *shader = "void main() { gl_FragColor = vec4(__VERSION__); }\n";
   expect_red(f, "a.frag", shader, 100);
   expect_red(f, "a.frag", format(f, "uniform sampler1D desktop_only;\n%s", shader), 110);

   f->options.default_version = 120;
   expect_red(f, "a.frag", shader, 120);
   expect_red(f, "a.frag", format(f, "// First.\n\n\n#version 110\n%s", shader), 110);
   assert_string_equal(log_of(f), "");
   expect_red(f, "a.shader_test",
              format(f, "[require]\nGL ES >= 2.0\nGLSL ES >= 1.00\n[fragment shader]\n%s", shader),
              100);
}

READER_TEST(the_guess_that_gets_further_reports)
{
   expect_error(f, "a.frag", "precision mediump float;\nvoid main() { oops; }",
                GALLITE_ERROR_INVALID, "a.frag:2:15: error: 'oops': undeclared identifier\n");
   expect_error(f, "a.frag", "uniform sampler1D s;\nvoid main() { oops; }", GALLITE_ERROR_INVALID,
                "a.frag:2:15: error: 'oops': undeclared identifier\n");
}

READER_TEST(defines_and_limits_reach_the_shader)
{
   f->options.defines = (const char *[]){ "EMPTY", "TWICE(x)=2*(x)" };
   f->options.num_defines = 2;
   f->options.limits = &(struct gir_glsl_limits){ 3, 16, 12, 256, 256, 0, 16 };
   expect_red(f, "a.frag", "void main() { gl_FragColor = EMPTY vec4(TWICE(gl_MaxDrawBuffers)); }",
              6);
   expect_error(f, "a.frag", "void main() { gl_FragData[3] = vec4(0); }", GALLITE_ERROR_INVALID,
                "out of range");
}

READER_TEST(includes_are_searched_beside_the_file_then_in_the_paths)
{
   const char *text = "#include \"shade.glsl\"\n"
                      "#include \"shade.glsl\" /* again\n"
                      "#include \"broken.glsl\" */\n"
                      "#if 0\n"
                      "#include <absent.glsl>\n"
                      "#endif\n"
                      "void main() { gl_FragColor = vec4(shade()); }\n";
   expect_error(f, "includes/a.frag", text, GALLITE_ERROR_INVALID,
                "includes/shade.glsl:4:1: error: cannot find half.glsl\n");

   f->options.include_paths = (const char *[]){ "absent", "includes/lib" };
   f->options.num_include_paths = 2;
   expect_red(f, "includes/a.frag", text, 0.5f);
   expect_error(f, "includes/a.frag", format(f, "%s  oops", text), GALLITE_ERROR_SYNTAX,
                "includes/a.frag:8:3: error: ");
   expect_error(f, "a.frag", "#include \"includes/broken.glsl\"", GALLITE_ERROR_INVALID,
                "includes/broken.glsl:2:25: error: 'missing'");
   expect_error(f, "a.frag", "#include nothing", GALLITE_ERROR_INVALID, "expected a file name");
}

READER_TEST(places_are_those_of_the_shader_test)
{
   const char *pattern = "[require]\n"
                         "GLSL >= 1.30\n"
                         "[fragment shader]\n"
                         "void paint();\n"
                         "void main() { paint(); }\n"
                         "[fragment shader]\n"
                         "#version 450 compatibility\n"
                         "#line 700\n"
                         "uniform int n;\n"
                         "void paint() {\n"
                         "   %s\n"
                         "}\n";
   expect_red(f, "a.shader_test", format(f, pattern, "gl_FragColor = vec4(2.0);"), 2);
   expect_error(f, "a.shader_test", format(f, pattern, "int k = n + nn;"), GALLITE_ERROR_INVALID,
                "a.shader_test:11:16: error: 'nn': undeclared identifier\n");
   expect_error(f, "a.shader_test",
                format(f, pattern, "gl_FragDepth = gl_ClipDistance[7] + gl_CullDistance[0];"),
                GALLITE_ERROR_LIMIT,
                "a.shader_test:11:1: error: clip and cull distances: needs 9, the limit is 8\n");
   expect_error(f, "a.shader_test", "[test]\n", GALLITE_ERROR_SYNTAX,
                "there is no [vertex shader]");
   expect_error(f, "a.shader_test", "\n[fragment program]\n", GALLITE_ERROR_UNSUPPORTED,
                "a.shader_test:2:1: error: the section [fragment program] is not supported");
}

READER_TEST(encodings_change_nothing)
{
   expect_red(f, "d\xc3\xa9j\xc3\xa0.shader_test",
              "\xef\xbb\xbf[fragment shader]\r\n#version 120\r\n#define A \\\r\n 3.0 // \xe9\r\n"
              "void main() { gl_FragColor = vec4(A); } // \xe2\x82\xac",
              3);
   expect_error(f, "\xc3\xa9.frag", "\xef\xbb\xbf\r\n/* \xc3\xa9 */ float a = b;",
                GALLITE_ERROR_INVALID, "\xc3\xa9.frag:2:19: error: 'b'");

   struct gir_glsl_source utf16 = { "a.frag", "v\0o\0", 4, .stage = GIR_STAGE_FRAGMENT };
   clear_log(f);
   assert_false(gir_read_glsl(&f->arena, &f->diag, &utf16, 1, &f->options, &f->program));
   expect_log(f, GALLITE_ERROR_SYNTAX, "a.frag:1:1: error: a zero byte");
}

READER_TEST(remedies_harm_no_other_shader)
{
   f->options.default_version = 120;
   expect_red(f, "a.frag",
              "void main() { gl_FragColor = 1.0 + noise1(gl_Color) + noise4(gl_Color); }", 1);
   expect_red(f, "a.frag",
              "#extension GL_ARB_draw_buffers : require\nvoid main() { gl_FragData[0] = vec4(2); }",
              2);
   expect_red(f, "a.frag",
              "float noise2(float x) { return x; }\n"
              "void main() { gl_FragColor = vec4(noise2(4.0)); }",
              4);
   expect_error(f, "a.frag", "uniform float u;\nvoid main() { const float c = u; }",
                GALLITE_ERROR_INVALID, "a.frag:2:");
}

static const char *repeat(struct fixture *f, const char *part, unsigned count)
{
   struct gir_text text = { &f->arena };
   while (count--)
      gir_text_append(&text, part, strlen(part));
   return gir_text_string(&text);
}

READER_TEST(sizes_are_limited)
{
   const char *pattern = "#version 120\nuniform float u;\nvoid main() { %s; }";
   expect_read(f, "a.frag", format(f, pattern, repeat(f, "if (u > 0.0) ", GIR_MAX_NESTING)));
   expect_error(f, "a.frag", format(f, pattern, repeat(f, "if (u > 0.0) ", GIR_MAX_NESTING + 1)),
                GALLITE_ERROR_LIMIT, "a.frag:3:1: error: nesting of ifs and loops: needs 257");
   expect_read(f, "a.frag", format(f, pattern, format(f, "%su", repeat(f, "u + ", 4000))));
   expect_error(f, "a.frag", format(f, pattern, "float a[1000000]; a[0] = u"), GALLITE_ERROR_LIMIT,
                "parts of one variable");
   expect_error(f, "a.frag", format(f, pattern, format(f, "%su", repeat(f, "u + ", 100000))),
                GALLITE_ERROR_LIMIT, "a.frag:3:1: error: depth of an expression");
}

static bool malloc_fails;

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the linker's names */
void *__real_malloc(size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_malloc(size_t size)
{
   return malloc_fails ? NULL : __real_malloc(size);
}
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */

static void read_small_shader(void *data)
{
   expect_read(data, "a.frag", "#version 110\nvoid main() { gl_FragColor = gl_Color; }");
}

/* LeakSanitizer sees whether glslang's objects were released. */
READER_TEST(memory_may_run_out_anywhere)
{
   enum { STEP = 128, ENOUGH = 1 << 16 };
   char *memory = GIR_NEW(&f->arena, char, ENOUGH);
   struct fixture *tight = GIR_NEW(&f->arena, struct fixture, 1);

   size_t room = 0;
   for (bool done = false; !done; room += STEP) {
      assert_true(room < ENOUGH);
      tight->arena = (struct gir_arena){ memory, room };
      malloc_fails = true;
      done = gir_arena_guard(&tight->arena, read_small_shader, tight);
      malloc_fails = false;
   }
   assert_true(room > 10 * STEP);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(version_comes_from_text_requirement_option_or_guess),
      cmocka_unit_test(the_guess_that_gets_further_reports),
      cmocka_unit_test(defines_and_limits_reach_the_shader),
      cmocka_unit_test(includes_are_searched_beside_the_file_then_in_the_paths),
      cmocka_unit_test(places_are_those_of_the_shader_test),
      cmocka_unit_test(encodings_change_nothing),
      cmocka_unit_test(remedies_harm_no_other_shader),
      cmocka_unit_test(sizes_are_limited),
      cmocka_unit_test(memory_may_run_out_anywhere),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
