/* Reads types, and compares them. Their size and depth are limited, which bounds every walk. */
#include "spirv/reader.h"

const struct spirv_type *spirv_type_at(struct spirv_reader *r, uint32_t word)
{
   return spirv_lookup(r, spirv_word(r, word), SPIRV_ID_TYPE)->type;
}

static bool same_type(struct spirv_reader *r, const struct spirv_type *a,
                      const struct spirv_type *b)
{
   if (a == b)
      return true;
   if (a->kind != b->kind || a->length != b->length)
      return false;

   spirv_spend(r, 1);
   switch (a->kind) {
   case SPIRV_VECTOR: return a->scalar == b->scalar;
   case SPIRV_SAMPLER: return a->element == b->element;
   case SPIRV_POINTER: return a->storage == b->storage && same_type(r, a->element, b->element);
   case SPIRV_MATRIX:
   case SPIRV_ARRAY: return same_type(r, a->element, b->element);
   case SPIRV_STRUCT:
      for (uint32_t i = 0; i < a->length; i++) {
         if (!same_type(r, a->members[i], b->members[i]))
            return false;
      }
      return true;
   default: return false;
   }
}

void spirv_expect_type(struct spirv_reader *r, const struct spirv_type *found,
                       const struct spirv_type *wanted)
{
   if (!same_type(r, found, wanted))
      spirv_invalid(r, "opcode %u has an operand or result of the wrong type", r->op);
}

void spirv_expect_data(struct spirv_reader *r, const struct spirv_type *type)
{
   if (type->kind == SPIRV_IMAGE)
      spirv_unsupported(r, "an image without a sampler");
   if (!type->num_parts)
      spirv_invalid(r, "opcode %u needs a type that a variable can hold", r->op);
}

static enum gir_alu_type ignoring_sign(enum gir_alu_type scalar)
{
   return scalar == GIR_UINT ? GIR_INT : scalar;
}

void spirv_expect_vector(struct spirv_reader *r, const struct spirv_type *type,
                         enum gir_alu_type scalar, unsigned length)
{
   if (type->kind != SPIRV_VECTOR)
      spirv_invalid(r, "opcode %u needs a scalar or a vector", r->op);
   if (scalar != GIR_ANY && ignoring_sign(type->scalar) != ignoring_sign(scalar))
      spirv_invalid(r, "opcode %u needs %s", r->op,
                    scalar == GIR_FLOAT  ? "floats"
                    : scalar == GIR_BOOL ? "booleans"
                                         : "integers");
   if (length && type->length != length)
      spirv_invalid(r, "opcode %u needs %u components, not %u", r->op, length, type->length);
}

const struct spirv_type *spirv_result_vector(struct spirv_reader *r, enum gir_alu_type scalar)
{
   const struct spirv_type *type = spirv_type_at(r, 1);
   spirv_expect_vector(r, type, scalar, 0);
   return type;
}

const struct spirv_type *spirv_part_type(struct spirv_reader *r, const struct spirv_type *whole,
                                         uint32_t index)
{
   if (!spirv_is_composite(whole) && !(whole->kind == SPIRV_VECTOR && whole->length > 1))
      spirv_invalid(r, "an index into something that has no parts");
   if (index >= whole->length)
      spirv_invalid(r, "index %u is past the last of %u parts", index, whole->length);
   return whole->kind == SPIRV_STRUCT ? whole->members[index] : whole->element;
}

static void make_vector(struct spirv_reader *r, struct spirv_type *type, enum gir_alu_type scalar,
                        uint32_t length)
{
   *type = (struct spirv_type){ SPIRV_VECTOR, length, scalar, .num_parts = 1 };
   type->ir = gir_vector_type(r->shader, scalar, spirv_bit_size(type), length);
}

static void read_number(struct spirv_reader *r, struct spirv_type *type, enum gir_alu_type scalar)
{
   if (spirv_word(r, 2) != 32)
      spirv_unsupported(r, "a type of %u bits", spirv_word(r, 2));
   make_vector(r, type, scalar, 1);
}

static uint32_t read_width(struct spirv_reader *r)
{
   uint32_t width = spirv_word(r, 3);
   if (width < 2 || width > GIR_MAX_SWIZZLE)
      spirv_unsupported(r, "a vector or matrix of %u parts", width);
   return width;
}

static void read_vector(struct spirv_reader *r, struct spirv_type *type)
{
   const struct spirv_type *component = spirv_type_at(r, 2);
   spirv_expect_vector(r, component, GIR_ANY, 1);
   make_vector(r, type, component->scalar, read_width(r));
   type->element = component;
}

static void add_parts(struct spirv_reader *r, struct spirv_type *whole,
                      const struct spirv_type *part, uint64_t count)
{
   spirv_expect_data(r, part);
   spirv_limit(r, "parts of one variable", whole->num_parts + count * part->num_parts,
               SPIRV_MAX_PARTS);
   spirv_limit(r, "nesting of types", part->depth + 1, SPIRV_MAX_TYPE_DEPTH);
   whole->num_parts += count * part->num_parts;
   whole->depth = GIR_MAX(whole->depth, part->depth + 1);
}

static void make_array(struct spirv_reader *r, struct spirv_type *type, enum spirv_type_kind kind,
                       uint32_t length)
{
   *type = (struct spirv_type){ kind, length, .element = spirv_type_at(r, 2), .num_parts = 1 };
   add_parts(r, type, type->element, length);
   type->ir = gir_add_type(r->shader,
                           (struct gir_type){ GIR_TYPE_ARRAY, length, .element = type->element->ir,
                                              .is_matrix = kind == SPIRV_MATRIX });
}

static void read_matrix(struct spirv_reader *r, struct spirv_type *type)
{
   const struct spirv_type *column = spirv_type_at(r, 2);
   spirv_expect_vector(r, column, GIR_FLOAT, 0);
   if (column->length == 1)
      spirv_invalid(r, "the columns of a matrix must be vectors");
   make_array(r, type, SPIRV_MATRIX, read_width(r));
}

static void read_array(struct spirv_reader *r, struct spirv_type *type)
{
   const struct spirv_value *length = spirv_value_at(r, 3);
   spirv_expect_vector(r, length->type, GIR_INT, 1);
   if (!length->is_constant || !length->bits[0])
      spirv_invalid(r, "the length of an array must be a positive constant");
   make_array(r, type, SPIRV_ARRAY, length->bits[0]);
}

static void read_members(struct spirv_reader *r, struct spirv_type *type, uint32_t first_word)
{
   type->length = r->length - first_word;
   type->members = GIR_NEW_UNSET(r->arena, const struct spirv_type *, type->length);
   for (uint32_t i = 0; i < type->length; i++)
      type->members[i] = spirv_type_at(r, first_word + i);
}

static void read_struct(struct spirv_reader *r, struct spirv_type *type)
{
   type->kind = SPIRV_STRUCT;
   type->num_parts = 1;
   read_members(r, type, 2);
   if (!type->length)
      spirv_unsupported(r, "a struct without members");

   struct gir_member *members = GIR_NEW_UNSET(r->arena, struct gir_member, type->length);
   for (uint32_t i = 0; i < type->length; i++) {
      add_parts(r, type, type->members[i], 1);
      members[i] = (struct gir_member){ spirv_member_notes(type, i).name, type->members[i]->ir };
   }
   type->ir = gir_add_type(r->shader,
                           (struct gir_type){ GIR_TYPE_STRUCT, type->length, .members = members });
}

static enum gir_tex_dim read_dim(struct spirv_reader *r)
{
   switch (spirv_word(r, 3)) {
   case SpvDim1D: return GIR_DIM_1D;
   case SpvDim2D: return GIR_DIM_2D;
   case SpvDim3D: return GIR_DIM_3D;
   case SpvDimCube: return GIR_DIM_CUBE;
   case SpvDimRect: return GIR_DIM_RECT;
   default: spirv_unsupported(r, "a buffer texture or subpass input");
   }
}

static void read_image(struct spirv_reader *r, struct spirv_type *type)
{
   enum { WORD_DEPTH = 4, WORD_ARRAYED, WORD_MULTISAMPLED };
   if (spirv_type_at(r, 2)->scalar != GIR_FLOAT)
      spirv_unsupported(r, "a texture of integers");
   if (spirv_word(r, WORD_MULTISAMPLED))
      spirv_unsupported(r, "a multisampled texture");

   struct gir_type sampler = { GIR_TYPE_SAMPLER, .dim = read_dim(r) };
   if (spirv_word(r, WORD_DEPTH) == 1)
      sampler.tex_flags |= GIR_TEX_SHADOW;
   if (spirv_word(r, WORD_ARRAYED))
      sampler.tex_flags |= GIR_TEX_ARRAY;
   type->kind = SPIRV_IMAGE;
   type->ir = gir_add_type(r->shader, sampler);
}

static void read_sampled_image(struct spirv_reader *r, struct spirv_type *type)
{
   const struct spirv_type *image = spirv_type_at(r, 2);
   if (image->kind != SPIRV_IMAGE)
      spirv_invalid(r, "a sampled image needs an image type");
   *type = (struct spirv_type){ SPIRV_SAMPLER, .element = image, .ir = image->ir, .num_parts = 1 };
}

bool spirv_read_type(struct spirv_reader *r)
{
   if (r->op < SpvOpTypeVoid || r->op > SpvOpTypeFunction)
      return false;

   const struct spirv_id *id = spirv_id(r, spirv_word(r, 1));
   struct spirv_type type = { .id = id };
   switch (r->op) {
   case SpvOpTypeVoid: break;
   case SpvOpTypeBool: make_vector(r, &type, GIR_BOOL, 1); break;
   case SpvOpTypeInt: read_number(r, &type, spirv_word(r, 3) ? GIR_INT : GIR_UINT); break;
   case SpvOpTypeFloat: read_number(r, &type, GIR_FLOAT); break;
   case SpvOpTypeVector: read_vector(r, &type); break;
   case SpvOpTypeMatrix: read_matrix(r, &type); break;
   case SpvOpTypeArray: read_array(r, &type); break;
   case SpvOpTypeStruct: read_struct(r, &type); break;
   case SpvOpTypeImage: read_image(r, &type); break;
   case SpvOpTypeSampledImage: read_sampled_image(r, &type); break;
   case SpvOpTypePointer:
      type.kind = SPIRV_POINTER;
      type.storage = spirv_word(r, 2);
      type.element = spirv_type_at(r, 3);
      spirv_expect_data(r, type.element);
      break;
   case SpvOpTypeFunction:
      type.kind = SPIRV_SIGNATURE;
      type.element = spirv_type_at(r, 2);
      read_members(r, &type, 3);
      break;
   default: return false;
   }
   const struct spirv_type *kept = gir_memdup(r->arena, &type, 1, sizeof(type));
   spirv_define(r, spirv_word(r, 1), SPIRV_ID_TYPE)->type = kept;
   return true;
}
