/* Instructions, and the impl that holds them: the body of a function, in three dense arrays.
 *
 * Instructions stand in program order, and a def is the index of its instruction. Control flow is
 * structured, and written as markers among the instructions:
 *
 *    if ... else ... endif          loop ... endloop
 *
 * A block is what lies between two markers (blocks.h). An `if` always has its `else`. A loop
 * repeats until a `break`. A jump is the last instruction of its block, and no `if` or `loop`
 * follows it directly. A block that nothing reaches is empty, and opens no `if` or `loop`.
 *
 * Dominance is lexical: a def is visible from its instruction to the end of the arm or loop body
 * that holds it, and leaves that only through a phi. Constants and undefs are visible to the end
 * of the impl. Phis stand directly after `endif`, `loop` and `endloop`, and have one source for
 * each edge from a reachable block, in program order. */
#pragma once

#include "ir/alu.h"
#include "util/arena.h"
#include "util/bits.h"

enum {
   GIR_MAX_COMPONENTS = 16,
   GIR_MAX_SWIZZLE = 4,
   GIR_IDENTITY = 0x3210,
   GIR_MAX_NESTING = 256, /* of ifs and loops in what is read; it bounds every pass's recursion */
};

typedef uint32_t gir_def;

/* Instruction 0 of every impl is an undef, which may be read at any shape. */
#define GIR_UNDEF ((gir_def)0)

/* Some lanes of a def. Every source has a swizzle, so SSA code needs no moves. Nibble i of the
 * swizzle names the component that lane i reads, and unused nibbles are 0. A source of more than
 * four lanes has GIR_IDENTITY and reads the first components in order. All zeros is no source. */
struct gir_src {
   gir_def def;
   uint16_t swizzle;
   uint8_t num_components;
   uint8_t bit_size;
};

enum gir_instr_type {
   GIR_INSTR_UNDEF,
   GIR_INSTR_CONST,     /* words: one for each component, or two at 64 bits, the low one first */
   GIR_INSTR_ALU,       /* alu.h */
   GIR_INSTR_PHI,       /* sources: one for each edge */
   GIR_INSTR_DEREF,     /* enum gir_deref_op */
   GIR_INSTR_INTRINSIC, /* intrinsic.h */
   GIR_INSTR_TEX,       /* tex.h */
   GIR_INSTR_CALL,      /* sources: the arguments; word: the callee. Results return by pointer. */
   GIR_INSTR_JUMP,      /* enum gir_jump_op */
   GIR_INSTR_CF,        /* enum gir_cf_op */
   GIR_INSTR_TYPE_COUNT
};

/* A deref is one 32-bit lane. Its words are those of enum gir_deref_word. */
enum gir_deref_op {
   GIR_DEREF_VAR,
   GIR_DEREF_ARRAY,  /* sources: an array, matrix or vector, and the index */
   GIR_DEREF_STRUCT, /* source: the struct */
   GIR_DEREF_CAST,   /* source: a pointer, such as a parameter */
};

enum gir_deref_word {
   GIR_DEREF_WORD_TYPE,
   GIR_DEREF_WORD_MODE,
   GIR_DEREF_WORD_INDEX, /* of the variable or the member; otherwise 0 */
   GIR_DEREF_WORD_COUNT
};

enum gir_jump_op { GIR_JUMP_BREAK, GIR_JUMP_CONTINUE, GIR_JUMP_RETURN };

/* `if` has one source, a boolean. */
enum gir_cf_op { GIR_CF_IF, GIR_CF_ELSE, GIR_CF_ENDIF, GIR_CF_LOOP, GIR_CF_ENDLOOP };

enum gir_instr_flag {
   GIR_DIVERGENT = 1 << 0, /* may differ between invocations that reach it together */
   GIR_EXACT = 1 << 1,     /* no rewrite may change this ALU result: see docs/float-rules.md */
   GIR_NO_SIGNED_WRAP = 1 << 2,
   GIR_NO_UNSIGNED_WRAP = 1 << 3,
};

struct gir_instr {
   uint8_t type;           /* enum gir_instr_type */
   uint8_t op;             /* the type's own enum, or 0 */
   uint8_t num_components; /* of the def; 0 if there is none */
   uint8_t bit_size;       /* 1, 8, 16, 32 or 64; 0 if there is no def */
   uint8_t flags;          /* enum gir_instr_flag */
   uint8_t num_words;
   uint16_t num_srcs;
   uint32_t first_src, first_word; /* in the impl's arrays */
   uint32_t loc;                   /* in the shader's places; 0 if unknown */
};

/* What an impl may contain, so that a pass with nothing to do returns at once. */
enum gir_content {
   /* The bits below are 1 << enum gir_instr_type. */
   GIR_CONTAINS_LOOP = 1 << GIR_INSTR_TYPE_COUNT,
   GIR_CONTAINS_INTEGERS = GIR_CONTAINS_LOOP << 1, /* an opcode on more than 1 bit; an offset */
   GIR_CONTAINS_BOOLEANS = GIR_CONTAINS_LOOP << 2, /* a def of 1 bit */
   GIR_CONTAINS_PINNED_OUTPUTS = GIR_CONTAINS_LOOP << 3, /* see GIR_PINS_OUTPUTS */
   GIR_CONTAINS_MODERN = GIR_CONTAINS_LOOP << 4, /* an opcode that no GPU with only floats has */
   GIR_CONTAINS_REGISTERS = GIR_CONTAINS_LOOP << 5,
};

struct gir_impl {
   struct gir_function *function; /* set by gir_function_set_impl() alone */
   GIR_ARRAY(struct gir_instr) instrs;
   GIR_ARRAY(struct gir_src) srcs;
   GIR_ARRAY(uint32_t) words;
   uint32_t contains; /* enum gir_content */

   /* What gir_find_live_lanes() would give, if the pass that finished the impl knew; or NULL. */
   const uint16_t *known_live;
};

/* Holds only the undef. It has room for about `expected_instrs`. */
struct gir_impl *gir_impl_create(struct gir_arena *arena, uint32_t expected_instrs);

/* Appends an instruction as it is, with copies of its sources and words, and checks nothing. This
 * is for code that restores an impl; all other code uses the builder. */
gir_def gir_impl_append(struct gir_arena *arena, struct gir_impl *impl, struct gir_instr instr,
                        const struct gir_src *srcs, const uint32_t *words);

/* The bits of enum gir_content that one instruction sets. */
uint32_t gir_instr_content(const struct gir_instr *instr, const struct gir_src *srcs);

#define gir_for_each_def(def, impl) for (gir_def def = 1; def < (impl)->instrs.count; def++)
#define gir_for_each_def_reverse(def, impl) \
   for (gir_def def = (impl)->instrs.count - 1; def > 0; def--)

static inline struct gir_instr *gir_instr(const struct gir_impl *impl, gir_def def)
{
   return &impl->instrs.items[def];
}

static inline struct gir_src *gir_srcs(const struct gir_impl *impl, const struct gir_instr *instr)
{
   return &impl->srcs.items[instr->first_src];
}

static inline uint32_t *gir_words(const struct gir_impl *impl, const struct gir_instr *instr)
{
   return &impl->words.items[instr->first_word];
}

static inline bool gir_impl_has(const struct gir_impl *impl, enum gir_instr_type type)
{
   return impl->contains >> type & 1;
}

static inline bool gir_is_alu(const struct gir_instr *instr, enum gir_op op)
{
   return instr->type == GIR_INSTR_ALU && instr->op == op;
}

static inline bool gir_is_cf(const struct gir_instr *instr, enum gir_cf_op op)
{
   return instr->type == GIR_INSTR_CF && instr->op == op;
}

/* Whether lane i of the result depends only on lane i of each source. */
static inline bool gir_is_lanewise(const struct gir_instr *instr)
{
   return instr->type == GIR_INSTR_ALU && instr->op != GIR_OP_vec &&
          !gir_op_has(instr->op, GIR_REDUCES);
}

/* flt, fge, feq and fneu give a boolean. Each has a twin that gives 1.0 or 0.0. */
static inline bool gir_compares_floats(const struct gir_instr *instr)
{
   return instr->type == GIR_INSTR_ALU && instr->op >= GIR_OP_flt && instr->op <= GIR_OP_fneu;
}

static inline enum gir_op gir_set_opcode(enum gir_op comparison)
{
   _Static_assert(GIR_OP_fneu - GIR_OP_flt == GIR_OP_sne - GIR_OP_slt, "the twins are in step");
   return comparison - GIR_OP_flt + GIR_OP_slt;
}

/* The first instruction after the phis that follow `marker`. */
static inline gir_def gir_after_phis(const struct gir_impl *impl, gir_def marker)
{
   gir_def def = marker + 1;
   while (def < impl->instrs.count && gir_instr(impl, def)->type == GIR_INSTR_PHI)
      def++;
   return def;
}
