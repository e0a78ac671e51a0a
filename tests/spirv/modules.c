/* Modern modules from glslangValidator and spirv-opt, whole and damaged. */
#include "../glsl/fixture.h"
#include "ir/passes/passes.h"
#include "spirv/spirv.h"

#include <stdio.h>

enum { MAX_WORDS = 2048 };

struct module {
   const char *file;
   uint32_t words[MAX_WORDS];
   size_t num_words;
};

static struct module load(const char *path)
{
   struct module module = { path };
   FILE *file = fopen(path, "rb");
   assert_non_null(file);
   module.num_words = fread(module.words, sizeof(uint32_t), MAX_WORDS, file);
   fclose(file);
   assert_in_range(module.num_words, 1, MAX_WORDS - 1);
   return module;
}

static struct gir_shader *try_read(struct fixture *f, const struct module *module, bool optimize)
{
   clear_log(f);
   return gir_read_spirv(
      &f->arena, &f->diag, module->words, module->num_words * sizeof(uint32_t),
      &(struct gir_spirv_options){ module->file, optimize, .only_floats = true });
}

static struct gir_shader *read_file(struct fixture *f, const char *path, bool optimize)
{
   struct module module = load(path);
   struct gir_shader *shader = try_read(f, &module, optimize);
   if (!shader)
      fail_msg("%s", log_of(f));
   return shader;
}

static struct vec4 flow_in_c(const float *u)
{
   float a = u[0], b = u[1], sum = 0, last;
   for (int i = 0; i < 6 && sum<u[3]; i += a> b ? 1 : 2) {
      float swapped = a;
      a = b;
      b = swapped;
      sum += i == (int)u[2] ? 0 : a;
   }
   do {
      last = b * 2;
      b += 3;
   } while (b < u[3]);

   struct vec4 color = { { GIR_MIN(a, sum), GIR_MAX(a, sum), last, b } };
   color.lanes[(int)u[2] & 3] += 100;
   return color;
}

/* Seeded, and the same on every host. */
static uint32_t random_below(unsigned short seed[3], uint32_t limit)
{
   return nrand48(seed) % limit;
}

READER_TEST(control_flow_does_what_c_does)
{
   unsigned short seed[3] = { 1 };
   for (unsigned form = 0; form < 4; form++) {
      bool optimize = form & 1;
      struct gir_shader *shader =
         read_file(f, form & 2 ? "flow-ssa.frag.spv" : "flow.frag.spv", optimize);
      assert_true(!optimize || gir_optimize(shader));

      for (unsigned trial = 0; trial < 50; trial++) {
         struct vec4 u;
         for (unsigned lane = 0; lane < 4; lane++)
            u.lanes[lane] = random_below(seed, lane == 3 ? 30 : 7);
         struct vec4 got = run_shader(shader, u), wanted = flow_in_c(u.lanes);
         assert_memory_equal(&got, &wanted, sizeof(got));
      }
   }
}

READER_TEST(blocks_and_locations_link)
{
   struct gir_shader *vertex = read_file(f, "lit.vert.spv", false);
   struct gir_shader *fragment = read_file(f, "lit.frag.spv", false);
   assert_int_equal(variable_named(vertex, "position")->location, 3);
   assert_int_equal(variable_named(vertex, "Scene.turns")->location, 4);
   assert_null(variable_named(vertex, "gl_PointSize"));
   assert_int_equal(variable_named(fragment, "color")->semantic, GIR_SEMANTIC_FRAG_DATA);
   assert_int_equal(variable_named(fragment, "color")->semantic_index, 1);
   assert_int_equal(variable_named(fragment, "layers")->texture_unit, 2);

   struct gir_program program = {
      { [GIR_STAGE_VERTEX] = vertex, [GIR_STAGE_FRAGMENT] = fragment }
   };
   assert_true(gir_link_program(&program));
   assert_int_equal(gir_count_slots(vertex, GIR_MODE_OUTPUT), 3);
   for (uint32_t slot = 0; slot < 2; slot++) {
      const struct gir_variable *input = gir_variable_at(fragment, GIR_MODE_INPUT, slot);
      const struct gir_variable *output = gir_variable_at(vertex, GIR_MODE_OUTPUT, slot);
      assert_int_equal(input->semantic_index, output->semantic_index);
      assert_int_equal(input->interpolation == GIR_INTERP_FLAT, input->semantic_index == 2);
   }
}

READER_TEST(either_byte_order_reads)
{
   struct module module = load("lit.vert.spv");
   for (size_t i = 0; i < module.num_words; i++)
      module.words[i] = __builtin_bswap32(module.words[i]);
   assert_non_null(try_read(f, &module, true));
}

READER_TEST(errors_name_the_word)
{
   struct module module = load("lit.vert.spv");
   module.words[5] &= 0xffff;
   assert_null(try_read(f, &module, true));
   expect_log(f, GALLITE_ERROR_INVALID, "lit.vert.spv:word 5: error: an instruction of 0 words");

   module = load("lit.vert.spv");
   while (module.num_words--) {
      assert_null(try_read(f, &module, true));
      expect_log(f, GALLITE_ERROR_INVALID, "lit.vert.spv:word ");
      gir_arena_reset(&f->arena);
   }
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(control_flow_does_what_c_does),
      cmocka_unit_test(blocks_and_locations_link),
      cmocka_unit_test(either_byte_order_reads),
      cmocka_unit_test(errors_name_the_word),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
