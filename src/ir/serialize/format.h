/* The layout that write.c and read.c share. A file is a string of little-endian 32-bit words. */
#pragma once

#include "ir/instr.h"
#include "util/field.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define GIRB_MAGIC UINT32_C(0x42524947) /* "GIRB" */
enum { GIRB_VERSION = 1 };

enum girb_header_word {
   GIRB_WORD_MAGIC,
   GIRB_WORD_VERSION,
   GIRB_WORD_LENGTH, /* of the file, in words */
   GIRB_WORD_CHECKSUM,
   GIRB_HEADER_WORDS
};

/* clang-format off */
#define GIRB_FIELDS(F) /* name, first bit, width */ \
   /* An instruction's header. Its top byte is the def. */ \
   F(TYPE, 0, 4) F(OP, 4, 8) F(ALU_FLAGS, 12, 3) \
   F(FOLLOWERS, 16, 8)                      /* ALU: further instructions that share the header */ \
   F(NUM_WORDS, 16, 6) F(NUM_SRCS, 22, 2)   /* others; 3 sources means that a count follows */ \
   F(LAST_LANE, 24, 4) F(SIZE, 28, 3) F(DIVERGENT, 31, 1) \
   /* A source. The short form has its def's bit size, and reads only the first four lanes. */ \
   F(SRC_IS_LONG, 0, 1) F(SHORT_LAST_LANE, 1, 2) F(SHORT_SWIZZLE, 3, 8) F(SHORT_DEF, 11, 21) \
   F(LONG_SWIZZLE, 8, 16)                   /* with LAST_LANE and SIZE; the def follows */ \
   /* A place. Its line follows, and then what the flags announce. */ \
   F(PLACE_KNOWN, 0, 1) F(PLACE_NEW_FILE, 1, 1) F(PLACE_IN_BINARY, 2, 1) F(PLACE_COLUMN, 3, 29)
/* clang-format on */

#define AS_FIELD(name, first, width) static const struct gir_field GIRB_##name = { first, width };
GIRB_FIELDS(AS_FIELD)
#undef AS_FIELD

/* A variable's fields that are plain numbers, in the order of the file. */
/* clang-format off */
#define GIRB_VARIABLE_FIELDS(F) \
   F(type) F(mode) F(access) F(location) F(texture_unit) F(semantic) F(semantic_index) \
   F(interpolation) F(precision) F(invariant) F(per_vertex) F(sampling) F(unused_lanes) \
   F(streams) F(binding) F(format)
/* clang-format on */

static inline uint32_t girb_bits(struct gir_field field, uint32_t value)
{
   uint32_t word = 0;
   gir_field_put(&word, field, value);
   return word;
}

/* SIZE is 0 for no def, and otherwise one more than the bit size's logarithm. */
static inline uint32_t girb_shape_bits(unsigned num_components, unsigned bit_size)
{
   return girb_bits(GIRB_LAST_LANE, GIR_MAX(num_components, 1) - 1) |
          girb_bits(GIRB_SIZE, gir_bit_width(bit_size));
}

static inline struct gir_src girb_shape(uint32_t word)
{
   unsigned size = gir_field_get(&word, GIRB_SIZE);
   return (struct gir_src){ .num_components = size ? gir_field_get(&word, GIRB_LAST_LANE) + 1 : 0,
                            .bit_size = 1u << size >> 1 };
}

/* Covers all that follows the header. */
static inline uint32_t girb_checksum(const void *file, size_t num_words)
{
   return XXH32((const char *)file + GIRB_HEADER_WORDS * sizeof(uint32_t),
                (num_words - GIRB_HEADER_WORDS) * sizeof(uint32_t), 0);
}

/* A file names the opcodes of these types that it uses, so adding one needs no new version. */
static inline bool girb_names_opcodes(enum gir_instr_type type)
{
   return type == GIR_INSTR_ALU || type == GIR_INSTR_INTRINSIC;
}
