/* The Adreno 2xx's instructions, decoded. One instruction set serves both stages.
 *
 * A program is an array of three-word slots. The first hold two control-flow instructions each, and
 * the rest one ALU or fetch instruction, which runs when a clause names it. The structs hold every
 * bit, so decoding and encoding lose nothing; builder.h makes a program of them. Members marked
 * "fixed" have one proven value, which is zero or what the a2xx_*_fetch() functions give. */
#pragma once

#include "freedreno_a2xx/isa/ops.h"

#define A2XX_SLOT_WORDS 3
#define A2XX_STORE_SLOTS 512 /* for both stages together */
#define A2XX_PIXEL_SLOTS 128 /* the pixel stage's usual share */
#define A2XX_CLAUSE_LENGTH 6
#define A2XX_REG_COUNT 64
#define A2XX_VERTEX_COUNT_REG 2 /* lane x, if the state asks for it; the index is in r0.x */
#define A2XX_CONSTANT_COUNT 256 /* that a stage can name */
#define A2XX_CONSTANT_STORE 512 /* for both stages together */
#define A2XX_PROVEN_CONSTANTS 64
#define A2XX_BOOL_CONSTANTS 256
#define A2XX_LOOP_CONSTANTS 32
#define A2XX_PARAMETER_COUNT 16
#define A2XX_FETCH_SLOTS 32
#define A2XX_BUFFERS_PER_SLOT 3
#define A2XX_SWIZZLE_XYZW 0xe4

struct a2xx_slot {
   uint32_t words[A2XX_SLOT_WORDS];
};

enum a2xx_stage { A2XX_STAGE_VERTEX, A2XX_STAGE_PIXEL };

static inline unsigned a2xx_usual_slots(enum a2xx_stage stage)
{
   return stage == A2XX_STAGE_PIXEL ? A2XX_PIXEL_SLOTS : A2XX_STORE_SLOTS - A2XX_PIXEL_SLOTS;
}

/* Control flow */

enum a2xx_buffer {
   A2XX_BUFFER_POSITION = 1,
   A2XX_BUFFER_PARAMETERS = 2,
   A2XX_BUFFER_COLOR = 2,
   A2XX_BUFFER_MEMORY = 3,
};

/* A clause's `sequence` has two bits for each instruction, the first lowest. */
enum a2xx_sequence { A2XX_SEQUENCE_FETCH = 1, A2XX_SEQUENCE_SERIALIZE = 2 };

struct a2xx_cf {
   uint8_t op;       /* enum a2xx_cf_op */
   uint16_t address; /* a clause's first slot, or the control-flow instruction to go to */
   bool condition;   /* the value that the predicate or the boolean constant must have */
   uint8_t constant; /* the boolean or loop constant */

   uint8_t count; /* clauses */
   uint16_t sequence;
   bool force, predicated, forward; /* jumps and calls */
   uint8_t buffer, size;            /* allocs: enum a2xx_buffer, and the exports less one */

   bool yield, no_serial, mode; /* fixed */
   uint8_t vertex_cache;        /* fixed */
   uint32_t reserved[2];        /* fixed */
};

static inline enum a2xx_cf_form a2xx_cf_form(const struct a2xx_cf *cf)
{
   return a2xx_cf_ops[cf->op].form;
}

static inline bool a2xx_has_target(const struct a2xx_cf *cf)
{
   return a2xx_cf_form(cf) == A2XX_FORM_JUMP || a2xx_cf_form(cf) == A2XX_FORM_LOOP;
}

/* What decides whether a clause runs, or a jump is taken. */
enum a2xx_test { A2XX_TEST_NOTHING, A2XX_TEST_PREDICATE, A2XX_TEST_BOOL };

static inline enum a2xx_test a2xx_clause_test(enum a2xx_cf_op op)
{
   if (op == A2XX_CF_EXEC || op == A2XX_CF_EXEC_END)
      return A2XX_TEST_NOTHING;
   return op == A2XX_CF_PRED_EXEC || op == A2XX_CF_PRED_EXEC_END ? A2XX_TEST_PREDICATE
                                                                 : A2XX_TEST_BOOL;
}

static inline enum a2xx_test a2xx_jump_test(const struct a2xx_cf *jump)
{
   return jump->force ? A2XX_TEST_NOTHING : jump->predicated ? A2XX_TEST_PREDICATE : A2XX_TEST_BOOL;
}

/* Whether the program ends once the clause has run. */
static inline bool a2xx_clause_ends(enum a2xx_cf_op op)
{
   return op == A2XX_CF_EXEC_END || op == A2XX_CF_BOOL_EXEC_END || op == A2XX_CF_PRED_EXEC_END ||
          op == A2XX_CF_CLEAN_EXEC_END;
}

static inline unsigned a2xx_sequence_of(const struct a2xx_cf *clause, unsigned index)
{
   return clause->sequence >> 2 * index & 3;
}

/* ALU instructions */

enum a2xx_export {
   A2XX_EXPORT_COLOR = 0,
   A2XX_EXPORT_PARAMETER0 = 0,
   A2XX_EXPORT_ADDRESS = 32,
   A2XX_EXPORT_DATA = 33,
   A2XX_EXPORT_POSITION = 62,
   A2XX_EXPORT_POINT_SIZE = 63,
};

enum a2xx_predicate { A2XX_ALWAYS = 0, A2XX_IF_QUAD = 1, A2XX_IF_NOT_P = 2, A2XX_IF_P = 3 };

/* Bits 2i and 2i + 1 of the swizzle name the lane that operand lane i reads. */
struct a2xx_src {
   uint8_t index, swizzle;
   bool is_reg; /* else a constant */
   bool neg;
   bool abs, relative; /* registers only; abs comes before neg, and `relative` adds aL */
};

static inline unsigned a2xx_swizzle_lane(unsigned swizzle, unsigned lane)
{
   return swizzle >> 2 * lane & 3;
}

/* Source 3's swizzle for the scalar operands `a` and `b`; give a lone operand twice. The hardware
 * takes `a` from w. That it takes `b` from x, and dot2add its addend too, is only documented, so
 * proven code has x and z alike and y and w alike, and a replicated addend. */
static inline uint8_t a2xx_scalar_swizzle(unsigned a, unsigned b)
{
   return (a << 2 | b) * 0x11;
}

/* All zeros is an idle half. For an export, give both halves the same `dest`. */
struct a2xx_half {
   uint8_t op; /* enum a2xx_vector_op or a2xx_scalar_op */
   uint8_t dest, mask;
   bool clamp, relative;
};

/* The vector half reads the first sources, and the scalar half reads src[2]. */
struct a2xx_alu {
   struct a2xx_half vector, scalar;
   struct a2xx_src src[3];
   bool export;
   uint8_t predicate;           /* enum a2xx_predicate */
   bool addr_sel, const_rel[2]; /* see a2xx_set_addressing() */
   bool low_precision;          /* fixed */
};

static inline bool a2xx_has_effect(const struct a2xx_alu *alu, enum a2xx_effect effect)
{
   return a2xx_vector_ops[alu->vector.op].effect == effect ||
          a2xx_scalar_ops[alu->scalar.op].effect == effect;
}

enum a2xx_addressing {
   A2XX_IN_WINDOW,
   A2XX_BY_LOOP_INDEX,
   A2XX_BY_ADDRESS_REGISTER,
   A2XX_ABSOLUTE, /* into the whole store; proven only for the address of a memory export */
   A2XX_UNKNOWN_ADDRESSING,
};

/* For all of the instruction's constants: what a plain one beside one indexed by a0 reads is not
 * known. */
static inline void a2xx_set_addressing(struct a2xx_alu *alu, enum a2xx_addressing addressing)
{
   alu->addr_sel = addressing == A2XX_BY_ADDRESS_REGISTER || addressing == A2XX_ABSOLUTE;
   alu->const_rel[0] = alu->const_rel[1] =
      addressing == A2XX_BY_ADDRESS_REGISTER || addressing == A2XX_BY_LOOP_INDEX;
}

/* Source `index` must be a constant. */
enum a2xx_addressing a2xx_addressing_of(const struct a2xx_alu *alu, unsigned index);
/* Which of `const_rel` it obeys. */
unsigned a2xx_const_rel_of(const struct a2xx_alu *alu, unsigned index);

/* The _CONST forms spread a constant's lane and a register's over source 3 and the opcode. */
struct a2xx_const_form {
   struct a2xx_src constant, reg; /* replicated, and negated together */
};

static inline bool a2xx_is_const_form(enum a2xx_scalar_op op)
{
   return op >= A2XX_SOP_MUL_CONST_0 && op <= A2XX_SOP_SUB_CONST_1;
}

struct a2xx_const_form a2xx_get_const_form(const struct a2xx_alu *alu);
void a2xx_set_const_form(struct a2xx_alu *alu, struct a2xx_const_form form);

/* Whether the half writes or has an effect. An idle scalar half still sets the previous scalar. */
static inline bool a2xx_vector_works(const struct a2xx_alu *alu)
{
   return alu->vector.mask || a2xx_vector_ops[alu->vector.op].effect;
}

static inline bool a2xx_scalar_works(const struct a2xx_alu *alu)
{
   return alu->scalar.mask || a2xx_scalar_ops[alu->scalar.op].effect;
}

/* Fetch instructions */

/* What a lane of the destination receives: 0 to 3 is a fetched lane. */
enum a2xx_select {
   A2XX_SELECT_0 = 4,
   A2XX_SELECT_1 = 5,
   A2XX_SELECT_RESERVED = 6,
   A2XX_SELECT_KEEP = 7
};

struct a2xx_vertex_fields {
   uint8_t buffer; /* within the slot */
   uint8_t format; /* enum a2xx_format */
   bool is_signed, integer;
   uint8_t exp_adjust; /* six bits, two's complement */
   uint8_t stride;     /* bytes, like the offset */
   uint32_t offset;
   uint8_t hint; /* 3 with `follow` off on a program's first fetch, or 2 with it on */
   bool follow;
   bool one, signed_mode, round; /* fixed */
   uint8_t reserved[2];          /* fixed */
};

struct a2xx_texture_fields {
   bool unnormalized;
   bool computed_lod;
   uint8_t register_lod; /* 0 or 1 */
   bool register_gradients;
   uint8_t lod_bias, offset[3]; /* two's complement: sixteenths of a level, and half texels */
   bool valid_only, center;     /* fixed */
   uint8_t mag, min, mip, aniso, arbitrary, volume_mag, volume_min, reserved; /* fixed */
};

struct a2xx_fetch {
   uint8_t op; /* enum a2xx_fetch_op */
   uint8_t slot;
   uint8_t src, swizzle;    /* as an ALU swizzle, but of one lane for a vertex and else of three */
   uint8_t dest, select[4]; /* enum a2xx_select */
   bool src_relative, dest_relative;
   bool predicated, condition;
   struct a2xx_vertex_fields vertex;   /* A2XX_FETCH_VERTEX only */
   struct a2xx_texture_fields texture; /* all the others */
};

static inline bool a2xx_fetch_has_result(enum a2xx_fetch_op op)
{
   return op < A2XX_FETCH_SET_LOD;
}

static inline unsigned a2xx_fetch_mask(const struct a2xx_fetch *fetch)
{
   unsigned mask = 0;
   for (unsigned lane = 0; lane < 4; lane++)
      mask |= (unsigned)(fetch->select[lane] != A2XX_SELECT_KEEP) << lane;
   return mask;
}

/* Fetches with the fixed members set, and every lane of the destination kept. */
struct a2xx_fetch a2xx_vertex_fetch(void);
struct a2xx_fetch a2xx_texture_fetch(enum a2xx_fetch_op op);

/* Words are in the host's byte order. Any bits decode. */

void a2xx_encode_alu(const struct a2xx_alu *alu, uint32_t slot[A2XX_SLOT_WORDS]);
void a2xx_encode_fetch(const struct a2xx_fetch *fetch, uint32_t slot[A2XX_SLOT_WORDS]);
/* Sets instruction `index` of the program at `words`, whose bits must still be zero. */
void a2xx_encode_cf(const struct a2xx_cf *cf, uint32_t *words, uint32_t index);

struct a2xx_alu a2xx_decode_alu(const uint32_t slot[A2XX_SLOT_WORDS]);
struct a2xx_fetch a2xx_decode_fetch(const uint32_t slot[A2XX_SLOT_WORDS]);
struct a2xx_cf a2xx_decode_cf(const uint32_t *words, uint32_t index);
