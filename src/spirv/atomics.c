/* Reads atomics on words of storage buffers, shared memory, counters, images and a kernel's memory.
 * A load or store is a volatile and coherent one. Semantics that order memory become barriers. */
#include "spirv/memory.h"

enum kind { UPDATES, SWAPS, LOADS, STORES };

struct atomic {
   enum kind kind;
   enum gir_atomic_op op;
   struct gir_src compared, data; /* or GIR_NO_SRC */
};

enum { WORD_POINTER = 3, WORD_SCOPE, WORD_SEMANTICS, WORD_DATA };

/* GIR_ATOMIC_COUNT unless it applies an operation to its data as that stands. */
static enum gir_atomic_op plain_op(SpvOp op)
{
   switch (op) {
   case SpvOpAtomicExchange: return GIR_ATOMIC_XCHG;
   case SpvOpAtomicIAdd: return GIR_ATOMIC_IADD;
   case SpvOpAtomicFAddEXT: return GIR_ATOMIC_FADD;
   case SpvOpAtomicSMin: return GIR_ATOMIC_IMIN;
   case SpvOpAtomicUMin: return GIR_ATOMIC_UMIN;
   case SpvOpAtomicSMax: return GIR_ATOMIC_IMAX;
   case SpvOpAtomicUMax: return GIR_ATOMIC_UMAX;
   case SpvOpAtomicAnd: return GIR_ATOMIC_IAND;
   case SpvOpAtomicOr: return GIR_ATOMIC_IOR;
   case SpvOpAtomicXor: return GIR_ATOMIC_IXOR;
   default: return GIR_ATOMIC_COUNT;
   }
}

static struct atomic read_operation(struct spirv_reader *r)
{
   struct atomic atomic = { UPDATES, GIR_ATOMIC_IADD };
   switch (r->op) {
   case SpvOpAtomicLoad: atomic.kind = LOADS; break;
   case SpvOpAtomicStore:
      atomic = (struct atomic){ STORES, GIR_ATOMIC_XCHG, .data = spirv_words_at(r, 4, GIR_ANY, 1) };
      break;
   case SpvOpAtomicCompareExchange:
   case SpvOpAtomicCompareExchangeWeak:
      atomic.kind = SWAPS;
      atomic.data = spirv_words_at(r, WORD_DATA + 1, GIR_INT, 1);
      atomic.compared = spirv_words_at(r, WORD_DATA + 2, GIR_INT, 1);
      break;
   case SpvOpAtomicIIncrement: atomic.data = gir_imm_int(r->b, 1); break;
   case SpvOpAtomicIDecrement: atomic.data = gir_imm_int(r->b, -1); break;
   case SpvOpAtomicISub:
      atomic.data = GIR_ALU(r->b, ineg, spirv_words_at(r, WORD_DATA, GIR_INT, 1));
      break;
   default: atomic.op = plain_op(r->op); atomic.data = spirv_words_at(r, WORD_DATA, GIR_ANY, 1);
   }
   return atomic;
}

/* `update` is an atomic, whose swap follows it in the table. Its address is in `srcs` already. */
static struct gir_src emit(struct gir_builder *b, enum gir_intrinsic update, struct atomic atomic,
                           struct gir_src *srcs, unsigned count, struct gir_src offset,
                           struct gir_indices indices)
{
   if (atomic.kind == SWAPS)
      srcs[count++] = atomic.compared;
   srcs[count++] = atomic.data;
   srcs[count] = offset;
   indices.atomic_op = atomic.op;
   return gir_build_intrinsic(b, update + (atomic.kind == SWAPS), 1, 32, srcs, &indices);
}

static struct gir_src on_texel(struct spirv_reader *r, const struct spirv_pointer *texel,
                               struct atomic atomic)
{
   struct gir_src srcs[GIR_MAX_INTRINSIC_SRCS];
   struct gir_indices indices = { 0 };
   srcs[2] = spirv_locate_texel(r, texel, srcs, &indices);
   if (atomic.kind != LOADS)
      return emit(r->b, GIR_INTRINSIC_image_atomic, atomic, srcs, 2, srcs[2], indices);
   return gir_channel(gir_build_intrinsic(r->b, GIR_INTRINSIC_image_load, 4, 32, srcs, &indices),
                      0);
}

static struct gir_src on_counter(struct spirv_reader *r, const struct spirv_pointer *counter,
                                 struct atomic atomic)
{
   struct gir_src srcs[GIR_MAX_INTRINSIC_SRCS];
   struct gir_indices indices = { .binding = counter->globals->notes.binding };
   struct gir_src offset = spirv_locate_resource(r, counter, &indices);
   if (atomic.kind != LOADS)
      return emit(r->b, GIR_INTRINSIC_counter_atomic, atomic, srcs, 0, offset, indices);
   return gir_build_intrinsic(r->b, GIR_INTRINSIC_load_counter, 1, 32, &offset, &indices);
}

static struct gir_src perform(struct spirv_reader *r, const struct spirv_pointer *pointer,
                              struct atomic atomic)
{
   if (atomic.kind == LOADS || atomic.kind == STORES)
      pointer = spirv_with_access(r, pointer, GIR_ACCESS_VOLATILE | GIR_ACCESS_COHERENT);
   if (pointer->kind == SPIRV_TO_TEXEL)
      return on_texel(r, pointer, atomic);
   if (pointer->storage == SpvStorageClassAtomicCounter)
      return on_counter(r, pointer, atomic);

   if (pointer->home != SPIRV_IN_BYTES ||
       (spirv_is_kernel(r) ? pointer->storage == SpvStorageClassUniformConstant
                           : pointer->globals->mode == GIR_MODE_UBO))
      spirv_invalid(r, "an atomic needs memory that is shared and can be written");
   if (atomic.kind == LOADS)
      return spirv_load_bytes(r, pointer);
   if (atomic.kind == STORES) {
      spirv_store_bytes(r, pointer, atomic.data);
      return GIR_NO_SRC;
   }
   if (!spirv_is_kernel(r))
      return gir_atomic_bytes(r->b, spirv_locate(r, pointer), atomic.op, atomic.compared,
                              atomic.data);

   struct gir_src srcs[GIR_MAX_INTRINSIC_SRCS] = { spirv_address_of(r, pointer) };
   return emit(r->b, GIR_INTRINSIC_memory_atomic, atomic, srcs, 1, GIR_NO_SRC,
               (struct gir_indices){ .access = pointer->access,
                                     .memory = spirv_memory_of(r, pointer->storage) });
}

bool spirv_read_atomic(struct spirv_reader *r)
{
   if ((r->op < SpvOpAtomicLoad || r->op > SpvOpAtomicXor) && r->op != SpvOpAtomicFAddEXT)
      return false;

   /* A store has no result, so its operands come two words sooner. */
   uint32_t sooner = r->op == SpvOpAtomicStore ? 2 : 0;
   const struct spirv_pointer *pointer = spirv_pointer_at(r, WORD_POINTER - sooner);
   spirv_expect_vector(r, pointer->pointee, GIR_ANY, 1);
   if (pointer->pointee->bit_size != 32)
      spirv_unsupported(r, "an atomic of %u bits", pointer->pointee->bit_size);

   struct atomic atomic = read_operation(r);
   spirv_order_memory(r, WORD_SCOPE - sooner, SpvMemorySemanticsReleaseMask);
   struct gir_src old = perform(r, pointer, atomic);
   spirv_order_memory(r, WORD_SCOPE - sooner, SpvMemorySemanticsAcquireMask);
   if (atomic.kind != STORES)
      spirv_set_src(r, old);
   return true;
}
