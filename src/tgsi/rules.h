/* The promises of program.h, checked item by item as the text parser or the token decoder adds
 * them. Every function returns false after an error. */
#pragma once

#include "tgsi/program.h"

struct tgsi_rules {
   struct gir_arena *arena;
   struct gir_diag *diag;
   struct tgsi_program *program;

   /* The declared registers of each file that has bindings. */
   uint32_t bound[TGSI_FILE_COUNT][TGSI_MAX_BINDINGS / 32];
   uint32_t (*varyings)[TGSI_MAX_BINDINGS]; /* of IN and OUT: the index of each one's declaration */
   uint32_t num_counter_ranges;

   GIR_ARRAY(uint8_t) open; /* the IF, ELSE or BGNLOOP of each open block */
   uint32_t open_loops;
   bool ended;
};

/* Sets of files. */
enum {
   TGSI_MEMORY_FILES = 1 << TGSI_FILE_BUFFER | 1 << TGSI_FILE_MEMORY | 1 << TGSI_FILE_IMAGE,
   TGSI_BOUND_FILES = 1 << TGSI_FILE_IN | 1 << TGSI_FILE_OUT | 1 << TGSI_FILE_SV |
                      1 << TGSI_FILE_SAMP | 1 << TGSI_FILE_SVIEW | TGSI_MEMORY_FILES,
   TGSI_WRITABLE_FILES = 1 << TGSI_FILE_TEMP | 1 << TGSI_FILE_OUT | 1 << TGSI_FILE_ADDR,
   TGSI_READABLE_FILES = TGSI_WRITABLE_FILES | 1 << TGSI_FILE_CONST | 1 << TGSI_FILE_IN |
                         1 << TGSI_FILE_IMM | 1 << TGSI_FILE_SV,
   TGSI_VERTEX_FILES = 1 << TGSI_FILE_IN | 1 << TGSI_FILE_OUT,
   TGSI_BUFFERED_FILES = 1 << TGSI_FILE_CONST | 1 << TGSI_FILE_HWATOMIC,
   TGSI_2D_FILES = TGSI_VERTEX_FILES | TGSI_BUFFERED_FILES,
};

static inline bool tgsi_is_declared(const struct tgsi_rules *r, enum tgsi_file file, uint32_t index)
{
   return index < r->program->file_sizes[file] &&
          (!(TGSI_BOUND_FILES >> file & 1) || r->bound[file][index / 32] >> index % 32 & 1);
}

bool tgsi_refuse(const struct tgsi_rules *r, struct tgsi_position position,
                 enum gallite_error error, const char *format, ...) GIR_PRINTF(4, 5);

bool tgsi_set_property(struct tgsi_rules *r, struct tgsi_position position,
                       enum tgsi_property property, uint32_t value);

/* For the program's newest declaration. It sets `per_vertex`, which tokens leave unsaid, and merges
 * a declaration that only adds channels into the earlier one. */
bool tgsi_check_declaration(struct tgsi_rules *r, struct tgsi_declaration *decl);

/* The files that an operand may have. `index` counts the destination and any texel offsets. */
unsigned tgsi_operand_files(enum tgsi_opcode opcode, unsigned index);

/* It also drops a dimension that says nothing. */
bool tgsi_check_operand(struct tgsi_rules *r, struct tgsi_position position, unsigned files,
                        struct tgsi_operand *operand);

/* For an instruction of TGSI_FORM_CONTROL. Labels can be stale, so only nesting counts. */
bool tgsi_check_nesting(struct tgsi_rules *r, const struct tgsi_instruction *instr);
