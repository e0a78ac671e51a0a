/* What the files of the text parser share. Every function returns false after an error. */
#pragma once

#include "tgsi/scan.h"

struct tgsi_parser {
   struct tgsi_scanner scanner;
   struct gir_arena *arena;
   struct tgsi_program *program;

   /* The declared registers of each file that has bindings. */
   uint32_t bound[TGSI_FILE_COUNT][TGSI_MAX_BINDINGS / 32];

   GIR_ARRAY(uint8_t) open; /* the IF, UIF, ELSE or BGNLOOP of each open block */
   uint32_t open_loops;
   bool ended;
};

/* Sets of files. */
enum {
   TGSI_BOUND_FILES = 1 << TGSI_FILE_IN | 1 << TGSI_FILE_OUT | 1 << TGSI_FILE_SV |
                      1 << TGSI_FILE_SAMP | 1 << TGSI_FILE_SVIEW,
   TGSI_WRITABLE_FILES = 1 << TGSI_FILE_TEMP | 1 << TGSI_FILE_OUT | 1 << TGSI_FILE_ADDR,
   TGSI_READABLE_FILES = TGSI_WRITABLE_FILES | 1 << TGSI_FILE_CONST | 1 << TGSI_FILE_IN |
                         1 << TGSI_FILE_IMM | 1 << TGSI_FILE_SV,
};

static inline bool tgsi_is_bound(const struct tgsi_parser *p, enum tgsi_file file, uint32_t index)
{
   return p->bound[file][index / 32] >> index % 32 & 1;
}

/* Each of these follows its keyword, which starts at `start`. */
bool tgsi_parse_property(struct tgsi_parser *p);
bool tgsi_parse_declaration(struct tgsi_parser *p, const char *start);
bool tgsi_parse_immediate(struct tgsi_parser *p);

/* Appends all that follows an opcode, but for a label, to the program's operands. */
bool tgsi_parse_operands(struct tgsi_parser *p, struct tgsi_instruction *instr);
