/* What the files of the text parser share. Every function returns false after an error. */
#pragma once

#include "tgsi/rules.h"
#include "tgsi/scan.h"

struct tgsi_parser {
   struct tgsi_scanner scanner;
   struct tgsi_rules rules;
};

/* From the end of a line, takes the lines that follow for as long as they are plain. */
bool tgsi_parse_plain_lines(struct tgsi_parser *p);

static inline struct tgsi_declaration tgsi_bare_declaration(struct tgsi_position position)
{
   return (struct tgsi_declaration){ position, .semantic = TGSI_SEMANTIC_GENERIC,
                                     .mask = TGSI_ALL_CHANNELS };
}

/* Each of these follows its keyword, which starts at `start`. */
bool tgsi_parse_property(struct tgsi_parser *p, const char *start);
bool tgsi_parse_declaration(struct tgsi_parser *p, const char *start);
bool tgsi_parse_immediate(struct tgsi_parser *p);

/* Appends all that follows an opcode, but for a label, to the program's operands. */
bool tgsi_parse_operands(struct tgsi_parser *p, struct tgsi_instruction *instr);
