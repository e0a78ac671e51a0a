/* An LLVM module in the making, and its bitcode. Nothing here knows DXIL's operations.
 *
 * Values get their numbers only when the module is written. So constants may be made at any time
 * and in any order, and those that nothing uses are left out. */
#pragma once

#include "dxil_tess/bitcode/format.h"
#include "util/arena.h"

typedef uint32_t bc_type, bc_value, bc_label;

/* Every module starts with these types. */
enum { BC_VOID, BC_I1, BC_I8, BC_I32, BC_I64, BC_F32, BC_F64, BC_NUM_SCALARS };

/* Also the null of metadata. */
#define BC_NO_VALUE ((bc_value)0)

/* What a declared function may do. */
enum bc_effect { BC_WRITES, BC_READS, BC_PURE, BC_SYNCHRONIZES, BC_EFFECT_COUNT };

struct bc_type_info {
   enum bc_code code;
   const char *name; /* of a struct */
   const uint32_t *operands;
   uint32_t num_operands;
};

struct bc_value_info {
   enum { BC_FUNCTION, BC_CONSTANT, BC_UNDEF, BC_RESULT, BC_METADATA } kind;
   bc_type type;
   uint64_t bits;     /* of a constant */
   uint32_t metadata; /* its number among the metadata, plus 1 */
   bool used;
};

struct bc_operand {
   enum { BC_LITERAL, BC_RELATIVE, BC_SIGNED_RELATIVE, BC_ABSOLUTE, BC_LABEL } kind;
   uint32_t value;
};

struct bc_record {
   uint16_t code;
   uint32_t num_operands;
   bc_value result;
   const struct bc_operand *operands;
};

typedef GIR_ARRAY(struct bc_record) bc_records;

struct bc_function {
   const char *name;
   bc_value value;
   bc_type type;
   enum bc_effect effect;

   /* Of a definition. The prologue opens the first block, so all can use its results. */
   bc_records prologue, body;
   uint32_t num_blocks;
};

enum { BC_RECENT_INSTRS = 64 };

struct bc_module {
   struct gir_arena *arena;
   const char *triple, *layout;
   GIR_ARRAY(struct bc_type_info) types;
   GIR_ARRAY(struct bc_value_info) values;
   GIR_ARRAY(struct bc_function *) functions;
   GIR_ARRAY(uint32_t) block_of; /* by label */
   bc_records metadata;
   uint32_t num_metadata;
   unsigned scalars_used; /* a bit for each scalar type that an instruction reads or gives */

   /* Where instructions go. */
   struct bc_function *function;
   bc_label block;
   bool in_prologue;

   /* Private. */
   bc_value *constants;
   uint32_t num_constants, constants_mask;
   struct bc_record recent[BC_RECENT_INSTRS];
   bc_value first_in_block;
};

/* ---- Types, constants, functions and metadata (module.c) ---- */

struct bc_module *bc_create(struct gir_arena *arena, const char *triple, const char *layout);

/* These find an equal type before they add one. A name is kept, and stands for its members. */
bc_type bc_pointer_type(struct bc_module *m, bc_type pointee);
bc_type bc_array_type(struct bc_module *m, bc_type element, uint32_t length);
bc_type bc_vector_type(struct bc_module *m, bc_type element, uint32_t length);
bc_type bc_struct_type(struct bc_module *m, const char *name, const bc_type *members,
                       unsigned count);
bc_type bc_function_type(struct bc_module *m, bc_type result, const bc_type *params,
                         unsigned count);

static inline bc_type bc_type_of(const struct bc_module *m, bc_value value)
{
   return m->values.items[value].type;
}

static inline bool bc_is_float(bc_type type)
{
   return type == BC_F32 || type == BC_F64;
}

static inline unsigned bc_bit_size(bc_type scalar)
{
   static const uint8_t sizes[BC_NUM_SCALARS] = { 0, 1, 8, 32, 64, 32, 64 };
   return sizes[scalar];
}

bc_value bc_add_value(struct bc_module *m, struct bc_value_info info);
bc_value bc_constant(struct bc_module *m, bc_type scalar, uint64_t bits);
bc_value bc_undef(struct bc_module *m, bc_type type);

static inline bool bc_is_constant(const struct bc_module *m, bc_value value)
{
   return m->values.items[value].kind == BC_CONSTANT;
}

/* Zero-extended. */
static inline uint64_t bc_constant_bits(const struct bc_module *m, bc_value constant)
{
   return m->values.items[constant].bits;
}

/* It is only declared, until bc_begin_function(). The name is kept. */
struct bc_function *bc_add_function(struct bc_module *m, const char *name, bc_type type,
                                    enum bc_effect effect);

/* A node's items are other metadata, constants, functions or BC_NO_VALUE. */
bc_value bc_string(struct bc_module *m, const char *string);
bc_value bc_node(struct bc_module *m, const bc_value *items, unsigned count);
void bc_name_node(struct bc_module *m, const char *name, bc_value node);

#define BC_COUNTED(type, ...) \
   (const type[]){ __VA_ARGS__ }, sizeof((const type[]){ __VA_ARGS__ }) / sizeof(type)

/* Order is part of the output, so at most one item may itself be a call that makes metadata. */
#define BC_NODE(m, ...) bc_node(m, BC_COUNTED(bc_value, __VA_ARGS__))

/* ---- Instructions (instrs.c) ---- */

void bc_begin_function(struct bc_module *m, struct bc_function *function);

/* Returns the first of `count` consecutive labels. */
bc_label bc_new_labels(struct bc_module *m, uint32_t count);

/* Every value must come in an earlier block than its users, other than phis. */
void bc_begin_block(struct bc_module *m, bc_label label);

/* These give the result of an equal instruction, if they remember one in this block. */
bc_value bc_binary(struct bc_module *m, enum bc_binary op, bc_value a, bc_value b, bool fast);
bc_value bc_cast(struct bc_module *m, enum bc_cast op, bc_type type, bc_value a);
bc_value bc_compare(struct bc_module *m, enum bc_predicate predicate, bc_value a, bc_value b);
bc_value bc_select(struct bc_module *m, bc_value condition, bc_value a, bc_value b);
bc_value bc_extract(struct bc_module *m, bc_value aggregate, unsigned member);

enum { BC_MAX_ARGS = 20 };

/* An argument that is BC_NO_VALUE, or left out at the end, is undef. */
bc_value bc_call(struct bc_module *m, const struct bc_function *callee, const bc_value *args,
                 unsigned count);

/* An array of scalars, made in the prologue; and the address of one of them. */
bc_value bc_alloca(struct bc_module *m, bc_type scalar, uint32_t length);
bc_value bc_element(struct bc_module *m, bc_value array, bc_value index);
bc_value bc_load(struct bc_module *m, bc_value address);
void bc_store(struct bc_module *m, bc_value address, bc_value value);

/* A phi's edges may be set before or after it is emitted. Each leaves the current block. */
struct bc_record bc_new_phi(struct bc_module *m, bc_type type, uint32_t num_edges);
void bc_set_edge(struct bc_module *m, struct bc_record phi, uint32_t edge, bc_value value);
bc_value bc_emit_phi(struct bc_module *m, struct bc_record phi);

void bc_branch(struct bc_module *m, bc_label target);
void bc_branch_if(struct bc_module *m, bc_value condition, bc_label then, bc_label otherwise);
void bc_return(struct bc_module *m);

/* ---- Bitcode (write.c) ---- */

const uint32_t *bc_write(const struct bc_module *m, uint32_t *num_words);
