/* SSA construction on random control flow. One program is built on registers, which need no phis,
 * and on the builder's slots: plainly, optimised, and simplified. All must compute the same. */
#include "fixture.h"
#include "ir/builder.h"
#include "ir/interp/interp.h"
#include "ir/passes/passes.h"

enum { SEEDS = 1500, NUM_VALUES = 4, MAX_DEPTH = 4, MAX_TRIPS = 3 };
enum form { REGISTERS, PLAIN, OPTIMIZED, SIMPLIFIED, NUM_FORMS };

/* The values are followed by a loop counter for each depth. */
struct program {
   struct gir_builder b;
   enum form form;
   uint64_t random;
   struct gir_src input, registers[NUM_VALUES + MAX_DEPTH];
};

static uint32_t pick(struct program *p, uint32_t bound)
{
   return random_below(&p->random, bound);
}

static struct gir_src get(struct program *p, gir_slot slot)
{
   if (p->form != REGISTERS)
      return gir_read_slot(&p->b, slot);
   return gir_build_intrinsic(&p->b, GIR_INTRINSIC_load_reg, 4, 32, &p->registers[slot],
                              &(struct gir_indices){ 0 });
}

static void set(struct program *p, gir_slot slot, struct gir_src value, unsigned mask)
{
   struct gir_src srcs[] = { p->registers[slot], value };
   if (p->form != REGISTERS)
      gir_write_slot(&p->b, slot, value, mask);
   else
      gir_build_intrinsic(&p->b, GIR_INTRINSIC_store_reg, 0, 0, srcs,
                          &(struct gir_indices){ .write_mask = mask });
}

static struct gir_src operand(struct program *p)
{
   unsigned kind = pick(p, 6), swizzle = pick(p, 1 << 16) & 0x3333;
   if (kind == 0)
      return gir_int_like(&p->b, pick(p, 3), p->input);
   struct gir_src whole = kind == 1 ? p->input : get(p, pick(p, NUM_VALUES));
   return pick(p, 2) ? whole : gir_swizzle(whole, swizzle, 4);
}

static struct gir_src binary(struct program *p, enum gir_op op)
{
   struct gir_src srcs[2];
   srcs[0] = operand(p);
   srcs[1] = operand(p);
   return gir_build_alu(&p->b, op, 32, srcs);
}

static void statements(struct program *p, unsigned depth, bool in_loop);

static void counted_loop(struct program *p, unsigned depth)
{
   gir_slot counter = NUM_VALUES + depth;
   struct gir_carry carried[NUM_VALUES + 1];
   for (unsigned i = 0; i <= NUM_VALUES; i++)
      carried[i] = i < NUM_VALUES ? (struct gir_carry){ i, 0xf } : (struct gir_carry){ counter, 1 };

   set(p, counter, gir_int_like(&p->b, 0, p->input), 1);
   gir_push_loop(&p->b, carried, p->form == REGISTERS ? 0 : NUM_VALUES + 1);
   struct gir_src count = gir_channel(get(p, counter), 0);
   gir_push_if(&p->b, GIR_ALU(&p->b, ige, count, gir_imm_int(&p->b, MAX_TRIPS)));
   gir_jump(&p->b, GIR_JUMP_BREAK);
   gir_pop_if(&p->b);
   set(p, counter, gir_splat(GIR_ALU(&p->b, iadd, count, gir_imm_int(&p->b, 1)), 4), 1);
   statements(p, depth + 1, true);
   gir_pop_loop(&p->b);
}

static void statement(struct program *p, unsigned depth, bool in_loop)
{
   unsigned kind = pick(p, depth < MAX_DEPTH ? 10 : 5);
   if (kind < 5) {
      gir_slot slot = pick(p, NUM_VALUES);
      struct gir_src value =
         kind < 2 ? operand(p) : binary(p, kind < 4 ? GIR_OP_iadd : GIR_OP_ixor);
      set(p, slot, value, 1 + pick(p, 15));
   } else if (kind < 8) {
      gir_push_if(&p->b, gir_channel(binary(p, GIR_OP_ilt), 0));
      statements(p, depth + 1, in_loop);
      if (kind > 5) {
         gir_push_else(&p->b);
         statements(p, depth + 1, in_loop);
      }
      gir_pop_if(&p->b);
   } else if (kind == 8) {
      counted_loop(p, depth);
   } else {
      gir_push_loop(&p->b, NULL, 0);
      statements(p, depth + 1, false);
      gir_push_if(&p->b, gir_channel(binary(p, GIR_OP_ieq), 0));
      gir_jump(&p->b, GIR_JUMP_BREAK);
      gir_pop_if(&p->b);
      statements(p, depth + 1, false);
      gir_jump(&p->b, GIR_JUMP_BREAK);
      gir_pop_loop(&p->b);
   }
}

static void statements(struct program *p, unsigned depth, bool in_loop)
{
   for (unsigned count = depth ? pick(p, 4) : 6; count; count--)
      statement(p, depth, in_loop);
   if (in_loop && !pick(p, 3))
      gir_jump(&p->b, pick(p, 2) ? GIR_JUMP_BREAK : GIR_JUMP_CONTINUE);
}

static struct gir_shader *build(struct fixture *f, uint64_t seed, enum form form)
{
   struct gir_shader *shader = gir_shader_create(&f->arena, &f->diag, GIR_STAGE_FRAGMENT, NULL);
   struct program p = { gir_builder_create(shader, 0, form == OPTIMIZED), form, seed };
   struct gir_indices shape = { .num_components = 4, .bit_size = 32 };
   p.input = gir_build_intrinsic(&p.b, GIR_INTRINSIC_load_input, 4, 32, NULL, &shape);
   gir_new_slots(&p.b, GIR_COUNT_OF(p.registers), 4, 32);
   for (gir_slot slot = 0; slot < GIR_COUNT_OF(p.registers) && form == REGISTERS; slot++)
      p.registers[slot] = gir_build_intrinsic(&p.b, GIR_INTRINSIC_decl_reg, 1, 32, NULL, &shape);

   /* Now and then some lanes start undefined. */
   for (gir_slot slot = 0; slot < NUM_VALUES; slot++)
      set(&p, slot, p.input, pick(&p, 8) ? 0xf : pick(&p, 16));
   statements(&p, 0, false);
   for (gir_slot slot = 0; slot < NUM_VALUES; slot++) {
      struct gir_src value = get(&p, slot);
      struct gir_indices where = { .base = slot, .write_mask = 1 + pick(&p, 15) };
      gir_build_intrinsic(&p.b, GIR_INTRINSIC_store_output, 0, 0, &value, &where);
   }

   shader->entry = gir_add_function(shader, "main");
   gir_function_set_impl(shader->entry, p.b.impl);
   if (!gir_validate(shader, GALLITE_ERROR_INTERNAL) ||
       (form == SIMPLIFIED && !gir_opt_simplify(shader)))
      fail_msg("seed %u, form %u: %s", (unsigned)seed, form, said(f));
   return shader;
}

/* Returns how many lanes the reference defines. */
static unsigned compare(const struct gir_invocation *expected, const struct gir_invocation *got,
                        const struct gir_shader *shader)
{
   unsigned count = 0;
   for (unsigned slot = 0; slot < NUM_VALUES && !expected->undefined_flow; slot++) {
      gir_for_each_bit (lane, expected->outputs[slot].defined) {
         if (!(got->outputs[slot].defined >> lane & 1) ||
             got->outputs[slot].words[lane] != expected->outputs[slot].words[lane])
            fail_msg("lane %u of output %u is wrong:\n%s", lane, slot, gir_print(shader));
         count++;
      }
   }
   return count;
}

IR_TEST(slots_behave_as_registers)
{
   static const uint32_t inputs[GIR_QUAD][4] = {
      { 0, 1, 2, 3 }, { 7, -2, 0, 1 }, { -5, 9, -1, 4 }, { 1, 1, 30, -8 }
   };
   unsigned compared = 0;
   for (uint64_t seed = 0; seed < SEEDS; seed++, reset(f)) {
      struct gir_run runs[NUM_FORMS] = { 0 };
      for (unsigned form = 0; form < NUM_FORMS; form++) {
         struct gir_shader *shader = build(f, seed, form);
         for (unsigned i = 0; i < GIR_QUAD; i++)
            runs[form].invocations[i].inputs = (struct gir_slots){ inputs[i], 1 };
         assert_int_equal(gir_interp_run(gir_interp_create(shader), &runs[form]), GIR_RUN_DONE);
         for (unsigned i = 0; i < GIR_QUAD && form != REGISTERS; i++)
            compared +=
               compare(&runs[REGISTERS].invocations[i], &runs[form].invocations[i], shader);
         if (seed % 16 == 0)
            assert_round_trips(f, shader);
      }
   }
   print_message("%u lanes agree\n", compared);
   assert_true(compared > SEEDS * (NUM_FORMS - 1) * GIR_QUAD * NUM_VALUES);
}

int main(void)
{
   const struct CMUnitTest tests[] = { cmocka_unit_test(slots_behave_as_registers) };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
