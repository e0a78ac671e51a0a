/* The fields of TGSI's binary tokens, which are 32-bit words in the host's byte order. */
#pragma once

#include "util/field.h"

enum { TGSI_HEADER_TOKENS = 2 };

enum tgsi_item {
   TGSI_ITEM_DECLARATION,
   TGSI_ITEM_IMMEDIATE,
   TGSI_ITEM_INSTRUCTION,
   TGSI_ITEM_PROPERTY,
};

/* An item's SIZE counts its first token, except in an instruction. Every INDEX of an operand is
 * signed, and a swizzle has two bits for each channel. */
/* clang-format off */
#define TGSI_TOKEN_FIELDS(F) /* name, first bit, width */ \
   F(HEADER_SIZE, 0, 8) F(BODY_SIZE, 8, 24) \
   F(STAGE, 0, 4) \
   F(ITEM, 0, 4) F(SIZE, 4, 8) \
   /* A declaration, and the tokens that may follow it, in their order. */ \
   F(DECL_FILE, 12, 4) F(DECL_MASK, 16, 4) F(DECL_HAS_DIMENSION, 20, 1) \
   F(DECL_HAS_SEMANTIC, 21, 1) F(DECL_HAS_INTERPOLATION, 22, 1) F(DECL_INVARIANT, 23, 1) \
   F(DECL_LOCAL, 24, 1) F(DECL_HAS_ARRAY, 25, 1) F(DECL_ATOMIC, 26, 1) F(DECL_MEMORY, 27, 2) \
   F(RANGE_FIRST, 0, 16) F(RANGE_LAST, 16, 16) \
   F(DECL_DIMENSION, 0, 16) \
   F(INTERPOLATION, 0, 4) F(LOCATION, 4, 2) \
   F(SEMANTIC, 0, 8) F(SEMANTIC_INDEX, 8, 16) F(STREAMS, 24, 8) \
   F(IMAGE_TARGET, 0, 8) F(IMAGE_RAW, 8, 1) F(IMAGE_WRITABLE, 9, 1) F(IMAGE_FORMAT, 10, 10) \
   F(VIEW_TARGET, 0, 8) F(VIEW_X, 8, 6) F(VIEW_Y, 14, 6) F(VIEW_Z, 20, 6) F(VIEW_W, 26, 6) \
   F(ARRAY_ID, 0, 10) \
   F(IMMEDIATE_SIZE, 4, 14) F(IMMEDIATE_TYPE, 18, 4) \
   F(PROPERTY, 12, 8) \
   /* An instruction, likewise. */ \
   F(OPCODE, 12, 8) F(SATURATE, 20, 1) F(NUM_DSTS, 21, 2) F(NUM_SRCS, 23, 4) F(HAS_LABEL, 27, 1) \
   F(HAS_TEXTURE, 28, 1) F(HAS_MEMORY, 29, 1) F(PRECISE, 30, 1) \
   F(LABEL, 0, 24) \
   F(TEXTURE_TARGET, 0, 8) F(NUM_OFFSETS, 8, 4) \
   F(OFFSET_INDEX, 0, 16) F(OFFSET_FILE, 16, 4) F(OFFSET_SWIZZLE, 20, 6) \
   F(MEMORY_QUALIFIERS, 0, 4) F(MEMORY_TARGET, 4, 8) F(MEMORY_FORMAT, 12, 10) \
   /* An operand: its own token, an address, a dimension, and the dimension's address. */ \
   F(DST_FILE, 0, 4) F(DST_MASK, 4, 4) F(DST_INDIRECT, 8, 1) F(DST_HAS_DIMENSION, 9, 1) \
   F(DST_INDEX, 10, 16) \
   F(SRC_FILE, 0, 4) F(SRC_INDIRECT, 4, 1) F(SRC_HAS_DIMENSION, 5, 1) F(SRC_INDEX, 6, 16) \
   F(SRC_SWIZZLE, 22, 8) F(SRC_MODIFIERS, 30, 2) /* enum tgsi_modifier */ \
   F(ADDRESS_FILE, 0, 4) F(ADDRESS_INDEX, 4, 16) F(ADDRESS_CHANNEL, 20, 2) \
   F(ADDRESS_ARRAY_ID, 22, 10) \
   F(DIMENSION_INDIRECT, 0, 1) F(DIMENSION_HAS_ANOTHER, 1, 1) F(DIMENSION_INDEX, 16, 16)
/* clang-format on */

#define AS_FIELD(name, first, width) \
   static const struct gir_field TGSI_TOKEN_##name = { first, width };
TGSI_TOKEN_FIELDS(AS_FIELD)
#undef AS_FIELD
