/* The reader's pointers and variables. */
#pragma once

#include "ir/bytes.h"
#include "spirv/reader.h"

/* ---- Paths (pointer.c) ---- */

const struct spirv_pointer *spirv_new_pointer(struct spirv_reader *r, struct spirv_pointer pointer);
const struct spirv_value *spirv_pointer_value(struct spirv_reader *r, const struct spirv_type *type,
                                              struct spirv_pointer pointer);
const struct spirv_pointer *spirv_pointer_at(struct spirv_reader *r, uint32_t word);
struct spirv_pointer spirv_to_global(struct spirv_global *global);
struct spirv_pointer spirv_to_part(struct spirv_reader *r, const struct spirv_pointer *whole,
                                   uint32_t index);

/* `pointer` itself, or a copy that also has these flags. It may be NULL. */
const struct spirv_pointer *spirv_with_access(struct spirv_reader *r,
                                              const struct spirv_pointer *pointer, unsigned access);

/* The index of a part, in 32 bits. */
struct gir_src spirv_index_of(struct spirv_reader *r, const struct spirv_pointer *part);
struct gir_src spirv_deref(struct spirv_reader *r, const struct spirv_pointer *pointer);
void spirv_read_access_chain(struct spirv_reader *r);

static inline bool spirv_has_known_index(const struct spirv_pointer *part)
{
   return !part->index_id && !part->src.num_components;
}

static inline bool spirv_is_component(const struct spirv_pointer *pointer)
{
   return pointer->kind == SPIRV_TO_PART && pointer->parent->pointee->kind == SPIRV_VECTOR;
}

/* ---- Loads and stores (memory.c, slots.c, buffers.c) ---- */

/* The first is always an IR variable, as an argument must be. */
const struct spirv_pointer *spirv_new_variable(struct spirv_reader *r,
                                               const struct spirv_type *type);
const struct spirv_pointer *spirv_new_temporary(struct spirv_reader *r,
                                                const struct spirv_type *type);
const struct spirv_value *spirv_load(struct spirv_reader *r, const struct spirv_pointer *pointer);
void spirv_store(struct spirv_reader *r, const struct spirv_pointer *pointer,
                 const struct spirv_value *value);

/* `load` is GIR_INTRINSIC_load_input, or an interpolation, which takes `at` if it has an operand.
 */
struct gir_src spirv_load_slots(struct spirv_reader *r, const struct spirv_pointer *vector,
                                enum gir_intrinsic load, struct gir_src at);
void spirv_store_slots(struct spirv_reader *r, const struct spirv_pointer *vector,
                       struct gir_src src);

/* A constant vector as its slots hold it. Returns the number of words. */
unsigned spirv_slot_words(const struct spirv_value *vector, uint32_t *words);

struct gir_src spirv_load_bytes(struct spirv_reader *r, const struct spirv_pointer *vector);
void spirv_store_bytes(struct spirv_reader *r, const struct spirv_pointer *vector,
                       struct gir_src src);

/* In a shader, and in a kernel. */
struct gir_bytes spirv_locate(struct spirv_reader *r, const struct spirv_pointer *pointer);
struct gir_src spirv_address_of(struct spirv_reader *r, const struct spirv_pointer *pointer);
void spirv_read_array_length(struct spirv_reader *r);

/* ---- Offsets and strides (layout.c) ---- */

/* What decides a layout besides the type. */
struct spirv_packing {
   uint32_t least_alignment; /* of an array or a struct that has no decorations */
   uint32_t matrix_stride;   /* from the member's decoration, or 0 */
   bool is_row_major;
};

struct spirv_packing spirv_packing_of(enum gir_mode mode);

/* In bytes. An array without a length counts as one element. */
uint32_t spirv_size_of(struct spirv_reader *r, const struct spirv_type *type,
                       struct spirv_packing packing);

/* Between the elements of an array or of a kernel's pointer, or a matrix's columns or rows. */
uint32_t spirv_stride_of(struct spirv_reader *r, const struct spirv_type *whole,
                         struct spirv_packing packing);

/* Also changes `packing` to that of the member. */
uint32_t spirv_member_offset(struct spirv_reader *r, const struct spirv_type *whole,
                             uint32_t member, struct spirv_packing *packing);

static inline unsigned spirv_lane_bytes(const struct spirv_type *vector)
{
   return vector->bit_size == 1 ? GIR_WORD_BYTES : vector->bit_size / 8;
}

/* ---- The module's variables (variables.c, builtins.c, system_values.c, resources.c, placement.c)
 * ---- */

void spirv_read_global(struct spirv_reader *r);

/* Gives the IR variable of a global that has one. */
uint32_t spirv_declare(struct spirv_reader *r, struct spirv_global *global, unsigned access);
void spirv_initialize_globals(struct spirv_reader *r);

bool spirv_is_builtin(const struct spirv_global *global);
bool spirv_is_system_value(const struct spirv_reader *r, const struct spirv_global *global);
const struct spirv_value *spirv_load_system_value(struct spirv_reader *r,
                                                  const struct spirv_global *global);

/* Sets `per_vertex` and `is_compact`, and then the IR variable's name and semantic. */
void spirv_shape_varying(struct spirv_reader *r, struct spirv_global *global);
void spirv_name_varying(struct spirv_reader *r, const struct spirv_global *global,
                        struct gir_variable *variable);

/* Clip and cull distances share a variable. Gives the lanes of it, or of any other compact one. */
unsigned spirv_arrange_compact(struct spirv_reader *r, struct spirv_global *global);

/* Before any function is read; and after all are. */
void spirv_bind_resources(struct spirv_reader *r);
void spirv_place_globals(struct spirv_reader *r);

/* Declares a global's buffers, images, counters or shared memory, once. */
void spirv_declare_resources(struct spirv_reader *r, struct spirv_global *global);

/* The binding of a buffer or an image, the word of a counter, or the unit of a texture or sampler:
 * sets `base`, `range` and `access`, and gives the offset. */
struct gir_src spirv_locate_resource(struct spirv_reader *r, const struct spirv_pointer *pointer,
                                     struct gir_indices *indices);

/* The same among the variable's own resources of this kind, without declaring it or setting
 * `access`. GIR_NO_SRC if there is no offset. */
struct gir_src spirv_locate_in_variable(struct spirv_reader *r, const struct spirv_pointer *pointer,
                                        enum gir_mode kind, struct gir_indices *indices);

/* Says which texture and sampler a lookup uses (units.c). */
void spirv_name_units(struct spirv_reader *r, struct gir_tex *tex,
                      const struct spirv_value *handle);

/* For a load, store or atomic. It sets the sources from `srcs` on, and gives the last of all. */
struct gir_src spirv_locate_texel(struct spirv_reader *r, const struct spirv_pointer *texel,
                                  struct gir_src srcs[2], struct gir_indices *indices);

/* ---- Kernels (kernel.c) ---- */

/* The enum gir_memory that a kernel's pointer may lead to. */
unsigned spirv_memory_of(struct spirv_reader *r, SpvStorageClass storage);
const struct spirv_type *spirv_pointee(struct spirv_reader *r, const struct spirv_type *pointer);

/* Each gives an address. */
struct gir_src spirv_new_private(struct spirv_reader *r, const struct spirv_type *type,
                                 const char *name);
struct gir_src spirv_address_of_global(struct spirv_reader *r, struct spirv_global *global);
const struct spirv_value *spirv_take_kernel_argument(struct spirv_reader *r,
                                                     const struct spirv_type *type);

/* What a parameter with ByVal points to is the function's own. */
const struct spirv_value *
spirv_copy_pointee(struct spirv_reader *r, const struct spirv_value *pointer, SpvStorageClass from);

/* The IR function for the module's own, or with NULL for one of libclc's, which may be that too. */
struct gir_function *spirv_function_named(struct spirv_reader *r, const char *name,
                                          const struct spirv_function *own);
