/* What the parts of the SPIR-V reader share.
 *
 * Nothing trusts the module: words, ids and operands are reached only through the functions here,
 * which check them. The first fault unwinds to gir_read_spirv(), so callers check nothing. */
#pragma once

#include "ir/text/names.h"
#include "spirv/objects.h"
#include "spirv/spirv.h"

enum {
   SPIRV_HEADER_WORDS = 5,
   SPIRV_MAX_PARTS = 1 << 16, /* vectors and composites in one variable or value */
   SPIRV_MAX_TYPE_DEPTH = 64,
   SPIRV_MAX_LOCATIONS = 1024,
   SPIRV_MAX_PARAMETERS = 255,
   SPIRV_MAX_STEPS = 1 << 21, /* bounds time and memory: see spirv_spend() */
};

typedef GIR_ARRAY(struct gir_src) spirv_src_list;

struct spirv_reader {
   struct gir_arena *arena;
   struct gir_diag *diag;
   const struct gir_spirv_options *options;
   jmp_buf escape;
   uint32_t steps;

   uint32_t *words;
   uint32_t num_words;
   uint32_t at, length; /* of the current instruction */
   SpvOp op;
   struct gir_place line; /* of the OpLine in force; all zeros if there is none */

   struct spirv_id **ids;
   uint32_t id_bound;
   struct gir_shader *shader;
   uint32_t entry_id;     /* 0 in a library */
   unsigned address_bits; /* of a kernel's pointers; 0 in a shader */
   bool is_library;       /* it may import and export functions */
   bool is_invariant, is_old_desktop_glsl, has_integer_pixel_centers, has_feedback;
   GIR_ARRAY(uint32_t) entry_points, modes; /* the instructions */
   GIR_ARRAY(struct spirv_global *) globals;
   GIR_ARRAY(struct spirv_function *) functions;
   GIR_ARRAY(struct spirv_instance *) instances; /* the entry point first */
   uint32_t next_slot[GIR_MODE_COUNT];           /* until the variables are placed */
   uint32_t next_unit, next_ssbo, shared_bytes;
   struct gir_names named_functions; /* the index of each, plus 1 */
   struct gir_names pairs;           /* of a texture and a sampler: likewise, of its variable */

   /* The function being read. */
   struct spirv_instance *instance;
   const struct spirv_function *function;
   struct gir_builder *b;
   uint32_t depth;                       /* 0 outside functions, 1 outside ifs and loops */
   uint32_t scopes[GIR_MAX_NESTING + 2]; /* by depth: the serial number of each open one */
   uint32_t serial;
   bool keeps_values;                  /* a def here may be used beyond its scope */
   GIR_ARRAY(struct gir_carry) in_ssa; /* the builder's slots that stand for variables */
};

static inline bool spirv_is_kernel(const struct spirv_reader *r)
{
   return r->address_bits;
}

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
uint32_t spirv_after_string(struct spirv_reader *r, uint32_t word);
void spirv_read_line(struct spirv_reader *r);

/* Whatever the id is so far; the id if it is of this kind; and the id, newly of this kind. */
struct spirv_id *spirv_id(struct spirv_reader *r, uint32_t id);
struct spirv_id *spirv_lookup(struct spirv_reader *r, uint32_t id, enum spirv_id_kind kind);
struct spirv_id *spirv_define(struct spirv_reader *r, uint32_t id, enum spirv_id_kind kind);

void spirv_expect_stages(struct spirv_reader *r, unsigned stages, const char *what);

/* ---- The module's first instructions (capabilities.c, entry_point.c, notes.c) ---- */

void spirv_read_capability(struct spirv_reader *r);

/* After the last OpEntryPoint; and after the last constant. */
void spirv_choose_entry_point(struct spirv_reader *r);
void spirv_read_execution_modes(struct spirv_reader *r);

extern const struct spirv_notes spirv_no_notes;
const struct spirv_notes *spirv_member_notes(const struct spirv_type *type, uint32_t member);

/* Those of the current instruction's result. */
const struct spirv_notes *spirv_result_notes(struct spirv_reader *r);

/* ---- Types (types.c, image_types.c) ---- */

const struct spirv_type *spirv_type_at(struct spirv_reader *r, uint32_t word);
const struct spirv_type *spirv_array_of(struct spirv_reader *r, const struct spirv_type *element,
                                        uint32_t length);
void spirv_expect_type(struct spirv_reader *r, const struct spirv_type *found,
                       const struct spirv_type *wanted);

/* Vectors, images, samplers, and composites of them, within the limit: what a variable can hold. */
void spirv_expect_data(struct spirv_reader *r, const struct spirv_type *type);

/* Integers match whatever their sign. GIR_ANY and a length of 0 match every vector. */
void spirv_expect_vector(struct spirv_reader *r, const struct spirv_type *type,
                         enum gir_alu_type scalar, unsigned length);
const struct spirv_type *spirv_result_vector(struct spirv_reader *r, enum gir_alu_type scalar);
const struct spirv_type *spirv_part_type(struct spirv_reader *r, const struct spirv_type *whole,
                                         uint32_t index);

/* The type that holds so many 32-bit lanes in slots. */
gir_type_id spirv_slot_type(struct gir_shader *shader, enum gir_alu_type scalar, unsigned lanes);
void spirv_read_handle_type(struct spirv_reader *r, struct spirv_type *type);

static inline bool spirv_is_composite(const struct spirv_type *type)
{
   return type->kind == SPIRV_MATRIX || type->kind == SPIRV_ARRAY || type->kind == SPIRV_STRUCT;
}

static inline bool spirv_is_handle(const struct spirv_type *type)
{
   return type->kind >= SPIRV_SAMPLED_IMAGE && type->kind <= SPIRV_IMAGE;
}

static inline const struct spirv_type *spirv_without_arrays(const struct spirv_type *type)
{
   while (type->kind == SPIRV_ARRAY)
      type = type->element;
   return type;
}

/* ---- Values (values.c, constants.c) ---- */

/* A composite has room for its parts. */
struct spirv_value *spirv_new_value(struct spirv_reader *r, const struct spirv_type *type);
const struct spirv_value *spirv_vector_value(struct spirv_reader *r, const struct spirv_type *type,
                                             struct gir_src src);
const struct spirv_value *spirv_value(struct spirv_reader *r, uint32_t id);
const struct spirv_value *spirv_value_at(struct spirv_reader *r, uint32_t word);
const struct spirv_value *spirv_typed_at(struct spirv_reader *r, uint32_t word,
                                         const struct spirv_type *type);
struct gir_src spirv_src(struct spirv_reader *r, const struct spirv_value *vector);
bool spirv_in_sight(const struct spirv_reader *r, struct spirv_scope scope);

static inline struct spirv_scope spirv_here(const struct spirv_reader *r)
{
   return (struct spirv_scope){ r->depth, r->scopes[r->depth] };
}

/* Operands, checked by spirv_expect_vector(): of any size; with the shape of another; of 32 bits.
 */
struct gir_src spirv_src_at(struct spirv_reader *r, uint32_t word, enum gir_alu_type scalar,
                            unsigned length);
struct gir_src spirv_like_at(struct spirv_reader *r, uint32_t word, enum gir_alu_type scalar,
                             struct gir_src like);
struct gir_src spirv_words_at(struct spirv_reader *r, uint32_t word, enum gir_alu_type scalar,
                              unsigned length);

/* Integers of any size, made 32 bits; and one that must be a constant. */
struct gir_src spirv_counts_at(struct spirv_reader *r, uint32_t word, unsigned length);
uint64_t spirv_constant_at(struct spirv_reader *r, uint32_t word);

/* Converts by `op`, unless it has that size already. */
struct gir_src spirv_resize(struct gir_builder *b, enum gir_op op, unsigned bit_size,
                            struct gir_src src);

/* These define the current instruction's result, and check it against the result type. */
void spirv_set_value(struct spirv_reader *r, const struct spirv_value *value);
void spirv_set_src(struct spirv_reader *r, struct gir_src src);
void spirv_set_pair(struct spirv_reader *r, struct gir_src first, struct gir_src second);

/* ---- Arithmetic that several instructions share (composite.c, matrix.c, bits.c) ---- */

struct gir_src spirv_insert_lane(struct gir_builder *b, struct gir_src vector, struct gir_src lane,
                                 struct gir_src index);
struct gir_src spirv_extract_lane(struct gir_builder *b, struct gir_src vector,
                                  struct gir_src index);
struct gir_src spirv_reduce(struct gir_builder *b, enum gir_op op, struct gir_src vector);
struct gir_src spirv_multiply_high(struct gir_builder *b, bool is_signed, struct gir_src x,
                                   struct gir_src y);
struct gir_src spirv_count_bits(struct gir_builder *b, struct gir_src x);

/* The matrix is at this word. */
void spirv_read_determinant(struct spirv_reader *r, uint32_t word);
void spirv_read_inverse(struct spirv_reader *r, uint32_t word);

/* Whether this OpCompositeConstruct only widens the result of old GLSL's shadow2D() or its kin. */
bool spirv_widens_shadow(struct spirv_reader *r);

/* A barrier, if the semantics that follow the scope have this side of an ordering (invocation.c).
 */
void spirv_order_memory(struct spirv_reader *r, uint32_t scope_word, unsigned side);

/* ---- Functions (function.c, arguments.c, block.c, control_flow.c, structurize.c) ---- */

/* Finds a function's blocks, and stops at its OpFunctionEnd. */
void spirv_scan_function(struct spirv_reader *r);

/* Reads the entry point and all that it calls, or else every function. */
void spirv_read_functions(struct spirv_reader *r);
void spirv_store_result(struct spirv_reader *r, const struct spirv_value *value);
void spirv_read_call(struct spirv_reader *r);

/* Whether an argument of this type is bound: see struct spirv_instance. */
bool spirv_binds(const struct spirv_type *type);

/* These append the IR's arguments. They give what to bind, and where the result will be; or NULL.
 */
const struct spirv_value *
spirv_pass_argument(struct spirv_reader *r, const struct spirv_value *value, spirv_src_list *args);
const struct spirv_pointer *spirv_pass_result(struct spirv_reader *r, const struct spirv_type *type,
                                              spirv_src_list *args);

/* A callee that has no parameters yet takes those of this call. */
void spirv_emit_call(struct spirv_reader *r, struct gir_function *callee, spirv_src_list args);

/* `*next` counts the IR's parameters. */
const struct spirv_value *spirv_take_parameter(struct spirv_reader *r,
                                               const struct spirv_type *type,
                                               const struct spirv_value *bound, uint32_t *next);

struct spirv_block *spirv_block_at(struct spirv_reader *r, uint32_t word);
void spirv_enter_scope(struct spirv_reader *r);

/* Stops at the block's terminator. */
void spirv_emit_instructions(struct spirv_reader *r, const struct spirv_block *block);
void spirv_write_phis(struct spirv_reader *r, const struct spirv_block *from,
                      const struct spirv_block *to);

/* For a terminator that has no successor. Returns whether it is a return. */
bool spirv_emit_exit(struct spirv_reader *r);

static inline bool spirv_is_terminator(SpvOp op)
{
   return (op >= SpvOpBranch && op <= SpvOpUnreachable) || op == SpvOpTerminateInvocation;
}

/* The first follows merge instructions and knows no switch. The second takes any reducible flow. */
void spirv_read_structured(struct spirv_reader *r, struct spirv_block *first);
void spirv_structurize(struct spirv_reader *r, struct spirv_block *first);

/* ---- Extended instructions (extended.c, glsl_std*.c, opencl_*.c) ---- */

enum { SPIRV_WORD_FUNCTION = 4, SPIRV_WORD_FIRST_OPERAND };

void spirv_read_extended(struct spirv_reader *r);
bool spirv_read_glsl_arithmetic(struct spirv_reader *r, uint32_t number);
bool spirv_read_glsl_bits(struct spirv_reader *r, uint32_t number);
bool spirv_read_opencl_arithmetic(struct spirv_reader *r, uint32_t number);
bool spirv_call_libclc(struct spirv_reader *r, uint32_t number);
bool spirv_ends_in_literal(uint32_t opencl_number);
void spirv_read_async_copy(struct spirv_reader *r);

/* ---- Each of these reads the current instruction, or returns false if it is not its kind ---- */

bool spirv_read_note(struct spirv_reader *r);
bool spirv_read_type(struct spirv_reader *r);
bool spirv_read_constant(struct spirv_reader *r);
bool spirv_read_alu(struct spirv_reader *r);
bool spirv_read_bits(struct spirv_reader *r);
bool spirv_read_conversion(struct spirv_reader *r);
bool spirv_read_composite(struct spirv_reader *r);
bool spirv_read_matrix(struct spirv_reader *r);
bool spirv_read_memory(struct spirv_reader *r);
bool spirv_read_atomic(struct spirv_reader *r);
bool spirv_read_texture(struct spirv_reader *r);
bool spirv_read_image(struct spirv_reader *r);
bool spirv_read_invocation(struct spirv_reader *r);

/* Any of these that computes a value from values, as OpSpecConstantOp may. */
static inline bool spirv_read_pure(struct spirv_reader *r)
{
   return spirv_read_composite(r) || spirv_read_alu(r) || spirv_read_conversion(r) ||
          spirv_read_bits(r) || spirv_read_matrix(r);
}
