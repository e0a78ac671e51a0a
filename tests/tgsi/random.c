/* Random programs with integers, masks, branches and loops. A plain register machine runs each, and
 * the reader's output must agree with it: as read, optimised, and lowered to floats. */
#include "fixture.h"
#include "tgsi/program.h"

#include <stdio.h>
#include <stdlib.h>

/* TEMP[0..2] hold integers, TEMP[3..5] masks, and TEMP[6] a counter for each depth of loop.
 * CONST[0] and IMM[0] are integers, and CONST[1] and IMM[1] masks. */
enum kind { INTEGER, MASK };
enum { NUM_TEMPS = 8, MAX_DEPTH = 3, PROGRAMS = 500, LARGEST = 1 << 11 };

struct generator {
   struct gir_text text;
   uint64_t seed;
};

static unsigned pick(struct generator *g, unsigned count)
{
   return next_random(&g->seed) % count;
}

static void write_source(struct generator *g, enum kind kind)
{
   unsigned file = pick(g, 6), swizzle = pick(g, 256);
   if (file < 2)
      gir_text_printf(&g->text, "%s[%d].", file ? "CONST" : "IMM", kind);
   else
      gir_text_printf(&g->text, "TEMP[%u].", 3 * kind + pick(g, 3));
   for (unsigned i = 0; i < 4; i++)
      gir_text_printf(&g->text, "%c", "xyzw"[swizzle >> 2 * i & 3]);
}

static void write_assignment(struct generator *g)
{
   static const char *const masks[] = { "x", "y", "z", "w", "xy", "yw", "xyz", "xyzw" };
   /* The result and the sources: an integer, a mask, or the immediate 1. */
   static const char *const forms[][2] = {
      { "MOV", "ii" },   { "MOV", "mm" },    { "UADD", "iii" },  { "UMUL", "iii" },
      { "INEG", "ii" },  { "IABS", "ii" },   { "IMIN", "iii" },  { "UMAX", "iii" },
      { "ISHR", "ii1" }, { "SHL", "ii1" },   { "AND", "im1" },   { "AND", "ii1" },
      { "NOT", "ii" },   { "ISLT", "mii" },  { "USGE", "mii" },  { "USEQ", "mii" },
      { "USNE", "mmm" }, { "AND", "mmm" },   { "OR", "mmm" },    { "XOR", "mmm" },
      { "NOT", "mm" },   { "UCMP", "imii" }, { "UCMP", "mmmm" },
   };
   const char *const *form = forms[pick(g, GIR_COUNT_OF(forms))];
   unsigned dst = 3 * (form[1][0] == 'm') + pick(g, 3);
   gir_text_printf(&g->text, "%s TEMP[%u].%s", form[0], dst, masks[pick(g, GIR_COUNT_OF(masks))]);
   for (const char *source = form[1] + 1; *source; source++) {
      gir_text_printf(&g->text, *source == '1' ? ", IMM[0].yyyy" : ", ");
      if (*source != '1')
         write_source(g, *source == 'm' ? MASK : INTEGER);
   }
   gir_text_printf(&g->text, "\n");
}

static void write_block(struct generator *g, unsigned depth, bool in_loop)
{
   for (unsigned left = 1 + pick(g, 5); left; left--) {
      unsigned choice = depth < MAX_DEPTH ? pick(g, 8) : 7;
      char counter = "xyzw"[depth];
      if (choice < 2) {
         gir_text_printf(&g->text, "UIF ");
         write_source(g, MASK);
         gir_text_printf(&g->text, "\n");
         for (unsigned arm = 0; arm <= choice; arm++) {
            write_block(g, depth + 1, in_loop);
            unsigned jump = in_loop ? pick(g, 6) : 2;
            gir_text_printf(&g->text, "%s%s\n",
                            jump > 1 ? ""
                            : jump   ? "BRK\n"
                                     : "CONT\n",
                            arm == choice ? "ENDIF" : "ELSE");
         }
      } else if (choice == 2) {
         gir_text_printf(
            &g->text,
            "MOV TEMP[6].%c, IMM[0].xxxx\nBGNLOOP\nISLT TEMP[7], IMM[0].zzzz, TEMP[6]\n"
            "UIF TEMP[7].%c%c%c%c\nBRK\nENDIF\nUADD TEMP[6].%c, TEMP[6], IMM[0].yyyy\n",
            counter, counter, counter, counter, counter, counter);
         write_block(g, depth + 1, true);
         gir_text_printf(&g->text, "ENDLOOP\n");
      } else {
         write_assignment(g);
      }
   }
}

static void write_program(struct generator *g)
{
   gir_text_printf(&g->text, "VERT DCL OUT[0], POSITION DCL CONST[0..1] DCL TEMP[0..7]\n"
                             "IMM INT32 {0, 1, 2, -3} IMM INT32 {0, -1, -1, 0}\n");
   for (unsigned i = 0; i < 6; i++) {
      gir_text_printf(&g->text, "MOV TEMP[%u], %s[%u]\n", i, i % 3 ? "CONST" : "IMM", i / 3);
   }
   write_block(g, 0, false);
   write_block(g, 0, false);
   gir_text_printf(&g->text, "UCMP TEMP[0], TEMP[3], TEMP[0], TEMP[1]\nI2F OUT[0], TEMP[0]\nEND");
}

static int32_t evaluate(enum tgsi_opcode opcode, int32_t a, int32_t b, int32_t c)
{
   switch (opcode) {
   case TGSI_OP_UADD: return a + b;
   case TGSI_OP_UMUL: return a * b;
   case TGSI_OP_INEG: return -a;
   case TGSI_OP_IABS: return abs(a);
   case TGSI_OP_IMIN: return GIR_MIN(a, b);
   case TGSI_OP_UMAX: return (uint32_t)a > (uint32_t)b ? a : b;
   case TGSI_OP_ISHR: return a >> b;
   case TGSI_OP_SHL: return a * (1 << b);
   case TGSI_OP_ISLT: return -(a < b);
   case TGSI_OP_USGE: return -((uint32_t)a >= (uint32_t)b);
   case TGSI_OP_USEQ: return -(a == b);
   case TGSI_OP_USNE: return -(a != b);
   case TGSI_OP_AND: return a & b;
   case TGSI_OP_OR: return a | b;
   case TGSI_OP_XOR: return a ^ b;
   case TGSI_OP_NOT: return ~a;
   case TGSI_OP_UCMP: return a ? b : c;
   default: return a;
   }
}

struct machine {
   const struct tgsi_program *program;
   const uint32_t *constants;
   int32_t temps[NUM_TEMPS][4];
};

static int32_t fetch(const struct machine *m, const struct tgsi_operand *source, unsigned channel)
{
   channel = tgsi_swizzled(source, channel);
   if (source->file == TGSI_FILE_IMM)
      return (int32_t)m->program->immediates.items[source->index].bits[channel];
   return source->file == TGSI_FILE_CONST ? (int32_t)m->constants[4 * source->index + channel]
                                          : m->temps[source->index][channel];
}

/* The instruction that ends or starts the innermost arm or loop, going by `step`. */
static int find_partner(const struct tgsi_program *program, int at, int step, bool loops)
{
   enum tgsi_opcode open = loops ? TGSI_OP_BGNLOOP : TGSI_OP_UIF;
   enum tgsi_opcode close = loops ? TGSI_OP_ENDLOOP : TGSI_OP_ENDIF;
   for (int depth = 0; depth >= 0;) {
      enum tgsi_opcode opcode = program->instructions.items[at += step].opcode;
      depth += step * ((opcode == open) - (opcode == close));
      depth -= !loops && !depth && opcode == TGSI_OP_ELSE;
   }
   return at;
}

/* Stops before the last I2F. Returns false if a value grows too large for floats to follow. */
static bool execute(struct machine *m)
{
   const struct tgsi_program *program = m->program;
   for (int at = 0; program->instructions.items[at].opcode != TGSI_OP_I2F; at++) {
      const struct tgsi_instruction *instr = &program->instructions.items[at];
      const struct tgsi_operand *operands = tgsi_operands(program, instr);
      enum tgsi_opcode opcode = instr->opcode;
      if (opcode == TGSI_OP_ELSE || (opcode == TGSI_OP_UIF && !fetch(m, operands, 0)))
         at = find_partner(program, at, 1, false);
      else if (opcode == TGSI_OP_BRK || opcode == TGSI_OP_CONT || opcode == TGSI_OP_ENDLOOP)
         at = find_partner(program, at, opcode == TGSI_OP_BRK ? 1 : -1, true);
      if (!tgsi_opcode_infos[opcode].num_dsts)
         continue;

      int32_t in[4][TGSI_MAX_SRCS] = { 0 };
      for (unsigned i = 0; i < 4u * tgsi_opcode_infos[opcode].num_srcs; i++)
         in[i % 4][i / 4] = fetch(m, &operands[1 + i / 4], i % 4);
      gir_for_each_bit (channel, operands->channels) {
         int32_t value = evaluate(opcode, in[channel][0], in[channel][1], in[channel][2]);
         if (abs(value) > LARGEST)
            return false;
         m->temps[operands->index][channel] = value;
      }
   }
   return true;
}

/* cmocka cuts long messages short. */
static void show_failure(const char *text, const char *problem)
{
   assert_true(puts(text) >= 0);
   fail_msg("%s", problem);
}

static void expect_result(struct session *s, const struct gir_shader *shader,
                          const struct machine *m, const char *text)
{
   struct gir_result_slot out = run_on(s, shader, m->constants, 2);
   for (unsigned channel = 0; channel < 4; channel++) {
      if (out.defined != 0xf || gir_bits_float(out.words[channel]) != (float)m->temps[0][channel])
         show_failure(text, "the result is wrong");
   }
}

TEST(programs_agree_with_a_register_machine)
{
   struct session s = { 0 };
   unsigned checked = 0;
   for (unsigned i = 0; i < PROGRAMS; i++) {
      begin(&s);
      struct generator g = { { &s.arena }, i };
      write_program(&g);
      const char *text = gir_text_string(&g.text);
      uint32_t constants[8];
      for (unsigned word = 0; word < 8; word++)
         constants[word] = word < 4 ? pick(&g, 9) - 4 : -pick(&g, 2);

      struct machine m = { tgsi_parse(&s.arena, &s.diag, "t", text, strlen(text)), constants };
      require(&s, m.program);
      if (!execute(&m))
         continue;

      checked++;
      for (unsigned optimize = 0; optimize < 2; optimize++) {
         struct gir_shader *shader = read_valid(&s, "t", text, strlen(text), optimize);
         expect_result(&s, shader, &m, text);
         if (!lower_to_floats(shader))
            show_failure(text, gir_text_string(&s.diag.log));
         expect_result(&s, shader, &m, text);
      }
   }
   assert_true(checked > PROGRAMS / 2);
   gir_arena_finish(&s.arena);
}

int main(void)
{
   const struct CMUnitTest tests[] = { cmocka_unit_test(programs_agree_with_a_register_machine) };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
