/* Sorts the intrinsics by kind, and selects those that act on the invocation or its subgroup. */
#include "nir_to_tgsi/selector.h"
#include "tgsi/mapping.h"

/* NULL for what is no access to memory. */
static enum tgsi_file memory_file(enum gir_intrinsic op)
{
   switch (op) {
   case GIR_INTRINSIC_load_ubo: return TGSI_FILE_CONST;
   case GIR_INTRINSIC_load_ssbo:
   case GIR_INTRINSIC_store_ssbo:
   case GIR_INTRINSIC_ssbo_atomic:
   case GIR_INTRINSIC_ssbo_atomic_swap:
   case GIR_INTRINSIC_get_ssbo_size: return TGSI_FILE_BUFFER;
   case GIR_INTRINSIC_load_shared:
   case GIR_INTRINSIC_store_shared:
   case GIR_INTRINSIC_shared_atomic:
   case GIR_INTRINSIC_shared_atomic_swap: return TGSI_FILE_MEMORY;
   default:
      if (gir_has_index(op, GIR_INDEX_binding))
         return TGSI_FILE_HWATOMIC;
      return gir_has_index(op, GIR_INDEX_image_dim) ? TGSI_FILE_IMAGE : TGSI_FILE_NULL;
   }
}

/* The opcode that has the same sources, or an immediate for the intrinsic's index. Else NOP. */
static enum tgsi_opcode direct_opcode(enum gir_intrinsic op)
{
   switch (op) {
   case GIR_INTRINSIC_discard: return TGSI_OP_KILL;
   case GIR_INTRINSIC_demote: return TGSI_OP_DEMOTE;
   case GIR_INTRINSIC_is_helper_invocation: return TGSI_OP_READ_HELPER;
   case GIR_INTRINSIC_emit_vertex: return TGSI_OP_EMIT;
   case GIR_INTRINSIC_end_primitive: return TGSI_OP_ENDPRIM;
   case GIR_INTRINSIC_control_barrier: return TGSI_OP_BARRIER;
   case GIR_INTRINSIC_memory_barrier: return TGSI_OP_MEMBAR;
   case GIR_INTRINSIC_shader_clock: return TGSI_OP_CLOCK;
   case GIR_INTRINSIC_vote_any: return TGSI_OP_VOTE_ANY;
   case GIR_INTRINSIC_vote_all: return TGSI_OP_VOTE_ALL;
   case GIR_INTRINSIC_vote_ieq: return TGSI_OP_VOTE_EQ;
   case GIR_INTRINSIC_ballot: return TGSI_OP_BALLOT;
   case GIR_INTRINSIC_read_first_invocation: return TGSI_OP_READ_FIRST;
   case GIR_INTRINSIC_read_invocation: return TGSI_OP_READ_INVOC;
   default: return TGSI_OP_NOP;
   }
}

static bool select_direct(struct ntt_selector *s, enum tgsi_opcode opcode)
{
   const struct gir_instr *instr = ntt_instr(s);
   if (instr->num_components && s->code->options->only_floats)
      return ntt_fail(s, GALLITE_ERROR_UNSUPPORTED, "%s needs integers",
                      gir_intrinsic_infos[instr->op].name);

   struct tgsi_operand sources[TGSI_MAX_SRCS];
   for (unsigned i = 0; i < instr->num_srcs; i++)
      sources[i] = ntt_read(s, ntt_src(s, i));
   if (instr->num_words)
      sources[0] = ntt_constant(s, gir_words(s->impl, instr)[0]);

   if (instr->num_components)
      ntt_define_as(s, ntt_compute(s, opcode, NTT_FIXED, gir_mask(instr->num_components), sources));
   else
      ntt_emit(s, opcode, NTT_FIXED, sources);
   return true;
}

/* KILL_IF wants a negative float. */
static void discard_if(struct ntt_selector *s)
{
   struct ntt_condition condition =
      ntt_find_condition(s, ntt_src(s, 0), 1 << NTT_FLOAT_NEGATIVE, false);
   struct tgsi_operand source = ntt_read_scalar(s, condition.value);
   if (condition.test != NTT_FLOAT_NEGATIVE && s->code->options->only_floats) {
      source.modifiers = TGSI_NEGATE;
   } else if (condition.test != NTT_FLOAT_NEGATIVE) {
      struct tgsi_operand choices[3] = { source, ntt_constant(s, gir_float_bits(-1)) };
      choices[2] = ntt_constant(s, 0);
      source = ntt_compute(s, TGSI_OP_UCMP, NTT_LANEWISE, 0x1, choices);
   }
   ntt_emit(s, TGSI_OP_KILL_IF, NTT_FIXED, &source);
}

bool ntt_select_intrinsic(struct ntt_selector *s)
{
   enum gir_intrinsic op = ntt_instr(s)->op;
   if (op == GIR_INTRINSIC_discard_if) {
      discard_if(s);
      return true;
   }
   if (direct_opcode(op) != TGSI_OP_NOP)
      return select_direct(s, direct_opcode(op));
   if (memory_file(op) != TGSI_FILE_NULL)
      return ntt_select_memory(s, memory_file(op));

   for (unsigned semantic = 0; !ntt_instr(s)->num_words && semantic < TGSI_SEMANTIC_COUNT;
        semantic++) {
      if (tgsi_system_value(semantic) == op)
         return ntt_select_system_value(s, semantic);
   }
   return ntt_select_io(s);
}
