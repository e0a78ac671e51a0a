/* Locals, loads and stores. The IR gets loads and stores of whole vectors only: a composite is
 * expanded, and a variable's component is reached by a write mask or by selects. */
#include "spirv/memory.h"

/* ---- Locals ---- */

static struct spirv_pointer new_local(struct spirv_reader *r, const struct spirv_type *type,
                                      const struct spirv_notes *notes, bool may_be_in_ssa)
{
   struct spirv_pointer local = { SPIRV_TO_LOCAL, type, SpvStorageClassFunction };
   spirv_expect_data(r, type);
   if (type->has_handles)
      spirv_unsupported(r, "a variable that holds an image or a sampler, but is no uniform,");

   if (may_be_in_ssa && spirv_is_kernel(r) && type->kind == SPIRV_VECTOR) {
      local.home = SPIRV_IN_SSA;
      local.index = gir_new_slots(r->b, 1, type->length, type->bit_size);
      *GIR_PUSH(r->arena, r->in_ssa) = (struct gir_carry){ local.index, gir_mask(type->length) };
   } else {
      struct gir_variable variable = { notes->name, type->ir, GIR_MODE_FUNCTION_TEMP };
      variable.precision = notes->is_relaxed ? GIR_PRECISION_RELAXED : GIR_PRECISION_FULL;
      local.index = gir_add_variable(r->shader, variable);
   }
   return local;
}

const struct spirv_pointer *spirv_new_variable(struct spirv_reader *r,
                                               const struct spirv_type *type)
{
   return spirv_new_pointer(r, new_local(r, type, &spirv_no_notes, false));
}

const struct spirv_pointer *spirv_new_temporary(struct spirv_reader *r,
                                                const struct spirv_type *type)
{
   return spirv_new_pointer(r, new_local(r, type, &spirv_no_notes, true));
}

/* One that is only loaded and stored needs no address. Its id then has a logical pointer. */
static void read_kernel_local(struct spirv_reader *r, const struct spirv_type *type)
{
   const struct spirv_type *pointee = spirv_pointee(r, type);
   if (spirv_id(r, spirv_word(r, 2))->escapes) {
      spirv_set_src(r, spirv_new_private(r, pointee, spirv_result_notes(r)->name));
      return;
   }
   static const struct spirv_type logical = { SPIRV_POINTER, .pointee_id = UINT32_MAX };
   struct spirv_pointer local = new_local(r, pointee, spirv_result_notes(r), true);
   spirv_define(r, spirv_word(r, 2), SPIRV_ID_VALUE)->value =
      spirv_pointer_value(r, &logical, local);
}

static void read_local(struct spirv_reader *r)
{
   const struct spirv_type *type = spirv_type_at(r, 1);
   if (type->storage != SpvStorageClassFunction)
      spirv_invalid(r, "a local variable needs a pointer type that is Function");

   if (spirv_is_kernel(r)) {
      read_kernel_local(r, type);
   } else if (spirv_is_handle(type->element)) {
      struct spirv_pointer local = { SPIRV_TO_SAMPLER_COPY, type->element, type->storage };
      local.copy = GIR_NEW(r->arena, struct spirv_sampler_copy, 1);
      spirv_set_value(r, spirv_pointer_value(r, type, local));
   } else {
      struct spirv_pointer local = new_local(r, type->element, spirv_result_notes(r), false);
      spirv_set_value(r, spirv_pointer_value(r, type, local));
   }
   if (r->length > 4) {
      const struct spirv_value *initializer = spirv_value_at(r, 4);
      spirv_store(r, spirv_pointer_at(r, 2), initializer);
   }
}

/* ---- Images and samplers ---- */

static const struct spirv_value *load_handle(struct spirv_reader *r,
                                             const struct spirv_pointer *pointer)
{
   if (pointer->kind == SPIRV_TO_SAMPLER_COPY) {
      if (!pointer->copy->value || !spirv_in_sight(r, pointer->copy->scope))
         spirv_invalid(r, "this local does not hold one known sampler here");
      return pointer->copy->value;
   }
   if (pointer->storage != SpvStorageClassUniformConstant)
      spirv_invalid(r, "an image or a sampler is loaded from what is no uniform");

   enum spirv_type_kind kind = pointer->pointee->kind;
   struct spirv_value *value = spirv_new_value(r, pointer->pointee);
   value->image = kind == SPIRV_SAMPLER ? NULL : pointer;
   value->sampler = kind == SPIRV_SAMPLER || kind == SPIRV_SAMPLED_IMAGE ? pointer : NULL;
   return value;
}

/* The stores to one local must not depend on control flow, or a load could not follow them. */
static void store_handle(struct spirv_reader *r, const struct spirv_pointer *pointer,
                         const struct spirv_value *value)
{
   if (pointer->kind != SPIRV_TO_SAMPLER_COPY || !value->sampler)
      spirv_invalid(r, "%s cannot be stored", value->sampler ? "here a sampler" : "an image");

   struct spirv_sampler_copy *copy = pointer->copy;
   if (copy->value && spirv_in_sight(r, copy->scope) && copy->scope.depth != r->depth)
      spirv_invalid(r, "a sampler cannot be stored under a condition");
   if (!copy->value)
      gir_warn(r->diag, spirv_place(r), "a sampler is stored in a local; its loads will follow it");
   *copy = (struct spirv_sampler_copy){ value, spirv_here(r) };
}

/* ---- Values ---- */

static struct gir_src load_variable(struct spirv_reader *r, const struct spirv_pointer *pointer)
{
   if (spirv_is_component(pointer)) {
      struct gir_src vector = load_variable(r, pointer->parent);
      return spirv_has_known_index(pointer)
                ? gir_channel(vector, pointer->index)
                : spirv_extract_lane(r->b, vector, spirv_index_of(r, pointer));
   }
   struct gir_src deref = spirv_deref(r, pointer);
   return gir_build_intrinsic(r->b, GIR_INTRINSIC_load_deref, pointer->pointee->length,
                              pointer->pointee->bit_size, &deref, &(struct gir_indices){ 0 });
}

static struct gir_src load_vector(struct spirv_reader *r, const struct spirv_pointer *pointer)
{
   switch (pointer->home) {
   case SPIRV_IN_SSA: return gir_read_slot(r->b, pointer->index);
   case SPIRV_IN_BYTES: return spirv_load_bytes(r, pointer);
   case SPIRV_IN_SLOTS:
      if (!spirv_is_system_value(r, pointer->globals))
         return spirv_load_slots(r, pointer, GIR_INTRINSIC_load_input, GIR_NO_SRC);
      return load_variable(r, pointer);
   default: return load_variable(r, pointer);
   }
}

const struct spirv_value *spirv_load(struct spirv_reader *r, const struct spirv_pointer *pointer)
{
   const struct spirv_type *type = pointer->pointee;
   if (pointer->kind == SPIRV_TO_TEXEL)
      spirv_invalid(r, "only an atomic can use a pointer to a texel");
   if (type->kind == SPIRV_VECTOR)
      return spirv_vector_value(r, type, load_vector(r, pointer));
   if (spirv_is_handle(type))
      return load_handle(r, pointer);

   spirv_expect_data(r, type);
   struct spirv_value *value = spirv_new_value(r, type);
   for (uint32_t i = 0; i < type->length; i++)
      value->parts[i] = spirv_load(r, spirv_new_pointer(r, spirv_to_part(r, pointer, i)));
   return value;
}

static void store_variable(struct spirv_reader *r, const struct spirv_pointer *pointer,
                           struct gir_src src)
{
   struct gir_indices indices = { .write_mask = gir_mask(src.num_components) };
   if (spirv_is_component(pointer)) {
      unsigned length = pointer->parent->pointee->length;
      if (spirv_has_known_index(pointer)) {
         src = gir_splat(src, length);
         indices.write_mask = 1u << pointer->index;
      } else {
         struct gir_src old = load_variable(r, pointer->parent);
         src = spirv_insert_lane(r->b, old, src, spirv_index_of(r, pointer));
         indices.write_mask = gir_mask(length);
      }
      pointer = pointer->parent;
   }
   struct gir_src srcs[] = { spirv_deref(r, pointer), src };
   gir_build_intrinsic(r->b, GIR_INTRINSIC_store_deref, 0, 0, srcs, &indices);
}

static void store_vector(struct spirv_reader *r, const struct spirv_pointer *pointer,
                         struct gir_src src)
{
   switch (pointer->home) {
   case SPIRV_IN_SSA:
      gir_write_slot(r->b, pointer->index, src, gir_mask(src.num_components));
      break;
   case SPIRV_IN_BYTES: spirv_store_bytes(r, pointer, src); break;
   case SPIRV_IN_SLOTS: spirv_store_slots(r, pointer, src); break;
   default: store_variable(r, pointer, src); break;
   }
}

static bool is_read_only(const struct spirv_pointer *pointer)
{
   if (pointer->storage == SpvStorageClassUniform)
      return pointer->globals->mode != GIR_MODE_SSBO;
   return pointer->storage == SpvStorageClassInput ||
          pointer->storage == SpvStorageClassUniformConstant ||
          pointer->storage == SpvStorageClassPushConstant || pointer->kind == SPIRV_TO_TEXEL;
}

void spirv_store(struct spirv_reader *r, const struct spirv_pointer *pointer,
                 const struct spirv_value *value)
{
   spirv_expect_type(r, value->type, pointer->pointee);
   if (spirv_is_handle(value->type))
      store_handle(r, pointer, value);
   else if (is_read_only(pointer))
      spirv_invalid(r, "a store to an input or a uniform");

   if (value->type->kind == SPIRV_VECTOR)
      store_vector(r, pointer, spirv_src(r, value));
   for (uint32_t i = 0; spirv_is_composite(value->type) && i < value->type->length; i++) {
      struct spirv_pointer part = spirv_to_part(r, pointer, i);
      spirv_store(r, &part, value->parts[i]);
   }
}

/* ---- The instructions ---- */

/* With what the memory operands at `mask_word` add. */
static const struct spirv_pointer *accessed_at(struct spirv_reader *r, uint32_t word,
                                               uint32_t mask_word)
{
   const unsigned coherent =
      SpvMemoryAccessMakePointerAvailableMask | SpvMemoryAccessMakePointerVisibleMask;
   uint32_t mask = mask_word < r->length ? spirv_word(r, mask_word) : 0;
   return spirv_with_access(r, spirv_pointer_at(r, word),
                            (mask & SpvMemoryAccessVolatileMask ? GIR_ACCESS_VOLATILE : 0) |
                               (mask & coherent ? GIR_ACCESS_COHERENT : 0));
}

/* In the widest lanes that the size and the alignment allow. */
static void copy_bytes(struct spirv_reader *r)
{
   enum { WORD_SIZE = 3, WORD_MASK, WORD_ALIGNMENT };
   struct spirv_pointer to = *accessed_at(r, 1, WORD_MASK), from = *accessed_at(r, 2, WORD_MASK);
   uint64_t size = spirv_constant_at(r, WORD_SIZE);
   if (to.kind != SPIRV_TO_ADDRESS || from.kind != SPIRV_TO_ADDRESS || is_read_only(&to))
      spirv_invalid(r, "a sized copy needs two addresses, and one that can be written");
   spirv_limit(r, "bytes of one copy", size, SPIRV_MAX_PARTS);
   spirv_spend(r, size);

   bool is_aligned = r->length > WORD_ALIGNMENT &&
                     spirv_word(r, WORD_MASK) & SpvMemoryAccessAlignedMask &&
                     (spirv_word(r, WORD_ALIGNMENT) | size) % GIR_WORD_BYTES == 0;
   const struct spirv_type lane = { SPIRV_VECTOR, 1, GIR_UINT, is_aligned ? 32 : 8 };
   struct gir_src step = gir_int_like(r->b, spirv_lane_bytes(&lane), to.src);
   to.pointee = from.pointee = &lane;
   for (uint64_t done = 0; done < size; done += spirv_lane_bytes(&lane)) {
      spirv_store_bytes(r, &to, spirv_load_bytes(r, &from));
      to.src = GIR_ALU(r->b, iadd, to.src, step);
      from.src = GIR_ALU(r->b, iadd, from.src, step);
   }
}

bool spirv_read_memory(struct spirv_reader *r)
{
   switch (r->op) {
   case SpvOpVariable: read_local(r); break;
   case SpvOpAccessChain:
   case SpvOpInBoundsAccessChain:
   case SpvOpPtrAccessChain:
   case SpvOpInBoundsPtrAccessChain: spirv_read_access_chain(r); break;
   case SpvOpArrayLength: spirv_read_array_length(r); break;
   case SpvOpLoad: {
      unsigned access = spirv_result_notes(r)->access & GIR_ACCESS_NON_UNIFORM;
      spirv_set_value(r, spirv_load(r, spirv_with_access(r, accessed_at(r, 3, 4), access)));
      break;
   }
   case SpvOpStore:
   case SpvOpCopyMemory: {
      const struct spirv_value *value =
         r->op == SpvOpStore ? spirv_value_at(r, 2) : spirv_load(r, accessed_at(r, 2, 3));
      spirv_store(r, accessed_at(r, 1, 3), value);
      break;
   }
   case SpvOpCopyMemorySized: copy_bytes(r); break;
   case SpvOpLifetimeStart:
   case SpvOpLifetimeStop: break;
   default: return false;
   }
   return true;
}
