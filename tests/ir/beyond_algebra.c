/* The builder's short cut must skip no rule, those yet to be written included. */
#include "fixture.h"
#include "ir/algebra.h"

typedef GIR_ARRAY(struct gir_src) src_list;

/* `op` of `first`, with `rest` for its other sources. */
static struct gir_src apply(struct gir_builder *b, enum gir_op op, struct gir_src first,
                            struct gir_src rest)
{
   struct gir_src srcs[GIR_MAX_ALU_SRCS];
   for (unsigned i = 0; i < gir_op_infos[op].num_srcs; i++) {
      srcs[i] = i ? rest : first;
      if (gir_op_infos[op].src_types[i] == GIR_BOOL)
         srcs[i] = GIR_ALU(b, flt, first, rest);
   }
   return gir_build_alu(b, op, 32, srcs);
}

/* What a rule might look for: the plain values, each float opcode of them, and all of it negated.
 */
static src_list make_operands(struct gir_arena *arena, struct gir_builder *b)
{
   struct gir_src x = gir_load_input(b, 0), y = gir_load_uniform(b, 0);
   struct gir_src zero = gir_float_like(b, 0, x), two = gir_float_like(b, 2, x);
   struct gir_src lanes[] = { gir_channel(zero, 0), gir_channel(x, 1), gir_channel(y, 2),
                              gir_channel(x, 3) };
   struct gir_src plain[] = { x, y, zero, two, gir_vec(b, lanes, 4), gir_undef(4, 32) };

   src_list all = { 0 };
   for (size_t i = 0; i < GIR_COUNT_OF(plain); i++)
      *GIR_PUSH(arena, all) = plain[i];
   for (enum gir_op op = 0; op < GIR_OP_COUNT; op++) {
      if (gir_op_infos[op].result_type != GIR_FLOAT && op != GIR_OP_bcsel)
         continue;
      const struct gir_src pairs[][2] = { { x, y }, { y, x }, { x, two } };
      for (size_t i = 0; i < GIR_COUNT_OF(pairs); i++) {
         struct gir_src result = apply(b, op, pairs[i][0], pairs[i][1]);
         *GIR_PUSH(arena, all) = result.num_components == 1 ? gir_splat(result, 4) : result;
      }
   }
   for (uint32_t i = 0, count = all.count; i < count; i++) {
      struct gir_src negated = GIR_ALU(b, fneg, all.items[i]);
      *GIR_PUSH(arena, all) = negated;
   }
   return all;
}

static const char *name_of(const struct gir_impl *impl, struct gir_src src)
{
   const struct gir_instr *instr = gir_instr(impl, src.def);
   return instr->type == GIR_INSTR_ALU ? gir_op_infos[instr->op].name : "a plain value";
}

/* Gives whether the short cut is taken. */
static bool check_pair(struct gir_builder *b, enum gir_op op, const struct gir_src srcs[2])
{
   if (!gir_is_beyond_algebra(b->impl, op, srcs))
      return false;
   bool could_fold = false;
   for (unsigned i = 0; i < 2; i++)
      could_fold |= gir_is_const(b->impl, srcs[i]) || gir_is_undef(b->impl, srcs[i]);
   if (could_fold || gir_simplify(b, op, 32, srcs).num_components)
      fail_msg("a rule is skipped: %s of %s and %s", gir_op_infos[op].name,
               name_of(b->impl, srcs[0]), name_of(b->impl, srcs[1]));
   return true;
}

IR_TEST(no_rule_applies_to_what_is_beyond_algebra)
{
   struct gir_shader *shader = gir_shader_create(&f->arena, &f->diag, GIR_STAGE_FRAGMENT, NULL);
   struct gir_builder b = gir_builder_create(shader, 0, false);
   src_list operands = make_operands(&f->arena, &b);
   b.optimize = true;

   const unsigned masks[] = { 0x1, 0xf };
   for (enum gir_op op = 0; op < GIR_OP_COUNT; op++) {
      uint32_t short_cuts = 0;
      for (size_t m = 0; gir_op_infos[op].num_srcs == 2 && m < GIR_COUNT_OF(masks); m++) {
         for (uint32_t i = 0; i < operands.count; i++) {
            for (uint32_t j = 0; j < operands.count; j++) {
               const struct gir_src srcs[] = { gir_pick(operands.items[i], masks[m]),
                                               gir_pick(operands.items[j], masks[m]) };
               short_cuts += check_pair(&b, op, srcs);
            }
         }
      }
      if (op == GIR_OP_fadd || op == GIR_OP_fmul || op == GIR_OP_fdot)
         assert_true(short_cuts > operands.count);
   }
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(no_rule_applies_to_what_is_beyond_algebra),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
