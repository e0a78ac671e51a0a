/* What piglit's old tests do not reach: modern operators, and the accuracy of the polynomials. */
#include "fixture.h"

#include <math.h>

static const struct gir_shader *shader_for(struct fixture *f, const char *expression)
{
   expect_read(f, "a.frag",
               format(f,
                      "#version 330\nuniform vec4 u; out vec4 color;\n"
                      "void main() { ivec4 i = ivec4(u); uvec4 n = uvec4(i); color = vec4(%s); }",
                      expression));
   return f->program.stages[GIR_STAGE_FRAGMENT];
}

READER_TEST(modern_operators)
{
   static const struct vec4 u = { { 7.5f, -3, 2, 0 } };
   static const struct {
      const char *expression;
      struct vec4 wanted;
   } cases[] = {
      { "i.x % i.z, n.x % n.z, n.x / n.z, i.x / i.z", { { 1, 1, 3, 3 } } },
      { "i.x << i.z, i.y >> 1, n.y >> 30, ~i.x", { { 28, -2, 3, -8 } } },
      { "i.x & i.z, i.z | 8, i.x ^ i.z, n.x - n.z", { { 2, 10, 5, 5 } } },
      { "n.y > n.x, n.y <= n.x, n.y < n.x, n.z >= n.z", { { 1, 0, 0, 1 } } },
      { "abs(i.y), sign(i.y), min(i.x, i.y), max(i.x, i.y)", { { 3, -1, -3, 7 } } },
      { "min(n.x, n.y), max(n.x, n.z), clamp(i.y, 0, 5), clamp(n.y, 0u, 5u)", { { 7, 7, 0, 5 } } },
      { "trunc(-u.x), roundEven(u.x), uint(u.x), floatBitsToInt(u.z) >> 23",
        { { -7, 8, 7, 128 } } },
      { "isnan(u.w / u.w), isnan(u.x), isinf(u.y / u.w), isinf(u.x)", { { 1, 0, 1, 0 } } },
      { "mix(u, -u, lessThan(u, u.zzzz))", { { 7.5f, 3, 2, 0 } } },
   };
   for (size_t i = 0; i < GIR_COUNT_OF(cases); i++) {
      struct vec4 got = run_shader(shader_for(f, cases[i].expression), u);
      for (unsigned lane = 0; lane < 4; lane++) {
         if (got.lanes[lane] != cases[i].wanted.lanes[lane])
            fail_msg("lane %u of (%s) is %g", lane, cases[i].expression, got.lanes[lane]);
      }
   }
}

READER_TEST(inverse_trigonometry_follows_libm)
{
   enum { STEPS = 100 };
   const struct gir_shader *shader =
      shader_for(f, "asin(u.x), acos(u.x), atan(u.y), atan(u.z, u.w)");
   for (int step = -STEPS; step <= STEPS; step++) {
      double x = (double)step / STEPS, turn = 3.14 * x, slope = tan(turn / 2);
      struct vec4 u = { { x, slope, 900 * sin(turn), 900 * cos(turn) } };
      const double wanted[] = { asin(x), acos(x), turn / 2, turn };
      struct vec4 got = run_shader(shader, u);
      for (unsigned lane = 0; lane < 4; lane++) {
         if (!(fabs(got.lanes[lane] - wanted[lane]) <= 3e-4 * fabs(wanted[lane])))
            fail_msg("lane %u at step %d is %g, not %g", lane, step, got.lanes[lane], wanted[lane]);
      }
   }
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(modern_operators),
      cmocka_unit_test(inverse_trigonometry_follows_libm),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
