/* The library as a whole: what it holds, its serialized form, and linking. */
#include "fixture.h"
#include "ir/intrinsic.h"
#include "ir/serialize/serialize.h"
#include "ir/validate.h"

enum { NUM_FUNCTIONS = 2166, NUM_VARIANTS = 326, NUM_HELPER_VARIANTS = 2, SPIRV_BYTES = 2562520 };

static unsigned count_named(const struct gir_shader *shader, const char *part)
{
   unsigned count = 0;
   for (uint32_t i = 0; i < shader->functions.count; i++)
      count += strstr(shader->functions.items[i]->name, part) != NULL;
   return count;
}

static unsigned count_tables(const struct gir_shader *shader)
{
   unsigned count = 0;
   for (uint32_t i = 0; i < shader->variables.count; i++)
      count += shader->variables.items[i].initializer != NULL;
   return count;
}

static void expect_whole(const struct gir_shader *shader)
{
   require(shader && gir_validate(shader, GALLITE_ERROR_INTERNAL));
   assert_int_equal(shader->functions.count, NUM_FUNCTIONS + NUM_VARIANTS + NUM_HELPER_VARIANTS);
   assert_int_equal(count_named(shader, "U3AS4"), NUM_VARIANTS);
   assert_int_equal(count_named(shader, "__as_generic"), NUM_HELPER_VARIANTS);
   for (uint32_t i = 0; i < shader->functions.count; i++) {
      const struct gir_function *function = shader->functions.items[i];
      assert_int_equal(!function->impl, !strcmp(function->name, "_Z11__clc_ldexpDhi"));
   }
}

TEST(every_function_loads_for_both_sizes_of_address)
{
   expect_whole(library);
   expect_whole(gir_clc_load(&arena, &diag, &(struct gir_clc_options){ .address_bits = 32 }));
}

TEST(it_survives_serialization_and_is_then_smaller)
{
   size_t size;
   const void *bytes = gir_serialize(library, &size);
   assert_in_range(size, 1, SPIRV_BYTES - 1);
   const struct gir_shader *copy = gir_deserialize(&arena, &diag, "copy", bytes, size);
   expect_whole(copy);
   assert_true(strcmp(gir_print(copy), gir_print(library)) == 0);
}

TEST(its_arithmetic_is_exact)
{
   unsigned count = 0;
   for (uint32_t i = 0; i < library->functions.count; i++) {
      const struct gir_impl *impl = library->functions.items[i]->impl;
      for (gir_def def = 1; impl && def < impl->instrs.count; def++) {
         const struct gir_instr *instr = gir_instr(impl, def);
         if (instr->type == GIR_INSTR_ALU && gir_op_infos[instr->op].result_type == GIR_FLOAT) {
            assert_true(instr->flags & GIR_EXACT);
            count++;
         }
      }
   }
   assert_true(count > NUM_FUNCTIONS);
}

/* Whether it or a callee has an access with just these kinds of memory. */
static bool reaches(const struct gir_function *function, unsigned memory)
{
   gir_for_each_def (def, function->impl) {
      const struct gir_instr *instr = gir_instr(function->impl, def);
      if (instr->type == GIR_INSTR_CALL
             ? reaches(library->functions.items[*gir_words(function->impl, instr)], memory)
             : instr->type == GIR_INSTR_INTRINSIC && gir_has_index(instr->op, GIR_INDEX_memory) &&
                  gir_index(function->impl, instr, GIR_INDEX_memory) == memory)
         return true;
   }
   return false;
}

TEST(only_a_variant_and_its_callees_are_retyped)
{
   for (uint32_t i = 0; i < library->functions.count; i++) {
      const struct gir_function *function = library->functions.items[i];
      bool is_variant = strstr(function->name, "U3AS4");
      if (is_variant || strstr(function->name, "U3AS1")) {
         assert_int_equal(reaches(function, GIR_MEMORY_GENERIC), is_variant);
         assert_int_equal(reaches(function, GIR_MEMORY_GLOBAL), !is_variant);
      }
   }
}

TEST(linking_brings_in_only_what_is_used)
{
   struct gir_shader *kernel = parse_kernel("stage comp\n"
                                            "function @_Z5log10Dv2_f(32, 32x2)\n"
                                            "function_temp @result: f32x2\n"
                                            "call @_Z5log10Dv2_f, @result, (1.0, 2.0)");
   require(gir_clc_link(kernel, library));
   assert_int_equal(count_named(kernel, "_Z5log10"), 2);
   assert_int_equal(count_named(kernel, "_Z"), 2);
   assert_int_equal(count_tables(kernel), 2);
   assert_int_equal(count_tables(library), 20);
}

TEST(what_the_library_lacks_is_named)
{
   static const char *const cases[][2] = {
      { "function @_Z4nonef(32)\ncall @_Z4nonef, 1",
        "kernel.gir:2:1: error: libclc does not define _Z4nonef" },
      { "function @_Z3sinf(64)\ncall @_Z3sinf, 1:64", "does not define _Z3sinf" },
      { "function @_Z5ldexpDhi(32, 16, 32)\nfunction_temp @r: f16\ncall @_Z5ldexpDhi, @r, 1:16, 1",
        "does not define _Z11__clc_ldexpDhi" },
   };
   for (size_t i = 0; i < GIR_COUNT_OF(cases); i++) {
      assert_false(gir_clc_link(parse_kernel(cases[i][0]), library));
      require(diag.error == GALLITE_ERROR_LINK && strstr(gir_text_string(&diag.log), cases[i][1]));
      diag = (struct gir_diag){ .log.arena = &library_arena };
   }
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_function_loads_for_both_sizes_of_address),
      cmocka_unit_test(it_survives_serialization_and_is_then_smaller),
      cmocka_unit_test(its_arithmetic_is_exact),
      cmocka_unit_test(only_a_variant_and_its_callees_are_retyped),
      cmocka_unit_test(linking_brings_in_only_what_is_used),
      cmocka_unit_test(what_the_library_lacks_is_named),
   };
   return cmocka_run_group_tests(tests, load_library, free_library);
}
