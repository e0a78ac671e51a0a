/* The ALU opcodes. A row states an opcode's name, types, properties and meaning; the enum, the
 * text form, the validator, the constant folder and the interpreter all expand it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Defs have no type, only a bit size. An opcode says how it reads and writes the bits. */
enum gir_alu_type { GIR_NONE, GIR_FLOAT, GIR_INT, GIR_UINT, GIR_BOOL, GIR_ANY };

enum gir_op_property {
   GIR_COMMUTES = 1 << 0, /* in its first two sources */
   GIR_CONVERTS = 1 << 1, /* the result has a bit size of its own */
   GIR_SHIFTS = 1 << 2,   /* the second source has 32 bits, whatever the first has */
   GIR_REDUCES = 1 << 3,  /* the result is one lane: the sum of every lane's value */
   GIR_DERIVATIVE =
      1 << 4, /* reads the other pixels of the quad; the value is that of a constant */
   GIR_TRANSCENDENTAL = 1 << 5, /* runs on a scalar unit in vec4 GPUs */
   GIR_ON_WORDS = 1 << 6,       /* the sources have 32 bits; if it converts, the result has 64 */
   GIR_SPLITS = 1 << 7,         /* the source has 64 bits, and the result 32 */
};

/* Subtraction is the addition of a negation. `vec` has one single-lane source for each lane.
 * Booleans have 1 bit, and the bitwise opcodes work on them. `slt` and its kin give 1.0 or 0.0. */
/* clang-format off */
#define GIR_ALU_OPS(OP) \
   /* name        result a      b      c      d     properties          one lane's value */ \
   OP(mov,         ANY,   ANY,   NONE,  NONE,  NONE, 0,                  a.u) \
   OP(vec,         ANY,   ANY,   NONE,  NONE,  NONE, 0,                  a.u) \
   OP(bcsel,       ANY,   BOOL,  ANY,   ANY,   NONE, 0,                  a.u ? b.u : c.u) \
   OP(fneg,        FLOAT, FLOAT, NONE,  NONE,  NONE, 0,                  -a.f) \
   OP(fabs,        FLOAT, FLOAT, NONE,  NONE,  NONE, 0,                  fabs(a.f)) \
   OP(fsat,        FLOAT, FLOAT, NONE,  NONE,  NONE, 0,                  a.f > 0 ? fmin(a.f, 1) : 0) \
   OP(fsign,       FLOAT, FLOAT, NONE,  NONE,  NONE, 0,                  (a.f > 0) - (a.f < 0)) \
   OP(ffloor,      FLOAT, FLOAT, NONE,  NONE,  NONE, 0,                  floor(a.f)) \
   OP(fceil,       FLOAT, FLOAT, NONE,  NONE,  NONE, 0,                  ceil(a.f)) \
   OP(ftrunc,      FLOAT, FLOAT, NONE,  NONE,  NONE, 0,                  trunc(a.f)) \
   OP(fround_even, FLOAT, FLOAT, NONE,  NONE,  NONE, 0,                  nearbyint(a.f)) \
   OP(ffract,      FLOAT, FLOAT, NONE,  NONE,  NONE, 0,                  a.f - floor(a.f)) \
   OP(frcp,        FLOAT, FLOAT, NONE,  NONE,  NONE, GIR_TRANSCENDENTAL, 1 / a.f) \
   OP(frsq,        FLOAT, FLOAT, NONE,  NONE,  NONE, GIR_TRANSCENDENTAL, 1 / sqrt(a.f)) \
   OP(fsqrt,       FLOAT, FLOAT, NONE,  NONE,  NONE, GIR_TRANSCENDENTAL, sqrt(a.f)) \
   OP(fexp2,       FLOAT, FLOAT, NONE,  NONE,  NONE, GIR_TRANSCENDENTAL, exp2(a.f)) \
   OP(flog2,       FLOAT, FLOAT, NONE,  NONE,  NONE, GIR_TRANSCENDENTAL, log2(a.f)) \
   OP(fsin,        FLOAT, FLOAT, NONE,  NONE,  NONE, GIR_TRANSCENDENTAL, sin(a.f)) \
   OP(fcos,        FLOAT, FLOAT, NONE,  NONE,  NONE, GIR_TRANSCENDENTAL, cos(a.f)) \
   OP(fsin_turns,  FLOAT, FLOAT, NONE,  NONE,  NONE, GIR_TRANSCENDENTAL, sin(2 * M_PI * a.f)) \
   OP(fcos_turns,  FLOAT, FLOAT, NONE,  NONE,  NONE, GIR_TRANSCENDENTAL, cos(2 * M_PI * a.f)) \
   OP(fsum,        FLOAT, FLOAT, NONE,  NONE,  NONE, GIR_REDUCES,        a.f) \
   OP(fddx,        FLOAT, FLOAT, NONE,  NONE,  NONE, GIR_DERIVATIVE,     0) \
   OP(fddy,        FLOAT, FLOAT, NONE,  NONE,  NONE, GIR_DERIVATIVE,     0) \
   OP(fddx_fine,   FLOAT, FLOAT, NONE,  NONE,  NONE, GIR_DERIVATIVE,     0) \
   OP(fddy_fine,   FLOAT, FLOAT, NONE,  NONE,  NONE, GIR_DERIVATIVE,     0) \
   OP(fadd,        FLOAT, FLOAT, FLOAT, NONE,  NONE, GIR_COMMUTES,       a.f + b.f) \
   OP(fmul,        FLOAT, FLOAT, FLOAT, NONE,  NONE, GIR_COMMUTES,       a.f * b.f) \
   OP(fdiv,        FLOAT, FLOAT, FLOAT, NONE,  NONE, 0,                  a.f / b.f) \
   OP(fmod,        FLOAT, FLOAT, FLOAT, NONE,  NONE, 0,                  a.f - b.f * floor(a.f / b.f)) \
   OP(fpow,        FLOAT, FLOAT, FLOAT, NONE,  NONE, GIR_TRANSCENDENTAL, pow(a.f, b.f)) \
   OP(fmin,        FLOAT, FLOAT, FLOAT, NONE,  NONE, GIR_COMMUTES,       fmin(a.f, b.f)) \
   OP(fmax,        FLOAT, FLOAT, FLOAT, NONE,  NONE, GIR_COMMUTES,       fmax(a.f, b.f)) \
   OP(fdot,        FLOAT, FLOAT, FLOAT, NONE,  NONE, GIR_COMMUTES | GIR_REDUCES, a.f * b.f) \
   OP(ffma,        FLOAT, FLOAT, FLOAT, FLOAT, NONE, GIR_COMMUTES,       fma(a.f, b.f, c.f)) \
   OP(flrp,        FLOAT, FLOAT, FLOAT, FLOAT, NONE, 0,                  a.f * (1 - c.f) + b.f * c.f) \
   OP(fcsel,       FLOAT, FLOAT, FLOAT, FLOAT, NONE, 0,                  a.f != 0 ? b.f : c.f) \
   OP(slt,         FLOAT, FLOAT, FLOAT, NONE,  NONE, 0,                  a.f < b.f) \
   OP(sge,         FLOAT, FLOAT, FLOAT, NONE,  NONE, 0,                  a.f >= b.f) \
   OP(seq,         FLOAT, FLOAT, FLOAT, NONE,  NONE, GIR_COMMUTES,       a.f == b.f) \
   OP(sne,         FLOAT, FLOAT, FLOAT, NONE,  NONE, GIR_COMMUTES,       a.f != b.f) \
   OP(flt,         BOOL,  FLOAT, FLOAT, NONE,  NONE, 0,                  a.f < b.f) \
   OP(fge,         BOOL,  FLOAT, FLOAT, NONE,  NONE, 0,                  a.f >= b.f) \
   OP(feq,         BOOL,  FLOAT, FLOAT, NONE,  NONE, GIR_COMMUTES,       a.f == b.f) \
   OP(fneu,        BOOL,  FLOAT, FLOAT, NONE,  NONE, GIR_COMMUTES,       a.f != b.f) \
   OP(ineg,        UINT,  UINT,  NONE,  NONE,  NONE, 0,                  -a.u) \
   OP(iabs,        UINT,  INT,   NONE,  NONE,  NONE, 0,                  a.i < 0 ? -a.u : a.u) \
   OP(isign,       INT,   INT,   NONE,  NONE,  NONE, 0,                  (a.i > 0) - (a.i < 0)) \
   OP(inot,        UINT,  UINT,  NONE,  NONE,  NONE, 0,                  ~a.u) \
   OP(iadd,        UINT,  UINT,  UINT,  NONE,  NONE, GIR_COMMUTES,       a.u + b.u) \
   OP(imul,        UINT,  UINT,  UINT,  NONE,  NONE, GIR_COMMUTES,       a.u * b.u) \
   OP(idiv,        INT,   INT,   INT,   NONE,  NONE, 0,                  signed_quotient(a.i, b.i)) \
   OP(irem,        INT,   INT,   INT,   NONE,  NONE, 0,                  signed_remainder(a.i, b.i)) \
   OP(udiv,        UINT,  UINT,  UINT,  NONE,  NONE, 0,                  b.u ? a.u / b.u : UINT64_MAX) \
   OP(umod,        UINT,  UINT,  UINT,  NONE,  NONE, 0,                  b.u ? a.u % b.u : UINT64_MAX) \
   OP(imin,        INT,   INT,   INT,   NONE,  NONE, GIR_COMMUTES,       a.i < b.i ? a.i : b.i) \
   OP(imax,        INT,   INT,   INT,   NONE,  NONE, GIR_COMMUTES,       a.i > b.i ? a.i : b.i) \
   OP(umin,        UINT,  UINT,  UINT,  NONE,  NONE, GIR_COMMUTES,       a.u < b.u ? a.u : b.u) \
   OP(umax,        UINT,  UINT,  UINT,  NONE,  NONE, GIR_COMMUTES,       a.u > b.u ? a.u : b.u) \
   OP(iand,        UINT,  UINT,  UINT,  NONE,  NONE, GIR_COMMUTES,       a.u & b.u) \
   OP(ior,         UINT,  UINT,  UINT,  NONE,  NONE, GIR_COMMUTES,       a.u | b.u) \
   OP(ixor,        UINT,  UINT,  UINT,  NONE,  NONE, GIR_COMMUTES,       a.u ^ b.u) \
   OP(ishl,        UINT,  UINT,  UINT,  NONE,  NONE, GIR_SHIFTS,         a.u << b.u % a.bit_size) \
   OP(ishr,        INT,   INT,   UINT,  NONE,  NONE, GIR_SHIFTS,         a.i >> b.u % a.bit_size) \
   OP(ushr,        UINT,  UINT,  UINT,  NONE,  NONE, GIR_SHIFTS,         a.u >> b.u % a.bit_size) \
   OP(ilt,         BOOL,  INT,   INT,   NONE,  NONE, 0,                  a.i < b.i) \
   OP(ige,         BOOL,  INT,   INT,   NONE,  NONE, 0,                  a.i >= b.i) \
   OP(ult,         BOOL,  UINT,  UINT,  NONE,  NONE, 0,                  a.u < b.u) \
   OP(uge,         BOOL,  UINT,  UINT,  NONE,  NONE, 0,                  a.u >= b.u) \
   OP(ieq,         BOOL,  UINT,  UINT,  NONE,  NONE, GIR_COMMUTES,       a.u == b.u) \
   OP(ine,         BOOL,  UINT,  UINT,  NONE,  NONE, GIR_COMMUTES,       a.u != b.u) \
   OP(f2f,         FLOAT, FLOAT, NONE,  NONE,  NONE, GIR_CONVERTS,       a.f) \
   OP(f2i,         INT,   FLOAT, NONE,  NONE,  NONE, GIR_CONVERTS,       fabs(a.f) < 0x1p63 ? a.f : 0) \
   OP(f2u,         UINT,  FLOAT, NONE,  NONE,  NONE, GIR_CONVERTS,       a.f > 0 && a.f < 0x1p64 ? a.f : 0) \
   OP(i2f,         FLOAT, INT,   NONE,  NONE,  NONE, GIR_CONVERTS,       a.i) \
   OP(u2f,         FLOAT, UINT,  NONE,  NONE,  NONE, GIR_CONVERTS,       a.u) \
   OP(i2i,         INT,   INT,   NONE,  NONE,  NONE, GIR_CONVERTS,       a.i) \
   OP(u2u,         UINT,  UINT,  NONE,  NONE,  NONE, GIR_CONVERTS,       a.u) \
   OP(b2f,         FLOAT, BOOL,  NONE,  NONE,  NONE, GIR_CONVERTS,       a.u) \
   OP(b2i,         UINT,  BOOL,  NONE,  NONE,  NONE, GIR_CONVERTS,       a.u) \
   OP(b2mask,      UINT,  BOOL,  NONE,  NONE,  NONE, GIR_CONVERTS,       -a.u) \
   /* GPUs that have only floats have none of the rest. */ \
   OP(ldexp,                    FLOAT, FLOAT, INT,   NONE, NONE, GIR_SHIFTS, \
      ldexp(a.f, b.i)) \
   OP(imul_high,                INT,   INT,   INT,   NONE, NONE, GIR_COMMUTES | GIR_ON_WORDS, \
      a.i * b.i >> 32) \
   OP(umul_high,                UINT,  UINT,  UINT,  NONE, NONE, GIR_COMMUTES | GIR_ON_WORDS, \
      a.u * b.u >> 32) \
   OP(bitfield_reverse,         UINT,  UINT,  NONE,  NONE, NONE, GIR_ON_WORDS, \
      reverse_bits(a.u)) \
   OP(bit_count,                UINT,  UINT,  NONE,  NONE, NONE, GIR_ON_WORDS, \
      gir_count_bits(a.u)) \
   OP(find_lsb,                 INT,   UINT,  NONE,  NONE, NONE, GIR_ON_WORDS, \
      highest_one(a.u & -a.u)) \
   OP(ufind_msb,                INT,   UINT,  NONE,  NONE, NONE, GIR_ON_WORDS, \
      highest_one(a.u)) \
   OP(ifind_msb,                INT,   INT,   NONE,  NONE, NONE, GIR_ON_WORDS, \
      highest_one(a.i < 0 ? ~a.u : a.u)) \
   /* A field is an offset and then a number of bits. It is undefined if it ends past bit 31. */ \
   OP(ibitfield_extract,        INT,   INT,   UINT,  UINT, NONE, GIR_ON_WORDS, \
      signed_field(a.u, b.u, c.u)) \
   OP(ubitfield_extract,        UINT,  UINT,  UINT,  UINT, NONE, GIR_ON_WORDS, \
      (a.u & field_mask(b.u, c.u)) >> b.u % 32) \
   OP(bitfield_insert,          UINT,  UINT,  UINT,  UINT, UINT, GIR_ON_WORDS, \
      a.u ^ ((a.u ^ b.u << c.u % 32) & field_mask(c.u, d.u))) \
   OP(pack_half_2x16_split,     UINT,  FLOAT, FLOAT, NONE, NONE, GIR_ON_WORDS, \
      gir_lane_from_float(a.f, 16) | gir_lane_from_float(b.f, 16) << 16) \
   OP(unpack_half_2x16_split_x, FLOAT, UINT,  NONE,  NONE, NONE, GIR_ON_WORDS, \
      gir_lane_as_float(a.u & 0xffff, 16)) \
   OP(unpack_half_2x16_split_y, FLOAT, UINT,  NONE,  NONE, NONE, GIR_ON_WORDS, \
      gir_lane_as_float(a.u >> 16, 16)) \
   OP(pack_64_2x32_split,       UINT,  UINT,  UINT,  NONE, NONE, GIR_CONVERTS | GIR_ON_WORDS, \
      a.u | b.u << 32) \
   OP(unpack_64_2x32_split_x,   UINT,  UINT,  NONE,  NONE, NONE, GIR_CONVERTS | GIR_SPLITS, \
      a.u) \
   OP(unpack_64_2x32_split_y,   UINT,  UINT,  NONE,  NONE, NONE, GIR_CONVERTS | GIR_SPLITS, \
      a.u >> 32)
/* clang-format on */

enum gir_op {
#define AS_ENUM(name, ...) GIR_OP_##name,
   GIR_ALU_OPS(AS_ENUM)
#undef AS_ENUM
      GIR_OP_COUNT
};

#define GIR_FIRST_MODERN_OP GIR_OP_ldexp

enum { GIR_MAX_ALU_SRCS = 4 };

struct gir_op_info {
   const char *name;
   uint8_t num_srcs;
   uint8_t result_type, src_types[GIR_MAX_ALU_SRCS]; /* enum gir_alu_type */
   uint8_t properties;                               /* enum gir_op_property */
   bool uses_integers;
};

extern const struct gir_op_info gir_op_infos[GIR_OP_COUNT];

static inline bool gir_op_has(enum gir_op op, unsigned properties)
{
   return gir_op_infos[op].properties & properties;
}

/* One lane's bits, zero-extended, to and from numbers. Floats have 16, 32 or 64 bits. */
double gir_lane_as_float(uint64_t bits, unsigned bit_size);
int64_t gir_lane_as_int(uint64_t bits, unsigned bit_size);
uint64_t gir_lane_from_float(double value, unsigned bit_size);
uint64_t gir_lane_from_int(uint64_t value, unsigned bit_size);

struct gir_operand {
   const uint64_t *lanes;
   unsigned bit_size;
};

/* Computes any opcode but `vec` over `num_lanes` lanes of each operand. */
void gir_eval_alu(enum gir_op op, unsigned num_lanes, const struct gir_operand *operands,
                  unsigned result_bit_size, uint64_t *result);
