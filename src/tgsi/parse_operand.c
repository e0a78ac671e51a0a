/* Parses operands. */
#include "tgsi/parser.h"

static bool parse_channels(struct tgsi_scanner *s, unsigned count, uint16_t *swizzle)
{
   const char *at = s->at + 1;
   uint32_t used = 0xffffffff >> 8 * (4 - count);
   if (!tgsi_spell_swizzle((tgsi_load4(at) & used) | (tgsi_load4("xxxx") & ~used), swizzle) ||
       tgsi_word_chars[(unsigned char)at[count]])
      return tgsi_fail_at(s, at, GALLITE_ERROR_SYNTAX, "expected exactly %u of x, y, z and w",
                          count);
   s->at = at + count;
   return true;
}

static bool parse_address(struct tgsi_parser *p, struct tgsi_operand *operand)
{
   struct tgsi_scanner *s = &p->scanner;
   uint32_t index, addend = 0;
   uint16_t channel = 0;
   if (!tgsi_read_name(s, &tgsi_file_names, &operand->address.file) || !tgsi_expect(s, '[') ||
       !tgsi_read_uint(s, TGSI_MAX_INDEX, &index) || !tgsi_expect(s, ']') ||
       (*s->at == '.' && !parse_channels(s, 1, &channel)))
      return false;

   if (operand->address.file == TGSI_FILE_NULL)
      return tgsi_fail_at(s, s->at, GALLITE_ERROR_INVALID, "NULL cannot be an address");

   bool subtracts = tgsi_accept(s, '-');
   if ((subtracts || tgsi_accept(s, '+')) && !tgsi_read_uint(s, TGSI_MAX_INDEX, &addend))
      return false;
   operand->address.index = index;
   operand->address.channel = channel;
   operand->index = subtracts ? -(int32_t)addend : (int32_t)addend;
   return true;
}

static bool parse_index(struct tgsi_parser *p, struct tgsi_operand *operand)
{
   struct tgsi_scanner *s = &p->scanner;
   uint32_t number;
   if (!tgsi_expect(s, '['))
      return false;

   if (tgsi_word_chars[(unsigned char)tgsi_peek(s)] < 'A') {
      if (!tgsi_read_uint(s, TGSI_MAX_INDEX, &number))
         return false;
      operand->index = (int32_t)number;
      return tgsi_expect(s, ']');
   }

   if (!parse_address(p, operand) || !tgsi_expect(s, ']'))
      return false;
   if (*s->at != '(')
      return true;
   s->at++;
   if (!tgsi_read_uint(s, TGSI_MAX_ARRAY_ID, &number))
      return false;
   operand->array_id = number;
   return tgsi_expect(s, ')');
}

static bool parse_register(struct tgsi_parser *p, unsigned files, struct tgsi_operand *operand)
{
   struct tgsi_scanner *s = &p->scanner;
   tgsi_peek(s);
   struct tgsi_position position = tgsi_position_of(s, s->at);
   if (!tgsi_read_name(s, &tgsi_file_names, &operand->file) || !parse_index(p, operand))
      return false;

   if (*s->at == '[') {
      if (operand->index < INT16_MIN || operand->index > INT16_MAX)
         return tgsi_refuse(&p->rules, position, GALLITE_ERROR_LIMIT,
                            "the first of two indices is too large; the limit is %d", INT16_MAX);
      operand->has_dimension = true;
      operand->dimension = (int16_t)operand->index;
      operand->dimension_address = operand->address;
      operand->address = (struct tgsi_address){ 0 };
      if (!parse_index(p, operand))
         return false;
   }
   return tgsi_check_operand(&p->rules, position, files, operand);
}

static bool parse_destination(struct tgsi_parser *p, unsigned files, struct tgsi_operand *operand)
{
   unsigned mask;
   *operand = (struct tgsi_operand){ 0 };
   if (!parse_register(p, files, operand) || !tgsi_read_mask(&p->scanner, &mask))
      return false;
   operand->channels = mask;
   return true;
}

static bool parse_source(struct tgsi_parser *p, unsigned files, unsigned num_channels,
                         struct tgsi_operand *operand)
{
   struct tgsi_scanner *s = &p->scanner;
   *operand = (struct tgsi_operand){ .channels = GIR_IDENTITY };
   operand->modifiers |= tgsi_accept(s, '-') ? TGSI_NEGATE : 0;
   operand->modifiers |= tgsi_accept(s, '|') ? TGSI_ABSOLUTE : 0;
   return parse_register(p, files, operand) &&
          (*s->at != '.' || parse_channels(s, num_channels, &operand->channels)) &&
          (!(operand->modifiers & TGSI_ABSOLUTE) || tgsi_expect(s, '|'));
}

/* All that follows the last coordinate. */
static bool parse_texture(struct tgsi_parser *p, struct tgsi_instruction *instr,
                          struct tgsi_operand *sampler)
{
   struct tgsi_scanner *s = &p->scanner;
   uint8_t target;
   *sampler = (struct tgsi_operand){ .channels = GIR_IDENTITY };
   if (!tgsi_expect(s, ',') || !parse_register(p, 1 << TGSI_FILE_SAMP, sampler) ||
       !tgsi_expect(s, ',') || !tgsi_read_name(s, &tgsi_target_names, &target))
      return false;

   unsigned count = 0;
   while (count < TGSI_MAX_OFFSETS && tgsi_accept(s, ',')) {
      if (!parse_source(p, TGSI_READABLE_FILES, 3, &sampler[++count]))
         return false;
   }
   instr->target = target;
   instr->num_offsets = count;
   p->rules.program->operands.count += 1 + count;
   return true;
}

static bool parse_memory_extras(struct tgsi_scanner *s, struct tgsi_instruction *instr)
{
   while (tgsi_accept(s, ',')) {
      struct tgsi_word word = tgsi_scan_word(s);
      int qualifier = tgsi_find_name(&tgsi_qualifier_names, &word);
      int target = tgsi_find_name(&tgsi_target_names, &word);
      int format = tgsi_find_name(&tgsi_format_names, &word);
      if (qualifier >= 0)
         instr->qualifiers |= 1u << qualifier;
      else if (target >= 0)
         instr->target = target;
      else if (format >= 0)
         instr->format = format;
      else
         return tgsi_fail_unknown(s, "qualifier, target or format", &word);
   }
   return true;
}

bool tgsi_parse_operands(struct tgsi_parser *p, struct tgsi_instruction *instr)
{
   const struct tgsi_opcode_info *info = &tgsi_opcode_infos[instr->opcode];
   struct tgsi_scanner *s = &p->scanner;
   struct tgsi_program *program = p->rules.program;
   bool is_texture = info->form == TGSI_FORM_TEXTURE;
   unsigned count = info->num_dsts + info->num_srcs - is_texture;

   GIR_RESERVE(p->rules.arena, program->operands, 1 + TGSI_MAX_SRCS + TGSI_MAX_OFFSETS);
   struct tgsi_operand *operands = &program->operands.items[program->operands.count];
   program->operands.count += count;

   for (unsigned i = 0; i < count; i++) {
      unsigned files = tgsi_operand_files(instr->opcode, i);
      if ((i && !tgsi_expect(s, ',')) ||
          !(i < info->num_dsts ? parse_destination(p, files, &operands[i])
                               : parse_source(p, files, 4, &operands[i])))
         return false;
   }
   return is_texture ? parse_texture(p, instr, &operands[count])
                     : info->form != TGSI_FORM_MEMORY || parse_memory_extras(s, instr);
}
