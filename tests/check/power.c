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

static const char vertex_frame[] =
   "#version 110\n"
   "uniform sampler2D t; uniform vec4 u; attribute vec4 a; varying vec4 v;\n"
   "void main() {\n"
   "   vec4 c = texture2D(t, u.xy) + a;\n"
   "   c = v = a;\n"
   "   gl_PointSize = 2.0;\n"
   "   %s;\n"
   "   gl_Position = c;\n"
   "}\n";

/* Each group of tests runs on one of these. */
struct subject {
   const char *target, *file, *frame;
};

struct pair {
   const char *source, *compiled;
   enum check_verdict verdict;
   const char *message;
};

struct run {
   const struct subject *subject;
   const struct pair *pair;
   struct gallite_program *program;
};

static struct gallite_source framed(const struct subject *subject, char *text, size_t size,
                                    const char *body)
{
   return (struct gallite_source){ subject->file, NULL, text,
                                   snprintf(text, size, subject->frame, body) };
}

static void judge(void *data)
{
   const struct run *run = data;
   struct gir_arena *arena = run->program->shader->arena;
   struct gir_diag diag = { .log.arena = arena };
   char text[1024];
   struct gallite_source source = framed(run->subject, text, sizeof(text), run->pair->source);
   struct api_request request = { run->program->target, &source, 1, run->program->target->stages };
   const struct gir_shader *reference = api_read(&request, false, arena, &diag, NULL);
   assert_non_null(reference);

   struct check_report report = check_program(reference, run->program, (struct check_options){ 0 });
   if (report.verdict != run->pair->verdict ||
       !strstr(gir_text_string(&diag.log), run->pair->message))
      fail_msg("%s: verdict %d: %s", run->pair->compiled, report.verdict,
               gir_text_string(&diag.log));
}

static void check_pair(const struct subject *subject, struct pair pair)
{
   struct gallite_context *context = gallite_context_create();
   char text[1024];
   struct gallite_source source = framed(subject, text, sizeof(text), pair.compiled);
   struct run run = { subject, &pair,
                      gallite_compile(context, subject->target, &source, 1, NULL, 0) };
   assert_string_equal(gallite_program_diagnostics(run.program), "");
   assert_true(api_guard(run.program, judge, &run));
   gallite_context_destroy(context);
}

static void accepts(const struct subject *subject, const char *source, const char *compiled)
{
   check_pair(subject, (struct pair){ source, compiled, CHECK_PASSED, "" });
}

static void rejects(const struct subject *subject, const char *source, const char *compiled,
                    const char *message)
{
   accepts(subject, source, source);
   check_pair(subject, (struct pair){ source, compiled, CHECK_FAILED, message });
}

TEST(rounding_is_no_fault)
{
   accepts(*state, "c = (v + u) + v.wzyx", "c = v + (u + v.wzyx)");
   accepts(*state, "c = floor(v * 3.0 / 7.0)", "c = floor(v * (3.0 / 7.0))");
   accepts(*state, "c = step(1e-6, mod(v * 1000.0, 1e-4 * u))",
           "vec4 a = v * 1000.0, b = 1e-4 * u; c = step(1e-6, a - b * floor(a / b))");
   accepts(*state, "c = texture2D(t, v.xy + 0.0) - texture2D(t, v.xy + 0.001)",
           "c = texture2D(t, v.xy) - texture2D(t, v.xy + 0.001)");
   accepts(*state, "c = sqrt(v * 1e-30 * (u * 1e-9) * 1e9)", "c = sqrt(v * 1e-30 * u)");
   accepts(*state, "c = cos(v * u * 1e4)",
           "c = cos(fract(v * u * 1e4 * 0.15915494 + 0.5) * 6.2831853 - 3.1415927)");
   accepts(*state, "c = clamp(v * u, 0.0, 1.0)", "c = v * u");
   accepts(*state, "c = texture2D(t, floor(v.xy) + 0.00001 - 0.49999)",
           "c = texture2D(t, floor(v.xy) - 0.49998)");
}

TEST(a_whole_turn_has_no_sine)
{
   const char *is_zero = "c = vec4(equal(sin(v * u * 1e4), vec4(0.0)))";
   accepts(*state, is_zero, is_zero);
}

/* The Adreno takes the sine of -pi in fp32, which is 8.7e-8. */
TEST(a_half_turn_has_a_small_sine)
{
   const char *is_small = "c = abs(sin(v + 3e7)); c = step(5e-8, c) * step(c, vec4(1e-6))";
   accepts(*state, is_small, is_small);
}

TEST(an_error_below_fp16_is_a_fault)
{
   rejects(*state, "c = v * 0.3", "c = v * 0.3001", "in fp32");
   rejects(*state, "c = sin(v)", "c = sin(v + 1e-5)", "in fp32");
}

TEST(ties_and_rare_values_are_tried)
{
   rejects(*state, "c.r = float(u.x >= u.y)", "c.r = float(u.x > u.y)", "red");
   rejects(*state, "if (u.x == 0.37) c.g = 1.0", "", "green");
   rejects(*state, "if (n == 77) c.b = 1.0", "", "blue");
}

TEST(every_output_is_compared)
{
   rejects(*state, "c.a = v.x", "c.a = v.y", "alpha");
   rejects(*state, "if (v.x < u.x) discard", "if (v.x < u.y) discard", "discard");
}

TEST(depth_is_compared)
{
   rejects(*state, "gl_FragDepth = v.x", "gl_FragDepth = v.y", "depth");
   rejects(*state, "gl_FragDepth = v.x", "", "depth");
   rejects(*state, "", "gl_FragDepth = v.x", "depth");
}

TEST(every_output_of_a_vertex_is_compared)
{
   rejects(*state, "c.w = u.x", "c.w = u.y", "position w");
   rejects(*state, "v.z = a.x", "v.z = a.y", "v.z is");
   rejects(*state, "gl_PointSize = a.x", "", "the point size");
}

TEST(vertices_are_not_clamped)
{
   rejects(*state, "c = clamp(a * u, 0.0, 1.0)", "c = a * u", "position");
}

TEST(a_vertex_samples_the_level_that_it_names)
{
   accepts(*state, "c = texture2D(t, a.xy)", "c = texture2DLod(t, a.xy, 0.0)");
   rejects(*state, "c = texture2DLod(t, a.xy, u.x)", "c = texture2D(t, a.xy)", "position");
}

TEST(the_quad_has_an_orientation)
{
   rejects(*state, "c = dFdy(v)", "c = -dFdy(v)", "in fp32");
   rejects(*state, "c = dFdx(v)", "c = dFdy(v)", "in fp32");
   rejects(*state, "c.r = gl_FragCoord.w", "c.r = 1.0 / gl_FragCoord.w", "red");
}

TEST(lookups_depend_on_all_their_operands)
{
   rejects(*state, "c = texture2D(t, v.xy)", "c = texture2D(t, v.yx)", "in fp32");
   rejects(*state, "c = texture2D(t, v.xy, u.x)", "c = texture2D(t, v.xy)", "in fp32");
}

TEST(regrouping_into_overflow_is_a_fault)
{
   rejects(*state, "c = (v / 2048.0) * (v.yzwx / 2048.0)", "c = (v * v.yzwx) / 4096.0 / 1024.0",
           "in fp16");
}

TEST(leaving_the_precise_path_is_a_fault)
{
   rejects(*state, "c = texture2D(t, v.xy)", "c = texture2D(t, max(v.xy, -60000.0))", "in fp16");
}

TEST(what_cannot_be_compared_does_not_pass)
{
   const char *undefined = "c.g = sqrt(-1.0 - abs(v.x))";
   check_pair(*state, (struct pair){ undefined, undefined, CHECK_INCONCLUSIVE, "green" });
   const char *chaotic = "c.b = fract(sin(fract(v.x) + 0.3) * 2000000.0)";
   check_pair(*state,
              (struct pair){ chaotic, "c.b = fract(v.y * 1.7 + 0.1)", CHECK_INCONCLUSIVE, "blue" });
}

static const struct subject mali400 = { "mali400", "a.frag", frame },
                            a2xx = { "a2xx", "a.frag", frame },
                            a2xx_vertex = { "a2xx", "a.vert", vertex_frame };

#define ON(subject, test)                                              \
   {                                                                   \
#test " on " #subject, test, .initial_state = (void *)&(subject) \
   }
#define ON_BOTH(test) ON(mali400, test), ON(a2xx, test)

int main(void)
{
   const struct CMUnitTest tests[] = {
      ON_BOTH(rounding_is_no_fault),
      ON_BOTH(a_whole_turn_has_no_sine),
      ON(a2xx, a_half_turn_has_a_small_sine),
      ON_BOTH(an_error_below_fp16_is_a_fault),
      ON_BOTH(ties_and_rare_values_are_tried),
      ON_BOTH(every_output_is_compared),
      ON_BOTH(the_quad_has_an_orientation),
      ON_BOTH(lookups_depend_on_all_their_operands),
      ON_BOTH(what_cannot_be_compared_does_not_pass),
      ON(mali400, depth_is_compared),
      ON(mali400, regrouping_into_overflow_is_a_fault),
      ON(mali400, leaving_the_precise_path_is_a_fault),
      ON(a2xx_vertex, every_output_of_a_vertex_is_compared),
      ON(a2xx_vertex, vertices_are_not_clamped),
      ON(a2xx_vertex, a_vertex_samples_the_level_that_it_names),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
