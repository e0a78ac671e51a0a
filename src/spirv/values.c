/* Binds values to ids and finds them again, and reads constants. */
#include "spirv/reader.h"

struct spirv_value *spirv_new_value(struct spirv_reader *r, const struct spirv_type *type)
{
   struct spirv_value *value = GIR_NEW(r->arena, struct spirv_value, 1);
   value->type = type;
   spirv_spend(r, spirv_is_composite(type) ? type->length : 1);
   if (spirv_is_composite(type))
      value->parts = GIR_NEW_UNSET(r->arena, const struct spirv_value *, type->length);
   return value;
}

const struct spirv_value *spirv_vector_value(struct spirv_reader *r, const struct spirv_type *type,
                                             struct gir_src src)
{
   spirv_expect_vector(r, type, GIR_ANY, src.num_components);
   if (spirv_bit_size(type) != src.bit_size)
      spirv_invalid(r, "opcode %u mixes booleans and numbers", r->op);

   struct spirv_value *value = spirv_new_value(r, type);
   value->src = src;
   return value;
}

/* Pointers and samplers are paths, which need no def. */
static bool is_path(const struct spirv_type *type)
{
   return type->kind == SPIRV_POINTER || type->kind == SPIRV_SAMPLER;
}

const struct spirv_value *spirv_value(struct spirv_reader *r, uint32_t id)
{
   const struct spirv_id *found = spirv_lookup(r, id, SPIRV_ID_VALUE);
   bool in_sight = found->depth <= r->depth && r->scopes[found->depth] == found->scope;
   if (in_sight || is_path(found->value->type))
      return found->value;
   if (!found->kept)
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
   if (!vector->is_constant)
      return vector->src;

   uint64_t lanes[GIR_MAX_SWIZZLE];
   for (unsigned i = 0; i < GIR_MAX_SWIZZLE; i++)
      lanes[i] = vector->bits[i];
   return gir_build_const(r->b, lanes, vector->type->length, spirv_bit_size(vector->type));
}

struct gir_src spirv_src_at(struct spirv_reader *r, uint32_t word, enum gir_alu_type scalar,
                            unsigned length)
{
   const struct spirv_value *value = spirv_value_at(r, word);
   spirv_expect_vector(r, value->type, scalar, length);
   return spirv_src(r, value);
}

void spirv_set_value(struct spirv_reader *r, const struct spirv_value *value)
{
   spirv_expect_type(r, value->type, spirv_type_at(r, 1));
   struct spirv_id *id = spirv_define(r, spirv_word(r, 2), SPIRV_ID_VALUE);
   id->value = value;
   id->depth = r->depth;
   id->scope = r->scopes[r->depth];

   if (id->crosses_blocks && r->depth > 1 && !is_path(value->type) &&
       !gir_type(r->shader, value->type->ir)->num_samplers) {
      if (!id->kept)
         id->kept = spirv_new_temporary(r, value->type);
      spirv_store(r, id->kept, value);
   }
}

void spirv_set_src(struct spirv_reader *r, struct gir_src src)
{
   spirv_set_value(r, spirv_vector_value(r, spirv_type_at(r, 1), src));
}

/* ---- Constants. One that can be specialised keeps its default. ---- */

static const struct spirv_value *blank(struct spirv_reader *r, const struct spirv_type *type,
                                       bool is_zero)
{
   if (type->kind != SPIRV_VECTOR && !spirv_is_composite(type))
      spirv_unsupported(r, "a null or undefined value of this type");

   struct spirv_value *value = spirv_new_value(r, type);
   value->is_constant = is_zero;
   if (type->kind == SPIRV_VECTOR && !is_zero)
      value->src = gir_undef(type->length, spirv_bit_size(type));
   for (uint32_t i = 0; spirv_is_composite(type) && i < type->length; i++)
      value->parts[i] = blank(r, spirv_part_type(r, type, i), is_zero);
   return value;
}

static const struct spirv_value *scalar_constant(struct spirv_reader *r, bool is_boolean,
                                                 uint32_t bits)
{
   const struct spirv_type *type = spirv_type_at(r, 1);
   spirv_expect_vector(r, type, GIR_ANY, 1);
   if (is_boolean != (type->scalar == GIR_BOOL))
      spirv_invalid(r, "opcode %u mixes booleans and numbers", r->op);

   struct spirv_value *value = spirv_new_value(r, type);
   value->is_constant = true;
   value->bits[0] = bits;
   return value;
}

static const struct spirv_value *composite_constant(struct spirv_reader *r)
{
   const struct spirv_type *type = spirv_type_at(r, 1);
   struct spirv_value *value = spirv_new_value(r, type);
   value->is_constant = true;
   for (uint32_t i = 0; i == 0 || i < type->length; i++) {
      const struct spirv_value *part = spirv_typed_at(r, 3 + i, spirv_part_type(r, type, i));
      if (spirv_is_composite(type))
         value->parts[i] = part;
      else
         value->bits[i] = part->is_constant ? part->bits[0] : 0;
   }
   return value;
}

bool spirv_read_constant(struct spirv_reader *r)
{
   const struct spirv_value *value;
   switch (r->op) {
   case SpvOpConstantTrue:
   case SpvOpSpecConstantTrue: value = scalar_constant(r, true, 1); break;
   case SpvOpConstantFalse:
   case SpvOpSpecConstantFalse: value = scalar_constant(r, true, 0); break;
   case SpvOpConstant:
   case SpvOpSpecConstant: value = scalar_constant(r, false, spirv_word(r, 3)); break;
   case SpvOpConstantComposite:
   case SpvOpSpecConstantComposite: value = composite_constant(r); break;
   case SpvOpConstantNull: value = blank(r, spirv_type_at(r, 1), true); break;
   case SpvOpUndef: value = blank(r, spirv_type_at(r, 1), false); break;
   default: return false;
   }
   spirv_set_value(r, value);
   return true;
}
