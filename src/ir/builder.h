/* The builder appends to an impl, and optimises as it goes: it folds constants, simplifies
 * (algebra.c), reuses equal instructions and skips arms that cannot run. So what comes back is a
 * source with the wanted value, and not always a new instruction. After a jump it emits nothing,
 * and gives undefs, until control flow can arrive again. */
#pragma once

#include "ir/instr_set.h"
#include "ir/intrinsic.h"
#include "ir/shader.h"
#include "ir/src.h"

struct gir_builder {
   struct gir_shader *shader;
   struct gir_impl *impl;
   uint32_t loc;      /* given to new instructions */
   uint8_t alu_flags; /* given to new ALU instructions: exact and no-wrap */
   bool optimize;     /* if not, the impl says just what was asked: a reference for checks */
   bool unreachable;

   /* Private. */
   struct gir_instr_set visible, constants;
   GIR_ARRAY(struct gir_scope) scopes;
   GIR_ARRAY(struct gir_slot_state) slots;
   GIR_ARRAY(struct gir_slot_change) changes;
   uint32_t scope_changes; /* where the changes of the innermost scope begin, plus 1 */
};

/* Starts a new impl. Tie it to its function with gir_function_set_impl() when it is whole. */
struct gir_builder gir_builder_create(struct gir_shader *shader, uint32_t expected_instrs,
                                      bool optimize);

/* ---- Values (builder.c) ---- */

/* GIR_DIVERGENT if the opcode or a source makes the instruction so; otherwise 0. */
unsigned gir_divergence(const struct gir_impl *impl, const struct gir_instr *instr,
                        const struct gir_src *srcs);

/* Any instruction but a phi, jump or marker, with CSE but no folding. */
struct gir_src gir_build(struct gir_builder *b, struct gir_instr instr, const struct gir_src *srcs,
                         const uint32_t *words);

struct gir_src gir_build_const(struct gir_builder *b, const uint64_t *lanes,
                               unsigned num_components, unsigned bit_size);

/* The commonest of those, and of the intrinsics, at a fraction of the cost. */
struct gir_src gir_build_scalar(struct gir_builder *b, uint32_t bits);
struct gir_src gir_load_input(struct gir_builder *b, uint32_t slot);
struct gir_src gir_load_uniform(struct gir_builder *b, uint32_t slot);

/* One value in every lane, with the shape of `like`. */
struct gir_src gir_float_like(struct gir_builder *b, double value, struct gir_src like);
struct gir_src gir_int_like(struct gir_builder *b, int64_t value, struct gir_src like);

static inline struct gir_src gir_imm_float(struct gir_builder *b, float value)
{
   return gir_float_like(b, value, gir_undef(1, 32));
}

static inline struct gir_src gir_imm_int(struct gir_builder *b, int32_t value)
{
   return gir_int_like(b, value, gir_undef(1, 32));
}

static inline struct gir_src gir_imm_bool(struct gir_builder *b, bool value)
{
   return gir_int_like(b, value, gir_undef(1, 1));
}

/* Gathers single lanes. */
struct gir_src gir_vec(struct gir_builder *b, const struct gir_src *lanes, unsigned num_components);

/* Any opcode but `vec`. A source of one lane is repeated to match the others. `bit_size` is that
 * of a conversion's result, and is ignored for other opcodes. */
struct gir_src gir_build_alu(struct gir_builder *b, enum gir_op op, unsigned bit_size,
                             const struct gir_src *srcs);

static inline struct gir_src gir_convert(struct gir_builder *b, enum gir_op op, unsigned bit_size,
                                         struct gir_src x)
{
   return gir_build_alu(b, op, bit_size, &x);
}

/* A float of 16 bits becomes one of 32. Any other stays as it is. */
static inline struct gir_src gir_widen_half(struct gir_builder *b, struct gir_src x)
{
   return x.bit_size == 16 ? gir_convert(b, GIR_OP_f2f, 32, x) : x;
}

/* GIR_ALU(b, fadd, x, y). A conversion gives 32 bits. Emission order is part of the output, and C
 * leaves the order of arguments open: at most one source may itself be a call that emits. */
#define GIR_ALU(b, op, ...) \
   gir_build_alu(b, GIR_OP_##op, 32, (const struct gir_src[]){ __VA_ARGS__ })

/* The shape is that of the def: 0 and 0 if there is none. `indices` is NULL if it has none. */
struct gir_src gir_build_intrinsic(struct gir_builder *b, enum gir_intrinsic op,
                                   unsigned num_components, unsigned bit_size,
                                   const struct gir_src *srcs, const struct gir_indices *indices);
struct gir_src gir_build_tex(struct gir_builder *b, const struct gir_tex *tex);
void gir_build_call(struct gir_builder *b, const struct gir_function *callee,
                    const struct gir_src *args);

struct gir_src gir_deref_var(struct gir_builder *b, uint32_t variable);
struct gir_src gir_deref_array(struct gir_builder *b, struct gir_src parent, struct gir_src index);
struct gir_src gir_deref_struct(struct gir_builder *b, struct gir_src parent, uint32_t member);
struct gir_src gir_deref_cast(struct gir_builder *b, struct gir_src pointer, gir_type_id type,
                              enum gir_mode mode);

/* ---- Control flow and SSA construction (builder_cf.c, builder_slots.c) ---- */

/* A slot is a variable that exists only while building. The builder tracks what each holds, and
 * makes the phis where paths meet. Writes with a mask need a slot of at most four lanes. */
typedef uint32_t gir_slot;

/* Returns the first of `count` consecutive slots, all undefined. */
gir_slot gir_new_slots(struct gir_builder *b, uint32_t count, unsigned num_components,
                       unsigned bit_size);

/* Lane i of `value` goes to lane i of the slot, for each lane of `mask`. */
void gir_write_slot(struct gir_builder *b, gir_slot slot, struct gir_src value, unsigned mask);
struct gir_src gir_read_slot(const struct gir_builder *b, gir_slot slot);

/* The lanes that may hold a value. */
unsigned gir_slot_lanes(const struct gir_builder *b, gir_slot slot);

/* Promises that the slot is not read again, which saves it phis. Loops still carry it. */
void gir_retire_slot(struct gir_builder *b, gir_slot slot);

void gir_push_if(struct gir_builder *b, struct gir_src condition);
void gir_push_else(struct gir_builder *b); /* may be left out */
void gir_pop_if(struct gir_builder *b);

/* Lanes of a slot that one iteration may write and a later one read. */
struct gir_carry {
   gir_slot slot;
   unsigned mask;
};

/* A loop that carries nothing, and whose only break is its last instruction, leaves no markers. So
 * "loop ... break" is a free way to give code an early exit that it may not need. */
void gir_push_loop(struct gir_builder *b, const struct gir_carry *carried, uint32_t num_carried);
void gir_pop_loop(struct gir_builder *b);
void gir_jump(struct gir_builder *b, enum gir_jump_op op);
