/* Makes paths, and turns them into derefs. */
#include "spirv/memory.h"

const struct spirv_pointer *spirv_new_pointer(struct spirv_reader *r, struct spirv_pointer pointer)
{
   spirv_spend(r, 1);
   return gir_memdup(r->arena, &pointer, 1, sizeof(pointer));
}

const struct spirv_value *spirv_pointer_value(struct spirv_reader *r, const struct spirv_type *type,
                                              struct spirv_pointer pointer)
{
   struct spirv_value *value = spirv_new_value(r, type);
   value->pointer = spirv_new_pointer(r, pointer);
   return value;
}

const struct spirv_pointer *spirv_with_access(struct spirv_reader *r,
                                              const struct spirv_pointer *pointer, unsigned access)
{
   if (!pointer || !(access & ~pointer->access))
      return pointer;

   struct spirv_pointer copy = *pointer;
   copy.access |= access;
   return spirv_new_pointer(r, copy);
}

const struct spirv_pointer *spirv_pointer_at(struct spirv_reader *r, uint32_t word)
{
   const struct spirv_id *id = spirv_lookup(r, spirv_word(r, word), SPIRV_ID_VALUE);
   if (id->owner && id->value->type->kind == SPIRV_POINTER && id->value->type->pointee_id)
      return id->value->pointer;

   const struct spirv_value *value = spirv_value_at(r, word);
   if (value->type->kind == SPIRV_POINTER)
      return value->pointer;
   if (!value->type->pointee_id)
      spirv_invalid(r, "opcode %u needs a pointer", r->op);

   struct spirv_pointer pointer = { SPIRV_TO_ADDRESS, spirv_pointee(r, value->type),
                                    value->type->storage, SPIRV_IN_BYTES };
   pointer.src = spirv_src(r, value);
   return spirv_new_pointer(r, pointer);
}

static enum spirv_home home_of(const struct spirv_global *global, bool is_regular)
{
   if (gir_mode_is_resource(global->mode))
      return SPIRV_IN_BYTES;
   return is_regular || !gir_mode_has_slots(global->mode) ? SPIRV_IN_VARIABLE : SPIRV_IN_SLOTS;
}

struct spirv_pointer spirv_to_global(struct spirv_global *global)
{
   bool is_regular = global->type->slot_ir == global->type->ir && !global->per_vertex &&
                     !global->is_compact && !global->notes.component && !global->notes.is_patch;
   return (struct spirv_pointer){ SPIRV_TO_GLOBAL,      global->type,
                                  global->storage,      home_of(global, is_regular),
                                  global->notes.access, .globals = global };
}

/* The indices into an array of blocks become those into the array of one member. */
static struct spirv_pointer to_split_member(struct spirv_reader *r,
                                            const struct spirv_pointer *block, uint32_t member)
{
   if (!block->parent)
      return spirv_to_global(&block->globals[member]);

   const struct spirv_pointer *array =
      spirv_new_pointer(r, to_split_member(r, block->parent, member));
   struct spirv_pointer part = spirv_to_part(r, array, block->index);
   part.index_id = block->index_id;
   part.src = block->src;
   return part;
}

struct spirv_pointer spirv_to_part(struct spirv_reader *r, const struct spirv_pointer *whole,
                                   uint32_t index)
{
   struct spirv_pointer part = { SPIRV_TO_PART,   spirv_part_type(r, whole->pointee, index),
                                 whole->storage,  whole->home,
                                 whole->access,   index,
                                 .parent = whole, .globals = whole->globals };
   bool is_member = whole->pointee->kind == SPIRV_STRUCT;
   if (is_member)
      part.access |= spirv_member_notes(whole->pointee, index)->access;
   if (whole->kind == SPIRV_TO_SPLIT_BLOCK && is_member)
      return to_split_member(r, whole, index);
   if (whole->kind == SPIRV_TO_SPLIT_BLOCK)
      part.kind = SPIRV_TO_SPLIT_BLOCK;
   return part;
}

struct gir_src spirv_index_of(struct spirv_reader *r, const struct spirv_pointer *part)
{
   if (part->src.num_components)
      return part->src;
   if (!part->index_id)
      return gir_imm_int(r->b, (int32_t)part->index);
   return spirv_resize(r->b, GIR_OP_i2i, 32, spirv_src(r, spirv_value(r, part->index_id)));
}

/* A system value is copied to a temporary, so that it is read like any other variable. */
static struct gir_src deref_global(struct spirv_reader *r, struct spirv_global *global)
{
   if (!spirv_is_system_value(r, global))
      return gir_deref_var(r->b, spirv_declare(r, global, 0));

   const struct spirv_value *value = spirv_load_system_value(r, global);
   const struct spirv_pointer *copy = spirv_new_variable(r, global->type);
   spirv_store(r, copy, value);
   return spirv_deref(r, copy);
}

struct gir_src spirv_deref(struct spirv_reader *r, const struct spirv_pointer *pointer)
{
   spirv_spend(r, 1);
   switch (pointer->kind) {
   case SPIRV_TO_LOCAL: return gir_deref_var(r->b, pointer->index);
   case SPIRV_TO_GLOBAL: return deref_global(r, pointer->globals);
   case SPIRV_TO_PARAMETER: {
      struct gir_src param = gir_build_intrinsic(r->b, GIR_INTRINSIC_load_param, 1, 32, NULL,
                                                 &(struct gir_indices){ .base = pointer->index });
      return gir_deref_cast(r->b, param, pointer->pointee->ir,
                            pointer->storage == SpvStorageClassPrivate ? GIR_MODE_SHADER_TEMP
                                                                       : GIR_MODE_FUNCTION_TEMP);
   }
   case SPIRV_TO_PART: {
      struct gir_src parent = spirv_deref(r, pointer->parent);
      return pointer->parent->pointee->kind == SPIRV_STRUCT
                ? gir_deref_struct(r->b, parent, pointer->index)
                : gir_deref_array(r->b, parent, spirv_index_of(r, pointer));
   }
   default: spirv_invalid(r, "opcode %u cannot use this pointer", r->op);
   }
}

/* An index that is NonUniform makes its pointer so. */
static const struct spirv_pointer *follow_index(struct spirv_reader *r,
                                                const struct spirv_pointer *whole, uint32_t word)
{
   const struct spirv_value *index = spirv_value_at(r, word);
   spirv_expect_vector(r, index->type, GIR_INT, 1);

   /* A constant past the end is legal if it never runs, so it counts as a variable. */
   bool is_known = index->is_constant && index->lanes[0] < whole->pointee->length;
   if (!is_known && whole->pointee->kind == SPIRV_STRUCT)
      spirv_invalid(r, "the index into a struct is not the number of a member");

   struct spirv_pointer part = spirv_to_part(r, whole, is_known ? index->lanes[0] : 0);
   if (!is_known) {
      part.index_id = spirv_word(r, word);
      part.access |= spirv_id(r, part.index_id)->notes->access & GIR_ACCESS_NON_UNIFORM;
   }
   return spirv_new_pointer(r, part);
}

/* The first index of OpPtrAccessChain counts whole pointees. */
static const struct spirv_pointer *step_over(struct spirv_reader *r,
                                             const struct spirv_pointer *pointer, uint32_t word)
{
   if (pointer->kind != SPIRV_TO_ADDRESS) {
      if (spirv_constant_at(r, word))
         spirv_unsupported(r, "arithmetic on a logical pointer");
      return pointer;
   }
   struct spirv_pointer moved = *pointer;
   struct gir_src count =
      spirv_resize(r->b, GIR_OP_i2i, r->address_bits, spirv_src_at(r, word, GIR_INT, 1));
   uint32_t size = spirv_size_of(r, pointer->pointee, spirv_packing_of(GIR_MODE_SHARED));
   count = GIR_ALU(r->b, imul, count, gir_int_like(r->b, size, count));
   moved.src = GIR_ALU(r->b, iadd, pointer->src, count);
   return spirv_new_pointer(r, moved);
}

void spirv_read_access_chain(struct spirv_reader *r)
{
   const struct spirv_pointer *pointer = spirv_pointer_at(r, 3);
   uint32_t word = 4;
   if (r->op == SpvOpPtrAccessChain || r->op == SpvOpInBoundsPtrAccessChain)
      pointer = step_over(r, pointer, word++);
   for (; word < r->length; word++)
      pointer = follow_index(r, pointer, word);

   const struct spirv_type *type = spirv_type_at(r, 1);
   bool gives_address = spirv_is_kernel(r) && pointer->home == SPIRV_IN_BYTES;
   if (type->storage != pointer->storage || (type->kind == SPIRV_POINTER) == gives_address)
      spirv_invalid(r, "opcode %u gives a pointer of another storage class", r->op);

   if (gives_address) {
      spirv_set_src(r, spirv_address_of(r, pointer));
   } else {
      spirv_expect_type(r, type->element, pointer->pointee);
      spirv_set_value(r, spirv_pointer_value(r, type, *pointer));
   }
}
