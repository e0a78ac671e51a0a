/* Interprets a program that gp_load_program() has accepted, so no delay is left to model. A
 * function's lookup gives the whole result, and its other steps only pass that on. */
#include "model/utgard/gp/program.h"

#include <float.h>
#include <math.h>

static float flushed(float value)
{
   return fabsf(value) < FLT_MIN ? copysignf(0, value) : value;
}

static float add(enum gp_add_op op, float a, float b)
{
   switch (op) {
   case GP_ADD: return flushed(a + b);
   case GP_FLOOR: return floorf(a);
   case GP_SIGN: return (float)((a > 0) - (a < 0));
   case GP_GE: return (float)(a >= b);
   case GP_LT: return (float)(a < b);
   case GP_MIN: return a < b ? a : b;
   default: return a > b ? a : b;
   }
}

static float look_up(enum gp_complex_op op, float x)
{
   switch (op) {
   case GP_EXP2: return (float)exp2((double)x);
   case GP_LOG2: return (float)log2((double)x);
   case GP_RSQRT: return (float)(1 / sqrt((double)x));
   case GP_RCP: return 1 / x;
   default: return x;
   }
}

static float negated_if(bool negate, float value)
{
   return gir_bits_float(gir_float_bits(value) ^ (uint32_t)negate << 31);
}

static void compute(const struct gp_instr *instr, const float *in, float *results)
{
   for (size_t i = 0; i < 2; i++) {
      const uint8_t *terms = &instr->add_inputs[2 * i], *factors = &instr->mul_inputs[2 * i];
      results[GP_ADD0 + i] = add(instr->add_op, negated_if(instr->add_negate[2 * i], in[terms[0]]),
                                 negated_if(instr->add_negate[2 * i + 1], in[terms[1]]));
      results[GP_MUL0 + i] =
         negated_if(instr->mul_negate[i], flushed(in[factors[0]] * in[factors[1]]));
   }
   if (instr->mul_op == GP_FINISH_FUNCTION)
      results[GP_MUL0] = in[instr->mul_inputs[0]];
   if (instr->mul_op == GP_SELECT)
      results[GP_MUL0] = in[instr->mul_inputs[in[instr->mul_inputs[1]] != 0 ? 2 : 0]];
   results[GP_PASS] = in[instr->pass_input];
   results[GP_COMPLEX] = look_up(instr->complex_op, in[instr->complex_input]);
}

uint32_t gp_run_program(const struct gp_program *program, const float (*uniforms)[4],
                        struct gp_vertex *vertex)
{
   float registers[GP_REGISTERS][4] = { 0 }, in[GP_SOURCE_COUNT] = { [GP_IN_ONE] = 1 };
   uint32_t executed = 0;
   for (unsigned next = 0; next < program->count; executed++) {
      if (executed == GP_STEP_LIMIT) {
         mali_fault(MALI_AT(&program->place, MALI_WORD(next * GP_INSTR_WORDS)),
                    "still running after %u instructions", executed);
         return 0;
      }
      const struct gp_instr *instr = &program->instrs[next];
      memcpy(&in[GP_IN_PORT0],
             (instr->port0_is_attribute ? vertex->attributes : registers)[instr->port0],
             sizeof(float[4]));
      memcpy(&in[GP_IN_PORT1], registers[instr->port1], sizeof(float[4]));
      memcpy(&in[GP_IN_UNIFORM], uniforms[instr->uniform], sizeof(float[4]));

      float results[GP_NO_UNIT];
      compute(instr, in, results);
      for (unsigned lane = 0; lane < 4; lane++) {
         struct gp_store store = instr->stores[lane];
         if (store.unit != GP_NO_UNIT)
            (store.is_output ? vertex->outputs : registers)[store.index][lane] =
               results[store.unit];
      }
      GP_AGE(in, results);
      next = instr->branches && results[GP_PASS] != 0 ? instr->target : next + 1;
   }
   return executed;
}
