/* Each rule for proven code refuses what it should, and lets its nearest proven neighbour pass. */
#include "fixture.h"

#include "model/utgard/proven.h"

#define SAMPLE " | sampler texture[0]"

/* Gives the diagnostics for `text` followed by `more`. */
static const char *verdict(struct fixture *f, const char *text, const char *more)
{
   struct gir_text source = { .arena = &f->arena };
   gir_text_printf(&source, "%s%s", text, more);

   struct pp_program program;
   assert_true(
      pp_decode_program(assemble(f, gir_text_string(&source)), &f->arena, &program, &f->diag));
   bool proven = pp_check_proven(&program, &f->diag);
   assert_int_equal(proven, !f->diag.error);
   return take_log(f);
}

static const char ending[] = "\nend: vadd $0 = mov $0 | stop";

FIXTURE_TEST(proven_combinations_pass)
{
   static const char *const cases[] = {
      "varying $0.xy = var[11].zw" SAMPLE,
      "varying $0.xyz = var[0 + $1.y] | branch end if $0.x < $0.y",
      "varying _ = reg_cube $0 | sampler cube[15], bias $0.w | vadd $0 = mov ^texture",
      "varying $0.x = facing | store stack[-1].x = $0",
      "uniform table[0 + $0.x] | smul $0.x = mov ^uniform.w",
      "vmul $0.xy = mul $0, $0 | smul $0.z = mov $0.z | sadd $0.w = floor $0.w",
      "vmul $0.x = mov $1 | vadd $2.y = mov $0",
      "vmul ^vmul = mov $1 | smul $1.w = mov $2.x | vadd $0.x = sum3 ^vmul",
      "vmul $0 = mov $0 | vadd $1 = mov $1 | combine $2.x = mul -$0.x, $1",
      "smul ^smul = gt $0.x, $0.y | vadd $0 = sel $1, $2",
      "combine $0.z = rcp $1.x | store stack[-1].xy = $0",
      "sadd $0.x = dfdy -$1.x, $1.x | store stack[-1] = $0 | branch end",
   };
   for (size_t i = 0; i < GIR_COUNT_OF(cases); i++)
      assert_string_equal(verdict(f, cases[i], ending), "");
}

FIXTURE_TEST(unproven_instructions_are_refused)
{
   static const char *const cases[][2] = {
      { "nop", "no unit" },
      { "vadd $0 = mov $0 | padding 1", "padding" },
      { "vadd $0 = mov $0 | control {reserved=1}", "control: reserved is not zero" },
      { "vadd $0 = mov $0 | control {next_length=4}", "next_length is 4, but must be 3" },
      { "vadd $0 = mov $0 | control {prefetch=0}", "prefetch" },
      { "vadd $0 = mov $0 | control {sync=1}", "sync" },
      { "vadd $0 = dfdx $0, -$0 | control {sync=0}", "sync" },
      { "const1 1", "const1 without const0" },

      { "varying $0 = var[0] {reserved[2]=1}", "varying: reserved[2] is not zero" },
      { "varying $0 = var[0] {size=2}", "varying size 2" },
      { "varying $0 = var[0] {src.swizzle=1}", "unused index lane" },
      { "varying $0 = var[12]", "no varying slot 12" },
      { "varying $0.y = var[0].y", "mask 0x2 on a varying of 1 lanes" },
      { "varying $0.xy = var[0]", "mask 0x3 on a varying of 4 lanes" },
      { "varying $0.xy = var[0 + $1.x].xy", "index for a narrow varying" },
      { "varying $0.xy = fragcoord", "fragcoord with mask 0x3" },
      { "varying $0.x = facing {index=1}", "an address for facing" },
      { "varying $0.x = facing {src.reg=0}", "index for facing" },
      { "varying _.xy = pointcoord" SAMPLE, "sampling straight from pointcoord" },
      { "varying $0.xyz = normalize $0", "varying source normalize" },
      { "varying $0 = var_div_w[0]" SAMPLE, "only as the sampler's coordinate" },
      { "varying _ = reg $0", "only as the sampler's coordinate" },
      { "varying _ = reg -$0" SAMPLE, "modifier on a coordinate" },
      { "varying _.x = reg $0" SAMPLE, "reg with mask 0x1" },
      { "varying _ = reg ^const0 | const0 1" SAMPLE, "varying cannot read register 12" },

      { "sampler texture[0]", "needs the varying unit" },
      { "varying _ = reg $0 | sampler cube[0]", "type 31 does not go with a reg" },
      { "varying _ = reg_cube $0" SAMPLE, "type 0 does not go with a reg_cube" },
      { "varying _ = reg $0 | sampler texture[0 + $0.x]", "run-time sampler index" },
      { "varying _ = reg $0" SAMPLE " {lod_mode=1}", "unused level of detail" },
      { "varying _ = reg $0" SAMPLE " {magic=1}", "sampler magic 0x1" },
      { "varying $0 = var[0]" SAMPLE ", lod $0.w", "sampler reading a lane that varying writes" },

      { "varying $0 = var[0] | uniform table[0 + $0.x]", "uniform reading a lane that varying" },
      { "uniform table[0].x", "other than four lanes" },
      { "uniform table[-1]", "negative uniform index" },
      { "uniform stack[0]", "stack indices are negative" },
      { "uniform stack[-2 + $0.x]", "run-time index into the stack" },
      { "store table[-1] = $0", "access to space 0" },
      { "store stack[-1].x = $0.y", "starts after lane x" },
      { "store stack[-1] = $0 {size=3}", "store size 3" },
      { "store stack[-1] = $0 {kind=1}", "store kind 1" },
      { "store stack[-1] = ^uniform | uniform table[0]", "store cannot read register 15" },
      { "store $0 = color", "reading the framebuffer" },

      { "vmul $0 = mul_x2 $0, $0", "mul_x2 in vmul" },
      { "vmul $0 = op.18 $0, $0", "opcode 18 in vmul" },
      { "sadd $0.x = sum3 $0.x", "sum3 in sadd" },
      { "combine $0.x = mov $0.x", "mov in combine" },
      { "combine $0.x = rcp.vec $0.x", "vector result of rcp" },
      { "combine $0.xy = mul $0.x, $1", "other than one lane" },
      { "vadd $0.xy = sum4 $0", "sum into several lanes" },
      { "vadd _ = mov $0", "vadd writing nothing" },
      { "vadd $0 = mov $0 {b.reg=1}", "unused operand B" },
      { "vadd $0 = dfdx $0, $0", "each other's negation" },
      { "vadd $6 = mov $0", "vadd cannot write register 6" },
      { "vadd $0 = mov $11", "vadd cannot read register 11" },
      { "vadd $0 = mov ^texture", "result of sampler, which is not enabled" },
      { "vadd $0 = mov ^const1 | const0 1", "result of const1, which is not enabled" },
      { "vadd $0 = mov ^vmul", "reads ^vmul, which this instruction does not make" },
      { "vadd $0 = sel $0, $1", "reads ^smul, which this instruction does not make" },
      { "vmul ^vmul = mov $0 | vadd $0 = mov ^vmul {a.reg=1}", "unused register of operand A" },
      { "vmul $1 = mov $0 | vadd $0 = mov ^vmul", "vmul both writing a register and feeding" },
      { "smul $1.x = mov $0.x | vadd $0 = sel $2, $3", "smul both writing a register and feeding" },
      { "vmul ^vmul = mov $0 | smul ^smul = mov $0.x | vadd $0 = sel ^vmul, $1",
        "selecting ^vmul" },
      { "smul ^smul = mov $0.x | vadd $0 = sel $1, $2 | sadd $3.x = sel $1.x, $2.x",
        "both adders" },

      { "vmul $0.xy = mov $1 | vadd $0.yz = mov $1", "vmul and vadd writing the same lane" },
      { "vmul $0.x = mov $1 | vadd $2.y = mov $0.x", "vadd reading a lane that vmul writes" },
      { "vadd $0.x = mov $1 | sadd $1.x = mov $2.x", "vadd reading a lane that sadd writes" },
      { "vmul ^vmul = mov $1 | smul $1.w = mov $2.x | vadd $0.x = sum4 ^vmul",
        "vmul reading a lane that smul writes" },
      { "combine $0.z = rcp $1.x | store stack[-1] = $0", "store reading a lane that combine" },

      { "combine $0.x = rcp $0.x | branch end", "together with combine" },
      { "branch end | stop", "together with stop" },
      { "branch end {a.reg=1}", "unused operands" },
      { "branch end if $0.x never $0.x", "encoding of a branch" },
      { "branch end {target=5}", "not the start of an instruction" },
      { "branch end {target_length=4}", "target_length is 4, but the target has 3 words" },
      { "branch discard {condition=1} | stop", "encoding of a discard" },
      { "branch discard", "of its own, with stop" },
      { "branch discard | stop | vadd $0 = mov $0", "of its own, with stop" },
   };
   for (size_t i = 0; i < GIR_COUNT_OF(cases); i++) {
      const char *log = verdict(f, cases[i][0], ending);
      if (!strstr(log, "test:word 0: error: ") || !strstr(log, cases[i][1]))
         fail_msg("'%s' gave '%s'", cases[i][0], log);
   }
}

FIXTURE_TEST(a_program_ends_in_one_stop_with_outputs)
{
   assert_string_equal(verdict(f, "vadd $0 = mov $0 | stop", ending),
                       "test:word 3: error: a second stop that gives outputs is unproven\n");
   assert_string_equal(verdict(f, "top: branch top if $0.x > $0.y", ""),
                       "test:word 0: error: execution runs off the end of the program\n");
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      WITH_FIXTURE(proven_combinations_pass),
      WITH_FIXTURE(unproven_instructions_are_refused),
      WITH_FIXTURE(a_program_ends_in_one_stop_with_outputs),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
