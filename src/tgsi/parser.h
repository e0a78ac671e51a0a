/* What the files of the text parser share. Every function returns false after an error. */
#pragma once

#include "tgsi/rules.h"
#include "tgsi/scan.h"

struct tgsi_parser {
   struct tgsi_scanner scanner;
   struct tgsi_rules rules;
};

/* Each of these follows its keyword, which starts at `start`. */
bool tgsi_parse_property(struct tgsi_parser *p, const char *start);
bool tgsi_parse_declaration(struct tgsi_parser *p, const char *start);
bool tgsi_parse_immediate(struct tgsi_parser *p);

/* Appends all that follows an opcode, but for a label, to the program's operands. */
bool tgsi_parse_operands(struct tgsi_parser *p, struct tgsi_instruction *instr);
