/* Parses TGSI text: the stage, the order of items, and opcodes. */
#include "tgsi/parser.h"

static bool parse_opcode(struct tgsi_parser *p, struct tgsi_word word,
                         struct tgsi_instruction *instr)
{
   struct tgsi_scanner *s = &p->scanner;
   struct tgsi_word bare = word;
   if (word.length > sizeof("_SAT")) {
      instr->precise = tgsi_strip_suffix(&bare, "_PRECISE");
      instr->saturate = tgsi_strip_suffix(&bare, "_SAT");
   }

   int opcode = tgsi_find_name(&tgsi_opcode_names, &bare);
   if (opcode < 0)
      return tgsi_fail_unknown(s, tgsi_opcode_names.what, &word);
   if (opcode >= TGSI_OP_COUNT)
      return tgsi_fail_at(s, word.chars, GALLITE_ERROR_UNSUPPORTED,
                          "the opcode %s is not supported", tgsi_opcode_names.names[opcode]);
   instr->opcode = opcode;
   return true;
}

static bool parse_instruction(struct tgsi_parser *p, struct tgsi_word opcode)
{
   struct tgsi_scanner *s = &p->scanner;
   struct tgsi_instruction *instr = GIR_PUSH(p->rules.arena, p->rules.program->instructions);
   *instr = (struct tgsi_instruction){ tgsi_position_of(s, opcode.chars),
                                       p->rules.program->operands.count };
   if (!parse_opcode(p, opcode, instr) || !tgsi_parse_operands(p, instr))
      return false;
   if (tgsi_opcode_infos[instr->opcode].form != TGSI_FORM_CONTROL)
      return true;

   uint32_t label;
   return tgsi_check_nesting(&p->rules, instr) &&
          (!tgsi_accept(s, ':') || tgsi_read_uint(s, UINT32_MAX, &label));
}

static bool parse_item(struct tgsi_parser *p)
{
   struct tgsi_scanner *s = &p->scanner;
   if (tgsi_is_digit(tgsi_peek(s))) {
      while (tgsi_is_digit(*s->at))
         s->at++;
      return tgsi_expect(s, ':') && parse_instruction(p, tgsi_scan_word(s));
   }

   struct tgsi_word word = tgsi_scan_word(s);
   if (TGSI_WORD_IS(&word, "DCL"))
      return tgsi_parse_declaration(p, word.chars);
   if (TGSI_WORD_IS(&word, "IMM"))
      return tgsi_parse_immediate(p);
   if (TGSI_WORD_IS(&word, "PROPERTY"))
      return tgsi_parse_property(p, word.chars);
   return s->at == s->end && !word.length ? tgsi_fail_expected(s, "END")
                                          : parse_instruction(p, word);
}

struct tgsi_program *tgsi_parse(struct gir_arena *arena, struct gir_diag *diag, const char *file,
                                const char *text, size_t length)
{
   enum { TYPICAL_LINE = 32, TYPICAL_OPERAND = 12, TYPICAL_DECLARATIONS = 32 };
   struct tgsi_program *program = GIR_NEW(arena, struct tgsi_program, 1);
   program->file = file;
   GIR_START(arena, program->declarations, TYPICAL_DECLARATIONS);
   GIR_START(arena, program->instructions, length / TYPICAL_LINE + 1);
   GIR_START(arena, program->operands, length / TYPICAL_OPERAND + 1);

   struct tgsi_parser p = { tgsi_scanner_create(arena, diag, file, text, length),
                            { arena, diag, program } };
   uint8_t stage;
   if (!tgsi_read_name(&p.scanner, &tgsi_stage_names, &stage))
      return NULL;

   program->stage = stage;
   while (!p.rules.ended) {
      if (!tgsi_parse_plain_lines(&p) || (!p.rules.ended && !parse_item(&p)))
         return NULL;
   }

   tgsi_peek(&p.scanner);
   if (p.scanner.at != p.scanner.end) {
      tgsi_fail_expected(&p.scanner, "nothing after END");
      return NULL;
   }
   return program;
}
