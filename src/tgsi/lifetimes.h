/* Where each writable register may hold a value that is still to be read. The answers err only
 * towards longer lives, which cost a dead phi. */
#pragma once

#include "ir/builder.h"
#include "tgsi/program.h"

/* The writable registers in one sequence: temporaries, outputs, addresses. */
struct tgsi_numbering {
   uint32_t first[TGSI_FILE_COUNT];
   uint32_t count;
};

struct tgsi_numbering tgsi_number_registers(const struct tgsi_program *program);

static inline bool tgsi_is_writable(enum tgsi_file file)
{
   return file == TGSI_FILE_TEMP || file == TGSI_FILE_OUT || file == TGSI_FILE_ADDR;
}

/* The channels of an instruction's sources that can matter, before the swizzle. It may name too
 * many. */
unsigned tgsi_channels_used(const struct tgsi_program *program,
                            const struct tgsi_instruction *instr);

/* Channels of a register that one iteration of a loop may leave for another, or for the exit. */
struct tgsi_carry {
   uint32_t reg;
   unsigned channels;
};

struct tgsi_loop {
   uint32_t start, end;
   GIR_ARRAY(struct tgsi_carry) carried;
};

/* Places are indices of instructions. */
struct tgsi_lifetimes {
   uint32_t *last_use;                /* by register */
   GIR_ARRAY(struct tgsi_loop) loops; /* in the order of their starts */
};

struct tgsi_lifetimes tgsi_find_lifetimes(struct gir_arena *arena,
                                          const struct tgsi_program *program,
                                          const struct tgsi_numbering *numbering);
