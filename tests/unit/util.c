#include "test.h"

#include "util/diag.h"
#include "util/half.h"

#include <math.h>

TEST(every_half_survives_a_trip_through_float)
{
   for (unsigned half = 0; half < 0x10000; half++) {
      if (!isnan(gir_half_to_float(half)))
         assert_int_equal(gir_float_to_half(gir_half_to_float(half)), half);
   }
}

TEST(halves_round_to_nearest_even)
{
   assert_int_equal(gir_float_to_half(1.0f), 0x3c00);
   assert_int_equal(gir_float_to_half(0.15915494f), 0x3118);
   assert_int_equal(gir_float_to_half(2049.0f), 0x6800);
   assert_int_equal(gir_float_to_half(2051.0f), 0x6802);
   assert_int_equal(gir_float_to_half(65519.0f), 0x7bff);
   assert_int_equal(gir_float_to_half(-65520.0f), 0xfc00);
   assert_int_equal(gir_float_to_half(0x1p-25f), 0);
   assert_int_equal(gir_float_to_half(0x3p-25f), 2);
}

static void allocate_too_much(void *arena)
{
   gir_alloc(arena, SIZE_MAX / 4, 8);
   fail();
}

TEST(exhaustion_unwinds_to_the_guard)
{
   struct gir_arena arena = { 0 };
   assert_false(gir_arena_guard(&arena, allocate_too_much, &arena));
   gir_arena_finish(&arena);
}

TEST(a_reset_arena_reuses_its_memory)
{
   struct gir_arena arena = { 0 };
   void *first = gir_alloc(&arena, 100, 1);
   gir_arena_reset(&arena);
   assert_ptr_equal(gir_alloc(&arena, 100, 1), first);
   gir_arena_finish(&arena);
}

TEST(diagnostics_give_place_and_cause)
{
   struct gir_arena arena = { 0 };
   struct gir_diag diag = { .log.arena = &arena };
   gir_fail_limit(&diag, (struct gir_place){ "a.frag", 3, 7 }, "varyings", 13, 12);
   gir_fail(&diag, (struct gir_place){ "a.spv", .word = 9, .in_binary = true },
            GALLITE_ERROR_SYNTAX, "cut short");
   assert_int_equal(diag.error, GALLITE_ERROR_LIMIT);
   assert_string_equal(gir_text_string(&diag.log),
                       "a.frag:3:7: error: varyings: needs 13, the limit is 12\n"
                       "a.spv:word 9: error: cut short\n");
   gir_arena_finish(&arena);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_half_survives_a_trip_through_float),
      cmocka_unit_test(halves_round_to_nearest_even),
      cmocka_unit_test(exhaustion_unwinds_to_the_guard),
      cmocka_unit_test(a_reset_arena_reuses_its_memory),
      cmocka_unit_test(diagnostics_give_place_and_cause),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
