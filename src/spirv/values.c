/* Binds values to ids and finds them again. */
#include "spirv/memory.h"

struct spirv_value *spirv_new_value(struct spirv_reader *r, const struct spirv_type *type)
{
   struct spirv_value *value = GIR_NEW(r->arena, struct spirv_value, 1);
   value->type = type;
   spirv_spend(r, spirv_is_composite(type) ? type->length : 1);
   if (spirv_is_composite(type)) {
      spirv_expect_data(r, type);
      value->parts = GIR_NEW_UNSET(r->arena, const struct spirv_value *, type->length);
   }
   return value;
}

static void expect_bit_size(struct spirv_reader *r, unsigned found, unsigned wanted)
{
   if (found != wanted)
      spirv_invalid(r, "opcode %u needs %u bits, not %u", r->op, wanted, found);
}

const struct spirv_value *spirv_vector_value(struct spirv_reader *r, const struct spirv_type *type,
                                             struct gir_src src)
{
   spirv_expect_vector(r, type, GIR_ANY, src.num_components);
   expect_bit_size(r, type->bit_size, src.bit_size);

   struct spirv_value *value = spirv_new_value(r, type);
   value->src = src;
   return value;
}

/* Logical pointers, images and samplers are paths, which need no def. */
static bool is_path(const struct spirv_type *type)
{
   return type->kind == SPIRV_POINTER || spirv_is_handle(type);
}

bool spirv_in_sight(const struct spirv_reader *r, struct spirv_scope scope)
{
   return scope.depth <= r->depth && r->scopes[scope.depth] == scope.serial;
}

/* A kernel's variable has an address only where something asks for it. */
static const struct spirv_value *with_address(struct spirv_reader *r,
                                              const struct spirv_value *variable)
{
   if (!r->b || variable->pointer->kind != SPIRV_TO_GLOBAL)
      spirv_unsupported(r, "taking this variable's address here");
   return spirv_vector_value(r, variable->type->element,
                             spirv_address_of_global(r, variable->pointer->globals));
}

const struct spirv_value *spirv_value(struct spirv_reader *r, uint32_t id)
{
   const struct spirv_id *found = spirv_lookup(r, id, SPIRV_ID_VALUE);
   const struct spirv_value *value = found->value;
   if (value->type->pointee_id && value->type->kind == SPIRV_POINTER)
      return with_address(r, value);
   if (spirv_in_sight(r, found->scope))
      return value;

   bool is_of_this_instance = found->scope.serial >= r->scopes[1];
   if (is_of_this_instance && is_path(value->type))
      return value;
   if (!is_of_this_instance || !found->kept)
      spirv_invalid(r, "%%%u is used where it is not defined", id);
   return spirv_load(r, found->kept);
}

const struct spirv_value *spirv_value_at(struct spirv_reader *r, uint32_t word)
{
   return spirv_value(r, spirv_word(r, word));
}

const struct spirv_value *spirv_typed_at(struct spirv_reader *r, uint32_t word,
                                         const struct spirv_type *type)
{
   const struct spirv_value *value = spirv_value_at(r, word);
   spirv_expect_type(r, value->type, type);
   return value;
}

struct gir_src spirv_src(struct spirv_reader *r, const struct spirv_value *vector)
{
   return vector->is_constant
             ? gir_build_const(r->b, vector->lanes, vector->type->length, vector->type->bit_size)
             : vector->src;
}

struct gir_src spirv_src_at(struct spirv_reader *r, uint32_t word, enum gir_alu_type scalar,
                            unsigned length)
{
   const struct spirv_value *value = spirv_value_at(r, word);
   spirv_expect_vector(r, value->type, scalar, length);
   return spirv_src(r, value);
}

struct gir_src spirv_like_at(struct spirv_reader *r, uint32_t word, enum gir_alu_type scalar,
                             struct gir_src like)
{
   struct gir_src src = spirv_src_at(r, word, scalar, like.num_components);
   expect_bit_size(r, src.bit_size, like.bit_size);
   return src;
}

struct gir_src spirv_words_at(struct spirv_reader *r, uint32_t word, enum gir_alu_type scalar,
                              unsigned length)
{
   return spirv_like_at(r, word, scalar, (struct gir_src){ .num_components = length, 32 });
}

struct gir_src spirv_resize(struct gir_builder *b, enum gir_op op, unsigned bit_size,
                            struct gir_src src)
{
   return src.bit_size == bit_size ? src : gir_convert(b, op, bit_size, src);
}

struct gir_src spirv_counts_at(struct spirv_reader *r, uint32_t word, unsigned length)
{
   return spirv_resize(r->b, GIR_OP_i2i, 32, spirv_src_at(r, word, GIR_INT, length));
}

uint64_t spirv_constant_at(struct spirv_reader *r, uint32_t word)
{
   const struct spirv_value *value = spirv_value_at(r, word);
   spirv_expect_vector(r, value->type, GIR_INT, 1);
   if (!value->is_constant)
      spirv_invalid(r, "opcode %u needs a constant", r->op);
   return value->lanes[0];
}

/* A decoration of a result marks that result alone, and both halves of a sampled image. */
static const struct spirv_value *marked(struct spirv_reader *r, const struct spirv_value *value,
                                        unsigned access)
{
   struct spirv_value *copy = spirv_new_value(r, value->type);
   if (value->type->kind == SPIRV_POINTER) {
      copy->pointer = spirv_with_access(r, value->pointer, access);
   } else {
      copy->image = spirv_with_access(r, value->image, access);
      copy->sampler = spirv_with_access(r, value->sampler, access);
   }
   return copy;
}

void spirv_set_value(struct spirv_reader *r, const struct spirv_value *value)
{
   const struct spirv_type *type = spirv_type_at(r, 1);
   spirv_expect_type(r, value->type, type);
   struct spirv_id *id = spirv_define(r, spirv_word(r, 2), SPIRV_ID_VALUE);
   id->value = id->notes->access && is_path(type) ? marked(r, value, id->notes->access) : value;
   id->scope = spirv_here(r);

   if (id->crosses_blocks && r->keeps_values && r->depth > 1 && !is_path(type) &&
       !type->has_handles) {
      if (!id->kept)
         id->kept = spirv_new_temporary(r, type);
      spirv_store(r, id->kept, value);
   }
}

void spirv_set_src(struct spirv_reader *r, struct gir_src src)
{
   spirv_set_value(r, spirv_vector_value(r, spirv_type_at(r, 1), src));
}

void spirv_set_pair(struct spirv_reader *r, struct gir_src first, struct gir_src second)
{
   const struct spirv_type *type = spirv_type_at(r, 1);
   if (type->kind != SPIRV_STRUCT || type->length != 2)
      spirv_invalid(r, "opcode %u gives a struct of two members", r->op);

   struct spirv_value *pair = spirv_new_value(r, type);
   pair->parts[0] = spirv_vector_value(r, type->members[0], first);
   pair->parts[1] = spirv_vector_value(r, type->members[1], second);
   spirv_set_value(r, pair);
}
