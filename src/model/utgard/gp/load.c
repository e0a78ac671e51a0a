/* Decodes a vertex program, and follows what kind of value each unit makes. Nothing interlocks on
 * this processor, so only a number that was made by the rules may be stored or branched on. */
#include "model/utgard/gp/program.h"

enum kind {
   UNDEFINED,
   NUMBER,
   /* The steps of a function, which are not floats. */
   FIXED_POWER,
   LOOKUP,
   LOG_LOOKUP,
   SQUARE,
   FIXED_LOG,
};

struct checker {
   struct mali_reader place;
   uint8_t inputs[GP_SOURCE_COUNT];    /* enum kind */
   uint8_t finishing;                  /* what mul0 will hold at age 2, though not at age 1 */
   unsigned ready_at[GP_REGISTERS][4]; /* the first instruction that may load the lane */
   unsigned all_ready_at;
};

static void decode_stores(const struct mali_reader *r, const uint32_t *words,
                          struct gp_instr *instr)
{
   uint32_t units = MALI_CODES_UP_TO(GP_PASS) | 1 << GP_COMPLEX | 1 << GP_NO_UNIT;
   for (unsigned lane = 0; lane < 4; lane++) {
      instr->stores[lane] = (struct gp_store){
         mali_get_code(r, words, mali_nth(MALI_GP_STORE_SOURCE, lane), units, "store source"),
         gir_field_get(words, lane < 2 ? MALI_GP_STORE_XY : MALI_GP_STORE_ZW),
         gir_field_get(words, lane < 2 ? MALI_GP_STORE_XY_IS_OUTPUT : MALI_GP_STORE_ZW_IS_OUTPUT),
      };
   }
   mali_expect(r, words, MALI_GP_STORE_TEMPORARY, 0, "storing temporaries:");
}

static void decode_units(const struct mali_reader *r, const uint32_t *words, struct gp_instr *instr)
{
   for (unsigned i = 0; i < 4; i++) {
      unsigned mul = gir_field_get(words, mali_nth(MALI_GP_MUL_INPUT, i));
      unsigned add = gir_field_get(words, mali_nth(MALI_GP_ADD_INPUT, i));
      instr->mul_inputs[i] = i % 2 && mul == GP_IN_IDENTITY ? GP_IN_ONE : mul;
      instr->add_inputs[i] = i % 2 && add == GP_IN_IDENTITY ? GP_IN_ZERO : add;
      instr->mul_negate[i / 2] = gir_field_get(words, mali_nth(MALI_GP_MUL_NEGATE, i / 2));
      instr->add_negate[i] = gir_field_get(words, mali_nth(MALI_GP_ADD_NEGATE, i));
   }
   instr->complex_input = gir_field_get(words, MALI_GP_COMPLEX_INPUT);
   instr->pass_input = gir_field_get(words, MALI_GP_PASS_INPUT);

   instr->add_op = mali_get_code(r, words, MALI_GP_ADD_OP, 0xf7, "adder opcode");
   instr->mul_op =
      mali_get_code(r, words, MALI_GP_MUL_OP,
                    1 << GP_MUL | 1 << GP_FINISH_FUNCTION | 1 << GP_START_FUNCTION | 1 << GP_SELECT,
                    "multiplier opcode");
   instr->complex_op = mali_get_code(r, words, MALI_GP_COMPLEX_OP,
                                     1 << GP_IDLE | 1 << GP_EXP2 | 1 << GP_LOG2 | 1 << GP_RSQRT |
                                        1 << GP_RCP | 1 << GP_COMPLEX_MOV,
                                     "complex opcode");
   instr->pass_op =
      mali_get_code(r, words, MALI_GP_PASS_OP,
                    1 << GP_PASS_MOV | 1 << GP_BEFORE_EXP2 | 1 << GP_AFTER_LOG2, "pass opcode");
   mali_require(r, instr->mul_op == GP_MUL || !instr->mul_negate[0],
                "negating other than a product is unproven");
}

static struct gp_instr decode(const struct mali_reader *r, const uint32_t *words, unsigned count)
{
   struct gp_instr instr = {
      .port0 = gir_field_get(words, MALI_GP_PORT0),
      .port1 = gir_field_get(words, MALI_GP_PORT1),
      .port0_is_attribute = gir_field_get(words, MALI_GP_PORT0_IS_ATTRIBUTE),
      .branches = gir_field_get(words, MALI_GP_BRANCH),
      .uniform = gir_field_get(words, MALI_GP_UNIFORM),
      .target = gir_field_get(words, MALI_GP_TARGET) | !gir_field_get(words, MALI_GP_TARGET_IS_LOW)
                                                          << MALI_GP_TARGET.width,
   };
   decode_units(r, words, &instr);
   decode_stores(r, words, &instr);
   mali_expect(r, words, MALI_GP_UNIFORM_OFFSET, GP_NO_OFFSET, "uniform offset");
   mali_expect(r, words, MALI_GP_MODE, instr.branches ? GP_MODE_BRANCH : 0, "mode");
   mali_require(r, instr.uniform < GP_UNIFORMS, "there is no uniform %u", instr.uniform);
   mali_require(r, !instr.branches || instr.target < count, "there is no instruction %u to go to",
                instr.target);
   return instr;
}

static enum kind if_so(bool holds, enum kind kind)
{
   return holds ? kind : UNDEFINED;
}

static void follow_multipliers(struct checker *c, const struct gp_instr *instr, uint8_t *results)
{
   enum kind a0 = c->inputs[instr->mul_inputs[0]], b0 = c->inputs[instr->mul_inputs[1]];
   enum kind a1 = c->inputs[instr->mul_inputs[2]], b1 = c->inputs[instr->mul_inputs[3]];
   bool has_argument = b1 == NUMBER || b1 == FIXED_POWER;
   c->finishing = UNDEFINED;
   switch (instr->mul_op) {
   case GP_MUL: results[GP_MUL0] = if_so(a0 == NUMBER && b0 == NUMBER, NUMBER); break;
   case GP_START_FUNCTION:
      results[GP_MUL0] = if_so(a0 == b0 && (a0 == NUMBER || a0 == FIXED_POWER), SQUARE);
      break;
   case GP_FINISH_FUNCTION:
      if (a0 == a1 && b0 == SQUARE && has_argument)
         c->finishing = a0 == LOG_LOOKUP ? FIXED_LOG : if_so(a0 == LOOKUP, NUMBER);
      return;
   default: results[GP_MUL0] = if_so(a0 == NUMBER && b0 == NUMBER && a1 == NUMBER, NUMBER); return;
   }
   results[GP_MUL1] = if_so(a1 == NUMBER && b1 == NUMBER, NUMBER);
}

static void follow_units(struct checker *c, const struct gp_instr *instr, uint8_t *results)
{
   bool unary = instr->add_op == GP_FLOOR || instr->add_op == GP_SIGN;
   for (size_t i = 0; i < 2; i++) {
      results[GP_ADD0 + i] = if_so(c->inputs[instr->add_inputs[2 * i]] == NUMBER &&
                                      (unary || c->inputs[instr->add_inputs[2 * i + 1]] == NUMBER),
                                   NUMBER);
   }
   follow_multipliers(c, instr, results);

   enum gp_complex_op op = instr->complex_op;
   results[GP_COMPLEX] = if_so(op != GP_IDLE && c->inputs[instr->complex_input] ==
                                                   (op == GP_EXP2 ? FIXED_POWER : NUMBER),
                               op == GP_COMPLEX_MOV ? NUMBER
                               : op == GP_LOG2      ? LOG_LOOKUP
                                                    : LOOKUP);
   results[GP_PASS] =
      if_so(c->inputs[instr->pass_input] == (instr->pass_op == GP_AFTER_LOG2 ? FIXED_LOG : NUMBER),
            instr->pass_op == GP_BEFORE_EXP2 ? FIXED_POWER : NUMBER);
}

static void follow(struct checker *c, const struct gp_instr *instr, unsigned index)
{
   for (unsigned lane = 0; lane < 4; lane++) {
      c->inputs[GP_IN_PORT0 + lane] =
         if_so(instr->port0_is_attribute || index >= c->ready_at[instr->port0][lane], NUMBER);
      c->inputs[GP_IN_PORT1 + lane] = if_so(index >= c->ready_at[instr->port1][lane], NUMBER);
      c->inputs[GP_IN_UNIFORM + lane] = NUMBER;
   }
   c->inputs[GP_IN_ONE] = c->inputs[GP_IN_ZERO] = NUMBER;

   uint8_t results[GP_NO_UNIT] = { UNDEFINED }, finished = c->finishing;
   follow_units(c, instr, results);
   for (unsigned lane = 0; lane < 4; lane++) {
      const struct gp_store *store = &instr->stores[lane];
      if (store->unit == GP_NO_UNIT)
         continue;
      mali_require(&c->place, results[store->unit] == NUMBER,
                   "what is stored in lane %c is undefined, or was read too early", "xyzw"[lane]);
      if (!store->is_output)
         c->ready_at[store->index][lane] = c->all_ready_at = index + GP_STORE_DELAY;
   }
   if (instr->branches) {
      mali_require(&c->place, results[GP_PASS] == NUMBER, "the branch's condition is undefined");
      mali_require(&c->place, c->all_ready_at <= index + 1,
                   "a branch so soon after a store to a register is unproven");
   }

   GP_AGE(c->inputs, results);
   if (finished)
      c->inputs[GP_IN_OLD_MUL0] = finished;
}

bool gp_load_program(struct gp_program *program, const struct mali_reader *r, uint32_t address,
                     unsigned count)
{
   uint32_t code[GP_MAX_INSTRS][GP_INSTR_WORDS];
   if (!mali_require(r, count && count <= GP_MAX_INSTRS,
                     "a program of %u instructions; the limit is %u", count, GP_MAX_INSTRS) ||
       !mali_fetch(r, "the program", address, code, count * sizeof(*code)))
      return false;

   struct checker c = { { r->job, "vertex shader", address } };
   bool is_joint[GP_MAX_INSTRS + 1] = { false };
   *program = (struct gp_program){ c.place, .count = count };
   for (unsigned i = 0; i < count && mali_ok(r->job); i++) {
      c.place.word = i * GP_INSTR_WORDS;
      const struct gp_instr *instr = &program->instrs[i];
      program->instrs[i] = decode(&c.place, code[i], count);
      if (instr->branches)
         is_joint[instr->target] = is_joint[i + 1] = true;
      if (instr->port0_is_attribute) {
         program->attributes |= 1u << instr->port0;
         program->last_attribute_read = i;
      }
   }
   for (unsigned i = 0; i < count && mali_ok(r->job); i++) {
      c.place.word = i * GP_INSTR_WORDS;
      if (is_joint[i]) {
         memset(c.inputs, UNDEFINED, sizeof(c.inputs));
         c.finishing = UNDEFINED;
      }
      follow(&c, &program->instrs[i], i);
   }
   return mali_ok(r->job);
}
