/* Machine code that gallite did not write: all that Mesa 26.2 makes of the corpus. */
#include "fixture.h"

#include "../isa/mesa_table.h"

#include "model/utgard/pp.h"
#include "model/utgard/proven.h"

#define BINARY_COUNT 342
#define MISCOMPILED_COUNT 14
#define UNIFORM_COUNT 2048

static struct pp_program decode(struct fixture *f, struct isa_code code)
{
   struct pp_program program;
   assert_true(pp_decode_program(code, &f->arena, &program, &f->diag));
   return program;
}

static bool comes_back_from_text(struct fixture *f, struct mesa_binary binary)
{
   assert_same_code(assemble(f, disassemble(f, binary.code)), binary.code);
   return true;
}

FIXTURE_TEST(all_come_back_from_text)
{
   assert_int_equal(count_binaries(f, "mali400", comes_back_from_text), BINARY_COUNT);
}

static bool is_laid_out_alike(struct fixture *f, struct mesa_binary binary)
{
   struct pp_program program = decode(f, binary.code);
   for (struct pp_instr *instr = program.instrs; instr < program.instrs + program.count; instr++) {
      instr->sync = instr->prefetch = false;
      instr->word = instr->length = instr->next_length = instr->sampler.magic = 0;
      instr->branch.target = instr->branch.target_length = instr->branch.magic = 0;
   }
   uint32_t *words = GIR_NEW(&f->arena, uint32_t, binary.code.word_count);
   assert_int_equal(pp_lay_out(program.instrs, program.count), binary.code.word_count);
   pp_encode_program(program.instrs, program.count, words);
   assert_same_code((struct isa_code){ words, binary.code.word_count }, binary.code);
   return true;
}

FIXTURE_TEST(our_layout_derives_what_mesa_did)
{
   assert_int_equal(count_binaries(f, "mali400", is_laid_out_alike), BINARY_COUNT);
}

static bool reads_smul(const struct pp_instr *instr, enum pp_unit adder)
{
   return pp_uses(instr, adder) && (pp_alu_op(instr, adder) == PP_OP_SEL ||
                                    (adder == PP_UNIT_SADD && PP_ALU(instr, adder)->from_mul));
}

static unsigned count_lost_products(const struct pp_program *program)
{
   unsigned count = 0;
   for (const struct pp_instr *i = program->instrs; i < program->instrs + program->count; i++) {
      count += pp_uses(i, PP_UNIT_SMUL) && !PP_ALU(i, PP_UNIT_SMUL)->mask &&
               !reads_smul(i, PP_UNIT_VADD) && !reads_smul(i, PP_UNIT_SADD);
   }
   return count;
}

static unsigned count_matches(const char *text, const char *part)
{
   unsigned count = 0;
   for (; (text = strstr(text, part)); text++)
      count++;
   return count;
}

/* Mesa sometimes parts an adder from its multiplier. The product is then lost, and the adder reads
 * one that was meant for a register. Each such miscompilation is refused, and nothing else is. */
static bool is_refused(struct fixture *f, struct mesa_binary binary)
{
   struct pp_program program = decode(f, binary.code);
   bool proven = pp_check_proven(&program, &f->diag);
   const char *log = take_log(f);
   unsigned lost = count_lost_products(&program);
   if (count_matches(log, "error") != lost || count_matches(log, "smul both writing") != lost)
      fail_msg("%s loses %u products:\n%s", binary.code.file, lost, log);
   return !proven;
}

FIXTURE_TEST(all_are_proven_but_those_that_mesa_miscompiled)
{
   assert_int_equal(count_binaries(f, "mali400", is_refused), MISCOMPILED_COUNT);
}

static unsigned grey(void *data, const struct pp_lookup *lookup, float texels[PP_QUAD_THREADS][4])
{
   (void)data;
   for (unsigned i = 0; i < 4 * PP_QUAD_THREADS; i++)
      texels[i / 4][i % 4] = 0.5f;
   return lookup->cube ? 3 : 2;
}

/* With these inputs, two gradients look up colour stop -1. tesseract/72 writes only red. In
 * yofrankie/105, word 25 selects $3.x, which Mesa's code has not written. */
static const char colourless[] = " glamor/82 glamor/88 tesseract/72 yofrankie/105 ";

/* The table does not say which register holds the colour, so each is tried. */
static bool gives_a_colour(struct fixture *f, struct isa_code code)
{
   float(*uniforms)[4] = gir_alloc(&f->arena, UNIFORM_COUNT, sizeof(*uniforms));
   for (unsigned i = 0; i < 4 * UNIFORM_COUNT; i++)
      uniforms[i / 4][i % 4] = 1;
   struct pp_draw draw = { (const float(*)[4])uniforms, UNIFORM_COUNT, PP_VARYING_SLOTS, grey };
   struct pp_quad quad = { 0 };
   for (unsigned t = 0; t < PP_QUAD_THREADS; t++) {
      for (unsigned i = 0; i < 4 * PP_VARYING_SLOTS; i++)
         quad.fragments[t].varyings[i / 4][i % 4] = 0.25f + (float)t / 64;
   }

   for (unsigned reg = 0; reg < PP_REG_COUNT; reg++) {
      struct pp_shader shader = { code, code.words[0] & 31, UINT16_MAX, 0xfu << 4 * reg };
      struct pp_model *model = pp_model_create(&shader, &f->arena, &f->diag);
      bool ran = model && pp_model_run(model, &draw, &quad, &f->diag);
      const char *log = take_log(f);
      if (quad.fault != PP_FAULT_POISON)
         return ran;
      if (!strstr(log, "the output"))
         fail_msg("%s", log);
   }
   return false;
}

static bool runs_as_expected(struct fixture *f, struct mesa_binary binary)
{
   struct gir_text name = { .arena = &f->arena };
   gir_text_printf(&name, " %s ", binary.code.file);
   bool expected = !is_refused(f, binary) && !strstr(colourless, gir_text_string(&name));
   if (gives_a_colour(f, binary.code) != expected)
      fail_msg("%s %s a colour", binary.code.file, expected ? "does not give" : "gives");
   return true;
}

FIXTURE_TEST(the_proven_ones_run_to_a_defined_colour)
{
   assert_int_equal(count_binaries(f, "mali400", runs_as_expected), BINARY_COUNT);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      WITH_FIXTURE(all_come_back_from_text),
      WITH_FIXTURE(our_layout_derives_what_mesa_did),
      WITH_FIXTURE(all_are_proven_but_those_that_mesa_miscompiled),
      WITH_FIXTURE(the_proven_ones_run_to_a_defined_colour),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
