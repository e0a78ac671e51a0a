/* The scalar half takes both its operands from one register, and operations can share the vector
 * half only if their sources do. Most instructions leave the scalar half idle, so a component that
 * is in the wrong place is copied there, after the event and for free. */
#include "freedreno_a2xx/compiler/scheduler.h"

/* A vacant lane that nothing has read after `since`, or -1. */
static int lane_idle_since(const struct a2xx_scheduler *s, unsigned reg, unsigned barred,
                           a2xx_moment since)
{
   gir_for_each_bit (lane, s->vacant[reg] & ~barred) {
      if (s->regs[reg].last_read[lane] <= since)
         return (int)lane;
   }
   return -1;
}

/* The selector that makes a fetch write what the copy must hold; else A2XX_SELECT_KEEP. */
static enum a2xx_select constant_selector(const struct v4_operand *operand, bool neg)
{
   if (operand->value->kind != V4_IMMEDIATE || !v4_is_literal(operand))
      return A2XX_SELECT_KEEP;
   float value =
      gir_bits_float(a2xx_origin_under(operand, gir_first_bit(operand->reads), neg).value);
   return value == 0 ? A2XX_SELECT_0 : value == 1 ? A2XX_SELECT_1 : A2XX_SELECT_KEEP;
}

static a2xx_moment written_at(const struct v4_operand *operand)
{
   const struct v4_op *writer = operand->value->kind == V4_TEMP
                                   ? operand->value->writers[gir_first_bit(operand->reads)]
                                   : NULL;
   return writer ? writer->moment : 0;
}

bool a2xx_plan_copy(const struct a2xx_scheduler *s, const struct v4_operand *operand,
                    const struct v4_operand *beside, struct a2xx_copy *copies, unsigned count)
{
   unsigned reg = beside->value->home.reg, barred = 0, idle = s->num_idle;
   if (!a2xx_might_copy(s, operand, beside) ||
       (beside->abs && (!operand->abs || operand->neg != beside->neg)))
      return false;
   for (unsigned i = 0; i < count; i++) {
      barred |= copies[i].reg == reg ? 1u << copies[i].lane : 0;
      idle -= !copies[i].lookup;
   }

   struct a2xx_row_fetch *lookup = s->regs[reg].lookup;
   int lane = -1;
   if (lookup && lookup->moment > s->block_start &&
       constant_selector(operand, beside->neg) != A2XX_SELECT_KEEP)
      lane = lane_idle_since(s, reg, barred, lookup->moment);
   if (lane < 0 && idle) {
      a2xx_moment moment = s->rows.items[s->idle_rows[--idle]].moment;
      lookup = NULL;
      if (written_at(operand) < moment)
         lane = lane_idle_since(s, reg, barred, moment);
   }
   copies[count] = (struct a2xx_copy){ lookup, reg, lane };
   return lane >= 0;
}

void a2xx_make_copy(struct a2xx_scheduler *s, struct v4_operand *operand,
                    const struct v4_operand *beside, const struct a2xx_copy *copy)
{
   struct v4_value *value = v4_new_value(s->program, V4_TEMP, 1);
   value->home = (struct v4_home){ copy->reg, v4_splat(copy->lane) };
   value->has_home = true;
   value->uses = 1;
   s->vacant[copy->reg] &= ~(1u << copy->lane);

   if (copy->lookup) {
      copy->lookup->fetch.select[copy->lane] = constant_selector(operand, beside->neg);
   } else {
      struct v4_op *move = v4_new_op(s->program, V4_ALU, GIR_OP_mov);
      move->dest = value;
      move->mask = move->num_srcs = 1;
      move->srcs[0] = *operand;
      move->srcs[0].neg = operand->neg != beside->neg;
      a2xx_spell_scalar(s, &s->rows.items[s->idle_rows[--s->num_idle]].alu, move);
      a2xx_consume(s, operand);
   }
   *operand = (struct v4_operand){ value, .reads = 1, .neg = beside->neg, .abs = beside->abs };
}
