/* Runs an ALU instruction: both halves read their operands, then both write. */
#include "model/a2xx/machine.h"

/* A source's lanes after its swizzle and modifiers. A plain register is read where it is. */
struct sources {
   const struct a2xx_lane *lanes[4 * A2XX_OPERAND_COUNT];
   struct a2xx_lane storage[4 * A2XX_OPERAND_COUNT];
};

static bool is_named(const struct a2xx_op_info *op, const char *name)
{
   return name && op->name && !strcmp(op->name, name);
}

void a2xx_prepare_alu(struct a2xx_step *step, const char *defect)
{
   const struct a2xx_alu *alu = &step->alu;
   step->vector_is_wrong = is_named(&a2xx_vector_ops[alu->vector.op], defect);
   step->scalar_is_wrong = is_named(&a2xx_scalar_ops[alu->scalar.op], defect);

   struct a2xx_operand *operands = step->operands;
   for (unsigned i = 0; i < 3; i++) {
      unsigned lanes = a2xx_vector_operand_lanes(alu->vector.op, i, alu->vector.mask);
      operands[i] = (struct a2xx_operand){ alu->src[i], a2xx_addressing_of(alu, i), lanes };
   }

   unsigned lanes = a2xx_scalar_operand_lanes(alu->scalar.op);
   operands[A2XX_OPERAND_A] = operands[A2XX_OPERAND_B] = operands[2];
   operands[A2XX_OPERAND_A].lanes = lanes & ~1u;
   operands[A2XX_OPERAND_B].lanes = lanes & 1;
   if (a2xx_is_const_form(alu->scalar.op)) {
      operands[A2XX_OPERAND_A].src = a2xx_get_const_form(alu).constant;
      operands[A2XX_OPERAND_B].src = a2xx_get_const_form(alu).reg;
   }
   for (struct a2xx_operand *o = operands; o < operands + A2XX_OPERAND_COUNT; o++)
      o->source_lanes = a2xx_source_lanes(o->src.swizzle, o->lanes);
}

/* An index out of range may be that of a path not taken, so it only gives poison. */
static void gather_constant(const struct a2xx_machine *m, struct a2xx_src src, unsigned lane,
                            struct a2xx_lane *out)
{
   out->poison = m->address.poison;
   for (unsigned t = 0; t < m->quads * A2XX_THREADS; t++) {
      unsigned index = src.index + (int)a2xx_thread_value(&m->address, t);
      bool exists = index < m->draw->constant_count;
      a2xx_set_thread_value(out, t, exists ? m->draw->constants[index][lane] : 0);
      out->poison |= (a2xx_threads)!exists << t;
   }
   for (unsigned q = 0; q < m->quads; q++)
      out->quads[q] = a2xx_flush(src.neg ? -out->quads[q] : out->quads[q]);
}

/* `strict` is false for an idle scalar half, which may name anything. */
static void read_constant(struct a2xx_machine *m, const struct a2xx_operand *operand, unsigned lane,
                          bool strict, struct a2xx_lane *out)
{
   if (operand->addressing == A2XX_BY_ADDRESS_REGISTER) {
      gather_constant(m, operand->src, lane, out);
      return;
   }
   bool absolute = operand->addressing == A2XX_ABSOLUTE;
   bool by_loop = operand->addressing == A2XX_BY_LOOP_INDEX;
   unsigned index = operand->src.index + (by_loop && strict ? a2xx_loop_index(m) : 0);
   bool exists = index < (absolute ? m->draw->store_count : m->draw->constant_count);
   if (!exists && !by_loop && strict)
      a2xx_fault(m, A2XX_FAULT_RANGE, "there is no constant %u", index);

   float value = exists ? (absolute ? m->draw->store : m->draw->constants)[index][lane] : 0;
   float4 all = a2xx_flush(float4_all(operand->src.neg ? -value : value));
   out->poison = exists ? 0 : A2XX_ALL_THREADS;
   for (unsigned q = 0, quads = m->quads; q < quads; q++)
      out->quads[q] = all;
}

static const struct a2xx_lane *modify(const struct a2xx_machine *m, struct a2xx_src src,
                                      const struct a2xx_lane *lane, struct a2xx_lane *out)
{
   int32_t keep = src.abs ? INT32_MAX : -1, flip = src.neg ? INT32_MIN : 0;
   out->poison = lane->poison;
   for (unsigned q = 0, quads = m->quads; q < quads; q++)
      out->quads[q] = (float4)(((int4)lane->quads[q] & keep) ^ flip);
   return out;
}

static void read_operand(struct a2xx_machine *m, const struct a2xx_step *step, unsigned index,
                         struct sources *sources)
{
   static const struct a2xx_lane poison = { .poison = A2XX_ALL_THREADS };
   const struct a2xx_operand *operand = &step->operands[index];
   struct a2xx_src src = operand->src;
   bool strict = index < A2XX_OPERAND_A || a2xx_scalar_works(&step->alu);
   unsigned reg = src.is_reg ? a2xx_resolve_reg(m, src.index, src.relative && strict) : 0;
   if (src.is_reg && strict)
      a2xx_check_read(m, reg, operand->source_lanes);

   gir_for_each_bit (i, operand->lanes) {
      unsigned lane = a2xx_swizzle_lane(src.swizzle, i);
      const struct a2xx_lane *value = &m->wave->regs[reg].lanes[lane];
      struct a2xx_lane *storage = &sources->storage[4 * index + i];
      if (!src.is_reg) {
         read_constant(m, operand, lane, strict, storage);
         value = storage;
      } else if (reg >= m->shader->register_count || m->outstanding.written[reg] >> lane & 1) {
         value = &poison;
      } else if (src.abs || src.neg) {
         value = modify(m, src, value, storage);
      }
      sources->lanes[4 * index + i] = value;
   }
}

static void export_memory(struct a2xx_machine *m, const struct a2xx_vector *data,
                          a2xx_threads active)
{
   for (unsigned t = 0; t < m->wave->thread_count; t++) {
      if (!(active >> t & 1))
         continue;
      struct a2xx_value address = a2xx_value_of(&m->memory_address, t);
      struct a2xx_value value = a2xx_value_of(data, t);
      if (address.poison)
         a2xx_fault(m, A2XX_FAULT_POISON, "the address of a memory export is undefined");
      else if (!m->draw->export_memory)
         a2xx_fault(m, A2XX_FAULT_RANGE, "there is no memory to export to");
      else
         m->draw->export_memory(m->draw->data, t, &address, &value);
   }
}

static void write_lanes(const struct a2xx_machine *m, const struct a2xx_half *half,
                        const struct a2xx_result *result, a2xx_threads active,
                        struct a2xx_vector *dest)
{
   gir_for_each_bit (i, half->mask) {
      const struct a2xx_lane *value = result->lanes[i];
      struct a2xx_lane clamped;
      if (half->clamp) {
         for (unsigned q = 0; q < m->quads; q++)
            clamped.quads[q] = float4_saturate(value->quads[q]);
         clamped.poison = value->poison;
         value = &clamped;
      }
      a2xx_write(m, &dest->lanes[i], value, active);
   }
}

static void write_result(struct a2xx_machine *m, const struct a2xx_alu *alu,
                         const struct a2xx_half *half, const struct a2xx_result *result,
                         a2xx_threads active)
{
   struct a2xx_wave *wave = m->wave;
   if (!alu->export) {
      unsigned reg = a2xx_resolve_reg(m, half->dest, half->relative);
      a2xx_check_write(m, reg, half->mask, NULL);
      write_lanes(m, half, result, active, &wave->regs[reg]);
   } else if (half->dest == A2XX_EXPORT_DATA) {
      struct a2xx_vector data = { 0 };
      a2xx_poison_vector(&data);
      write_lanes(m, half, result, active, &data);
      export_memory(m, &data, active);
   } else {
      write_lanes(m, half, result, active,
                  half->dest == A2XX_EXPORT_POSITION     ? &wave->position
                  : half->dest == A2XX_EXPORT_POINT_SIZE ? &wave->point_size
                  : half->dest == A2XX_EXPORT_ADDRESS    ? &m->memory_address
                                                         : &wave->outputs[half->dest]);
   }
}

static a2xx_threads nonzero(const struct a2xx_machine *m, const struct a2xx_lane *lane)
{
   a2xx_threads threads = 0;
   for (unsigned q = 0; q < m->quads; q++)
      threads |= a2xx_quad_threads(lane->quads[q] != 0, q);
   return threads;
}

static void apply_effect(struct a2xx_machine *m, enum a2xx_effect effect,
                         const struct a2xx_result *result, a2xx_threads active)
{
   switch (effect) {
   case A2XX_EFFECT_NONE: break;
   case A2XX_EFFECT_ADDRESS: a2xx_write(m, &m->address, result->effect, active); break;
   case A2XX_EFFECT_PREDICATE:
      m->predicate = (m->predicate & ~active) | (~nonzero(m, result->effect) & active);
      m->no_predicate = (m->no_predicate & ~active) | (result->effect->poison & active);
      break;
   case A2XX_EFFECT_KILL:
      if (result->effect->poison & active & ~m->wave->killed)
         a2xx_fault(m, A2XX_FAULT_POISON, "a kill depends on an undefined value");
      m->wave->killed |= nonzero(m, result->effect) & active;
      break;
   }
}

static void spoil(const struct a2xx_machine *m, unsigned mask, struct a2xx_result *result)
{
   gir_for_each_bit (i, mask) {
      struct a2xx_lane *lane = &result->storage[result->lanes[i] - result->storage];
      for (unsigned q = 0; q < m->quads; q++)
         lane->quads[q] = lane->quads[q] * 0.5f + 0.125f;
   }
}

void a2xx_run_alu(struct a2xx_machine *m, const struct a2xx_step *step)
{
   /* A half of all zeros is filler, and the previous scalar that it leaves is no use to anyone. */
   const struct a2xx_alu *alu = &step->alu;
   bool has_vector = a2xx_vector_works(alu), has_scalar = alu->scalar.op || alu->scalar.mask;
   struct sources sources;
   for (unsigned i = 0; i < (has_scalar ? A2XX_OPERAND_COUNT : A2XX_OPERAND_A); i++) {
      if (step->operands[i].lanes)
         read_operand(m, step, i, &sources);
   }

   struct a2xx_result vector, scalar;
   if (has_vector)
      a2xx_compute_vector(alu->vector.op, alu->vector.mask, m->quads, sources.lanes, &vector);
   if (has_scalar)
      a2xx_compute_scalar(alu->scalar.op, m->quads, sources.lanes[4 * A2XX_OPERAND_A + 3],
                          sources.lanes[4 * A2XX_OPERAND_B], &m->previous, &scalar);
   if (step->vector_is_wrong)
      spoil(m, alu->vector.mask, &vector);
   if (step->scalar_is_wrong)
      spoil(m, alu->scalar.mask, &scalar);

   a2xx_threads active =
      alu->predicate ? a2xx_threads_where(m, alu->predicate == A2XX_IF_P) : m->present;
   if (alu->vector.mask)
      write_result(m, alu, &alu->vector, &vector, active);
   if (alu->scalar.mask)
      write_result(m, alu, &alu->scalar, &scalar, active);
   apply_effect(m, a2xx_vector_ops[alu->vector.op].effect, &vector, active);
   apply_effect(m, a2xx_scalar_ops[alu->scalar.op].effect, &scalar, active);
   if (has_scalar)
      a2xx_write(m, &m->previous, scalar.lanes[0], active);
   else
      m->previous.poison |= active;
   m->set_latches = 0;
}
