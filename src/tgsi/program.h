/* A TGSI shader as data, apart from how it was spelled. Whoever makes one promises that control
 * flow nests, that END comes last, and that every operand is declared and of a file that fits. */
#pragma once

#include "ir/tex.h"
#include "tgsi/language.h"
#include "util/diag.h"

enum {
   TGSI_MAX_INDEX = 65535,   /* of a register, as in tokens */
   TGSI_MAX_ARRAY_ID = 1023, /* likewise */
   TGSI_MAX_BINDINGS = 128,  /* of the files whose registers each have their own meaning */
   TGSI_MAX_OFFSETS = 4,
   TGSI_ALL_CHANNELS = 0xf,
};

/* In tokens, the line is 0 and the column is the word's offset. */
struct tgsi_position {
   uint32_t line, column;
};

struct tgsi_declaration {
   struct tgsi_position position;
   uint16_t first, last;
   uint16_t buffer; /* the first index of CONST and HWATOMIC */
   uint16_t semantic_index;
   uint16_t array_id; /* or 0 */
   uint8_t file;      /* this and the next six are the enums of language.h */
   uint8_t semantic, interpolation, location;
   uint8_t target, texel_type; /* of a view; an image has a target too */
   uint8_t memory;
   uint8_t format; /* of an image: enum gir_format */
   uint8_t mask;
   uint8_t streams; /* two bits for each channel, x lowest */
   bool has_semantic : 1, has_interpolation : 1;
   bool per_vertex : 1; /* it has `[]` */
   bool invariant : 1, local : 1, atomic : 1, writable : 1, raw : 1;
};

struct tgsi_immediate {
   uint32_t bits[4];
   uint8_t type; /* enum tgsi_number_type: only a way to spell the bits */
};

enum tgsi_modifier { TGSI_ABSOLUTE = 1 << 0, TGSI_NEGATE = 1 << 1 };

struct tgsi_operand {
   int32_t index;     /* negative only when an address is added */
   uint16_t channels; /* a destination's write mask, or a source's swizzle as in struct gir_src */
   uint8_t file;
   uint8_t modifiers; /* enum tgsi_modifier */

   /* The channel that is added to the index, unless its file is TGSI_FILE_NULL. */
   struct tgsi_address {
      uint16_t index;
      uint8_t file, channel;
   } address;
   uint16_t array_id : 15; /* that the sum stays within; or 0 */

   /* The first of two indices: a vertex or a buffer. Constant buffer 0 has none. */
   uint16_t has_dimension : 1;
   int16_t dimension;
   struct tgsi_address dimension_address;
};

struct tgsi_instruction {
   struct tgsi_position position;
   uint32_t first_operand; /* the destination, the sources, and then any texel offsets */
   uint8_t opcode;
   uint8_t format; /* of an image: enum gir_format */
   uint8_t target : 5, num_offsets : 3;
   uint8_t qualifiers : 4; /* a bit for each enum tgsi_qualifier */
   bool saturate : 1, precise : 1;
};

/* Of temporaries. */
struct tgsi_array {
   uint16_t first, last;
   bool declared, indexed;
};

struct tgsi_program {
   const char *file;
   enum tgsi_stage stage;
   uint32_t properties[TGSI_PROPERTY_COUNT];
   uint32_t properties_given; /* a bit for each */
   GIR_ARRAY(struct tgsi_declaration) declarations;
   GIR_ARRAY(struct tgsi_immediate) immediates;
   GIR_ARRAY(struct tgsi_instruction) instructions;
   GIR_ARRAY(struct tgsi_operand) operands;

   uint32_t file_sizes[TGSI_FILE_COUNT]; /* up to the last declared register */
   GIR_ARRAY(struct tgsi_array) arrays;  /* by id */
   GIR_ARRAY(uint32_t) buffer_sizes;     /* of the constant buffers but 0, by their number */
   bool has_ifs, has_loops, indexes_outputs, indexes_dimensions;
};

/* Returns NULL after reporting an error. */
struct tgsi_program *tgsi_parse(struct gir_arena *arena, struct gir_diag *diag, const char *file,
                                const char *text, size_t length);

/* Likewise. The bytes need no alignment. */
struct tgsi_program *tgsi_decode(struct gir_arena *arena, struct gir_diag *diag, const char *file,
                                 const void *bytes, size_t size);

static inline struct gir_place tgsi_place(const struct tgsi_program *program,
                                          struct tgsi_position position)
{
   bool in_binary = !position.line;
   return (struct gir_place){ program->file, position.line, in_binary ? 0 : position.column,
                              in_binary ? position.column : 0, in_binary };
}

static inline const struct tgsi_operand *tgsi_operands(const struct tgsi_program *program,
                                                       const struct tgsi_instruction *instr)
{
   return &program->operands.items[instr->first_operand];
}

static inline const struct tgsi_operand *tgsi_sources(const struct tgsi_program *program,
                                                      const struct tgsi_instruction *instr)
{
   return tgsi_operands(program, instr) + tgsi_opcode_infos[instr->opcode].num_dsts;
}

/* The body of a loop counts as an arm. ELSE does both. */
static inline bool tgsi_opens_arm(enum tgsi_opcode opcode)
{
   return opcode == TGSI_OP_IF || opcode == TGSI_OP_UIF || opcode == TGSI_OP_ELSE ||
          opcode == TGSI_OP_BGNLOOP;
}

static inline bool tgsi_closes_arm(enum tgsi_opcode opcode)
{
   return opcode == TGSI_OP_ELSE || opcode == TGSI_OP_ENDIF || opcode == TGSI_OP_ENDLOOP;
}

static inline bool tgsi_is_indirect(const struct tgsi_operand *operand)
{
   return operand->address.file != TGSI_FILE_NULL;
}

/* The channel of its register that one channel of a source reads. */
static inline unsigned tgsi_swizzled(const struct tgsi_operand *source, unsigned channel)
{
   return source->channels >> 4 * channel & 3;
}
