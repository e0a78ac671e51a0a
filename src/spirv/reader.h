/* What the parts of the SPIR-V reader share.
 *
 * Nothing trusts the module: words, ids and operands are reached only through the functions here,
 * which check them. The first fault unwinds to gir_read_spirv(), so callers check nothing. */
#pragma once

#include "ir/builder.h"
#include "spirv/spirv.h"

#include <spirv/unified1/spirv.h>

enum {
   SPIRV_MAX_PARTS = 1 << 16, /* vectors and composites in one type */
   SPIRV_MAX_TYPE_DEPTH = 64,
   SPIRV_MAX_LOCATIONS = 1024,
   SPIRV_MAX_STEPS = 1 << 21, /* bounds time and memory: see spirv_spend() */
};

/* The name and decorations of an id or a member. */
struct spirv_notes {
   const char *name;
   bool is_builtin, has_location, is_block, is_relaxed, is_invariant, is_exact;
   uint32_t builtin, location;
   enum gir_interpolation interpolation;
};

enum spirv_type_kind {
   SPIRV_VOID,
   SPIRV_VECTOR, /* or a scalar */
   SPIRV_MATRIX,
   SPIRV_ARRAY,
   SPIRV_STRUCT,
   SPIRV_SAMPLER, /* combined with its image */
   SPIRV_IMAGE,
   SPIRV_POINTER,
   SPIRV_SIGNATURE,
};

struct spirv_type {
   enum spirv_type_kind kind;
   uint32_t length;                   /* components, columns, elements, members or parameters */
   enum gir_alu_type scalar;          /* of a vector */
   const struct spirv_type *element;  /* also the pointee, or the result */
   const struct spirv_type **members; /* or the parameters */
   SpvStorageClass storage;           /* of a pointer */
   const struct spirv_id *id;
   gir_type_id ir;
   uint32_t num_parts, depth;
};

/* A variable of the module. Its IR variable is made at its first use. */
struct spirv_global {
   const struct spirv_type *type;
   enum gir_mode mode;
   struct spirv_notes notes;
   const struct spirv_value *initializer;
   uint32_t at;
   bool is_declared;
   uint32_t variable;
};

enum spirv_pointer_kind {
   SPIRV_TO_LOCAL,
   SPIRV_TO_GLOBAL,
   SPIRV_TO_SPLIT_BLOCK, /* whose members are globals of their own */
   SPIRV_TO_PARAMETER,
   SPIRV_TO_PART,
};

/* A path, which becomes derefs wherever it is used. */
struct spirv_pointer {
   enum spirv_pointer_kind kind;
   const struct spirv_type *pointee;
   enum gir_mode mode;
   uint32_t index;    /* of the IR variable, the parameter or the part */
   uint32_t index_id; /* stands for a part's `index` if that is no constant */
   const struct spirv_pointer *parent;
   struct spirv_global *globals;
};

/* Never changed once made, so composites share their parts. */
struct spirv_value {
   const struct spirv_type *type;
   bool is_constant;
   union {
      struct gir_src src;                  /* of a vector */
      uint32_t bits[GIR_MAX_SWIZZLE];      /* of a constant vector, which belongs to no impl */
      const struct spirv_value **parts;    /* of a composite */
      const struct spirv_pointer *pointer; /* of a pointer, or where a sampler came from */
   };
};

struct spirv_function {
   const struct spirv_type *type;
   uint32_t at;
   struct gir_function *ir; /* made when something calls it */
   GIR_ARRAY(struct spirv_function *) callees;
   uint32_t num_calls;
};

struct spirv_block {
   uint32_t label;
   uint32_t first;    /* the instruction after the label */
   uint32_t line_at;  /* the OpLine in force there, or 0 */
   uint32_t merge_at; /* its merge instruction, or 0 */
   uint32_t last_visit;
};

enum spirv_id_kind {
   SPIRV_ID_NONE,
   SPIRV_ID_TYPE,
   SPIRV_ID_VALUE,
   SPIRV_ID_FUNCTION,
   SPIRV_ID_BLOCK,
   SPIRV_ID_STRING,
   SPIRV_ID_INSTRUCTION_SET,
};

struct spirv_id {
   enum spirv_id_kind kind;
   uint32_t at;
   const struct spirv_function *owner; /* NULL outside functions */
   union {
      const struct spirv_type *type;
      const struct spirv_value *value;
      struct spirv_function *function;
      struct spirv_block *block;
      const char *string; /* or the name of an instruction set */
   };
   struct spirv_notes notes;
   GIR_ARRAY(struct spirv_notes) member_notes;

   /* A value may dominate a use that lies outside its arm or loop, where the IR cannot see its def.
    * So one that several blocks mention is also kept in a temporary. */
   const struct spirv_block *first_block;
   bool crosses_blocks;
   uint32_t depth, scope;
   const struct spirv_pointer *kept;
   const struct spirv_pointer *incoming; /* of a phi: what each edge writes */
};

struct spirv_reader {
   struct gir_arena *arena;
   struct gir_diag *diag;
   const struct gir_spirv_options *options;
   jmp_buf escape;
   uint32_t steps;

   const uint32_t *words;
   uint32_t num_words;
   uint32_t at, length; /* of the current instruction */
   SpvOp op;
   struct gir_place line; /* of the OpLine in force; all zeros if there is none */

   struct spirv_id **ids;
   uint32_t id_bound;
   struct gir_shader *shader;
   uint32_t entry_id;
   bool is_invariant;
   bool is_old_desktop_glsl;
   GIR_ARRAY(struct spirv_global *) globals;
   GIR_ARRAY(struct spirv_function *) called; /* the entry point first */

   /* The function being read. */
   struct spirv_function *function;
   struct gir_builder *b;
   uint32_t depth;                       /* 0 outside functions, 1 outside ifs and loops */
   uint32_t scopes[GIR_MAX_NESTING + 2]; /* by depth: the serial number of each open one */
   uint32_t serial;
};

/* ---- Errors, words and ids (reader.c) ---- */

struct gir_place spirv_place(const struct spirv_reader *r);
_Noreturn void spirv_invalid(struct spirv_reader *r, const char *format, ...) GIR_PRINTF(2, 3);

/* The text is the subject of "... is not supported". */
_Noreturn void spirv_unsupported(struct spirv_reader *r, const char *format, ...) GIR_PRINTF(2, 3);
_Noreturn void spirv_unsupported_op(struct spirv_reader *r);
void spirv_limit(struct spirv_reader *r, const char *what, uint64_t needs, uint64_t limit);

/* Counts work that a small module could multiply: copied parts, and code read more than once. */
void spirv_spend(struct spirv_reader *r, uint32_t steps);

void spirv_seek(struct spirv_reader *r, uint32_t at);
void spirv_next(struct spirv_reader *r);
uint32_t spirv_word(struct spirv_reader *r, uint32_t word);
const char *spirv_string(struct spirv_reader *r, uint32_t word);
void spirv_read_line(struct spirv_reader *r);

/* Whatever the id is so far; the id if it is of this kind; and the id, newly of this kind. */
struct spirv_id *spirv_id(struct spirv_reader *r, uint32_t id);
struct spirv_id *spirv_lookup(struct spirv_reader *r, uint32_t id, enum spirv_id_kind kind);
struct spirv_id *spirv_define(struct spirv_reader *r, uint32_t id, enum spirv_id_kind kind);

/* ---- Types (types.c) ---- */

const struct spirv_type *spirv_type_at(struct spirv_reader *r, uint32_t word);
void spirv_expect_type(struct spirv_reader *r, const struct spirv_type *found,
                       const struct spirv_type *wanted);

/* Vectors, samplers, and composites of them: what a variable can hold. */
void spirv_expect_data(struct spirv_reader *r, const struct spirv_type *type);

/* Integers match whatever their sign. GIR_ANY and a length of 0 match every vector. */
void spirv_expect_vector(struct spirv_reader *r, const struct spirv_type *type,
                         enum gir_alu_type scalar, unsigned length);
const struct spirv_type *spirv_result_vector(struct spirv_reader *r, enum gir_alu_type scalar);
const struct spirv_type *spirv_part_type(struct spirv_reader *r, const struct spirv_type *whole,
                                         uint32_t index);
struct spirv_notes spirv_member_notes(const struct spirv_type *type, uint32_t member);

static inline bool spirv_is_composite(const struct spirv_type *type)
{
   return type->kind == SPIRV_MATRIX || type->kind == SPIRV_ARRAY || type->kind == SPIRV_STRUCT;
}

static inline unsigned spirv_bit_size(const struct spirv_type *vector)
{
   return vector->scalar == GIR_BOOL ? 1 : 32;
}

/* ---- Values (values.c) ---- */

/* A composite has room for its parts. */
struct spirv_value *spirv_new_value(struct spirv_reader *r, const struct spirv_type *type);
const struct spirv_value *spirv_vector_value(struct spirv_reader *r, const struct spirv_type *type,
                                             struct gir_src src);
const struct spirv_value *spirv_value(struct spirv_reader *r, uint32_t id);
const struct spirv_value *spirv_value_at(struct spirv_reader *r, uint32_t word);
const struct spirv_value *spirv_typed_at(struct spirv_reader *r, uint32_t word,
                                         const struct spirv_type *type);
struct gir_src spirv_src(struct spirv_reader *r, const struct spirv_value *vector);

/* An operand, checked by spirv_expect_vector(). */
struct gir_src spirv_src_at(struct spirv_reader *r, uint32_t word, enum gir_alu_type scalar,
                            unsigned length);

/* These define the current instruction's result, and check it against the result type. */
void spirv_set_value(struct spirv_reader *r, const struct spirv_value *value);
void spirv_set_src(struct spirv_reader *r, struct gir_src src);

/* ---- Composites (composite.c) ---- */

struct gir_src spirv_insert_lane(struct gir_builder *b, struct gir_src vector, struct gir_src lane,
                                 struct gir_src index);
struct gir_src spirv_extract_lane(struct gir_builder *b, struct gir_src vector,
                                  struct gir_src index);

/* ---- Textures (texture.c) ---- */

/* Whether this OpCompositeConstruct only widens the result of old GLSL's shadow2D() or its kin. */
bool spirv_widens_shadow(struct spirv_reader *r);

/* ---- Memory (memory.c, variables.c) ---- */

const struct spirv_pointer *spirv_new_pointer(struct spirv_reader *r, struct spirv_pointer pointer);
const struct spirv_value *spirv_pointer_value(struct spirv_reader *r, const struct spirv_type *type,
                                              struct spirv_pointer pointer);
const struct spirv_pointer *spirv_new_temporary(struct spirv_reader *r,
                                                const struct spirv_type *type);
struct gir_src spirv_deref(struct spirv_reader *r, const struct spirv_pointer *pointer);
const struct spirv_value *spirv_load(struct spirv_reader *r, const struct spirv_pointer *pointer);
void spirv_store(struct spirv_reader *r, const struct spirv_pointer *pointer,
                 const struct spirv_value *value);

enum gir_mode spirv_mode(struct spirv_reader *r, SpvStorageClass storage);
void spirv_read_global(struct spirv_reader *r);
struct gir_src spirv_deref_global(struct spirv_reader *r, struct spirv_global *global);
void spirv_initialize_globals(struct spirv_reader *r);
void spirv_place_globals(struct spirv_reader *r);

/* ---- Functions (function.c, control_flow.c) ---- */

/* Finds a function's blocks, and stops at its OpFunctionEnd. */
void spirv_scan_function(struct spirv_reader *r);

/* Reads the entry point and all that it calls. */
void spirv_read_functions(struct spirv_reader *r);
void spirv_read_body(struct spirv_reader *r, uint32_t first_label);
void spirv_store_result(struct spirv_reader *r, const struct spirv_value *value);
void spirv_read_call(struct spirv_reader *r);
void spirv_read_extended(struct spirv_reader *r);

/* ---- Each of these reads the current instruction, or returns false if it is not its kind ---- */

bool spirv_read_note(struct spirv_reader *r);
bool spirv_read_type(struct spirv_reader *r);
bool spirv_read_constant(struct spirv_reader *r);
bool spirv_read_alu(struct spirv_reader *r);
bool spirv_read_composite(struct spirv_reader *r);
bool spirv_read_matrix(struct spirv_reader *r);
bool spirv_read_memory(struct spirv_reader *r);
bool spirv_read_texture(struct spirv_reader *r);
