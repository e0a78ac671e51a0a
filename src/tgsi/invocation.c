/* Translates what concerns an invocation as a whole: its end, what it emits, barriers, the clock,
 * and the other invocations of its subgroup. */
#include "tgsi/translator.h"

static struct gir_src effect(struct gir_builder *b, enum gir_intrinsic op,
                             const struct gir_src *src, struct gir_indices indices)
{
   return gir_build_intrinsic(b, op, 0, 0, src, &indices);
}

static struct gir_src any_is_negative(struct tgsi_translator *t, const struct tgsi_operand *source)
{
   struct gir_builder *b = &t->b;
   struct gir_src any = GIR_NO_SRC;
   unsigned tested = 0;
   for (unsigned channel = 0; channel < 4; channel++) {
      if (tested >> tgsi_swizzled(source, channel) & 1)
         continue;
      tested |= 1u << tgsi_swizzled(source, channel);
      struct gir_src value = tgsi_read_source(t, source, 1u << channel, GIR_FLOAT);
      struct gir_src negative = GIR_ALU(b, flt, value, gir_imm_float(b, 0));
      any = any.num_components ? GIR_ALU(b, ior, any, negative) : negative;
   }
   return any;
}

static struct gir_src vote(struct tgsi_translator *t, enum gir_intrinsic op,
                           const struct tgsi_operand *source)
{
   struct gir_src condition = tgsi_read_condition(t, source, 0x1);
   return gir_build_intrinsic(&t->b, op, 1, 1, &condition, NULL);
}

/* Both pairs of channels get the 64 bits. */
static struct gir_src two_words(struct gir_builder *b, enum gir_intrinsic op,
                                const struct gir_src *src, unsigned channels)
{
   struct gir_src words = gir_build_intrinsic(b, op, 2, 32, src, NULL);
   return gir_pick(gir_swizzle(words, GIR_SWIZZLE(0, 1, 0, 1), 4), channels);
}

static struct gir_src read_other(struct tgsi_translator *t, enum gir_intrinsic op,
                                 const struct tgsi_operand *dst)
{
   struct gir_src srcs[2] = { tgsi_read_source(t, &dst[1], dst->channels, GIR_INT) };
   if (op == GIR_INTRINSIC_read_invocation)
      srcs[1] = tgsi_read_source(t, &dst[2], 0x1, GIR_INT);
   return gir_build_intrinsic(&t->b, op, srcs[0].num_components, 32, srcs, NULL);
}

struct gir_src tgsi_translate_invocation(struct tgsi_translator *t,
                                         const struct tgsi_instruction *instr)
{
   const struct tgsi_operand *dst = tgsi_operands(t->program, instr),
                             *source = tgsi_sources(t->program, instr);
   struct gir_builder *b = &t->b;
   struct gir_indices indices = { 0 };
   struct gir_src condition;

   switch (instr->opcode) {
   case TGSI_OP_KILL: return effect(b, GIR_INTRINSIC_discard, NULL, indices);
   case TGSI_OP_KILL_IF:
      condition = any_is_negative(t, source);
      return effect(b, GIR_INTRINSIC_discard_if, &condition, indices);
   case TGSI_OP_DEMOTE: return effect(b, GIR_INTRINSIC_demote, NULL, indices);
   case TGSI_OP_EMIT:
   case TGSI_OP_ENDPRIM:
      indices.stream = tgsi_read_constant(t, source, GIR_MAX_STREAMS, "the stream");
      return effect(
         b, instr->opcode == TGSI_OP_EMIT ? GIR_INTRINSIC_emit_vertex : GIR_INTRINSIC_end_primitive,
         NULL, indices);
   case TGSI_OP_BARRIER: return effect(b, GIR_INTRINSIC_control_barrier, NULL, indices);
   case TGSI_OP_MEMBAR:
      indices.memory =
         tgsi_read_constant(t, source, 2 * GIR_MEMORY_WORKGROUP, "what a barrier orders");
      return effect(b, GIR_INTRINSIC_memory_barrier, NULL, indices);
   case TGSI_OP_VOTE_ANY: return vote(t, GIR_INTRINSIC_vote_any, source);
   case TGSI_OP_VOTE_ALL: return vote(t, GIR_INTRINSIC_vote_all, source);
   case TGSI_OP_VOTE_EQ: return vote(t, GIR_INTRINSIC_vote_ieq, source);
   case TGSI_OP_BALLOT:
      condition = tgsi_read_condition(t, source, 0x1);
      return two_words(b, GIR_INTRINSIC_ballot, &condition, dst->channels);
   case TGSI_OP_CLOCK: return two_words(b, GIR_INTRINSIC_shader_clock, NULL, dst->channels);
   case TGSI_OP_READ_FIRST: return read_other(t, GIR_INTRINSIC_read_first_invocation, dst);
   case TGSI_OP_READ_INVOC: return read_other(t, GIR_INTRINSIC_read_invocation, dst);
   default: return gir_build_intrinsic(b, GIR_INTRINSIC_is_helper_invocation, 1, 1, NULL, NULL);
   }
}
