/* Reads what concerns an invocation as a whole, or the others of its group: barriers, emits,
 * demotion, votes and ballots. A subgroup has at most 64 invocations. */
#include "ir/bytes.h"
#include "spirv/reader.h"

static struct gir_src emit(struct gir_builder *b, enum gir_intrinsic op, struct gir_src first,
                           struct gir_src second)
{
   char shape = gir_intrinsic_infos[op].result;
   unsigned length = shape == GIR_SHAPE_NONE    ? 0
                     : shape == GIR_SHAPE_BOOL  ? 1
                     : shape == GIR_SHAPE_WORDS ? first.num_components
                                                : gir_shape_words(shape);
   unsigned bit_size = shape == GIR_SHAPE_BOOL ? 1 : length ? 32 : 0;
   return gir_build_intrinsic(b, op, length, bit_size, (struct gir_src[]){ first, second }, NULL);
}

static struct gir_src emit_alone(struct gir_builder *b, enum gir_intrinsic op)
{
   return emit(b, op, GIR_NO_SRC, GIR_NO_SRC);
}

/* ---- Barriers and emits ---- */

static void emit_memory_barrier(struct spirv_reader *r, uint32_t scope_word)
{
   static const struct {
      uint16_t semantics, memory;
   } kinds[] = {
      { SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsCrossWorkgroupMemoryMask,
        GIR_MEMORY_SSBO },
      { SpvMemorySemanticsAtomicCounterMemoryMask, GIR_MEMORY_COUNTER },
      { SpvMemorySemanticsImageMemoryMask, GIR_MEMORY_IMAGE },
      { SpvMemorySemanticsWorkgroupMemoryMask, GIR_MEMORY_SHARED },
   };
   uint64_t scope = spirv_constant_at(r, scope_word);
   uint64_t semantics = spirv_constant_at(r, scope_word + 1);
   struct gir_indices indices = { 0 };
   for (size_t i = 0; i < GIR_COUNT_OF(kinds); i++)
      indices.memory |= semantics & kinds[i].semantics ? kinds[i].memory : 0;
   if (!indices.memory || scope == SpvScopeInvocation)
      return;

   if (r->shader->stage == GIR_STAGE_COMPUTE &&
       (scope == SpvScopeWorkgroup || scope == SpvScopeSubgroup))
      indices.memory |= GIR_MEMORY_WORKGROUP;
   gir_build_intrinsic(r->b, GIR_INTRINSIC_memory_barrier, 0, 0, NULL, &indices);
}

void spirv_order_memory(struct spirv_reader *r, uint32_t scope_word, unsigned side)
{
   side |= SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsSequentiallyConsistentMask;
   if (spirv_constant_at(r, scope_word + 1) & side)
      emit_memory_barrier(r, scope_word);
}

/* A subgroup goes in step, so only a wider scope needs to wait. */
static void read_control_barrier(struct spirv_reader *r)
{
   emit_memory_barrier(r, 2);
   if (spirv_constant_at(r, 1) == SpvScopeSubgroup)
      return;
   spirv_expect_stages(r, 1 << GIR_STAGE_TESS_CTRL | 1 << GIR_STAGE_COMPUTE, "barrier");
   emit_alone(r->b, GIR_INTRINSIC_control_barrier);
}

static void read_emit(struct spirv_reader *r, enum gir_intrinsic op)
{
   spirv_expect_stages(r, 1 << GIR_STAGE_GEOMETRY, "primitives to emit");
   uint64_t stream = r->length > 1 ? spirv_constant_at(r, 1) : 0;
   spirv_limit(r, "streams", stream + 1ull, GIR_MAX_STREAMS);
   gir_build_intrinsic(r->b, op, 0, 0, NULL,
                       &(struct gir_indices){ .stream = stream % GIR_MAX_STREAMS });
}

/* ---- Subgroups ---- */

/* `from` is GIR_NO_SRC for the first invocation. */
static struct gir_src read_other(struct gir_builder *b, struct gir_src value, struct gir_src from)
{
   if (value.bit_size == 32 && value.num_components <= GIR_MAX_SWIZZLE)
      return emit(b,
                  from.num_components ? GIR_INTRINSIC_read_invocation
                                      : GIR_INTRINSIC_read_first_invocation,
                  value, from);

   struct gir_src lanes[GIR_MAX_COMPONENTS];
   for (unsigned i = 0; i < value.num_components; i++) {
      struct gir_src lane = gir_channel(value, i);
      if (value.bit_size == 1) {
         lane = read_other(b, GIR_ALU(b, b2i, lane), from);
         lanes[i] = GIR_ALU(b, ine, lane, gir_imm_int(b, 0));
      } else if (value.bit_size == 64) {
         lanes[i] = gir_bitcast(b, read_other(b, gir_bitcast(b, lane, 32), from), 64);
      } else {
         lane = read_other(b, spirv_resize(b, GIR_OP_u2u, 32, lane), from);
         lanes[i] = spirv_resize(b, GIR_OP_u2u, value.bit_size, lane);
      }
   }
   return gir_vec(b, lanes, value.num_components);
}

static struct gir_src vote(struct spirv_reader *r, enum gir_intrinsic op, uint32_t word)
{
   return emit(r->b, op, spirv_src_at(r, word, GIR_BOOL, 1), GIR_NO_SRC);
}

static struct gir_src all_equal(struct spirv_reader *r, uint32_t word)
{
   const struct spirv_type *type = spirv_value_at(r, word)->type;
   struct gir_src own = spirv_src_at(r, word, GIR_ANY, 0);
   if (type->scalar == GIR_BOOL && type->length == 1)
      return vote(r, GIR_INTRINSIC_vote_ieq, word);

   struct gir_src pair[] = { own, read_other(r->b, own, GIR_NO_SRC) };
   r->b->alu_flags |= GIR_EXACT;
   struct gir_src equal =
      gir_build_alu(r->b, type->scalar == GIR_FLOAT ? GIR_OP_feq : GIR_OP_ieq, 1, pair);
   return emit(r->b, GIR_INTRINSIC_vote_all, spirv_reduce(r->b, GIR_OP_iand, equal), GIR_NO_SRC);
}

static struct gir_src ballot(struct spirv_reader *r, uint32_t word)
{
   struct gir_src mask = vote(r, GIR_INTRINSIC_ballot, word), zero = gir_imm_int(r->b, 0);
   return gir_vec(r->b,
                  (struct gir_src[]){ gir_channel(mask, 0), gir_channel(mask, 1), zero, zero }, 4);
}

static struct gir_src ballot_at(struct spirv_reader *r, uint32_t word)
{
   return gir_trim(spirv_words_at(r, word, GIR_INT, 4), 2);
}

static struct gir_src has_bit(struct gir_builder *b, struct gir_src mask, struct gir_src bit)
{
   struct gir_src is_high = GIR_ALU(b, uge, bit, gir_imm_int(b, 32));
   struct gir_src word = GIR_ALU(b, bcsel, is_high, gir_channel(mask, 1), gir_channel(mask, 0));
   word = GIR_ALU(b, ushr, word, bit);
   word = GIR_ALU(b, iand, word, gir_imm_int(b, 1));
   return GIR_ALU(b, ine, word, gir_imm_int(b, 0));
}

/* Only the bits of invocations that exist. */
static struct gir_src within_subgroup(struct gir_builder *b, struct gir_src mask)
{
   struct gir_src below = emit_alone(b, GIR_INTRINSIC_load_subgroup_lt_mask);
   struct gir_src all = GIR_ALU(b, ior, below, emit_alone(b, GIR_INTRINSIC_load_subgroup_ge_mask));
   return GIR_ALU(b, iand, mask, all);
}

static struct gir_src count_ballot(struct spirv_reader *r)
{
   struct gir_builder *b = r->b;
   struct gir_src mask = ballot_at(r, 5);
   uint32_t operation = spirv_word(r, 4);
   if (operation == SpvGroupOperationReduce)
      mask = within_subgroup(b, mask);
   else
      mask = GIR_ALU(b, iand, mask,
                     emit_alone(b, operation == SpvGroupOperationInclusiveScan
                                      ? GIR_INTRINSIC_load_subgroup_le_mask
                                      : GIR_INTRINSIC_load_subgroup_lt_mask));
   return spirv_reduce(b, GIR_OP_iadd, GIR_ALU(b, bit_count, mask));
}

static struct gir_src find_in_ballot(struct spirv_reader *r, enum gir_op op)
{
   struct gir_builder *b = r->b;
   struct gir_src mask = within_subgroup(b, ballot_at(r, 4));
   struct gir_src found = gir_build_alu(b, op, 32, &mask);
   struct gir_src high = GIR_ALU(b, ior, gir_channel(found, 1), gir_imm_int(b, 32));

   /* A word with no bit gives -1, which loses either way. */
   return gir_build_alu(b, op == GIR_OP_find_lsb ? GIR_OP_umin : GIR_OP_imax, 32,
                        (struct gir_src[]){ gir_channel(found, 0), high });
}

static struct gir_src broadcast(struct spirv_reader *r, uint32_t word, bool from_first)
{
   struct gir_src value = spirv_src_at(r, word, GIR_ANY, 0);
   return read_other(r->b, value, from_first ? GIR_NO_SRC : spirv_counts_at(r, word + 1, 1));
}

static struct gir_src read_value(struct spirv_reader *r)
{
   struct gir_builder *b = r->b;
   switch (r->op) {
   case SpvOpSubgroupAllKHR: return vote(r, GIR_INTRINSIC_vote_all, 3);
   case SpvOpSubgroupAnyKHR: return vote(r, GIR_INTRINSIC_vote_any, 3);
   case SpvOpSubgroupAllEqualKHR: return all_equal(r, 3);
   case SpvOpSubgroupBallotKHR: return ballot(r, 3);
   case SpvOpSubgroupFirstInvocationKHR: return broadcast(r, 3, true);
   case SpvOpSubgroupReadInvocationKHR: return broadcast(r, 3, false);
   case SpvOpGroupNonUniformAll: return vote(r, GIR_INTRINSIC_vote_all, 4);
   case SpvOpGroupNonUniformAny: return vote(r, GIR_INTRINSIC_vote_any, 4);
   case SpvOpGroupNonUniformAllEqual: return all_equal(r, 4);
   case SpvOpGroupNonUniformBallot: return ballot(r, 4);
   case SpvOpGroupNonUniformBroadcastFirst: return broadcast(r, 4, true);
   case SpvOpGroupNonUniformBroadcast: return broadcast(r, 4, false);
   case SpvOpGroupNonUniformBallotBitCount: return count_ballot(r);
   case SpvOpGroupNonUniformBallotFindLSB: return find_in_ballot(r, GIR_OP_find_lsb);
   case SpvOpGroupNonUniformBallotFindMSB: return find_in_ballot(r, GIR_OP_ufind_msb);
   case SpvOpGroupNonUniformElect: {
      struct gir_src self = emit_alone(b, GIR_INTRINSIC_load_subgroup_invocation);
      return GIR_ALU(b, ieq, self, read_other(b, self, GIR_NO_SRC));
   }
   case SpvOpGroupNonUniformInverseBallot:
   case SpvOpGroupNonUniformBallotBitExtract: {
      struct gir_src mask = ballot_at(r, 4);
      return has_bit(b, mask,
                     r->op == SpvOpGroupNonUniformInverseBallot
                        ? emit_alone(b, GIR_INTRINSIC_load_subgroup_invocation)
                        : spirv_counts_at(r, 5, 1));
   }
   case SpvOpIsHelperInvocationEXT: return emit_alone(b, GIR_INTRINSIC_is_helper_invocation);
   case SpvOpReadClockKHR: {
      unsigned bit_size = spirv_result_vector(r, GIR_INT)->bit_size == 64 ? 64 : 32;
      return gir_bitcast(b, emit_alone(b, GIR_INTRINSIC_shader_clock), bit_size);
   }
   default: return GIR_NO_SRC;
   }
}

bool spirv_read_invocation(struct spirv_reader *r)
{
   switch (r->op) {
   case SpvOpControlBarrier: read_control_barrier(r); return true;
   case SpvOpGroupAsyncCopy: spirv_read_async_copy(r); return true;
   case SpvOpGroupWaitEvents:
      /* Each invocation has made its share of a copy at once. */
      gir_build_intrinsic(r->b, GIR_INTRINSIC_memory_barrier, 0, 0, NULL,
                          &(struct gir_indices){ .memory = GIR_MEMORY_SSBO | GIR_MEMORY_SHARED |
                                                           GIR_MEMORY_WORKGROUP });
      emit_alone(r->b, GIR_INTRINSIC_control_barrier);
      return true;
   case SpvOpMemoryBarrier: emit_memory_barrier(r, 1); return true;
   case SpvOpEmitVertex:
   case SpvOpEmitStreamVertex: read_emit(r, GIR_INTRINSIC_emit_vertex); return true;
   case SpvOpEndPrimitive:
   case SpvOpEndStreamPrimitive: read_emit(r, GIR_INTRINSIC_end_primitive); return true;
   case SpvOpDemoteToHelperInvocation:
      spirv_expect_stages(r, 1 << GIR_STAGE_FRAGMENT, "demotion");
      emit_alone(r->b, GIR_INTRINSIC_demote);
      return true;
   default: break;
   }

   struct gir_src result = read_value(r);
   if (result.num_components)
      spirv_set_src(r, result);
   return result.num_components;
}
