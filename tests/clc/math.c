/* libclc's functions on the interpreter, against the host's libm, within OpenCL 1.2's bounds. */
#include "fixture.h"
#include "ir/interp/interp.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef long double real;

/* The argument is reduced exactly first. */
static real sin_of_turns(real x)
{
   real whole = roundl(x);
   return sinl(M_PIl * (x - whole)) * (fmodl(whole, 2) ? -1 : 1);
}

static real cos_of_turns(real x)
{
   return sin_of_turns(0.5L - fabsl(fmodl(x, 2)));
}

static real tan_of_turns(real x)
{
   return sin_of_turns(x) / cos_of_turns(x);
}

#define IN_TURNS(name)                 \
   static real name##_in_turns(real x) \
   {                                   \
      return name##l(x) / M_PIl;       \
   }
IN_TURNS(acos)
IN_TURNS(asin)
IN_TURNS(atan)

static real atan2_in_turns(real y, real x)
{
   return atan2l(y, x) / M_PIl;
}

static real in_degrees(real x)
{
   return x * 180 / M_PIl;
}

static real in_radians(real x)
{
   return x * M_PIl / 180;
}

static real power_of_positive(real x, real y)
{
   return x < 0 ? NAN : powl(x, y);
}

static real scaled(real x, real n)
{
   return ldexpl(x, (int)n);
}

static real root(real x, real n)
{
   if (!n || (x < 0 && !fmodl(n, 2)))
      return NAN;
   return copysignl(powl(fabsl(x), 1 / n), x);
}

/* Arguments have either sign, and are as likely in each power of two up to 2^`top`. */
#define ONE(name, ulps, top)              \
   {                                      \
#name, ulps, top, .of_one = name##l \
   }
#define TWO(name, ulps, top)              \
   {                                      \
#name, ulps, top, .of_two = name##l \
   }

/* clang-format off */
static const struct function {
   const char *name;
   double ulps;
   int top;
   real (*of_one)(real x);
   real (*of_two)(real x, real y);
   bool takes_int; /* as its second */
} functions[] = {
   ONE(acos, 4, 1), ONE(asin, 4, 1), ONE(atan, 5, 40), ONE(acosh, 4, 40), ONE(asinh, 4, 40),
   ONE(atanh, 5, 1), ONE(cbrt, 2, 100), ONE(cos, 4, 100), ONE(sin, 4, 100), ONE(tan, 5, 100),
   ONE(cosh, 4, 8), ONE(sinh, 4, 8), ONE(tanh, 5, 8), ONE(erf, 16, 4),
   ONE(exp, 3, 8), ONE(exp2, 3, 8), ONE(exp10, 3, 6), ONE(expm1, 3, 8), ONE(log, 3, 100),
   ONE(log2, 3, 100), ONE(log10, 3, 100), ONE(log1p, 2, 40), ONE(logb, 0, 100),
   TWO(atan2, 6, 20), TWO(fmod, 0, 20), TWO(remainder, 0, 20), TWO(hypot, 4, 60), TWO(pow, 16, 5),
   { "acospi", 5, 1, acos_in_turns }, { "asinpi", 5, 1, asin_in_turns },
   { "atanpi", 5, 40, atan_in_turns }, { "atan2pi", 6, 20, .of_two = atan2_in_turns },
   { "sinpi", 4, 12, sin_of_turns }, { "cospi", 4, 12, cos_of_turns },
   { "tanpi", 6, 12, tan_of_turns }, { "powr", 16, 5, .of_two = power_of_positive },
   { "degrees", 2, 60, in_degrees }, { "radians", 2, 60, in_radians },
   { "ldexp", 0, 40, NULL, scaled, true }, { "pown", 16, 3, NULL, powl, true },
   { "rootn", 16, 40, NULL, root, true },

   /* OpenCL allows 16, which libclc's own methods exceed: see docs/libclc.md. */
   ONE(erfc, 64, 4), ONE(tgamma, 20, 2),
};
/* clang-format on */

/* Reads the arguments from buffer 0, and leaves the result there. */
static struct gir_shader *kernel_for(const struct function *function, unsigned bit_size)
{
   char name[32], text[1024];
   const char *first = bit_size == 32 ? "f" : "d";
   const char *second = !function->of_two ? "" : function->takes_int ? "i" : first;
   snprintf(name, sizeof(name), "_Z%zu%s%s%s", strlen(function->name), function->name, first,
            second);
   snprintf(text, sizeof(text),
            "stage comp\nssbo @data: u32\nfunction_temp @result: f%2$u\n"
            "function @%1$s(32, %2$u%3$s)\n"
            "%%data = ssbo_address.64 0\n%%xy = load_memory.%2$ux2 %%data memory=ssbo\n"
            "%%n = f2i.32 %%xy.y\ncall @%1$s, @result, %%xy.x%4$s\n"
            "%%result = load_deref @result\nstore_memory %%result, %%data memory=ssbo",
            name, bit_size,
            !*second         ? ""
            : *second == 'd' ? ", 64"
                             : ", 32",
            !*second              ? ""
            : function->takes_int ? ", %n"
                                  : ", %xy.y");
   struct gir_shader *kernel = parse_kernel(text);
   require(gir_clc_link(kernel, library));
   return kernel;
}

static double draw(unsigned short seed[3], int top, unsigned bit_size)
{
   enum { BOTTOM = -12 };
   int exponent = BOTTOM + (int)(nrand48(seed) % (top - BOTTOM));
   double value = ldexp(1 + erand48(seed) + erand48(seed) * 0x1p-48, exponent);
   return gir_lane_as_float(gir_lane_from_float(nrand48(seed) % 2 ? value : -value, bit_size),
                            bit_size);
}

static double call(struct gir_interp *interp, struct gir_slots tables, const double x[2],
                   unsigned bit_size)
{
   uint32_t words[4];
   unsigned width = bit_size / 32;
   for (unsigned i = 0; i < 2 * width; i++)
      words[i] = gir_lane_from_float(x[i / width], bit_size) >> i % width * 32;

   struct gir_run run = { tables, .ssbos = { &(struct gir_buffer){ words, 2 * width }, 1 } };
   assert_int_equal(gir_interp_run(interp, &run), GIR_RUN_DONE);
   assert_false(run.invocations[0].undefined_flow);
   return gir_lane_as_float(words[0] | (width == 2 ? (uint64_t)words[1] << 32 : 0), bit_size);
}

/* A result that is too small to be normal may be flushed. */
static double error_in_ulps(double got, real wanted, unsigned bit_size)
{
   double nearest = gir_lane_as_float(gir_lane_from_float((double)wanted, bit_size), bit_size);
   if (isnan(got) || isnan(nearest))
      return isnan(got) && isnan(nearest) ? 0 : INFINITY;
   if (got == nearest || (!got && fabs(nearest) < (bit_size == 32 ? FLT_MIN : DBL_MIN)))
      return 0;
   int digits = bit_size == 32 ? FLT_MANT_DIG : DBL_MANT_DIG;
   return wanted ? (double)ldexpl(fabsl(got - wanted), digits - 1 - ilogbl(wanted)) : INFINITY;
}

static bool is_within_bound(const struct function *function, unsigned bit_size)
{
   const struct gir_shader *kernel = kernel_for(function, bit_size);
   struct gir_interp *interp = gir_interp_create(kernel);
   require(interp);
   uint32_t num_slots = gir_count_slots(kernel, GIR_MODE_UNIFORM);
   uint32_t *tables = GIR_NEW(&arena, uint32_t, 4 * (size_t)num_slots);
   gir_apply_initializers(kernel, tables, num_slots);

   unsigned short seed[3] = { 8 };
   double worst = 0, worst_at = 0;
   for (unsigned left = getenv("GALLITE_FULL") ? 5000 : 100; left; left--) {
      double x[2] = { draw(seed, function->top, bit_size) };
      x[1] = function->takes_int ? (double)(nrand48(seed) % 21 - 10)
                                 : draw(seed, function->top, bit_size);
      real wanted = function->of_two ? function->of_two(x[0], x[1]) : function->of_one(x[0]);
      double got = call(interp, (struct gir_slots){ tables, num_slots }, x, bit_size);
      double error = error_in_ulps(got, wanted, bit_size);
      if (!(error <= worst)) {
         worst = error;
         worst_at = x[0];
      }
   }
   printf("%s, %u bits: %.2f of %g ulp, at %a\n", function->name, bit_size, worst, function->ulps,
          worst_at);
   return worst <= function->ulps;
}

static void expect_within_bounds(unsigned bit_size)
{
   unsigned count = 0;
   for (size_t i = 0; i < GIR_COUNT_OF(functions); i++)
      count += is_within_bound(&functions[i], bit_size);
   assert_int_equal(count, GIR_COUNT_OF(functions));
}

TEST(floats_are_within_their_bounds)
{
   expect_within_bounds(32);
}

TEST(doubles_are_within_their_bounds)
{
   expect_within_bounds(64);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(floats_are_within_their_bounds),
      cmocka_unit_test(doubles_are_within_their_bounds),
   };
   return cmocka_run_group_tests(tests, load_library, free_library);
}
