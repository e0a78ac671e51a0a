/* Reads constants. One that can be specialised takes the caller's value or else its default, and is
 * an ordinary constant from then on. */
#include "spirv/reader.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

static struct spirv_value *new_constant(struct spirv_reader *r, const struct spirv_type *type,
                                        uint64_t **lanes)
{
   struct spirv_value *value = spirv_new_value(r, type);
   value->is_constant = true;
   if (type->kind == SPIRV_VECTOR)
      value->lanes = *lanes = GIR_NEW(r->arena, uint64_t, type->length);
   return value;
}

static const struct spirv_value *blank(struct spirv_reader *r, const struct spirv_type *type,
                                       bool is_zero)
{
   if (type->kind != SPIRV_VECTOR && !spirv_is_composite(type))
      spirv_unsupported(r, "a null or undefined value of this type");
   if (type->kind == SPIRV_VECTOR && !is_zero)
      return spirv_vector_value(r, type, gir_undef(type->length, type->bit_size));

   struct spirv_value *value = new_constant(r, type, &(uint64_t *){ NULL });
   for (uint32_t i = 0; spirv_is_composite(type) && i < type->length; i++)
      value->parts[i] = blank(r, spirv_part_type(r, type, i), is_zero);
   return value;
}

/* ---- The caller's values ---- */

static bool parse_value(const char *text, const struct spirv_type *type, uint64_t *bits)
{
   if (type->scalar == GIR_BOOL) {
      *bits = !strcmp(text, "true") || !strcmp(text, "1");
      return *bits || !strcmp(text, "false") || !strcmp(text, "0");
   }

   char *end;
   if (type->scalar == GIR_FLOAT) {
      *bits = gir_lane_from_float(strtod(text, &end), type->bit_size);
      return end > text && !*end;
   }
   errno = 0;
   uint64_t whole = *text == '-' ? (uint64_t)strtoimax(text, &end, 0) : strtoumax(text, &end, 0);
   *bits = gir_lane_from_int(whole, type->bit_size);
   bool fits =
      *text == '-' ? (uint64_t)gir_lane_as_int(*bits, type->bit_size) == whole : *bits == whole;
   return end > text && !*end && !errno && fits;
}

static bool has_key(const char *given, size_t length, const struct spirv_notes *notes)
{
   char *end;
   if (strtoumax(given, &end, 10) == notes->spec_id && length && end == given + length)
      return true;
   return notes->name && strlen(notes->name) == length && !memcmp(notes->name, given, length);
}

static void specialize(struct spirv_reader *r, const struct spirv_type *type, uint64_t *bits)
{
   const struct spirv_notes *notes = spirv_result_notes(r);
   for (size_t i = 0; notes->has_spec_id && i < r->options->num_constants; i++) {
      const char *given = r->options->constants[i], *equals = strchr(given, '=');
      if (!equals || !has_key(given, equals - given, notes))
         continue;

      r->options->constants_taken[i] = true;
      if (!parse_value(equals + 1, type, bits)) {
         gir_fail(r->diag, spirv_place(r), GALLITE_ERROR_ARGUMENT,
                  "the value in '%s' does not suit the constant's type", given);
         longjmp(r->escape, 1);
      }
   }
}

/* ---- The instructions ---- */

static const struct spirv_value *scalar_constant(struct spirv_reader *r, bool is_boolean,
                                                 uint64_t bits)
{
   const struct spirv_type *type = spirv_type_at(r, 1);
   spirv_expect_vector(r, type, GIR_ANY, 1);
   if (is_boolean != (type->scalar == GIR_BOOL))
      spirv_invalid(r, "opcode %u mixes booleans and numbers", r->op);
   if (type->bit_size == 64)
      bits |= (uint64_t)spirv_word(r, 4) << 32;

   uint64_t *lanes = NULL;
   const struct spirv_value *value = new_constant(r, type, &lanes);
   *lanes = gir_lane_from_int(bits, type->bit_size);
   specialize(r, type, lanes);
   return value;
}

static void set_workgroup_size(struct spirv_reader *r, const struct spirv_value *size)
{
   spirv_expect_vector(r, size->type, GIR_INT, 3);
   for (unsigned i = 0; i < 3; i++) {
      enum gir_info field = GIR_INFO_workgroup_width + i;
      spirv_limit(r, gir_info_names[field], size->lanes[i], gir_info_limits[field]);
      r->shader->info[field] = size->lanes[i];
   }
}

static const struct spirv_value *composite_constant(struct spirv_reader *r)
{
   const struct spirv_type *type = spirv_type_at(r, 1);
   uint64_t *lanes = NULL;
   struct spirv_value *value = new_constant(r, type, &lanes);
   for (uint32_t i = 0; i == 0 || i < type->length; i++) {
      const struct spirv_value *part = spirv_typed_at(r, 3 + i, spirv_part_type(r, type, i));
      if (lanes)
         lanes[i] = part->is_constant ? part->lanes[0] : 0;
      else
         value->parts[i] = part;
   }

   const struct spirv_notes *notes = spirv_result_notes(r);
   if (notes->is_builtin && notes->builtin == SpvBuiltInWorkgroupSize &&
       r->shader->stage == GIR_STAGE_COMPUTE)
      set_workgroup_size(r, value);
   return value;
}

/* The same value, apart from the impl in which it was folded. */
static const struct spirv_value *detach(struct spirv_reader *r, const struct spirv_value *folded)
{
   if (folded->is_constant)
      return folded;
   if (folded->type->kind != SPIRV_VECTOR && !spirv_is_composite(folded->type))
      spirv_unsupported(r, "a constant of this type");

   uint64_t *lanes = NULL;
   struct spirv_value *value = new_constant(r, folded->type, &lanes);
   for (uint32_t i = 0; i < folded->type->length; i++) {
      if (!lanes)
         value->parts[i] = detach(r, folded->parts[i]);
      else if (gir_is_const(r->b->impl, folded->src))
         lanes[i] = gir_const_bits(r->b->impl, folded->src, i);
      else if (!gir_is_undef(r->b->impl, folded->src))
         spirv_unsupported(r, "a constant that depends on an address");
   }
   return value;
}

/* The operation becomes an instruction of its own, one word further on, and a builder folds it. */
static void fold_operation(struct spirv_reader *r)
{
   uint32_t op = spirv_word(r, 3), *words = &r->words[r->at];
   if (op > SpvOpCodeMask)
      spirv_invalid(r, "there is no opcode %u", op);
   words[3] = words[2];
   words[2] = words[1];
   words[1] = (r->length - 1) << SpvWordCountShift | op;
   words[0] = 1 << SpvWordCountShift | SpvOpNop;
   spirv_seek(r, r->at + 1);

   r->b = GIR_NEW_UNSET(r->arena, struct gir_builder, 1);
   *r->b = gir_builder_create(r->shader, 0, true);
   spirv_spend(r, 64);
   if (!spirv_read_pure(r))
      spirv_unsupported(r, "opcode %u in a constant", op);

   struct spirv_id *id = spirv_id(r, spirv_word(r, 2));
   id->value = detach(r, id->value);
   r->b = NULL;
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
   case SpvOpSpecConstantOp: fold_operation(r); return true;
   default: return false;
   }
   spirv_set_value(r, value);
   return true;
}
