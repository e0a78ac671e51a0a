/* The five arithmetic units. A scalar is carried in all four lanes, so one path serves them all. */
#include "model/utgard/arith.h"
#include "model/utgard/machine.h"

#define ALU_INDEX(unit) ((unit)-PP_UNIT_VMUL)

static struct pp_value operand(const struct pp_value *value, struct pp_src src, bool vector)
{
   if (!vector)
      src.swizzle *= 0x55;
   struct pp_value result = pp_swizzle(value, src);
   for (unsigned i = 0; i < 4; i++) {
      float lane = src.abs ? fabsf(result.lanes[i]) : result.lanes[i];
      result.lanes[i] = src.neg ? -lane : lane;
   }
   return result;
}

static struct pp_value splat(float value, bool poison)
{
   return (struct pp_value){ { value, value, value, value }, poison ? 0xf : 0 };
}

static struct pp_value lanewise(enum pp_op op, const struct pp_value *a, const struct pp_value *b,
                                bool vector, bool wide)
{
   unsigned poison = a->poison | b->poison;
   if (!vector)
      return splat(pp_compute(op, a->lanes[0], b->lanes[0], wide), poison & 1);

   struct pp_value result = { .poison = poison };
   for (unsigned i = 0; i < 4; i++)
      result.lanes[i] = pp_compute(op, a->lanes[i], b->lanes[i], wide);
   return result;
}

static struct pp_value choose(struct pp_machine *m, const struct pp_thread *thread,
                              const struct pp_value *a, const struct pp_value *b)
{
   const struct pp_value *condition = &thread->results[ALU_INDEX(PP_UNIT_SMUL)];
   if (condition->poison)
      return PP_POISON;
   if (condition->lanes[0] != 0 && condition->lanes[0] != 1)
      pp_fault(m, PP_FAULT_CONDITION, "a select on %g is unproven; only 0 and 1 are",
               condition->lanes[0]);
   return condition->lanes[0] != 0 ? *a : *b;
}

/* `a` and `b` hold every active thread's operands. */
static struct pp_value compute(struct pp_machine *m, unsigned alu, unsigned t,
                               const struct pp_value *a, const struct pp_value *b)
{
   enum pp_op op = m->step->ops[alu];
   bool wide = m->draw->wide, vector = m->step->shapes[alu].dest;
   switch (op) {
   case PP_OP_SEL: return choose(m, &m->threads[t], &a[t], &b[t]);
   case PP_OP_SUM3:
   case PP_OP_SUM4: {
      unsigned count = op == PP_OP_SUM3 ? 3 : 4;
      return splat(pp_sum(a[t].lanes, count, wide), a[t].poison & gir_mask(count));
   }
   case PP_OP_DFDX:
   case PP_OP_DFDY: {
      /* A is taken from the right column or the even row, and B from across the quad. */
      unsigned from_a = op == PP_OP_DFDX ? t | 1 : t & 1;
      unsigned from_b = op == PP_OP_DFDX ? t & 2 : t | 2;
      if (m->active >> from_a & m->active >> from_b & 1)
         return lanewise(PP_OP_ADD, &a[from_a], &b[from_b], vector, wide);
      m->quad->guesses |= PP_GUESS_DERIVATIVE;
      return (struct pp_value){ .poison = a[t].poison };
   }
   default: return lanewise(op, &a[t], &b[t], vector, wide);
   }
}

void pp_run_alu(struct pp_machine *m, enum pp_unit unit)
{
   unsigned index = ALU_INDEX(unit);
   const struct pp_alu *alu = PP_ALU(m->step->instr, unit);
   struct pp_shape vector = m->step->shapes[index];
   unsigned product = ALU_INDEX(unit == PP_UNIT_VADD ? PP_UNIT_VMUL : PP_UNIT_SMUL);

   struct pp_value a[PP_QUAD_THREADS] = { 0 }, b[PP_QUAD_THREADS] = { 0 };
   gir_for_each_bit (t, m->active) {
      const struct pp_thread *thread = &m->threads[t];
      a[t] = operand(alu->from_mul ? &thread->results[product] : &thread->regs[alu->a.reg], alu->a,
                     vector.a);
      if (pp_op_infos[m->step->ops[index]].operands == 2)
         b[t] = operand(&thread->regs[alu->b.reg], alu->b, vector.b);
   }

   gir_for_each_bit (t, m->active) {
      struct pp_thread *thread = &m->threads[t];
      struct pp_value *result = &thread->results[index];
      *result = compute(m, index, t, a, b);
      for (unsigned i = 0; i < 4; i++)
         result->lanes[i] = pp_apply_outmod(alu->outmod, result->lanes[i]);
      pp_write(&thread->regs[alu->dest], result, m->step->written_lanes[index]);
   }
}
