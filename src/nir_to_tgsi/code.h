/* TGSI on its way from the selector to a finished program, and the steps that take it there.
 *
 * Until they are allocated there are any number of temporaries, and an operand in an array counts
 * from that array's start. Until they are packed, each immediate serves one value. The channels of
 * a swizzle that an instruction ignores repeat one that it reads, so a swizzle alone says what is
 * read. */
#pragma once

#include "ir/src.h"
#include "nir_to_tgsi/compile.h"

enum { NTT_MAX_REGISTERS = 1 << 15 }; /* in one file: an index in a token has 16 bits and a sign */

/* How an instruction's result can be moved to other channels. */
enum ntt_shape {
   NTT_LANEWISE,   /* by moving the channels of its sources too */
   NTT_REPLICATED, /* freely: one value fills them all */
   NTT_FIXED,      /* not at all */
};

struct ntt_op {
   struct tgsi_instruction instr; /* a removed one is a NOP */
   uint8_t num_operands;
   uint8_t shape; /* enum ntt_shape */
   bool has_effect;
   bool avoids_outputs; /* the consumer needs its result to pass through a temporary */
};

/* How the channels of a temporary can move. */
enum ntt_pin { NTT_LOOSE, NTT_IN_PAIRS /* between xy and zw */, NTT_PINNED };

struct ntt_temp {
   bool is_variable; /* otherwise each channel has one writer, which comes before its readers */
   uint8_t pin;      /* enum ntt_pin */
};

struct ntt_literal {
   uint32_t bits[4];
   uint8_t mask;
   bool pinned;
};

struct ntt_code {
   struct gir_shader *shader;
   const struct ntt_options *options;
   struct tgsi_program *program; /* holds the operands, declarations and arrays */
   GIR_ARRAY(struct ntt_op) ops;
   GIR_ARRAY(struct ntt_temp) temps;
   GIR_ARRAY(struct ntt_literal) literals;
};

/* ---- The steps, in order ---- */

/* Leaves only ALU instructions that TGSI has, and fuses multiplications into additions. */
bool ntt_lower(struct gir_shader *shader, const struct ntt_options *options);

/* Leaves no lanes of 8 or 16 bits. Needs a shader with no phis. */
bool ntt_widen(struct gir_shader *shader, const struct ntt_options *options);

/* Needs a shader with no phis. Also declares all but the temporaries. */
bool ntt_select(struct ntt_code *code);

/* Removes the writes to channels that nothing reads. */
void ntt_prune(struct ntt_code *code);

/* Removes moves, by computing their sources in their destinations. */
void ntt_coalesce(struct ntt_code *code);

bool ntt_allocate(struct ntt_code *code);
bool ntt_pack_immediates(struct ntt_code *code);

/* ---- Shared by the steps (code.c) ---- */

static inline struct tgsi_operand *ntt_operands(const struct ntt_code *code,
                                                const struct ntt_op *op)
{
   return &code->program->operands.items[op->instr.first_operand];
}

static inline unsigned ntt_num_dsts(const struct ntt_op *op)
{
   return tgsi_opcode_infos[op->instr.opcode].num_dsts;
}

/* Whether it is one of `temps`, and not part of an array. */
static inline bool ntt_is_temp(const struct tgsi_operand *operand)
{
   return operand->file == TGSI_FILE_TEMP && !operand->array_id;
}

static inline void ntt_remove(struct ntt_op *op)
{
   *op = (struct ntt_op){ .instr.opcode = TGSI_OP_NOP };
}

/* The channels of its register that operand `index` reads or writes. */
unsigned ntt_channels(const struct ntt_code *code, const struct ntt_op *op, unsigned index);

/* Makes the channels outside `mask` repeat the first one in it. */
unsigned ntt_fill_swizzle(unsigned swizzle, unsigned mask);

/* Where a temporary's channels go: nibble i is the mask of channels that take channel i. */
typedef uint16_t ntt_channel_map;

enum { NTT_UNMOVED = 0x8421 };

static inline unsigned ntt_map_mask(ntt_channel_map map, unsigned mask)
{
   unsigned mapped = 0;
   gir_for_each_bit (channel, mask)
      mapped |= map >> 4 * channel & 15;
   return mapped;
}

bool ntt_pin_allows(enum ntt_pin pin, ntt_channel_map map);

static inline void ntt_pin(struct ntt_code *code, uint32_t temp, enum ntt_pin pin)
{
   code->temps.items[temp].pin = GIR_MAX(code->temps.items[temp].pin, pin);
}

/* Makes operand `index` follow its temporary's channels. The register stays as it is. */
void ntt_move_channels(const struct ntt_code *code, const struct ntt_op *op, unsigned index,
                       ntt_channel_map map);

void ntt_declare(struct ntt_code *code, struct tgsi_declaration declaration);
