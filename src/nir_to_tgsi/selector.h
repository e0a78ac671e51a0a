/* The selector's state, and what its files give one another.
 *
 * A value is a string of 32-bit words: one for each lane, or two at 64 bits, the low one first. A
 * true boolean is all ones. Each four words of a def have a home, which is a register and a
 * swizzle. Every result is computed in a temporary of its own, and coalescing later removes the
 * moves. */
#pragma once

#include "ir/intrinsic.h"
#include "ir/legacy.h"
#include "nir_to_tgsi/code.h"

enum { NTT_MAX_WORDS = 2 * GIR_MAX_COMPONENTS };

/* The roles that virglrenderer gives to the address registers. */
enum ntt_address { NTT_ADDR_REGISTER, NTT_ADDR_DIMENSION, NTT_ADDR_RESOURCE, NTT_ADDR_COUNT };

struct ntt_selector {
   struct ntt_code *code;
   struct gir_arena *arena;
   const struct gir_impl *impl;
   struct gir_legacy legacy;
   gir_def def;                 /* the instruction being selected */
   struct tgsi_operand **homes; /* by def; a register's are those of its `decl_reg` */

   struct gir_src addresses[NTT_ADDR_COUNT]; /* what each holds, in this block */
   unsigned num_addresses;

   /* The declaration of each register plus 1, in the files whose registers have their own. */
   uint32_t bindings[TGSI_FILE_COUNT][TGSI_MAX_BINDINGS];
   uint8_t stored[TGSI_MAX_BINDINGS];        /* by output: the lanes that any store writes */
   uint8_t built_ins[TGSI_SEMANTIC_COUNT];   /* the register plus 1 */
   uint32_t buffer_sizes[TGSI_MAX_BINDINGS]; /* of the constant buffers, in registers */
   uint32_t counter_sizes[TGSI_MAX_BINDINGS];
};

/* One channel of a register. Its file is NULL if it is undefined, and IMM if it is `bits`. */
struct ntt_word {
   struct tgsi_operand from; /* `channels` is that channel */
   uint32_t bits;
};

static inline unsigned ntt_words_per_lane(unsigned bit_size)
{
   return bit_size == 64 ? 2 : 1;
}

static inline const struct gir_instr *ntt_instr(const struct ntt_selector *s)
{
   return gir_instr(s->impl, s->def);
}

static inline struct gir_src ntt_src(const struct ntt_selector *s, unsigned index)
{
   return gir_srcs(s->impl, ntt_instr(s))[index];
}

static inline uint32_t ntt_index(const struct ntt_selector *s, enum gir_index index)
{
   return gir_index(s->impl, ntt_instr(s), index);
}

static inline unsigned ntt_live_lanes(const struct ntt_selector *s)
{
   return s->legacy.live[s->def];
}

static inline struct tgsi_operand ntt_register(enum tgsi_file file, uint32_t index)
{
   return (struct tgsi_operand){ .index = (int32_t)index, .channels = GIR_IDENTITY, .file = file };
}

static inline struct tgsi_operand ntt_masked(struct tgsi_operand reg, unsigned mask)
{
   reg.channels = mask;
   return reg;
}

static inline struct ntt_word ntt_constant_word(uint32_t bits)
{
   return (struct ntt_word){ .from.file = TGSI_FILE_IMM, .bits = bits };
}

static inline struct ntt_word ntt_channel_word(struct tgsi_operand source, unsigned channel)
{
   source.channels = tgsi_swizzled(&source, channel);
   return (struct ntt_word){ source };
}

/* ---- Instructions (emit.c) ---- */

/* These report an error at the instruction being selected, and return false. */
bool ntt_fail(const struct ntt_selector *s, enum gallite_error error, const char *format, ...)
   GIR_PRINTF(3, 4);
bool ntt_fail_limit(const struct ntt_selector *s, const char *what, uint64_t needs, uint64_t limit);

struct tgsi_operand ntt_new_temp(struct ntt_selector *s);

/* `operands` starts with the destination, if there is one. The result lasts until the next. */
struct ntt_op *ntt_emit(struct ntt_selector *s, enum tgsi_opcode opcode, enum ntt_shape shape,
                        const struct tgsi_operand *operands);

/* Emits into the channels `mask` of a new temporary, and gives that as a source. */
struct tgsi_operand ntt_compute(struct ntt_selector *s, enum tgsi_opcode opcode,
                                enum ntt_shape shape, unsigned mask,
                                const struct tgsi_operand *sources);

void ntt_move(struct ntt_selector *s, struct tgsi_operand to, struct tgsi_operand from);

static inline struct ntt_op *ntt_last_op(const struct ntt_selector *s)
{
   return &s->code->ops.items[s->code->ops.count - 1];
}

/* ---- Values (values.c) ---- */

/* Word `half` of a lane. */
struct ntt_word ntt_word_of(const struct ntt_selector *s, struct gir_legacy_src src, unsigned lane,
                            unsigned half);

struct ntt_word ntt_alu_word(const struct ntt_selector *s, struct gir_legacy_alu_src src,
                             unsigned lane, unsigned half);

/* Sets words from the first on, and returns their number. */
unsigned ntt_read_words(const struct ntt_selector *s, struct gir_src src, struct ntt_word *words);

/* A source that has these words in its channels; they are moved together if need be. */
struct tgsi_operand ntt_gather(struct ntt_selector *s, const struct ntt_word words[4]);

/* The same, but always in a new temporary. */
struct tgsi_operand ntt_copy(struct ntt_selector *s, const struct ntt_word words[4]);

/* The same for an opcode that needs each 64-bit value in xy or zw. */
struct tgsi_operand ntt_gather_pairs(struct ntt_selector *s, const struct ntt_word words[4]);

/* A source of at most four words, from channel x on. */
struct tgsi_operand ntt_read(struct ntt_selector *s, struct gir_src src);

/* The first word, in every channel. */
struct tgsi_operand ntt_read_scalar(struct ntt_selector *s, struct gir_legacy_alu_src src);

struct tgsi_operand ntt_constant(struct ntt_selector *s, uint32_t bits);

/* Writes each word that is not undefined to its channel. */
void ntt_write(struct ntt_selector *s, struct tgsi_operand to, const struct ntt_word words[4]);

/* Writes lanes of `value` to a register of the IR. */
void ntt_write_reg(struct ntt_selector *s, struct gir_legacy_reg reg, struct gir_src value,
                   unsigned mask);

/* Delivers the result of the instruction being selected: all its words, or a source that has them
 * from channel x on. */
void ntt_define(struct ntt_selector *s, struct gir_legacy_dest dest, const struct ntt_word *words);
void ntt_define_as(struct ntt_selector *s, struct tgsi_operand source);

/* Loads an address register with an offset. A constant term goes to `*index` instead, if that stays
 * below `end`; the address has no file if nothing else is left. */
struct tgsi_address ntt_address(struct ntt_selector *s, enum ntt_address which,
                                struct gir_src offset, int32_t *index, uint32_t end);

/* Four words of a register of the IR. */
struct tgsi_operand ntt_reg_operand(struct ntt_selector *s, struct gir_legacy_reg reg,
                                    unsigned group);

/* ---- The interface (interface.c) ---- */

/* The channels of an array of vectors; all four for anything less regular. */
unsigned ntt_mask_of(const struct gir_shader *shader, const struct gir_variable *variable);

/* The shader, or a copy in which varyings that share slots are one (join_varyings.c). */
const struct gir_shader *ntt_join_varyings(struct gir_shader *shader);

bool ntt_declare_interface(struct ntt_selector *s);

/* NULL after reporting that no variable covers the register. It lasts until the next declaration.
 */
const struct tgsi_declaration *ntt_binding(const struct ntt_selector *s, enum tgsi_file file,
                                           uint32_t index);

/* The IN or SV register with this semantic, which is declared when it is first wanted. */
struct tgsi_operand ntt_built_in(struct ntt_selector *s, struct tgsi_declaration wanted);

/* Declares a texture unit, unless a variable has. */
bool ntt_declare_unit(struct ntt_selector *s, uint32_t unit, enum gir_tex_dim dim, unsigned flags);

/* UNKNOWN if there is none. */
enum tgsi_target ntt_target(enum gir_tex_dim dim, unsigned flags);

/* ---- Selection by kind of instruction ---- */

bool ntt_select_alu(struct ntt_selector *s);
bool ntt_select_tex(struct ntt_selector *s);
bool ntt_select_intrinsic(struct ntt_selector *s);
bool ntt_select_io(struct ntt_selector *s);
bool ntt_select_system_value(struct ntt_selector *s, enum tgsi_semantic semantic);
bool ntt_select_memory(struct ntt_selector *s, enum tgsi_file file);

/* The constant buffer that the intrinsic being selected names. */
bool ntt_constant_buffer(struct ntt_selector *s, struct tgsi_operand *operand);

/* What a condition comes to, where a consumer can make the comparison with 0 by itself. */
enum ntt_test { NTT_BITS_SET, NTT_FLOAT_NOT_ZERO, NTT_FLOAT_NEGATIVE };

struct ntt_condition {
   enum ntt_test test;
   bool inverted;
   struct gir_legacy_alu_src value;
};

/* `tests` has a bit for each one that will do besides NTT_BITS_SET. */
struct ntt_condition ntt_find_condition(const struct ntt_selector *s, struct gir_src condition,
                                        unsigned tests, bool may_invert);
