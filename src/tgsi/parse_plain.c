/* Takes the lines that are spelt just as Mesa prints them, without the scanner: nearly all of any
 * real shader. It gives no meaning of its own to anything. A line that is unusual or wrong is left
 * whole to the general parser, which also has the messages.
 *
 * Each function gives the place after what it has taken, or NULL. */
#include "tgsi/parser.h"

/* Moves `at` past a literal, if that comes next. */
#define SKIP(at, literal) \
   (memcmp(at, literal, sizeof(literal) - 1) == 0 && ((at) += sizeof(literal) - 1, true))

/* The same for a name of a vocabulary between two literals. It then sets `number`. */
#define SKIP_NAME(at, before, VOCABULARY, NAME, after, number) \
   (SKIP(at, before #NAME after) && ((number) = TGSI_##VOCABULARY##_##NAME, true))

#define SKIP_FILE(at, NAME, file) (SKIP(at, #NAME "[") && ((file) = TGSI_FILE_##NAME, true))

/* Up to 9999. */
static GIR_ALWAYS_INLINE const char *take_index(const char *at, uint32_t *index)
{
   enum { MAX_DIGITS = 4 };
   *index = 0;
#pragma GCC unroll 4
   for (unsigned count = 0; count < MAX_DIGITS; count++) {
      uint32_t digit = (unsigned char)at[count] - '0';
      if (digit > 9)
         return count ? at + count : NULL;
      *index = 10 * *index + digit;
   }
   return at + MAX_DIGITS;
}

/* With its comma. */
static GIR_ALWAYS_INLINE const char *take_target(const char *at, uint8_t *target)
{
   if (!SKIP(at, ", "))
      return NULL;
   if (SKIP_NAME(at, "", TARGET, 2D, "", *target))
      return at;

   struct tgsi_word word = tgsi_word_at(at);
   int found = tgsi_find_name(&tgsi_target_names, &word);
   *target = found;
   return found < 0 ? NULL : at + word.length;
}

static GIR_ALWAYS_INLINE const char *take_mask(const char *at, unsigned *mask)
{
   *mask = TGSI_ALL_CHANNELS;
   if (*at != '.')
      return at;

   *mask = 0;
   at++;
#pragma GCC unroll 4
   for (unsigned channel = 0; channel < 4; channel++) {
      if (*at == "xyzw"[channel]) {
         *mask |= 1u << channel;
         at++;
      }
   }
   return *mask ? at : NULL;
}

/* ---- Declarations ---- */

static GIR_ALWAYS_INLINE const char *take_varying(const char *at, struct tgsi_declaration *decl)
{
   uint32_t index = 0;
   unsigned mask;
   if (!(at = take_mask(at, &mask)))
      return NULL;
   decl->mask = mask;
   if (!SKIP(at, ", "))
      return at;

   if (!SKIP_NAME(at, "", SEMANTIC, GENERIC, "", decl->semantic) &&
       !SKIP_NAME(at, "", SEMANTIC, COLOR, "", decl->semantic) &&
       !SKIP_NAME(at, "", SEMANTIC, TEXCOORD, "", decl->semantic) &&
       !SKIP_NAME(at, "", SEMANTIC, POSITION, "", decl->semantic))
      return NULL;
   if (SKIP(at, "[") && !((at = take_index(at, &index)) && SKIP(at, "]")))
      return NULL;
   decl->has_semantic = true;
   decl->semantic_index = index;
   decl->has_interpolation =
      SKIP_NAME(at, ", ", INTERPOLATION, PERSPECTIVE, "", decl->interpolation) ||
      SKIP_NAME(at, ", ", INTERPOLATION, LINEAR, "", decl->interpolation);
   return at;
}

static GIR_ALWAYS_INLINE const char *take_declaration(const char *at, struct tgsi_declaration *decl)
{
   enum tgsi_file file;
   uint32_t first, last;
   if (!(SKIP_FILE(at, TEMP, file) || SKIP_FILE(at, IN, file) || SKIP_FILE(at, OUT, file) ||
         SKIP_FILE(at, SAMP, file) || SKIP_FILE(at, SVIEW, file) || SKIP_FILE(at, CONST, file)) ||
       !(at = take_index(at, &first)))
      return NULL;

   last = first;
   if ((SKIP(at, "..") && !((at = take_index(at, &last)) && first <= last)) || !SKIP(at, "]"))
      return NULL;
   decl->file = file;
   decl->first = first;
   decl->last = last;

   if (file == TGSI_FILE_IN || file == TGSI_FILE_OUT)
      return take_varying(at, decl);
   if (file != TGSI_FILE_SVIEW)
      return at;
   return (at = take_target(at, &decl->target)) &&
                SKIP_NAME(at, ", ", TEXEL_TYPE, FLOAT, "", decl->texel_type)
             ? at
             : NULL;
}

static GIR_ALWAYS_INLINE const char *take_word(const char *at, uint32_t *word)
{
   enum { MAX_DIGITS = 10 };
   uint64_t sum = 0;
   unsigned count = 0;
#pragma GCC unroll 10
   for (uint64_t digit; count < MAX_DIGITS; count++) {
      if ((digit = (uint64_t)(unsigned char)at[count] - '0') > 9)
         break;
      sum = 10 * sum + digit;
   }
   *word = sum;
   return count && sum <= UINT32_MAX ? at + count : NULL;
}

static GIR_ALWAYS_INLINE const char *take_immediate(const char *at, uint32_t number,
                                                    struct tgsi_immediate *immediate)
{
   uint32_t index;
   if (!(at = take_index(at, &index)) || index != number ||
       !SKIP_NAME(at, "] ", NUMBER_TYPE, UINT32, " {", immediate->type))
      return NULL;
   for (unsigned channel = 0; channel < 4; channel++) {
      if ((channel && !SKIP(at, ", ")) || !(at = take_word(at, &immediate->bits[channel])))
         return NULL;
   }
   return SKIP(at, "}") ? at : NULL;
}

/* ---- Instructions ---- */

/* The file is a constant wherever this is inlined. */
static GIR_ALWAYS_INLINE const char *take_register(const struct tgsi_rules *rules, const char *at,
                                                   enum tgsi_file file,
                                                   struct tgsi_operand *operand)
{
   uint32_t index;
   if (!(at = take_index(at, &index)) || !SKIP(at, "]") || !tgsi_is_declared(rules, file, index))
      return NULL;
   memset(operand, 0, sizeof(*operand));
   operand->index = (int32_t)index;
   operand->channels = GIR_IDENTITY;
   operand->file = file;
   return at;
}

#define IF_FILE(NAME) SKIP(at, #NAME "[") ? take_register(rules, at, TGSI_FILE_##NAME, operand)

static GIR_ALWAYS_INLINE const char *take_destination(const struct tgsi_rules *rules,
                                                      const char *at, struct tgsi_operand *operand)
{
   unsigned mask;
   at = IF_FILE(TEMP) : IF_FILE(OUT) : NULL;
   if (!at || !(at = take_mask(at, &mask)))
      return NULL;
   operand->channels = mask;
   return at;
}

static GIR_ALWAYS_INLINE const char *take_source(const struct tgsi_rules *rules, const char *at,
                                                 struct tgsi_operand *operand)
{
   unsigned modifiers = 0;
   if (*at != 'T') {
      modifiers |= SKIP(at, "-") ? TGSI_NEGATE : 0;
      modifiers |= SKIP(at, "|") ? TGSI_ABSOLUTE : 0;
   }
   at = IF_FILE(TEMP) : IF_FILE(IMM) : IF_FILE(CONST) : IF_FILE(IN) : NULL;
   if (!at)
      return NULL;
   if (*at == '.') {
      if (!tgsi_spell_swizzle(tgsi_load4(at + 1), &operand->channels))
         return NULL;
      at += 1 + 4;
   }
   operand->modifiers = modifiers;
   return !(modifiers & TGSI_ABSOLUTE) || SKIP(at, "|") ? at : NULL;
}

static GIR_ALWAYS_INLINE const char *take_opcode(const char *at, struct tgsi_instruction *instr)
{
   enum { COMMONEST = 48 };
   uint64_t name = tgsi_load8(at);
   if (at[3] == ' ') {
      name &= 0xffffff;
      at += 3;
   } else {
      unsigned length = 0;
      while (length < 7 && at[length] >= '0' && at[length] <= 'Z')
         length++;
      name &= ((uint64_t)1 << 8 * length) - 1;
      at += length;
      instr->saturate = SKIP(at, "_SAT");
   }

#pragma GCC unroll 48
   for (unsigned opcode = 0; opcode < COMMONEST; opcode++) {
      if (name == tgsi_load8(tgsi_opcode_names.names[opcode])) {
         instr->opcode = opcode;
         return at;
      }
   }
   return NULL;
}

/* A label means nothing. */
static GIR_ALWAYS_INLINE const char *take_operands(const struct tgsi_rules *rules, const char *at,
                                                   const struct tgsi_opcode_info *info,
                                                   struct tgsi_instruction *instr,
                                                   struct tgsi_operand *operand)
{
   uint32_t label;
   if (info->form == TGSI_FORM_CONTROL) {
      if (info->num_srcs && !(SKIP(at, " ") && (at = take_source(rules, at, operand))))
         return NULL;
      return SKIP(at, " :") ? take_index(at, &label) : at;
   }
   if (info->form > TGSI_FORM_TEXTURE || !SKIP(at, " ") ||
       !(at = take_destination(rules, at, operand)))
      return NULL;

   bool is_texture = info->form == TGSI_FORM_TEXTURE;
   for (const struct tgsi_operand *last = operand + info->num_srcs - is_texture; operand < last;) {
      if (!SKIP(at, ", ") || !(at = take_source(rules, at, ++operand)))
         return NULL;
   }
   if (!is_texture)
      return at;
   uint8_t target;
   if (!SKIP(at, ", SAMP[") || !(at = take_register(rules, at, TGSI_FILE_SAMP, operand + 1)) ||
       !(at = take_target(at, &target)))
      return NULL;
   instr->target = target;
   return at;
}

/* Up to the opcode. */
static GIR_ALWAYS_INLINE const char *take_number(const char *at)
{
   enum { WIDTH = 3 };
   if (at[0] == ' ')
      at += at[1] == ' ' ? WIDTH - 1 : WIDTH - 2;
   if (!tgsi_is_digit(*at++))
      return NULL;
   while (*at != ':' && tgsi_is_digit(*at))
      at++;
   if (!SKIP(at, ": "))
      return NULL;
   while (*at == ' ')
      at++;
   return at;
}

/* ---- Lines ---- */

static inline bool ends_line(const char *at)
{
   return at && *at == '\n';
}

/* An item may go on in the next line, with a comma or a colon. */
static inline bool ends_item(const char *at)
{
   return ends_line(at) && (at[1] >= 'A' || take_number(at + 1));
}

/* The scanner stays at the end of the last line that was taken. */
static inline void finish_line(struct tgsi_scanner *s, const char *end)
{
   s->line++;
   s->line_start = s->at + 1;
   s->at = end;
}

static bool take_instructions(struct tgsi_parser *p)
{
   struct tgsi_scanner *s = &p->scanner;
   struct tgsi_program *program = p->rules.program;
   for (const char *at = take_number(s->at + 1), *next; at; at = next) {
      GIR_RESERVE(p->rules.arena, program->instructions, 1);
      GIR_RESERVE(p->rules.arena, program->operands, 1 + TGSI_MAX_SRCS);
      struct tgsi_instruction *instr = &program->instructions.items[program->instructions.count];
      memset(instr, 0, sizeof(*instr));
      instr->position = (struct tgsi_position){ s->line + 1, at - s->at };
      instr->first_operand = program->operands.count;
      if (!(at = take_opcode(at, instr)))
         break;

      const struct tgsi_opcode_info *info = &tgsi_opcode_infos[instr->opcode];
      at = take_operands(&p->rules, at, info, instr,
                         &program->operands.items[program->operands.count]);
      if (!ends_line(at) || (!(next = take_number(at + 1)) && at + 1 != s->end))
         break;
      finish_line(s, at);
      program->instructions.count++;
      program->operands.count += info->num_dsts + info->num_srcs;
      if (info->form != TGSI_FORM_CONTROL)
         continue;
      if (!tgsi_check_nesting(&p->rules, instr))
         return false;
      if (p->rules.ended)
         break;
   }
   return true;
}

bool tgsi_parse_plain_lines(struct tgsi_parser *p)
{
   struct tgsi_scanner *s = &p->scanner;
   struct tgsi_program *program = p->rules.program;
   while (ends_line(s->at)) {
      const char *at = s->at + 1;
      if (SKIP(at, "DCL ")) {
         GIR_RESERVE(p->rules.arena, program->declarations, 1);
         struct tgsi_declaration *decl = &program->declarations.items[program->declarations.count];
         *decl = tgsi_bare_declaration((struct tgsi_position){ s->line + 1, 1 });
         if (!ends_item(at = take_declaration(at, decl)))
            break;
         program->declarations.count++;
         if (!tgsi_check_declaration(&p->rules, decl))
            return false;
      } else if (SKIP(at, "IMM[")) {
         GIR_RESERVE(p->rules.arena, program->immediates, 1);
         uint32_t number = program->immediates.count;
         if (!ends_line(at = take_immediate(at, number, &program->immediates.items[number])))
            break;
         program->file_sizes[TGSI_FILE_IMM] = ++program->immediates.count;
      } else {
         return take_instructions(p);
      }
      finish_line(s, at);
   }
   return true;
}
