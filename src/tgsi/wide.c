/* Translates the 64-bit opcodes, a pair of channels at a time. Registers keep holding 32-bit
 * halves, and the algebra removes a split that is only joined again. */
#include "tgsi/translator.h"

static struct gir_src read_pair(struct tgsi_translator *t, const struct tgsi_operand *source,
                                unsigned pair, enum gir_alu_type type)
{
   struct gir_builder *b = &t->b;
   struct gir_src low = tgsi_as_bits(b, tgsi_read_value(t, source, 1u << 2 * pair));
   struct gir_src high = tgsi_as_bits(b, tgsi_read_value(t, source, 2u << 2 * pair));
   struct gir_src value =
      gir_build_alu(b, GIR_OP_pack_64_2x32_split, 64, (struct gir_src[]){ low, high });
   return tgsi_apply_modifiers(b, value, source->modifiers, type);
}

static bool is_wide(const struct tgsi_opcode_info *info, unsigned source)
{
   return info->form != TGSI_FORM_WIDEN && !(source == 1 && gir_op_has(info->ir_op, GIR_SHIFTS));
}

/* For virglrenderer, which reads only the first pair, Mesa moves each 64-bit source to the xy of a
 * spare temporary just before its use. It does so even if the result goes to zw. */
static bool sources_were_moved(const struct tgsi_program *program,
                               const struct tgsi_instruction *instr)
{
   const struct tgsi_opcode_info *info = &tgsi_opcode_infos[instr->opcode];
   const struct tgsi_instruction *move = instr;
   for (unsigned i = info->num_srcs; i--;) {
      const struct tgsi_operand *source = &tgsi_sources(program, instr)[i];
      if (!is_wide(info, i))
         continue;
      if (move == program->instructions.items || (--move)->opcode != TGSI_OP_MOV)
         return false;

      const struct tgsi_operand *moved = tgsi_operands(program, move);
      if (source->file != TGSI_FILE_TEMP || source->channels != GIR_IDENTITY ||
          moved->file != TGSI_FILE_TEMP || moved->index != source->index || moved->channels != 0x3)
         return false;
   }
   return move != instr;
}

static struct gir_src compute_pair(struct tgsi_translator *t, const struct tgsi_instruction *instr,
                                   unsigned pair)
{
   const struct tgsi_opcode_info *info = &tgsi_opcode_infos[instr->opcode];
   const struct gir_op_info *op = &gir_op_infos[info->ir_op];
   const struct tgsi_operand *sources = tgsi_sources(t->program, instr);
   bool moved = pair && !(tgsi_operands(t->program, instr)->channels & 0x3) &&
                sources_were_moved(t->program, instr);
   struct gir_src srcs[GIR_MAX_ALU_SRCS];
   for (unsigned i = 0; i < info->num_srcs; i++) {
      unsigned channel = info->form == TGSI_FORM_WIDEN ? pair : 2 * pair;
      srcs[i] = is_wide(info, i)
                   ? read_pair(t, &sources[i], moved ? 0 : pair, op->src_types[i])
                   : tgsi_read_source(t, &sources[i], 1u << channel, op->src_types[i]);
   }

   struct gir_src value =
      gir_build_alu(&t->b, info->ir_op, info->form == TGSI_FORM_NARROW ? 32 : 64, srcs);
   return instr->saturate && op->result_type == GIR_FLOAT ? GIR_ALU(&t->b, fsat, value) : value;
}

/* Mesa 22.3 narrows the first pair into a lone y. */
static unsigned pair_for(enum tgsi_form form, unsigned channels, unsigned channel)
{
   if (form != TGSI_FORM_NARROW)
      return channel / 2;
   return channels == 1u << channel ? 0 : channel % 2;
}

struct gir_src tgsi_translate_wide(struct tgsi_translator *t, const struct tgsi_instruction *instr)
{
   unsigned channels = tgsi_operands(t->program, instr)->channels, count = 0;
   struct gir_src results[2] = { GIR_NO_SRC, GIR_NO_SRC }, lanes[4];
   gir_for_each_bit (channel, channels) {
      unsigned pair = pair_for(tgsi_opcode_infos[instr->opcode].form, channels, channel);
      if (!results[pair].num_components)
         results[pair] = compute_pair(t, instr, pair);

      enum gir_op half =
         channel % 2 ? GIR_OP_unpack_64_2x32_split_y : GIR_OP_unpack_64_2x32_split_x;
      lanes[count++] =
         results[pair].bit_size == 64 ? gir_convert(&t->b, half, 32, results[pair]) : results[pair];
   }
   return gir_vec(&t->b, lanes, count);
}
