/* The parts of the interpreter's interface that `run` lines do not reach. */
#include "fixture.h"
#include "ir/interp/interp.h"
#include "ir/passes/passes.h"

static void round_up(void *data, struct gir_float_step *step)
{
   ++*(unsigned *)data;
   assert_int_equal(step->instr->op, GIR_OP_fmul);
   assert_int_equal(step->operands[1].lanes[0], gir_float_bits(3));
   step->result[0]++;
}

IR_TEST(the_hook_changes_the_shader_but_not_the_preamble)
{
   struct gir_shader *shader = parse(f, "stage vert\n"
                                        "preamble @p {\n%x = fadd 1, 1\nstore_preamble 1, %x\n}\n"
                                        "%x = load_preamble 1\n%y = fmul %x.x, 3\n"
                                        "store_output 0, %y.xx write_mask=y");
   unsigned calls = 0;
   struct gir_run run = { .num_invocations = 3, .float_step = round_up, .data = &calls };
   struct gir_interp *interp = gir_interp_create(shader);
   uint32_t count;
   run.preamble = gir_interp_run_preamble(interp, &run, &count);
   assert_int_equal(count, 2);
   assert_int_equal(run.preamble[1].words[0], gir_float_bits(2));

   assert_int_equal(gir_interp_run(interp, &run), GIR_RUN_DONE);
   assert_int_equal(calls, 3);
   assert_int_equal(run.invocations[2].outputs->written, 2);
   assert_int_equal(run.invocations[2].outputs->words[1], gir_float_bits(6) + 1);
}

static void check_lookup(void *data, const struct gir_lookup *lookup, float texels[GIR_QUAD][4])
{
   *(unsigned *)data |= lookup->wanted;
   assert_int_equal(lookup->wanted, lookup->texture == 4 ? 0x9 : 0x6);
   assert_int_equal(lookup->sampler, lookup->texture + 2);

   const struct gir_lookup_point *last = &lookup->points[3];
   assert_true(last->coord[0] == 4 && last->coord[1] == 5 && last->comparator == 0.5f);
   assert_true(last->ddx[0] == 2 && last->ddy[0] == 3 && last->offset[0] == -1);
   texels[0][0] = 1;
}

IR_TEST(a_lookup_is_projected_and_split_by_unit)
{
   struct gir_shader *shader =
      parse(f, "%c = load_frag_coord\n%at = vec %c.x, 5.0\n"
               "tex.1d.array.shadow %at projector=2 comparator=1 offset=-1 texture_offset=%c.y "
               "texture=4 sampler=6 range=2");
   unsigned wanted = 0;
   struct gir_run run = { .texture = check_lookup, .data = &wanted };
   for (unsigned i = 0; i < GIR_QUAD; i++) {
      run.invocations[i].frag_coord[0] = (float)(1 << i);
      run.invocations[i].frag_coord[1] = i == 1 || i == 2;
   }
   gir_interp_run(gir_interp_create(shader), &run);
   assert_int_equal(wanted, 0xf);
}

IR_TEST(runs_take_no_memory_and_outlast_passes)
{
   struct gir_shader *shader = parse(f, read_sample(f, "gir").chars.items);
   struct gir_interp *interp = gir_interp_create(shader);
   assert_true(gir_inline_functions(shader));

   const char *next = f->arena.next;
   const uint32_t input[] = { gir_float_bits(2), 0, 0, 0 };
   struct gir_run run = { .invocations[0].inputs = { input, 1 } };
   for (unsigned i = 0; i < 3; i++) {
      assert_int_equal(gir_interp_run(interp, &run), GIR_RUN_DONE);
      assert_int_equal(run.invocations[0].outputs->words[0], gir_float_bits(4));
      assert_true(run.invocations[1].undefined_flow); /* it has no inputs */
   }
   assert_ptr_equal(f->arena.next, next);
}

IR_TEST(a_forged_pointer_reaches_nothing)
{
   struct gir_shader *shader = parse(f, "%p = deref_cast 0x7fffffff, function_temp f32x4\n"
                                        "store_deref %p, 1.0");
   struct gir_run run = { 0 };
   gir_interp_run(gir_interp_create(shader), &run);
   assert_true(run.invocations[0].undefined_flow);
}

IR_TEST(what_cannot_run_is_refused)
{
   assert_null(gir_interp_create(parse(f, "function @f\ncall @f")));
   assert_said(f, "test.gir:2:1: error: f is called, but has no body");
   assert_null(gir_interp_create(parse(f, "function @f")));
   assert_said(f, "no entry point");
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_hook_changes_the_shader_but_not_the_preamble),
      cmocka_unit_test(a_lookup_is_projected_and_split_by_unit),
      cmocka_unit_test(runs_take_no_memory_and_outlast_passes),
      cmocka_unit_test(a_forged_pointer_reaches_nothing),
      cmocka_unit_test(what_cannot_run_is_refused),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
