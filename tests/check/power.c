/* The checker's verdict on the code of one shader, when it is told that the source was another. */
#include "../unit/test.h"
#include "api/input.h"
#include "check/check.h"

#include <stdio.h>

/* Each shader mentions every variable, so that all have the same places. */
static const char frame[] = "#version 110\n"
                            "uniform sampler2D t; uniform vec4 u; uniform int n; varying vec4 v;\n"
                            "void main() {\n"
                            "   vec4 c = texture2D(t, u.xy) + v + float(n);\n"
                            "   c = vec4(0.5);\n"
                            "   %s;\n"
                            "   gl_FragColor = c;\n"
                            "}\n";

struct pair {
   const char *source, *compiled;
   enum check_verdict verdict;
   const char *message;
};

struct run {
   const struct pair *pair;
   struct gallite_program *program;
};

static struct gallite_source framed(char *text, size_t size, const char *body)
{
   return (struct gallite_source){ "a.frag", NULL, text, snprintf(text, size, frame, body) };
}

static void judge(void *data)
{
   const struct run *run = data;
   struct gir_arena *arena = run->program->shader->arena;
   struct gir_diag diag = { .log.arena = arena };
   char text[1024];
   struct gallite_source source = framed(text, sizeof(text), run->pair->source);
   struct api_request request = { run->program->target, &source, 1, 1 << GIR_STAGE_FRAGMENT };
   const struct gir_shader *reference = api_read(&request, false, arena, &diag, NULL);
   assert_non_null(reference);

   struct check_report report = check_program(reference, run->program, (struct check_options){ 0 });
   if (report.verdict != run->pair->verdict ||
       !strstr(gir_text_string(&diag.log), run->pair->message))
      fail_msg("%s: verdict %d: %s", run->pair->compiled, report.verdict,
               gir_text_string(&diag.log));
}

static void check_pair(struct pair pair)
{
   struct gallite_context *context = gallite_context_create();
   char text[1024];
   struct gallite_source source = framed(text, sizeof(text), pair.compiled);
   struct run run = { &pair, gallite_compile(context, "mali400", &source, 1, NULL, 0) };
   assert_string_equal(gallite_program_diagnostics(run.program), "");
   assert_true(api_guard(run.program, judge, &run));
   gallite_context_destroy(context);
}

static void accepts(const char *source, const char *compiled)
{
   check_pair((struct pair){ source, compiled, CHECK_PASSED, "" });
}

static void rejects(const char *source, const char *compiled, const char *message)
{
   accepts(source, source);
   check_pair((struct pair){ source, compiled, CHECK_FAILED, message });
}

TEST(rounding_is_no_fault)
{
   accepts("c = (v + u) + v.wzyx", "c = v + (u + v.wzyx)");
   accepts("c = floor(v * 3.0 / 7.0)", "c = floor(v * (3.0 / 7.0))");
   accepts("c = step(1e-6, mod(v * 1000.0, 1e-4 * u))",
           "vec4 a = v * 1000.0, b = 1e-4 * u; c = step(1e-6, a - b * floor(a / b))");
   accepts("c = texture2D(t, v.xy + 0.0) - texture2D(t, v.xy + 0.001)",
           "c = texture2D(t, v.xy) - texture2D(t, v.xy + 0.001)");
   accepts("c = sqrt(v * 1e-30 * (u * 1e-9) * 1e9)", "c = sqrt(v * 1e-30 * u)");
   accepts("c = clamp(v * u, 0.0, 1.0)", "c = v * u");
}

TEST(an_error_below_fp16_is_a_fault)
{
   rejects("c = v * 0.3", "c = v * 0.3001", "in fp32");
}

TEST(ties_and_rare_values_are_tried)
{
   rejects("c.r = float(u.x >= u.y)", "c.r = float(u.x > u.y)", "red");
   rejects("if (u.x == 0.37) c.g = 1.0", "", "green");
   rejects("if (n == 77) c.b = 1.0", "", "blue");
}

TEST(every_output_is_compared)
{
   rejects("c.a = v.x", "c.a = v.y", "alpha");
   rejects("gl_FragDepth = v.x", "gl_FragDepth = v.y", "depth");
   rejects("gl_FragDepth = v.x", "", "depth");
   rejects("", "gl_FragDepth = v.x", "depth");
   rejects("if (v.x < u.x) discard", "if (v.x < u.y) discard", "discard");
}

TEST(the_quad_has_an_orientation)
{
   rejects("c = dFdy(v)", "c = -dFdy(v)", "in fp32");
   rejects("c = dFdx(v)", "c = dFdy(v)", "in fp32");
   rejects("c.r = gl_FragCoord.w", "c.r = 1.0 / gl_FragCoord.w", "red");
}

TEST(lookups_depend_on_all_their_operands)
{
   rejects("c = texture2D(t, v.xy)", "c = texture2D(t, v.yx)", "in fp32");
   rejects("c = texture2D(t, v.xy, u.x)", "c = texture2D(t, v.xy)", "in fp32");
}

TEST(regrouping_into_overflow_is_a_fault)
{
   rejects("c = (v / 2048.0) * (v.yzwx / 2048.0)", "c = (v * v.yzwx) / 4096.0 / 1024.0", "in fp16");
}

TEST(leaving_the_precise_path_is_a_fault)
{
   rejects("c = texture2D(t, v.xy)", "c = texture2D(t, max(v.xy, -60000.0))", "in fp16");
}

TEST(what_cannot_be_compared_does_not_pass)
{
   const char *undefined = "c.g = sqrt(-1.0 - abs(v.x))";
   check_pair((struct pair){ undefined, undefined, CHECK_INCONCLUSIVE, "green" });
   const char *chaotic = "c.b = fract(sin(fract(v.x) + 0.3) * 2000000.0)";
   check_pair((struct pair){ chaotic, "c.b = fract(v.y * 1.7 + 0.1)", CHECK_INCONCLUSIVE, "blue" });
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(rounding_is_no_fault),
      cmocka_unit_test(an_error_below_fp16_is_a_fault),
      cmocka_unit_test(ties_and_rare_values_are_tried),
      cmocka_unit_test(every_output_is_compared),
      cmocka_unit_test(the_quad_has_an_orientation),
      cmocka_unit_test(lookups_depend_on_all_their_operands),
      cmocka_unit_test(regrouping_into_overflow_is_a_fault),
      cmocka_unit_test(leaving_the_precise_path_is_a_fault),
      cmocka_unit_test(what_cannot_be_compared_does_not_pass),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
