/* Parses operands, and checks them against the declarations. Most of a shader's text is operands,
 * so the spelling that Mesa prints is tried first, without the scanner. */
#include "tgsi/parser.h"

#include <inttypes.h>

static inline bool is_declared(const struct tgsi_parser *p, enum tgsi_file file, uint32_t index)
{
   return index < p->program->file_sizes[file] &&
          (!(TGSI_BOUND_FILES >> file & 1) || tgsi_is_bound(p, file, index));
}

static bool check_declared(const struct tgsi_parser *p, const char *start, enum tgsi_file file,
                           uint32_t index)
{
   return is_declared(p, file, index) ||
          tgsi_fail_at(&p->scanner, start, GALLITE_ERROR_INVALID, "%s[%" PRIu32 "] is not declared",
                       tgsi_file_names.names[file], index);
}

static bool parse_file(struct tgsi_scanner *s, unsigned allowed, uint8_t *file)
{
   tgsi_peek(s);
   const char *start = s->at;
   return tgsi_read_name(s, &tgsi_file_names, file) &&
          (allowed >> *file & 1 ||
           tgsi_fail_at(s, start, GALLITE_ERROR_INVALID, "%s cannot stand here",
                        tgsi_file_names.names[*file]));
}

/* tgsi_is_channel(), on all the characters at once. */
static inline bool parse_channels(struct tgsi_scanner *s, unsigned count, uint16_t *swizzle)
{
   const char *at = s->at + 1;
   uint32_t used = 0xffffffff >> 8 * (4 - count), chars = tgsi_load4(at) & used;
   uint32_t beyond_z = ((chars | 0x20202020) - 0x01010101 * 'w') & 0xfcfcfcfc & used;
   if (beyond_z || tgsi_word_chars[(unsigned char)at[count]])
      return tgsi_fail_at(s, at, GALLITE_ERROR_SYNTAX, "expected exactly %u of x, y, z and w",
                          count);

   chars &= 0x03030303;
   chars |= chars >> 4;
   *swizzle = (chars & 0xff) | (chars >> 8 & 0xff00);
   s->at = at + count;
   return true;
}

static bool parse_address(struct tgsi_parser *p, struct tgsi_operand *operand)
{
   struct tgsi_scanner *s = &p->scanner;
   const char *start = s->at;
   uint32_t index, addend = 0;
   uint16_t channel = 0;
   if (!parse_file(s, TGSI_READABLE_FILES, &operand->address.file) || !tgsi_expect(s, '[') ||
       !tgsi_read_uint(s, TGSI_MAX_INDEX, &index) || !tgsi_expect(s, ']') ||
       !check_declared(p, start, operand->address.file, index) ||
       (*s->at == '.' && !parse_channels(s, 1, &channel)))
      return false;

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

static bool check_indirect(struct tgsi_parser *p, const char *start,
                           const struct tgsi_operand *operand)
{
   struct tgsi_program *program = p->program;
   switch (operand->file) {
   case TGSI_FILE_CONST: return check_declared(p, start, operand->file, GIR_MAX(operand->index, 0));
   case TGSI_FILE_SAMP: return check_declared(p, start, operand->file, operand->index);
   case TGSI_FILE_TEMP:
      if (operand->array_id >= program->arrays.count ||
          !program->arrays.items[operand->array_id].declared)
         return tgsi_fail_at(&p->scanner, start, GALLITE_ERROR_UNSUPPORTED,
                             "an indexed TEMP must name a declared ARRAY");
      program->arrays.items[operand->array_id].indexed = true;
      return true;
   default:
      return tgsi_fail_at(&p->scanner, start, GALLITE_ERROR_UNSUPPORTED,
                          "indexing %s is not supported", tgsi_file_names.names[operand->file]);
   }
}

static bool parse_any_register(struct tgsi_parser *p, unsigned files, struct tgsi_operand *operand)
{
   struct tgsi_scanner *s = &p->scanner;
   tgsi_peek(s);
   const char *start = s->at;
   if (!parse_file(s, files, &operand->file) || !parse_index(p, operand))
      return false;

   if (operand->file == TGSI_FILE_CONST && *s->at == '[') {
      if (operand->index || tgsi_is_indirect(operand))
         return tgsi_fail_at(s, start, GALLITE_ERROR_UNSUPPORTED,
                             "constant buffers other than 0 are not supported");
      if (!parse_index(p, operand))
         return false;
   }
   return tgsi_is_indirect(operand) ? check_indirect(p, start, operand)
                                    : check_declared(p, start, operand->file, operand->index);
}

static GIR_ALWAYS_INLINE bool accept_plain_index(struct tgsi_parser *p, unsigned files,
                                                 enum tgsi_file file, const char *at,
                                                 struct tgsi_operand *operand)
{
   uint32_t index = (unsigned char)*at++ - '0';
   if (index > 9)
      return false;
   while (tgsi_is_digit(*at) && index <= TGSI_MAX_INDEX)
      index = 10 * index + (*at++ - '0');
   if (*at != ']' || (file == TGSI_FILE_CONST && at[1] == '[') || !(files >> file & 1) ||
       !is_declared(p, file, index))
      return false;

   operand->file = file;
   operand->index = (int32_t)index;
   p->scanner.at = at + 1;
   return true;
}

/* Takes the likes of `TEMP[12]` if nothing is wrong with it. Otherwise it takes nothing. */
static GIR_ALWAYS_INLINE bool accept_plain_register(struct tgsi_parser *p, unsigned files,
                                                    struct tgsi_operand *operand)
{
   const char *at = p->scanner.at;
#define ACCEPT(name)                             \
   (memcmp(at, #name "[", sizeof(#name)) == 0 && \
    accept_plain_index(p, files, TGSI_FILE_##name, at + sizeof(#name), operand))
   return ACCEPT(TEMP) || ACCEPT(IMM) || ACCEPT(CONST) || ACCEPT(IN) || ACCEPT(SAMP) || ACCEPT(OUT);
#undef ACCEPT
}

static GIR_ALWAYS_INLINE bool parse_register(struct tgsi_parser *p, unsigned files,
                                             struct tgsi_operand *operand)
{
   return accept_plain_register(p, files, operand) || parse_any_register(p, files, operand);
}

static bool parse_destination(struct tgsi_parser *p, struct tgsi_operand *operand)
{
   unsigned mask;
   *operand = (struct tgsi_operand){ 0 };
   if (!parse_register(p, TGSI_WRITABLE_FILES, operand) || !tgsi_read_mask(&p->scanner, &mask))
      return false;
   operand->channels = mask;
   return true;
}

static GIR_ALWAYS_INLINE bool parse_source(struct tgsi_parser *p, unsigned files,
                                           unsigned num_channels, struct tgsi_operand *operand)
{
   struct tgsi_scanner *s = &p->scanner;
   *operand = (struct tgsi_operand){ .channels = GIR_IDENTITY };
   if (*s->at < 'A' || *s->at > 'Z') {
      operand->modifiers |= tgsi_accept(s, '-') ? TGSI_NEGATE : 0;
      operand->modifiers |= tgsi_accept(s, '|') ? TGSI_ABSOLUTE : 0;
   }
   return parse_register(p, files, operand) &&
          (*s->at != '.' || parse_channels(s, num_channels, &operand->channels)) &&
          (!(operand->modifiers & TGSI_ABSOLUTE) || tgsi_expect(s, '|'));
}

static inline bool expect_comma(struct tgsi_scanner *s)
{
   if (memcmp(s->at, ", ", 2) != 0)
      return tgsi_expect(s, ',');
   s->at += 2;
   return true;
}

/* All that follows the last coordinate. */
static bool parse_texture(struct tgsi_parser *p, struct tgsi_instruction *instr,
                          struct tgsi_operand *sampler)
{
   struct tgsi_scanner *s = &p->scanner;
   uint8_t target;
   *sampler = (struct tgsi_operand){ 0 };
   if (!expect_comma(s) || !parse_register(p, 1 << TGSI_FILE_SAMP, sampler) || !expect_comma(s) ||
       !tgsi_read_name(s, &tgsi_target_names, &target))
      return false;
   instr->target = target;

   instr->num_offsets = tgsi_accept(s, ',');
   p->program->operands.count += 1 + instr->num_offsets;
   return !instr->num_offsets || parse_source(p, TGSI_READABLE_FILES, 3, sampler + 1);
}

bool tgsi_parse_operands(struct tgsi_parser *p, struct tgsi_instruction *instr)
{
   enum { MAX_OPERANDS = 1 + TGSI_MAX_SRCS + 1 };
   const struct tgsi_opcode_info *info = &tgsi_opcode_infos[instr->opcode];
   struct tgsi_scanner *s = &p->scanner;
   struct tgsi_program *program = p->program;
   bool is_texture = info->form == TGSI_FORM_TEXTURE;
   unsigned count = info->num_dsts + info->num_srcs - is_texture;

   GIR_RESERVE(p->arena, program->operands, MAX_OPERANDS);
   struct tgsi_operand *operands = &program->operands.items[program->operands.count];
   program->operands.count += count;

   s->at += *s->at == ' ';
   if (info->num_dsts && !parse_destination(p, operands))
      return false;
   for (unsigned i = info->num_dsts; i < count; i++) {
      if ((i && !expect_comma(s)) || !parse_source(p, TGSI_READABLE_FILES, 4, &operands[i]))
         return false;
   }
   return !is_texture || parse_texture(p, instr, &operands[count]);
}
