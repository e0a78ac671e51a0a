/* The five arithmetic units. */
#include "model/utgard/arith.h"
#include "model/utgard/machine.h"
#include "model/utgard/traffic.h"

#define EVEN_COLUMNS UINT64_C(0x5555555555555555)
#define EVEN_ROWS UINT64_C(0x3333333333333333)

struct pp_alu_step pp_prepare_alu(const struct pp_instr *instr, enum pp_unit unit)
{
   const struct pp_alu *alu = PP_ALU(instr, unit);
   struct pp_shape vector = pp_alu_shape(instr, unit);
   struct pp_alu_step step = { pp_alu_op(instr, unit), pp_lanes_used(instr, unit),
                               .written_lanes = pp_alu_written_lanes(instr, unit) };
   step.scalar_result = !vector.dest || step.op == PP_OP_SUM3 || step.op == PP_OP_SUM4;

   unsigned a = !alu->from_mul ? alu->a.reg : unit == PP_UNIT_VADD ? PP_REG_VMUL : PP_REG_SMUL;
   for (unsigned lane = 0; lane < 4; lane++) {
      step.a[lane] = 4 * a + pp_src_lane(alu->a, vector.a ? lane : 0);
      step.b[lane] = pp_op_infos[step.op].operands == 2
                        ? 4 * alu->b.reg + pp_src_lane(alu->b, vector.b ? lane : 0)
                        : step.a[lane];
   }
   return step;
}

struct operand {
   struct pp_row row;
   uint32_t keep, flip; /* the modifiers */
};

static struct operand operand_of(const struct pp_model *m, unsigned row, struct pp_src src)
{
   return (struct operand){ m->rows[row], UINT32_MAX >> src.abs, (uint32_t)src.neg << 31 };
}

static inline float4 fetch(struct operand operand, unsigned quad)
{
   return (float4)(((pp_bits)pp_quad_of(&operand.row, quad) & operand.keep) ^ operand.flip);
}

static GIR_ALWAYS_INLINE void lanewise(const struct pp_model *m, enum pp_op op, struct operand a,
                                       struct operand b, struct pp_row result)
{
   bool wide = m->draw->wide;
   pp_for_each_quad (q, m, result.varies)
      result.quads[q] = pp_compute(op, fetch(a, q), fetch(b, q), wide);
}

static void choose(struct pp_model *m, struct operand a, struct operand b, struct pp_row *result)
{
   const struct pp_row *condition = pp_register(m, PP_REG_SMUL);
   uint64_t chosen = 0;
   result->varies = ~0u;
   for (unsigned q = m->first; q < m->end; q++) {
      float4 value = pp_quad_of(condition, q);
      uint64_t odd = pp_threads_where((value != 0) & (value != 1), q);
      if ((odd &= m->active & ~condition->poison))
         pp_fault(m, PP_FAULT_CONDITION, "a select on %g is unproven; only 0 and 1 are",
                  value[__builtin_ctzll(odd) % 4]);
      chosen |= pp_threads_where(value != 0, q);
      result->quads[q] = float4_select(value != 0, fetch(a, q), fetch(b, q));
   }
   result->poison = condition->poison | (a.row.poison & chosen) | (b.row.poison & ~chosen);
}

/* The threads that are in the set, or whose neighbour along this axis is. */
static uint64_t with_neighbours(uint64_t threads, bool across)
{
   unsigned distance = across ? 1 : 2;
   uint64_t first = (threads | threads >> distance) & (across ? EVEN_COLUMNS : EVEN_ROWS);
   return first | first << distance;
}

/* A is taken from the right column or the even row, and B from across the quad. */
static void derive(struct pp_model *m, bool across, struct operand a, struct operand b,
                   struct pp_row *result)
{
   uint64_t alone = with_neighbours(~m->active, across) & m->active;
   if (alone)
      m->group->guesses |= PP_GUESS_DERIVATIVE;
   result->varies = ~0u;
   result->poison = with_neighbours(result->poison & m->active, across);
   for (unsigned q = m->first; q < m->end; q++) {
      float4 x = fetch(a, q), y = fetch(b, q);
      float4 sum = across ? (float4){ x[1], x[1], x[3], x[3] } + (float4){ y[0], y[0], y[2], y[2] }
                          : (float4){ x[0], x[1], x[0], x[1] } + (float4){ y[2], y[3], y[2], y[3] };
      result->quads[q] =
         float4_select(pp_condition_of(alone, q), float4_all(0), pp_round(sum, m->draw->wide));
   }
}

static void compute(struct pp_model *m, enum pp_op op, struct operand a, struct operand b,
                    struct pp_row *result)
{
   result->varies = a.row.varies | b.row.varies;
   result->poison = a.row.poison | b.row.poison;
   /* The commonest get a loop of their own. */
   switch (op) {
   case PP_OP_SEL: choose(m, a, b, result); break;
   case PP_OP_DFDX:
   case PP_OP_DFDY: derive(m, op == PP_OP_DFDX, a, b, result); break;
   case PP_OP_MOV: lanewise(m, PP_OP_MOV, a, b, *result); break;
   case PP_OP_MUL: lanewise(m, PP_OP_MUL, a, b, *result); break;
   case PP_OP_ADD: lanewise(m, PP_OP_ADD, a, b, *result); break;
   default: lanewise(m, op, a, b, *result); break;
   }
}

static void sum(struct pp_model *m, const struct pp_alu_step *step, struct pp_src src,
                struct pp_row *result)
{
   unsigned count = gir_count_bits(step->lanes);
   struct operand terms[4];
   *result = (struct pp_row){ result->quads };
   for (unsigned i = 0; i < 4; i++) {
      terms[i] = operand_of(m, step->a[i < count ? i : 0], src);
      result->varies |= terms[i].row.varies;
      result->poison |= terms[i].row.poison;
   }
   pp_for_each_quad (q, m, result->varies) {
      float4 lanes[] = { fetch(terms[0], q), fetch(terms[1], q), fetch(terms[2], q),
                         fetch(terms[3], q) };
      result->quads[q] = pp_sum(lanes, count, m->draw->wide);
   }
}

static void modify(const struct pp_model *m, enum pp_op op, enum pp_outmod outmod,
                   struct pp_row *result)
{
   if (m->draw->defects >> op & 1) {
      pp_for_each_quad (q, m, result->varies)
         result->quads[q] = pp_round(1 - result->quads[q], m->draw->wide);
   }
   if (outmod) {
      pp_for_each_quad (q, m, result->varies)
         result->quads[q] = pp_apply_outmod(outmod, result->quads[q]);
   }
}

void pp_run_alu(struct pp_model *m, enum pp_unit unit)
{
   const struct pp_alu *alu = PP_ALU(m->step->instr, unit);
   const struct pp_alu_step *step = &m->step->alus[unit - PP_UNIT_VMUL];
   struct pp_row *results = pp_register(m, unit == PP_UNIT_VMUL   ? PP_REG_VMUL
                                           : unit == PP_UNIT_SMUL ? PP_REG_SMUL
                                                                  : PP_REG_RESULT);
   gir_for_each_bit (lane, step->scalar_result ? 1 : step->lanes) {
      if (step->op == PP_OP_SUM3 || step->op == PP_OP_SUM4)
         sum(m, step, alu->a, results);
      else
         compute(m, step->op, operand_of(m, step->a[lane], alu->a),
                 operand_of(m, step->b[lane], alu->b), &results[lane]);
      modify(m, step->op, alu->outmod, &results[lane]);
   }
   /* Proven code never both writes a product and hands it to an adder. */
   gir_for_each_bit (lane, step->written_lanes)
      pp_move(m, &pp_register(m, alu->dest)[lane], &results[step->scalar_result ? 0 : lane]);
}
