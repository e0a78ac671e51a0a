/* Where each member of an instruction lies in the machine code. The encoder, the decoder, the
 * assembler, the disassembler and the model's checker all expand these rows. A layout's rows cover
 * each of its bits exactly once.
 *
 *   F(member, first bit, width)
 *   X(member, first bit, width, its one proven value, the feature that any other relies on) */
#pragma once

#include "freedreno_a2xx/isa/isa.h"
#include "util/field.h"

#define A2XX_CF_BITS 48

/* clang-format off */
#define A2XX_CF_COMMON(F, X) F(op, 44, 4) X(mode, 43, 1, 0, UNKNOWN)

#define A2XX_BARE_FIELDS(F, X) A2XX_CF_COMMON(F, X) \
   X(reserved[0], 0, 32, 0, UNKNOWN) X(reserved[1], 32, 11, 0, UNKNOWN)

#define A2XX_EXEC_FIELDS(F, X) A2XX_CF_COMMON(F, X)                   \
   F(address, 0, 9) X(reserved[0], 9, 3, 0, UNKNOWN) F(count, 12, 3)  \
   X(yield, 15, 1, 0, FREE_CLAUSES) F(sequence, 16, 12)               \
   X(vertex_cache, 28, 6, 0, FETCH_MODIFIERS) F(constant, 34, 8) F(condition, 42, 1)

#define A2XX_LOOP_FIELDS(F, X) A2XX_CF_COMMON(F, X)                       \
   F(address, 0, 10) X(reserved[0], 10, 6, 0, UNKNOWN) F(constant, 16, 5) \
   X(reserved[1], 21, 22, 0, UNKNOWN)

#define A2XX_JUMP_FIELDS(F, X) A2XX_CF_COMMON(F, X)                                          \
   F(address, 0, 10) X(reserved[0], 10, 3, 0, UNKNOWN) F(force, 13, 1) F(predicated, 14, 1)  \
   X(reserved[1], 15, 18, 0, UNKNOWN) F(forward, 33, 1) F(constant, 34, 8) F(condition, 42, 1)

#define A2XX_ALLOC_FIELDS(F, X) A2XX_CF_COMMON(F, X)                                  \
   F(size, 0, 4) X(reserved[0], 4, 28, 0, UNKNOWN) X(reserved[1], 32, 8, 0, UNKNOWN)  \
   X(no_serial, 40, 1, 0, FREE_CLAUSES) F(buffer, 41, 2)

/* In the machine code a swizzle's lanes are offsets, and `index` is an operand byte. */
#define A2XX_SOURCE_FIELDS(F, i)                                \
   F(src[i].swizzle, 48 - 8 * (i), 8) F(src[i].neg, 58 - (i), 1) \
   F(src[i].index, 80 - 8 * (i), 8) F(src[i].is_reg, 95 - (i), 1)

#define A2XX_ALU_FIELDS(F, X)                                                           \
   F(vector.dest, 0, 6) F(vector.relative, 6, 1) X(low_precision, 7, 1, 0, UNKNOWN)     \
   F(scalar.dest, 8, 6) F(scalar.relative, 14, 1) F(export, 15, 1)                      \
   F(vector.mask, 16, 4) F(scalar.mask, 20, 4) F(vector.clamp, 24, 1)                   \
   F(scalar.clamp, 25, 1) F(scalar.op, 26, 6) F(predicate, 59, 2) F(addr_sel, 61, 1)    \
   F(const_rel[1], 62, 1) F(const_rel[0], 63, 1) F(vector.op, 88, 5)                    \
   A2XX_SOURCE_FIELDS(F, 0) A2XX_SOURCE_FIELDS(F, 1) A2XX_SOURCE_FIELDS(F, 2)

/* A register's operand byte. A constant's is all number. */
enum { A2XX_OPERAND_RELATIVE = 1 << 6, A2XX_OPERAND_ABS = 1 << 7 };

#define A2XX_FETCH_COMMON(F, X)                                                        \
   F(op, 0, 5) F(src, 5, 6) F(src_relative, 11, 1) F(dest, 12, 6)                      \
   F(dest_relative, 18, 1) F(slot, 20, 5) F(select[0], 32, 3) F(select[1], 35, 3)      \
   F(select[2], 38, 3) F(select[3], 41, 3) F(predicated, 63, 1) F(condition, 95, 1)

#define A2XX_VERTEX_FIELDS(F, X) A2XX_FETCH_COMMON(F, X)                               \
   X(vertex.one, 19, 1, 1, UNKNOWN) F(vertex.buffer, 25, 2) F(vertex.hint, 27, 3)      \
   X(swizzle, 30, 2, 0, FETCH_MODIFIERS) F(vertex.is_signed, 44, 1)                    \
   F(vertex.integer, 45, 1) X(vertex.signed_mode, 46, 1, 0, FETCH_MODIFIERS)           \
   X(vertex.round, 47, 1, 0, UNKNOWN) F(vertex.format, 48, 6)                          \
   X(vertex.reserved[0], 54, 2, 0, UNKNOWN) F(vertex.exp_adjust, 56, 6)                \
   F(vertex.follow, 62, 1) F(vertex.stride, 64, 8) F(vertex.offset, 72, 22)            \
   X(vertex.reserved[1], 94, 1, 0, UNKNOWN)

#define A2XX_TEXTURE_FIELDS(F, X) A2XX_FETCH_COMMON(F, X)                                        \
   X(texture.valid_only, 19, 1, 0, FETCH_MODIFIERS) F(texture.unnormalized, 25, 1)               \
   F(swizzle, 26, 6) X(texture.mag, 44, 2, 3, FETCH_MODIFIERS)                                   \
   X(texture.min, 46, 2, 3, FETCH_MODIFIERS) X(texture.mip, 48, 2, 3, FETCH_MODIFIERS)           \
   X(texture.aniso, 50, 3, 7, FETCH_MODIFIERS) X(texture.arbitrary, 53, 3, 7, UNKNOWN)           \
   X(texture.volume_mag, 56, 2, 3, FETCH_MODIFIERS)                                              \
   X(texture.volume_min, 58, 2, 3, FETCH_MODIFIERS) F(texture.computed_lod, 60, 1)               \
   F(texture.register_lod, 61, 2) X(texture.register_gradients, 64, 1, 0, EXPLICIT_GRADIENTS)    \
   X(texture.center, 65, 1, 1, FETCH_MODIFIERS) X(texture.lod_bias, 66, 7, 0, FETCH_MODIFIERS)   \
   X(texture.reserved, 73, 7, 0, UNKNOWN) X(texture.offset[0], 80, 5, 0, FETCH_MODIFIERS)        \
   X(texture.offset[1], 85, 5, 0, FETCH_MODIFIERS) X(texture.offset[2], 90, 5, 0, FETCH_MODIFIERS)

#define A2XX_CF_LAYOUTS(L) L(BARE) L(EXEC) L(LOOP) L(JUMP) L(ALLOC)
/* clang-format on */

/* The first are those of enum a2xx_cf_form. */
enum a2xx_layout {
   A2XX_LAYOUT_ALU = A2XX_FORM_ALLOC + 1,
   A2XX_LAYOUT_VERTEX,
   A2XX_LAYOUT_TEXTURE,
   A2XX_LAYOUT_COUNT
};

/* One row, for code that walks the table. */
struct a2xx_field {
   const char *member;
   struct gir_field bits;
   uint32_t proven_value;
   enum a2xx_feature feature; /* NONE if the field is not fixed */
};

/* Each list ends with a row that has no member. */
extern const struct a2xx_field *const a2xx_layout_fields[A2XX_LAYOUT_COUNT];

#define a2xx_for_each_field(field, layout) \
   for (const struct a2xx_field *field = a2xx_layout_fields[layout]; field->member; field++)

/* In text: the member, less its `vertex.` or `texture.`. */
const char *a2xx_field_name(const struct a2xx_field *field, enum a2xx_layout layout);

static inline enum a2xx_layout a2xx_cf_layout(const struct a2xx_cf *cf)
{
   return (enum a2xx_layout)a2xx_cf_form(cf);
}

static inline enum a2xx_layout a2xx_fetch_layout(const struct a2xx_fetch *fetch)
{
   return fetch->op == A2XX_FETCH_VERTEX ? A2XX_LAYOUT_VERTEX : A2XX_LAYOUT_TEXTURE;
}

/* Adds two swizzles lane by lane, modulo 4. */
static inline uint8_t a2xx_add_lanes(unsigned a, unsigned b)
{
   return ((a & 0x55) + (b & 0x55)) ^ ((a ^ b) & 0xaa);
}

/* Adding this undoes adding A2XX_SWIZZLE_XYZW. */
#define A2XX_MINUS_XYZW 0x6c

/* A source as its fields hold it, and back. */
static inline struct a2xx_src a2xx_pack_src(struct a2xx_src src)
{
   assert(src.is_reg ? src.index < A2XX_REG_COUNT : !src.abs && !src.relative);
   src.index |= src.abs * A2XX_OPERAND_ABS | src.relative * A2XX_OPERAND_RELATIVE;
   src.swizzle = a2xx_add_lanes(src.swizzle, A2XX_MINUS_XYZW);
   return src;
}

static inline struct a2xx_src a2xx_unpack_src(struct a2xx_src src)
{
   src.swizzle = a2xx_add_lanes(src.swizzle, A2XX_SWIZZLE_XYZW);
   if (src.is_reg) {
      src.abs = src.index & A2XX_OPERAND_ABS;
      src.relative = src.index & A2XX_OPERAND_RELATIVE;
      src.index %= A2XX_REG_COUNT;
   }
   return src;
}

/* Copies control-flow instruction `index` into the program at `words`, where it is still zero. */
static inline void a2xx_put_cf_bits(uint32_t *words, uint32_t index, const uint32_t bits[2])
{
   gir_field_put(words, (struct gir_field){ index * A2XX_CF_BITS, 32 }, bits[0]);
   gir_field_put(words, (struct gir_field){ index * A2XX_CF_BITS + 32, 16 }, bits[1]);
}

static inline void a2xx_get_cf_bits(const uint32_t *words, uint32_t index, uint32_t bits[2])
{
   bits[0] = gir_field_get(words, (struct gir_field){ index * A2XX_CF_BITS, 32 });
   bits[1] = gir_field_get(words, (struct gir_field){ index * A2XX_CF_BITS + 32, 16 });
}
