/* Runs an ALU instruction: both halves read their operands, then both write. */
#include "model/a2xx/machine.h"

#include <math.h>

/* A source, and the lanes of it (after the swizzle) on which something depends. */
struct operand {
   struct a2xx_src src;
   enum a2xx_addressing addressing;
   unsigned lanes;
};

/* An index out of range may be that of a path not taken, so it only gives poison. */
static struct a2xx_value read_constant(struct a2xx_machine *m, const struct a2xx_thread *thread,
                                       struct operand operand)
{
   bool absolute = operand.addressing == A2XX_ABSOLUTE;
   int index = operand.src.index;
   if (operand.addressing == A2XX_BY_LOOP_INDEX && operand.lanes)
      index += a2xx_loop_index(m);
   else if (operand.addressing == A2XX_BY_ADDRESS_REGISTER)
      index = thread->address.defined ? index + (int)thread->address.value : -1;

   if (index < 0 || index >= (int)(absolute ? m->draw->store_count : m->draw->constant_count)) {
      if (operand.lanes && (absolute || operand.addressing == A2XX_IN_WINDOW))
         a2xx_fault(m, A2XX_FAULT_RANGE, "there is no constant %d", index);
      return A2XX_POISON;
   }
   struct a2xx_value value = { 0 };
   memcpy(value.lanes, (absolute ? m->draw->store : m->draw->constants)[index],
          sizeof(value.lanes));
   return value;
}

static struct a2xx_value read_operand(struct a2xx_machine *m, const struct a2xx_thread *thread,
                                      struct operand operand)
{
   struct a2xx_value value;
   if (operand.src.is_reg) {
      unsigned reg = a2xx_resolve_reg(m, operand.src.index, operand.src.relative && operand.lanes);
      value = thread->regs[reg];
      value.poison |= m->outstanding.written[reg];
   } else {
      value = read_constant(m, thread, operand);
   }

   value = a2xx_swizzle(&value, operand.src.swizzle);
   for (float *lane = value.lanes; lane < value.lanes + 4; lane++) {
      *lane = operand.src.abs ? fabsf(*lane) : *lane;
      *lane = operand.src.neg ? -*lane : *lane;
   }
   return value;
}

/* The vector half's three, then the scalar half's `a` and `b`. */
enum { OPERAND_A = 3, OPERAND_B, OPERAND_COUNT };

static void list_operands(const struct a2xx_alu *alu, struct operand operands[OPERAND_COUNT])
{
   for (unsigned i = 0; i < 3; i++) {
      unsigned lanes = a2xx_vector_operand_lanes(alu->vector.op, i, alu->vector.mask);
      operands[i] = (struct operand){ alu->src[i], a2xx_addressing_of(alu, i), lanes };
   }

   unsigned lanes = a2xx_scalar_works(alu) ? a2xx_scalar_operand_lanes(alu->scalar.op) : 0;
   operands[OPERAND_A] = operands[OPERAND_B] = operands[2];
   operands[OPERAND_A].lanes = lanes & ~1u;
   operands[OPERAND_B].lanes = lanes & 1;
   if (a2xx_is_const_form(alu->scalar.op)) {
      operands[OPERAND_A].src = a2xx_get_const_form(alu).constant;
      operands[OPERAND_B].src = a2xx_get_const_form(alu).reg;
   }
}

static void write_result(struct a2xx_machine *m, struct a2xx_thread *thread,
                         const struct a2xx_alu *alu, const struct a2xx_half *half,
                         struct a2xx_value value)
{
   if (!half->mask)
      return;
   for (unsigned lane = 0; half->clamp && lane < 4; lane++)
      value.lanes[lane] = value.lanes[lane] > 0 ? fminf(value.lanes[lane], 1) : 0;

   struct a2xx_invocation *invocation = thread->invocation;
   if (!alu->export) {
      a2xx_write(&thread->regs[a2xx_resolve_reg(m, half->dest, half->relative)], &value,
                 half->mask);
   } else if (half->dest == A2XX_EXPORT_POSITION) {
      a2xx_write(&invocation->position, &value, half->mask);
   } else if (half->dest == A2XX_EXPORT_POINT_SIZE) {
      a2xx_write(&invocation->point_size, &value, half->mask);
   } else if (half->dest == A2XX_EXPORT_ADDRESS) {
      thread->memory_address = value;
   } else if (half->dest != A2XX_EXPORT_DATA) {
      a2xx_write(&invocation->outputs[half->dest], &value, half->mask);
   } else if (thread->memory_address.poison) {
      a2xx_fault(m, A2XX_FAULT_POISON, "the address of a memory export is undefined");
   } else if (!m->draw->export_memory) {
      a2xx_fault(m, A2XX_FAULT_RANGE, "there is no memory to export to");
   } else {
      value.poison |= ~half->mask & 0xf;
      m->draw->export_memory(m->draw->data, thread - m->threads, &thread->memory_address, &value);
   }
}

static void apply_effect(struct a2xx_machine *m, struct a2xx_thread *thread,
                         enum a2xx_effect effect, struct a2xx_scalar value)
{
   switch (effect) {
   case A2XX_EFFECT_NONE: break;
   case A2XX_EFFECT_PREDICATE: thread->predicate = value; break;
   case A2XX_EFFECT_ADDRESS: thread->address = value; break;
   case A2XX_EFFECT_KILL:
      if (!value.defined && !thread->invocation->killed)
         a2xx_fault(m, A2XX_FAULT_POISON, "a kill depends on an undefined value");
      thread->invocation->killed |= value.value != 0;
      break;
   }
}

/* A half of all zeros is filler, and what it leaves as the previous scalar is no use to anyone. */
static struct a2xx_result compute_scalar(struct a2xx_machine *m, const struct a2xx_thread *thread,
                                         const struct a2xx_alu *alu,
                                         const struct operand operands[OPERAND_COUNT])
{
   if (!alu->scalar.op && !alu->scalar.mask)
      return (struct a2xx_result){ A2XX_POISON };

   struct a2xx_value value = read_operand(m, thread, operands[OPERAND_A]);
   if (a2xx_is_const_form(alu->scalar.op)) {
      struct a2xx_value reg = read_operand(m, thread, operands[OPERAND_B]);
      a2xx_write(&value, &reg, 1);
   }
   return a2xx_compute_scalar(alu->scalar.op, &value, thread->previous);
}

static void run_thread(struct a2xx_machine *m, struct a2xx_thread *thread,
                       const struct a2xx_alu *alu, const struct operand operands[OPERAND_COUNT])
{
   struct a2xx_result scalar = compute_scalar(m, thread, alu, operands);
   if (a2xx_vector_works(alu)) {
      struct a2xx_value values[3];
      for (unsigned i = 0; i < 3; i++)
         values[i] = operands[i].lanes ? read_operand(m, thread, operands[i]) : A2XX_POISON;
      struct a2xx_result vector = a2xx_compute_vector(alu->vector.op, alu->vector.mask, values);
      write_result(m, thread, alu, &alu->vector, vector.value);
      apply_effect(m, thread, a2xx_vector_ops[alu->vector.op].effect, vector.effect);
   }
   write_result(m, thread, alu, &alu->scalar, scalar.value);
   apply_effect(m, thread, a2xx_scalar_ops[alu->scalar.op].effect, scalar.effect);
   thread->previous = (struct a2xx_scalar){ scalar.value.lanes[0], !scalar.value.poison };
}

static void check_dest(struct a2xx_machine *m, const struct a2xx_half *half)
{
   if (half->mask)
      a2xx_check_write(m, a2xx_resolve_reg(m, half->dest, half->relative), half->mask, NULL);
}

void a2xx_run_alu(struct a2xx_machine *m, const struct a2xx_alu *alu)
{
   struct operand operands[OPERAND_COUNT];
   list_operands(alu, operands);
   for (const struct operand *o = operands; o < operands + OPERAND_COUNT; o++) {
      if (o->src.is_reg && o->lanes)
         a2xx_check_read(m, a2xx_resolve_reg(m, o->src.index, o->src.relative),
                         a2xx_source_lanes(o->src.swizzle, o->lanes));
   }
   if (!alu->export) {
      check_dest(m, &alu->vector);
      check_dest(m, &alu->scalar);
   }

   unsigned active =
      alu->predicate ? a2xx_threads_where(m, alu->predicate == A2XX_IF_P) : m->present;
   gir_for_each_bit (t, active)
      run_thread(m, &m->threads[t], alu, operands);
   m->set_latches = 0;
}
