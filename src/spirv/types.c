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
   case SPIRV_VECTOR: return a->scalar == b->scalar && a->bit_size == b->bit_size;
   case SPIRV_SAMPLER: return true;
   case SPIRV_SAMPLED_IMAGE: return a->element == b->element;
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
   if (!type->num_parts)
      spirv_invalid(r, "opcode %u needs a type that a variable can hold", r->op);
   spirv_limit(r, "parts of one variable", type->num_parts, SPIRV_MAX_PARTS);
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
   if (index >= whole->length && whole->length)
      spirv_invalid(r, "index %u is past the last of %u parts", index, whole->length);
   return whole->kind == SPIRV_STRUCT ? whole->members[index] : whole->element;
}

gir_type_id spirv_slot_type(struct gir_shader *shader, enum gir_alu_type scalar, unsigned lanes)
{
   gir_type_id slot = gir_vector_type(shader, scalar, 32, GIR_MIN(lanes, 4));
   return lanes <= 4 ? slot : gir_array_type(shader, slot, (lanes + 3) / 4);
}

/* In slots, a lane of 64 bits is two unsigned ones, and a narrow one is widened. */
static void make_vector(struct spirv_reader *r, struct spirv_type *type, enum gir_alu_type scalar,
                        unsigned bit_size, uint32_t length)
{
   *type = (struct spirv_type){ SPIRV_VECTOR, length, scalar, bit_size, .num_parts = 1 };
   type->slot_ir = type->ir = gir_vector_type(r->shader, scalar, bit_size, length);
   if (bit_size == 64)
      type->slot_ir = spirv_slot_type(r->shader, GIR_UINT, 2 * length);
   else if (bit_size != 1 && (bit_size != 32 || length > 4))
      type->slot_ir = spirv_slot_type(r->shader, scalar, length);
}

static void read_number(struct spirv_reader *r, struct spirv_type *type, enum gir_alu_type scalar)
{
   uint32_t bits = spirv_word(r, 2);
   bool exists = bits == 16 || bits == 64 || (bits == 8 && scalar != GIR_FLOAT);
   if (bits != 32 && (!exists || r->options->only_floats))
      spirv_unsupported(r, "a type of %u bits", bits);
   make_vector(r, type, scalar, bits, 1);
}

static uint32_t read_width(struct spirv_reader *r, bool may_be_wide)
{
   uint32_t width = spirv_word(r, 3);
   if ((width < 2 || width > GIR_MAX_SWIZZLE) && !(may_be_wide && (width == 8 || width == 16)))
      spirv_unsupported(r, "a vector or matrix of %u parts", width);
   return width;
}

static void read_vector(struct spirv_reader *r, struct spirv_type *type)
{
   const struct spirv_type *component = spirv_type_at(r, 2);
   spirv_expect_vector(r, component, GIR_ANY, 1);
   make_vector(r, type, component->scalar, component->bit_size, read_width(r, spirv_is_kernel(r)));
   type->element = component;
}

static uint32_t saturate(uint64_t count)
{
   return GIR_MIN(count, UINT32_MAX);
}

static void add_parts(struct spirv_reader *r, struct spirv_type *whole,
                      const struct spirv_type *part, uint64_t count)
{
   if (!part->num_parts)
      spirv_invalid(r, "a composite cannot hold this type");
   spirv_limit(r, "nesting of types", part->depth + 1, SPIRV_MAX_TYPE_DEPTH);
   whole->num_parts = saturate(whole->num_parts + count * part->num_parts);
   whole->num_images = saturate(whole->num_images + count * part->num_images);
   whole->depth = GIR_MAX(whole->depth, part->depth + 1);
   whole->has_handles |= part->has_handles;
}

/* Without a length, it has too many parts for any variable or value. */
static void make_array(struct spirv_reader *r, struct spirv_type *type, enum spirv_type_kind kind,
                       const struct spirv_type *element, uint32_t length)
{
   *type = (struct spirv_type){ kind, length, .element = element, .num_parts = 1 };
   add_parts(r, type, element, length ? length : UINT32_MAX);

   struct gir_type ir = { GIR_TYPE_ARRAY, GIR_MAX(length, 1), .element = element->ir,
                          .is_matrix = kind == SPIRV_MATRIX };
   type->slot_ir = type->ir = gir_add_type(r->shader, ir);
   if (element->slot_ir != element->ir)
      type->slot_ir = gir_array_type(r->shader, element->slot_ir, ir.length);
}

const struct spirv_type *spirv_array_of(struct spirv_reader *r, const struct spirv_type *element,
                                        uint32_t length)
{
   static const struct spirv_id nameless = { .notes = &spirv_no_notes };
   struct spirv_type *type = GIR_NEW_UNSET(r->arena, struct spirv_type, 1);
   spirv_spend(r, 1);
   make_array(r, type, SPIRV_ARRAY, element, length);
   type->id = &nameless;
   return type;
}

static void read_matrix(struct spirv_reader *r, struct spirv_type *type)
{
   const struct spirv_type *column = spirv_type_at(r, 2);
   spirv_expect_vector(r, column, GIR_FLOAT, 0);
   if (column->length == 1 || column->length > GIR_MAX_SWIZZLE)
      spirv_invalid(r, "the columns of a matrix must be vectors of two to four");
   make_array(r, type, SPIRV_MATRIX, column, read_width(r, false));
}

static void read_array(struct spirv_reader *r, struct spirv_type *type)
{
   uint64_t length = r->op == SpvOpTypeArray ? spirv_constant_at(r, 3) : 0;
   if (r->op == SpvOpTypeArray && (!length || length > INT32_MAX))
      spirv_invalid(r, "the length of an array must be positive");
   make_array(r, type, SPIRV_ARRAY, spirv_type_at(r, 2), length);
}

static void read_members(struct spirv_reader *r, struct spirv_type *type, uint32_t first_word)
{
   type->length = r->length - first_word;
   type->members = GIR_NEW_UNSET(r->arena, const struct spirv_type *, type->length);
   for (uint32_t i = 0; i < type->length; i++)
      type->members[i] = spirv_type_at(r, first_word + i);
}

static gir_type_id add_struct(struct spirv_reader *r, const struct spirv_type *type, bool in_slots)
{
   struct gir_member *members = GIR_NEW_UNSET(r->arena, struct gir_member, type->length);
   for (uint32_t i = 0; i < type->length; i++)
      members[i] =
         (struct gir_member){ spirv_member_notes(type, i)->name,
                              in_slots ? type->members[i]->slot_ir : type->members[i]->ir };
   return gir_add_type(r->shader,
                       (struct gir_type){ GIR_TYPE_STRUCT, type->length, .members = members });
}

static void read_struct(struct spirv_reader *r, struct spirv_type *type)
{
   type->kind = SPIRV_STRUCT;
   type->num_parts = 1;
   read_members(r, type, 2);
   if (!type->length)
      spirv_unsupported(r, "a struct without members");

   bool differs_in_slots = false;
   for (uint32_t i = 0; i < type->length; i++) {
      add_parts(r, type, type->members[i], 1);
      differs_in_slots |= type->members[i]->slot_ir != type->members[i]->ir;
   }
   type->ir = add_struct(r, type, false);
   type->slot_ir = differs_in_slots ? add_struct(r, type, true) : type->ir;
}

/* A forward declaration has no pointee yet, and the real one completes it in place. */
static void read_pointer(struct spirv_reader *r, struct spirv_type *type)
{
   SpvStorageClass storage = spirv_word(r, 2);
   if (spirv_is_kernel(r) && storage != SpvStorageClassInput) {
      make_vector(r, type, GIR_UINT, r->address_bits, 1);
      type->pointee_id = spirv_word(r, r->op == SpvOpTypePointer ? 3 : 1);
   } else {
      type->kind = SPIRV_POINTER;
      type->element = spirv_type_at(r, 3);
      if (!type->element->num_parts)
         spirv_invalid(r, "a pointer needs a type that a variable can hold");
   }
   type->storage = storage;
}

bool spirv_read_type(struct spirv_reader *r)
{
   if (r->op < SpvOpTypeVoid || r->op > SpvOpTypeForwardPointer)
      return false;

   struct spirv_id *id = spirv_id(r, spirv_word(r, 1));
   struct spirv_type type = { .id = id };
   switch (r->op) {
   case SpvOpTypeVoid: break;
   case SpvOpTypeBool: make_vector(r, &type, GIR_BOOL, 1, 1); break;
   case SpvOpTypeInt: read_number(r, &type, spirv_word(r, 3) ? GIR_INT : GIR_UINT); break;
   case SpvOpTypeFloat: read_number(r, &type, GIR_FLOAT); break;
   case SpvOpTypeEvent: make_vector(r, &type, GIR_UINT, GIR_MAX(r->address_bits, 32), 1); break;
   case SpvOpTypeVector: read_vector(r, &type); break;
   case SpvOpTypeMatrix: read_matrix(r, &type); break;
   case SpvOpTypeArray:
   case SpvOpTypeRuntimeArray: read_array(r, &type); break;
   case SpvOpTypeStruct: read_struct(r, &type); break;
   case SpvOpTypeImage:
   case SpvOpTypeSampler:
   case SpvOpTypeSampledImage: spirv_read_handle_type(r, &type); break;
   case SpvOpTypeForwardPointer:
   case SpvOpTypePointer: read_pointer(r, &type); break;
   case SpvOpTypeFunction:
      type.kind = SPIRV_SIGNATURE;
      type.element = spirv_type_at(r, 2);
      read_members(r, &type, 3);
      break;
   default: return false;
   }

   type.id = id;
   if (type.pointee_id && id->kind == SPIRV_ID_TYPE && id->type->pointee_id == spirv_word(r, 1)) {
      id->type->pointee_id = type.pointee_id;
      return true;
   }
   struct spirv_type *kept = gir_memdup(r->arena, &type, 1, sizeof(type));
   spirv_define(r, spirv_word(r, 1), SPIRV_ID_TYPE)->type = kept;
   return true;
}
