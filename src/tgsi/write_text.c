/* Writes a program as text, one item a line. */
#include "tgsi/write.h"

#include <inttypes.h>
#include <math.h>

static const char channel_names[] = "xyzw";

static void put(struct gir_text *out, const char *string)
{
   gir_text_append(out, string, strlen(string));
}

static void put_attribute(struct gir_text *out, const struct tgsi_vocabulary *names, unsigned value)
{
   gir_text_printf(out, ", %s", names->names[value]);
}

static void put_mask(struct gir_text *out, unsigned mask)
{
   if (mask == TGSI_ALL_CHANNELS)
      return;
   put(out, ".");
   gir_for_each_bit (channel, mask)
      gir_text_append(out, &channel_names[channel], 1);
}

static void put_properties(struct gir_text *out, const struct tgsi_program *program)
{
   gir_for_each_bit (property, program->properties_given) {
      const struct tgsi_vocabulary *values = tgsi_property_values(property);
      uint32_t value = program->properties[property];
      gir_text_printf(out, "PROPERTY %s ", tgsi_property_names.names[property]);
      if (values && value < values->count)
         gir_text_printf(out, "%s\n", values->names[value]);
      else
         gir_text_printf(out, "%" PRIu32 "\n", value);
   }
}

static void put_varying_attributes(struct gir_text *out, const struct tgsi_declaration *decl)
{
   if (decl->has_semantic) {
      put_attribute(out, &tgsi_semantic_names, decl->semantic);
      if (decl->semantic_index || decl->semantic == TGSI_SEMANTIC_GENERIC ||
          decl->semantic == TGSI_SEMANTIC_TEXCOORD)
         gir_text_printf(out, "[%u]", decl->semantic_index);
   }
   if (decl->streams)
      gir_text_printf(out, ", STREAM(%u, %u, %u, %u)", decl->streams & 3u, decl->streams >> 2 & 3u,
                      decl->streams >> 4 & 3u, decl->streams >> 6 & 3u);
   if (decl->has_interpolation)
      put_attribute(out, &tgsi_interpolation_names, decl->interpolation);
   if (decl->location != TGSI_LOCATION_CENTER)
      put_attribute(out, &tgsi_location_names, decl->location);
   put(out, decl->invariant ? ", INVARIANT" : "");
}

static void put_declaration(struct gir_text *out, const struct tgsi_declaration *decl)
{
   gir_text_printf(out, "DCL %s%s", tgsi_file_names.names[decl->file],
                   decl->per_vertex ? "[]" : "");
   if (decl->buffer || decl->file == TGSI_FILE_HWATOMIC)
      gir_text_printf(out, "[%u]", decl->buffer);
   if (decl->first == decl->last)
      gir_text_printf(out, "[%u]", decl->first);
   else
      gir_text_printf(out, "[%u..%u]", decl->first, decl->last);
   put_mask(out, decl->mask);
   if (decl->array_id)
      gir_text_printf(out, ", ARRAY(%u)", decl->array_id);
   put(out, decl->local ? ", LOCAL" : "");

   switch (decl->file) {
   case TGSI_FILE_SVIEW:
      put_attribute(out, &tgsi_target_names, decl->target);
      put_attribute(out, &tgsi_texel_type_names, decl->texel_type);
      break;
   case TGSI_FILE_IMAGE:
      put_attribute(out, &tgsi_target_names, decl->target);
      put_attribute(out, &tgsi_format_names, decl->format);
      gir_text_printf(out, "%s%s", decl->writable ? ", WR" : "", decl->raw ? ", RAW" : "");
      break;
   case TGSI_FILE_BUFFER: put(out, decl->atomic ? ", ATOMIC" : ""); break;
   case TGSI_FILE_MEMORY: put_attribute(out, &tgsi_memory_names, decl->memory); break;
   default: put_varying_attributes(out, decl); break;
   }
   put(out, "\n");
}

/* Parsers differ on a float in hexadecimal, but all read enough decimal digits exactly. */
static void put_number(struct gir_text *out, enum tgsi_number_type type, uint64_t bits)
{
   unsigned bit_size = type >= TGSI_NUMBER_TYPE_FLT64 ? 64 : 32;
   double value = gir_lane_as_float(bits, bit_size);
   if (type == TGSI_NUMBER_TYPE_UINT32 || type == TGSI_NUMBER_TYPE_UINT64)
      gir_text_printf(out, "%" PRIu64, bits);
   else if (type == TGSI_NUMBER_TYPE_INT32 || type == TGSI_NUMBER_TYPE_INT64)
      gir_text_printf(out, "%" PRId64, gir_lane_as_int(bits, bit_size));
   else if (isfinite(value))
      gir_text_printf(out, "%.*g", bit_size == 64 ? 17 : 9, value);
   else
      gir_text_printf(out, "0x%" PRIx64, bits);
}

static void put_immediate(struct gir_text *out, uint32_t index, const struct tgsi_immediate *imm)
{
   bool wide = imm->type >= TGSI_NUMBER_TYPE_FLT64;
   gir_text_printf(out, "IMM[%" PRIu32 "] %s {", index, tgsi_number_type_names.names[imm->type]);
   for (unsigned i = 0; i < 4; i += 1 + wide) {
      put(out, i ? ", " : "");
      put_number(out, imm->type, imm->bits[i] | (wide ? (uint64_t)imm->bits[i + 1] << 32 : 0));
   }
   put(out, "}\n");
}

static void put_index(struct gir_text *out, int32_t index, struct tgsi_address address)
{
   if (address.file == TGSI_FILE_NULL) {
      gir_text_printf(out, "[%" PRId32 "]", index);
      return;
   }
   gir_text_printf(out, "[%s[%u].%c", tgsi_file_names.names[address.file], address.index,
                   channel_names[address.channel]);
   if (index)
      gir_text_printf(out, "%+" PRId32, index);
   put(out, "]");
}

static void put_register(struct gir_text *out, const struct tgsi_operand *operand)
{
   put(out, tgsi_file_names.names[operand->file]);
   if (operand->has_dimension)
      put_index(out, operand->dimension, operand->dimension_address);
   put_index(out, operand->index, operand->address);
   if (tgsi_is_indirect(operand) && operand->array_id)
      gir_text_printf(out, "(%u)", operand->array_id);
}

/* A texel offset has three channels, and always says them. */
static void put_source(struct gir_text *out, const struct tgsi_operand *source, unsigned width)
{
   const char *bar = source->modifiers & TGSI_ABSOLUTE ? "|" : "";
   put(out, source->modifiers & TGSI_NEGATE ? "-" : "");
   put(out, bar);
   put_register(out, source);
   if (source->channels != GIR_IDENTITY || width < 4) {
      put(out, ".");
      for (unsigned channel = 0; channel < width; channel++)
         gir_text_append(out, &channel_names[tgsi_swizzled(source, channel)], 1);
   }
   put(out, bar);
}

static void put_instruction(struct gir_text *out, const struct tgsi_program *program,
                            const struct tgsi_instruction *instr)
{
   const struct tgsi_opcode_info *info = &tgsi_opcode_infos[instr->opcode];
   const struct tgsi_operand *operand = tgsi_operands(program, instr);
   gir_text_printf(out, "%s%s%s", tgsi_opcode_names.names[instr->opcode],
                   instr->saturate ? "_SAT" : "", instr->precise ? "_PRECISE" : "");

   for (unsigned i = 0; i < info->num_dsts + info->num_srcs; i++, operand++) {
      put(out, i ? ", " : " ");
      if (i < info->num_dsts) {
         put_register(out, operand);
         put_mask(out, operand->channels);
      } else {
         put_source(out, operand, 4);
      }
   }

   if (info->form == TGSI_FORM_TEXTURE)
      put_attribute(out, &tgsi_target_names, instr->target);
   for (unsigned i = 0; i < instr->num_offsets; i++) {
      put(out, ", ");
      put_source(out, operand++, 3);
   }

   gir_for_each_bit (qualifier, instr->qualifiers)
      put_attribute(out, &tgsi_qualifier_names, qualifier);
   if (tgsi_names_image(program, instr) && (instr->target || instr->format))
      put_attribute(out, &tgsi_target_names, instr->target);
   if (instr->format)
      put_attribute(out, &tgsi_format_names, instr->format);
}

void tgsi_write_text(const struct tgsi_program *program, struct gir_text *out)
{
   gir_text_printf(out, "%s\n", tgsi_stage_names.names[program->stage]);
   put_properties(out, program);
   for (uint32_t i = 0; i < program->declarations.count; i++)
      put_declaration(out, &program->declarations.items[i]);
   for (uint32_t i = 0; i < program->immediates.count; i++)
      put_immediate(out, i, &program->immediates.items[i]);

   const uint32_t *labels = tgsi_find_labels(program, out->arena);
   int depth = 0;
   for (uint32_t i = 0; i < program->instructions.count; i++) {
      const struct tgsi_instruction *instr = &program->instructions.items[i];
      enum tgsi_opcode opcode = instr->opcode;
      depth -= tgsi_closes_arm(opcode);
      gir_text_printf(out, "%3" PRIu32 ": %*s", i, 2 * depth, "");
      put_instruction(out, program, instr);
      if (tgsi_has_label(opcode))
         gir_text_printf(out, " :%" PRIu32, labels[i]);
      put(out, "\n");
      depth += tgsi_opens_arm(opcode);
   }
}
