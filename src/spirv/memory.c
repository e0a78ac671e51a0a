/* Pointers, loads and stores. The IR gets loads and stores of whole vectors only: a composite is
 * expanded, and a component is reached by a write mask or by selects. */
#include "spirv/reader.h"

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

static struct spirv_pointer new_local(struct spirv_reader *r, const struct spirv_type *type,
                                      const struct spirv_notes *notes)
{
   spirv_expect_data(r, type);
   if (gir_type(r->shader, type->ir)->num_samplers)
      spirv_unsupported(r, "a sampler that is not a uniform");

   struct gir_variable variable = { notes->name, type->ir, GIR_MODE_FUNCTION_TEMP };
   variable.precision = notes->is_relaxed ? GIR_PRECISION_RELAXED : GIR_PRECISION_FULL;
   return (struct spirv_pointer){ SPIRV_TO_LOCAL, type, GIR_MODE_FUNCTION_TEMP,
                                  gir_add_variable(r->shader, variable) };
}

const struct spirv_pointer *spirv_new_temporary(struct spirv_reader *r,
                                                const struct spirv_type *type)
{
   return spirv_new_pointer(r, new_local(r, type, &(struct spirv_notes){ 0 }));
}

static struct spirv_pointer to_part(struct spirv_reader *r, const struct spirv_pointer *whole,
                                    uint32_t index)
{
   struct spirv_pointer part = { SPIRV_TO_PART, spirv_part_type(r, whole->pointee, index),
                                 whole->mode, index, .parent = whole };
   if (whole->kind == SPIRV_TO_SPLIT_BLOCK) {
      part.kind = SPIRV_TO_GLOBAL;
      part.globals = &whole->globals[index];
   }
   return part;
}

static bool is_component(const struct spirv_pointer *pointer)
{
   return pointer->kind == SPIRV_TO_PART && pointer->parent->pointee->kind == SPIRV_VECTOR;
}

static struct gir_src index_of(struct spirv_reader *r, const struct spirv_pointer *part)
{
   return part->index_id ? spirv_src(r, spirv_value(r, part->index_id))
                         : gir_imm_int(r->b, (int32_t)part->index);
}

struct gir_src spirv_deref(struct spirv_reader *r, const struct spirv_pointer *pointer)
{
   spirv_spend(r, 1);
   switch (pointer->kind) {
   case SPIRV_TO_LOCAL: return gir_deref_var(r->b, pointer->index);
   case SPIRV_TO_GLOBAL: return spirv_deref_global(r, pointer->globals);
   case SPIRV_TO_PARAMETER: {
      struct gir_src param = gir_build_intrinsic(r->b, GIR_INTRINSIC_load_param, 1, 32, NULL,
                                                 &(struct gir_indices){ .base = pointer->index });
      return gir_deref_cast(r->b, param, pointer->pointee->ir, pointer->mode);
   }
   case SPIRV_TO_PART: {
      struct gir_src parent = spirv_deref(r, pointer->parent);
      return pointer->parent->pointee->kind == SPIRV_STRUCT
                ? gir_deref_struct(r->b, parent, pointer->index)
                : gir_deref_array(r->b, parent, index_of(r, pointer));
   }
   default: spirv_unsupported(r, "passing a block by pointer");
   }
}

static struct gir_src load_vector(struct spirv_reader *r, const struct spirv_pointer *pointer)
{
   if (is_component(pointer)) {
      struct gir_src vector = load_vector(r, pointer->parent);
      return pointer->index_id ? spirv_extract_lane(r->b, vector, index_of(r, pointer))
                               : gir_channel(vector, pointer->index);
   }
   struct gir_src deref = spirv_deref(r, pointer);
   return gir_build_intrinsic(r->b, GIR_INTRINSIC_load_deref, pointer->pointee->length,
                              spirv_bit_size(pointer->pointee), &deref, &(struct gir_indices){ 0 });
}

const struct spirv_value *spirv_load(struct spirv_reader *r, const struct spirv_pointer *pointer)
{
   const struct spirv_type *type = pointer->pointee;
   if (type->kind == SPIRV_VECTOR)
      return spirv_vector_value(r, type, load_vector(r, pointer));
   if (type->kind == SPIRV_SAMPLER)
      return spirv_pointer_value(r, type, *pointer);

   struct spirv_value *value = spirv_new_value(r, type);
   for (uint32_t i = 0; i < type->length; i++)
      value->parts[i] = spirv_load(r, spirv_new_pointer(r, to_part(r, pointer, i)));
   return value;
}

static void store_vector(struct spirv_reader *r, const struct spirv_pointer *pointer,
                         struct gir_src src)
{
   struct gir_indices indices = { .write_mask = gir_mask(src.num_components) };
   if (is_component(pointer)) {
      unsigned length = pointer->parent->pointee->length;
      if (pointer->index_id) {
         struct gir_src old = load_vector(r, pointer->parent);
         src = spirv_insert_lane(r->b, old, src, index_of(r, pointer));
         indices.write_mask = gir_mask(length);
      } else {
         src = gir_splat(src, length);
         indices.write_mask = 1u << pointer->index;
      }
      pointer = pointer->parent;
   }
   struct gir_src srcs[] = { spirv_deref(r, pointer), src };
   gir_build_intrinsic(r->b, GIR_INTRINSIC_store_deref, 0, 0, srcs, &indices);
}

void spirv_store(struct spirv_reader *r, const struct spirv_pointer *pointer,
                 const struct spirv_value *value)
{
   spirv_expect_type(r, value->type, pointer->pointee);
   if (pointer->mode == GIR_MODE_INPUT || pointer->mode == GIR_MODE_UNIFORM)
      spirv_invalid(r, "a store to an input or a uniform");
   if (value->type->kind == SPIRV_SAMPLER)
      spirv_unsupported(r, "storing a sampler");

   if (value->type->kind == SPIRV_VECTOR)
      store_vector(r, pointer, spirv_src(r, value));
   for (uint32_t i = 0; spirv_is_composite(value->type) && i < value->type->length; i++) {
      struct spirv_pointer part = to_part(r, pointer, i);
      spirv_store(r, &part, value->parts[i]);
   }
}

static const struct spirv_pointer *pointer_at(struct spirv_reader *r, uint32_t word)
{
   const struct spirv_value *value = spirv_value_at(r, word);
   if (value->type->kind != SPIRV_POINTER)
      spirv_invalid(r, "opcode %u needs a pointer", r->op);
   return value->pointer;
}

static void set_pointer(struct spirv_reader *r, struct spirv_pointer pointer)
{
   const struct spirv_type *type = spirv_type_at(r, 1);
   if (type->kind != SPIRV_POINTER || spirv_mode(r, type->storage) != pointer.mode)
      spirv_invalid(r, "opcode %u gives a pointer of another storage class", r->op);
   spirv_expect_type(r, type->element, pointer.pointee);
   spirv_set_value(r, spirv_pointer_value(r, type, pointer));
}

static void read_access_chain(struct spirv_reader *r)
{
   const struct spirv_pointer *pointer = pointer_at(r, 3);
   for (uint32_t word = 4; word < r->length; word++) {
      const struct spirv_value *index = spirv_value_at(r, word);
      spirv_expect_vector(r, index->type, GIR_INT, 1);

      /* A constant past the end is legal if it never runs, so it counts as a variable. */
      bool is_known = index->is_constant && index->bits[0] < pointer->pointee->length;
      if (!is_known && pointer->pointee->kind == SPIRV_STRUCT)
         spirv_invalid(r, "the index into a struct is not the number of a member");

      struct spirv_pointer part = to_part(r, pointer, is_known ? index->bits[0] : 0);
      part.index_id = is_known ? 0 : spirv_word(r, word);
      pointer = spirv_new_pointer(r, part);
   }
   set_pointer(r, *pointer);
}

static void read_local(struct spirv_reader *r)
{
   const struct spirv_type *type = spirv_type_at(r, 1);
   if (type->kind != SPIRV_POINTER)
      spirv_invalid(r, "a variable needs a pointer type");

   struct spirv_pointer local = new_local(r, type->element, &spirv_id(r, spirv_word(r, 2))->notes);
   set_pointer(r, local);
   if (r->length > 4)
      spirv_store(r, &local, spirv_value_at(r, 4));
}

bool spirv_read_memory(struct spirv_reader *r)
{
   switch (r->op) {
   case SpvOpVariable: read_local(r); break;
   case SpvOpAccessChain:
   case SpvOpInBoundsAccessChain: read_access_chain(r); break;
   case SpvOpLoad: spirv_set_value(r, spirv_load(r, pointer_at(r, 3))); break;
   case SpvOpStore:
   case SpvOpCopyMemory: {
      const struct spirv_value *value =
         r->op == SpvOpStore ? spirv_value_at(r, 2) : spirv_load(r, pointer_at(r, 2));
      spirv_store(r, pointer_at(r, 1), value);
      break;
   }
   default: return false;
   }
   return true;
}
