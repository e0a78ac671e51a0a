/* A lookup with gradients, lowered to one with a bias, lands on the level that GL gives it. */
#include "../unit/test.h"
#include "ir/interp/interp.h"
#include "ir/passes/passes.h"
#include "ir/text/text.h"

#include <math.h>

static const char source[] = "%p = load_input 0\n"
                             "%g = load_uniform 0\n"
                             "%level = txd.2d %p.xy projector=%p.w ddx=%g.xy ddy=%g.zw\n"
                             "store_output 0, %level\n";

/* The level of detail in a texture of 256 by 256 texels. */
static void level_of_detail(void *data, const struct gir_lookup *lookup, float texels[GIR_QUAD][4])
{
   (void)data;
   assert_int_equal(lookup->op, GIR_TEX_txb);
   for (unsigned i = 0; i < GIR_QUAD; i++) {
      const struct gir_lookup_point *p = &lookup->points[i];
      float length = fmaxf(hypotf(p->ddx[0], p->ddx[1]), hypotf(p->ddy[0], p->ddy[1]));
      texels[i][0] = log2f(256 * length) + p->bias;
   }
}

/* The coordinate moves by one texel for each pixel, and the gradients are in texels. */
static float lowered_level(struct gir_interp *interp, const float gradients[4])
{
   const float projector = 2;
   uint32_t uniform[4], inputs[GIR_QUAD][4] = { 0 };
   struct gir_run run = { { uniform, 1 }, .texture = level_of_detail };
   for (unsigned i = 0; i < GIR_QUAD; i++) {
      uniform[i] = gir_float_bits(gradients[i] / 256);
      inputs[i][0] = gir_float_bits(projector * (float)(i & 1) / 256);
      inputs[i][1] = gir_float_bits(projector * (float)(i >> 1) / 256);
      inputs[i][3] = gir_float_bits(projector);
      run.invocations[i].inputs = (struct gir_slots){ inputs[i], 1 };
   }
   assert_int_equal(gir_interp_run(interp, &run), GIR_RUN_DONE);
   return gir_bits_float(run.invocations[0].outputs[0].words[0]);
}

static void compare_levels(void *arena)
{
   struct gir_diag diag = { .log.arena = arena };
   struct gir_shader *shader = gir_parse(arena, &diag, "txd.gir", source, strlen(source));
   assert_non_null(shader);
   assert_true(gir_lower_tex(shader, &(struct gir_lower_tex_options){ .gradients = true }));

   struct gir_interp *interp = gir_interp_create(shader);
   assert_float_equal(lowered_level(interp, (float[]){ 8, 0, 0, 8 }), 3, 1e-4);
   assert_float_equal(lowered_level(interp, (float[]){ 0, 1, -32, 0 }), 5, 1e-4);
   assert_float_equal(lowered_level(interp, (float[]){ 0.25f, 0, 0, 0 }), -2, 1e-4);
   assert_float_equal(lowered_level(interp, (float[]){ 4, 4, -4, 4 }), 2.5, 0.501);
}

TEST(the_bias_gives_the_level_of_the_gradients)
{
   struct gir_arena arena = { 0 };
   assert_true(gir_arena_guard(&arena, compare_levels, &arena));
   gir_arena_finish(&arena);
}

int main(void)
{
   const struct CMUnitTest tests[] = { cmocka_unit_test(
      the_bias_gives_the_level_of_the_gradients) };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
