/* The Mali-400/450 (Utgard) fragment processor's instructions, decoded.
 *
 * A `struct pp_instr` holds every bit of an instruction, so decoding and encoding lose nothing.
 * To make a program: zero an array of them, set `units`, `stop` and the enabled units' members,
 * then call pp_lay_out() and pp_encode_program(). Members marked "derived" are pp_lay_out()'s to
 * fill, and `reserved` ones stay zero. docs/mali400-isa.md says which encodings are proven. */
#pragma once

#include "isa/code.h"
#include "lima_pp/isa/ops.h"

#define PP_REG_COUNT 6
#define PP_VARYING_SLOTS 12
#define PP_MAX_LENGTH 19 /* words, with every unit enabled */
#define PP_SWIZZLE_XYZW 0xe4
#define PP_SAMPLER_MAGIC 0x39001
#define PP_DISCARD_MAGIC 15
#define PP_NO_TARGET UINT32_MAX

/* The general registers are 0 to PP_REG_COUNT - 1. These live for one instruction. */
enum pp_reg {
   PP_REG_CONST0 = 12,
   PP_REG_CONST1 = 13,
   PP_REG_TEXTURE = 14,
   PP_REG_UNIFORM = 15,
   PP_REG_NONE = 15, /* as the varying unit's destination or run-time index */
};

enum pp_outmod { PP_OUTMOD_NONE, PP_OUTMOD_SAT, PP_OUTMOD_POS, PP_OUTMOD_INT };

/* Bits 2i and 2i + 1 of a vector operand's swizzle pick the source of result lane i. A scalar
 * operand's swizzle is just its lane, 0 to 3. Only ALU operands have modifiers; abs comes first. */
struct pp_src {
   uint8_t reg, swizzle;
   bool abs, neg;
};

static inline unsigned pp_src_lane(struct pp_src src, unsigned result_lane)
{
   return src.swizzle >> 2 * result_lane & 3;
}

/* clang-format off */
/*   enumerator  name        code  reads a register */
#define PP_VARYING_SOURCES(S)               \
   S(VAR,        var,         0,   false)   \
   S(UNKNOWN_1,  source1,     1,   false)   \
   S(VAR_DIV_Z,  var_div_z,   2,   false)   \
   S(VAR_DIV_W,  var_div_w,   3,   false)   \
   S(REG,        reg,         4,   true)    \
   S(UNKNOWN_5,  source5,     5,   true)    \
   S(REG_DIV_Z,  reg_div_z,   6,   true)    \
   S(REG_DIV_W,  reg_div_w,   7,   true)    \
   S(VAR_CUBE,   var_cube,    8,   false)   \
   S(REG_CUBE,   reg_cube,    9,   true)    \
   S(NORMALIZE,  normalize,  10,   true)    \
   S(FRAGCOORD,  fragcoord,  11,   false)   \
   S(POINTCOORD, pointcoord, 12,   false)   \
   S(FACING,     facing,     13,   false)   \
   S(UNKNOWN_14, source14,   14,   false)   \
   S(UNKNOWN_15, source15,   15,   false)
/* clang-format on */

#define PP_AS_SOURCE(NAME, name, code, reads_reg) PP_SOURCE_##NAME = (code),
enum pp_source { PP_VARYING_SOURCES(PP_AS_SOURCE) PP_SOURCE_COUNT };

extern const char *const pp_source_names[PP_SOURCE_COUNT];

static inline bool pp_source_reads_reg(enum pp_source source)
{
#define PP_AS_SOURCE_BIT(NAME, name, code, reads_reg) | (reads_reg) << (code)
   return (0 PP_VARYING_SOURCES(PP_AS_SOURCE_BIT)) >> source & 1;
}

static inline bool pp_source_is_builtin(enum pp_source source)
{
   return source >= PP_SOURCE_FRAGCOORD && source <= PP_SOURCE_FACING;
}

enum pp_varying_size { PP_VARYING_1_LANE = 0, PP_VARYING_2_LANES = 1, PP_VARYING_4_LANES = 3 };

struct pp_varying {
   uint8_t source; /* enum pp_source */
   uint8_t size;   /* enum pp_varying_size; four lanes for a built-in, 0 for a register */
   uint8_t index;  /* in units of `size` */
   /* The vector that a register source reads. For the other sources, a scalar that is added to
    * the slot, or PP_REG_NONE. */
   struct pp_src src;
   uint8_t dest, mask; /* `dest` may be PP_REG_NONE */
   uint8_t reserved[4];
};

static inline unsigned pp_varying_lanes(const struct pp_varying *varying)
{
   return varying->size < 2 ? varying->size + 1 : 4;
}

enum pp_sampler_type { PP_SAMPLER_PLAIN = 0, PP_SAMPLER_CUBE = 31 };
enum pp_lod_mode { PP_LOD_AUTO = 0, PP_LOD_BIAS = 2, PP_LOD_EXPLICIT = 3 };

struct pp_sampler {
   uint16_t index;
   uint8_t type;     /* enum pp_sampler_type */
   uint8_t lod_mode; /* enum pp_lod_mode */
   struct pp_src lod, offset;
   bool has_offset;
   uint8_t reserved[2];
   uint32_t magic; /* derived */
};

enum pp_space { PP_SPACE_UNIFORM = 0, PP_SPACE_STACK = 3 };
enum pp_access_size { PP_ACCESS_1_LANE, PP_ACCESS_2_LANES, PP_ACCESS_4_LANES };
enum pp_store_kind { PP_STORE_WRITE = 0, PP_STORE_READ_FRAMEBUFFER = 3 };

/* A load by the uniform unit, or a store. */
struct pp_access {
   uint8_t space;  /* enum pp_space */
   uint8_t size;   /* enum pp_access_size */
   uint16_t index; /* in units of `size`; two's complement, as the stack's are negative */
   struct pp_src offset;
   bool has_offset;
   uint8_t kind;      /* stores only: enum pp_store_kind */
   struct pp_src src; /* stores only: a scalar that names the first lane stored */
   uint8_t reserved[2];
};

static inline unsigned pp_access_lanes(const struct pp_access *access)
{
   return access->size < 2 ? access->size + 1 : 4;
}

/* Two flags: the result is a vector, and operand B is. */
enum pp_combine_form {
   PP_COMBINE_FUNCTION = 0,
   PP_COMBINE_VECTOR_DEST = 1,
   PP_COMBINE_VECTOR_B = 2,
   PP_COMBINE_MULTIPLY = PP_COMBINE_VECTOR_DEST | PP_COMBINE_VECTOR_B,
};

/* The work of vmul, smul, vadd, sadd or combine. It writes the lanes `mask << lane` of `dest`: a
 * vector result has `lane` 0, and a scalar one has `mask` 1, or 0 to write no register.
 * (Combine's scalar result is written whatever `mask` says.) */
struct pp_alu {
   struct pp_src a, b;
   uint8_t opcode; /* from pp_opcode(); 0 in PP_COMBINE_MULTIPLY */
   uint8_t outmod; /* enum pp_outmod */
   uint8_t dest, mask, lane;
   bool from_mul; /* adders only: A is the multiplier's result, and `a.reg` is 0 */
   uint8_t form;  /* combine only: enum pp_combine_form */
};

enum pp_branch_kind { PP_BRANCH_JUMP = 0, PP_BRANCH_DISCARD = 3 };
enum pp_condition { PP_IF_GT = 1, PP_IF_EQ = 2, PP_IF_LT = 4, PP_ALWAYS = 7 };

struct pp_branch {
   uint8_t kind;      /* enum pp_branch_kind; a discard needs no other member */
   uint8_t condition; /* enum pp_condition, or-ed; A is on the left */
   struct pp_src a, b;
   uint8_t target_length;  /* derived */
   uint32_t magic, target; /* derived */
   /* The target's place in the program's array. Decoding gives PP_NO_TARGET if `target` is not the
    * start of an instruction. */
   uint32_t target_index;
};

struct pp_instr {
   uint16_t units; /* 1 << enum pp_unit */
   bool stop;
   bool sync, prefetch;         /* derived */
   uint8_t length, next_length; /* derived */
   uint8_t reserved;
   uint32_t word;    /* derived: where the instruction starts */
   uint32_t padding; /* the last word's spare bits */

   struct pp_varying varying;
   struct pp_sampler sampler;
   struct pp_access uniform, store;
   struct pp_alu alu[PP_ALU_COUNT]; /* see PP_ALU() */
   struct pp_branch branch;
   uint16_t constants[2][4]; /* fp16 */
};

#define PP_ALU(instr, unit) (&(instr)->alu[(unit)-PP_UNIT_VMUL])

static inline bool pp_uses(const struct pp_instr *instr, enum pp_unit unit)
{
   return instr->units >> unit & 1;
}

static inline bool pp_jumps(const struct pp_instr *instr)
{
   return pp_uses(instr, PP_UNIT_BRANCH) && instr->branch.kind != PP_BRANCH_DISCARD;
}

/* What an ALU unit's members amount to. */
enum pp_op pp_alu_op(const struct pp_instr *instr, enum pp_unit unit);
unsigned pp_alu_written_lanes(const struct pp_instr *instr, enum pp_unit unit);

/* Which of an ALU unit's operands and result are vectors. */
struct pp_shape {
   bool a, b, dest;
};

static inline struct pp_shape pp_alu_shape(const struct pp_instr *instr, enum pp_unit unit)
{
   if (unit == PP_UNIT_COMBINE) {
      unsigned form = PP_ALU(instr, unit)->form;
      return (struct pp_shape){ false, form & PP_COMBINE_VECTOR_B, form & PP_COMBINE_VECTOR_DEST };
   }
   bool vector = unit == PP_UNIT_VMUL || unit == PP_UNIT_VADD;
   return (struct pp_shape){ vector, vector, vector };
}

/* Whether the instruction samples or takes a derivative. */
bool pp_needs_sync(const struct pp_instr *instr);

/* In words, the control word included. */
unsigned pp_instr_length(const struct pp_instr *instr);
unsigned pp_padding_bits(const struct pp_instr *instr);

/* Fills in every derived member, and gives the program's length in words. */
uint32_t pp_lay_out(struct pp_instr *instrs, uint32_t count);

/* Write `length` words for each instruction, in the host's byte order. */
void pp_encode(const struct pp_instr *instr, uint32_t *words);
void pp_encode_program(const struct pp_instr *instrs, uint32_t count, uint32_t *words);

struct pp_program {
   struct pp_instr *instrs;
   uint32_t count;
   const char *file;
};

/* Decodes the instruction that starts at `word`. Only a wrong or overrunning length is an error. */
bool pp_decode(struct isa_code code, uint32_t word, struct pp_instr *instr, struct gir_diag *diag);
bool pp_decode_program(struct isa_code code, struct gir_arena *arena, struct pp_program *program,
                       struct gir_diag *diag);
