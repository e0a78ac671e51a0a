/* What only OpenCL has: variables with addresses, a kernel's arguments, and functions by name.
 *
 * An argument that points to global or constant memory is a storage buffer, numbered in order. Any
 * other is a uniform; that of a local pointer holds its offset in shared memory, in bytes. */
#include "ir/validate.h"
#include "spirv/memory.h"

unsigned spirv_memory_of(struct spirv_reader *r, SpvStorageClass storage)
{
   switch (storage) {
   case SpvStorageClassFunction: return GIR_MEMORY_PRIVATE;
   case SpvStorageClassCrossWorkgroup: return GIR_MEMORY_GLOBAL;
   case SpvStorageClassWorkgroup: return GIR_MEMORY_SHARED;
   case SpvStorageClassUniformConstant: return GIR_MEMORY_CONSTANT;
   case SpvStorageClassGeneric: return GIR_MEMORY_GENERIC;
   default: spirv_unsupported(r, "in a kernel, storage class %u", storage);
   }
}

const struct spirv_type *spirv_pointee(struct spirv_reader *r, const struct spirv_type *pointer)
{
   const struct spirv_type *pointee = spirv_lookup(r, pointer->pointee_id, SPIRV_ID_TYPE)->type;
   if (!pointee->num_parts)
      spirv_invalid(r, "opcode %u needs a pointer to data", r->op);
   return pointee;
}

/* ---- Variables ---- */

static uint32_t size_of(struct spirv_reader *r, const struct spirv_type *type)
{
   return spirv_size_of(r, type, spirv_packing_of(GIR_MODE_SHARED));
}

/* An array of words, or of slots for a uniform. */
static uint32_t add_addressed(struct spirv_reader *r, struct gir_variable variable, uint32_t size)
{
   unsigned width = variable.mode == GIR_MODE_UNIFORM ? 4 : 1, step = width * GIR_WORD_BYTES;
   uint32_t length = GIR_MAX((size + step - 1) / step, 1);
   if (variable.mode == GIR_MODE_UNIFORM) {
      variable.location = r->next_slot[GIR_MODE_UNIFORM];
      r->next_slot[GIR_MODE_UNIFORM] += length;
   }
   spirv_limit(r, "slots of a kernel's variables", (uint64_t)variable.location + length,
               GIR_MAX_SLOTS);
   variable.type =
      gir_array_type(r->shader, gir_vector_type(r->shader, GIR_UINT, 32, width), length);
   return gir_add_variable(r->shader, variable);
}

static struct gir_src address_of(struct spirv_reader *r, uint32_t variable)
{
   struct gir_src deref = gir_deref_var(r->b, variable);
   return gir_build_intrinsic(r->b, GIR_INTRINSIC_deref_address, 1, r->address_bits, &deref, NULL);
}

struct gir_src spirv_new_private(struct spirv_reader *r, const struct spirv_type *type,
                                 const char *name)
{
   return address_of(r, add_addressed(r, (struct gir_variable){ name }, size_of(r, type)));
}

/* Memory is little-endian. */
static void lay_out(struct spirv_reader *r, const struct spirv_value *value, uint32_t *words,
                    uint64_t offset, uint32_t size)
{
   const struct spirv_type *type = value->type;
   struct spirv_packing packing = spirv_packing_of(GIR_MODE_SHARED);
   for (uint32_t i = 0; spirv_is_composite(type) && i < type->length; i++) {
      uint64_t within = type->kind == SPIRV_STRUCT
                           ? spirv_member_offset(r, type, i, &packing)
                           : (uint64_t)i * spirv_stride_of(r, type, packing);
      lay_out(r, value->parts[i], words, offset + within, size);
   }

   unsigned lane_bytes =
      type->kind == SPIRV_VECTOR && value->is_constant ? spirv_lane_bytes(type) : 0;
   for (unsigned i = 0; i < type->length * lane_bytes && offset < size; i++, offset++) {
      uint32_t byte = value->lanes[i / lane_bytes] >> i % lane_bytes * 8 & 0xff;
      words[offset / GIR_WORD_BYTES] |= byte << offset % GIR_WORD_BYTES * 8;
   }
}

static struct gir_src shared_address(struct spirv_reader *r, struct gir_src offset)
{
   struct gir_src start =
      gir_build_intrinsic(r->b, GIR_INTRINSIC_shared_address, 1, r->address_bits, NULL, NULL);
   return GIR_ALU(r->b, iadd, start, spirv_resize(r->b, GIR_OP_u2u, r->address_bits, offset));
}

struct gir_src spirv_address_of_global(struct spirv_reader *r, struct spirv_global *global)
{
   if (global->mode == GIR_MODE_SHARED) {
      spirv_declare_resources(r, global);
      return shared_address(r, gir_imm_int(r->b, (int32_t)global->binding));
   }

   if (!global->is_declared) {
      uint32_t size = size_of(r, global->type);
      spirv_spend(r, size / GIR_WORD_BYTES);
      uint32_t *words = GIR_NEW(r->arena, uint32_t, (size + GIR_SLOT_BYTES) / GIR_WORD_BYTES);
      lay_out(r, global->initializer, words, 0, size);
      global->variable =
         add_addressed(r,
                       (struct gir_variable){ global->notes.name, .mode = GIR_MODE_UNIFORM,
                                              .initializer = words },
                       size);
      global->is_declared = true;
   }
   return address_of(r, global->variable);
}

/* ---- Arguments ---- */

static const struct spirv_value *load_at(struct spirv_reader *r, const struct spirv_type *type,
                                         SpvStorageClass storage, struct gir_src address)
{
   struct spirv_pointer pointer = { SPIRV_TO_ADDRESS, type, storage, SPIRV_IN_BYTES,
                                    .src = address };
   return spirv_load(r, spirv_new_pointer(r, pointer));
}

const struct spirv_value *
spirv_copy_pointee(struct spirv_reader *r, const struct spirv_value *pointer, SpvStorageClass from)
{
   struct spirv_pointer copy = { SPIRV_TO_ADDRESS, spirv_pointee(r, pointer->type),
                                 SpvStorageClassFunction, SPIRV_IN_BYTES };
   copy.src = spirv_new_private(r, copy.pointee, NULL);
   spirv_store(r, &copy, load_at(r, copy.pointee, from, pointer->src));
   return spirv_vector_value(r, pointer->type, copy.src);
}

/* It holds the argument's bytes, as the host has them. */
static struct gir_src uniform_argument(struct spirv_reader *r, uint32_t size)
{
   struct gir_variable variable = { spirv_result_notes(r)->name, .mode = GIR_MODE_UNIFORM };
   return address_of(r, add_addressed(r, variable, size));
}

static struct gir_src buffer_argument(struct spirv_reader *r, SpvStorageClass storage)
{
   const struct spirv_notes *notes = spirv_result_notes(r);
   unsigned access =
      notes->access | (storage == SpvStorageClassUniformConstant ? GIR_ACCESS_NON_WRITABLE : 0);
   gir_add_variable(r->shader,
                    (struct gir_variable){ notes->name, gir_vector_type(r->shader, GIR_UINT, 32, 1),
                                           GIR_MODE_SSBO, access, .binding = r->next_ssbo });
   return gir_build_intrinsic(r->b, GIR_INTRINSIC_ssbo_address, 1, r->address_bits, NULL,
                              &(struct gir_indices){ .base = r->next_ssbo++ });
}

static struct gir_src local_argument(struct spirv_reader *r)
{
   static const struct spirv_type word = { SPIRV_VECTOR, 1, GIR_UINT, 32 };
   struct gir_src argument = uniform_argument(r, GIR_WORD_BYTES);
   gir_add_variable(r->shader, (struct gir_variable){ spirv_result_notes(r)->name,
                                                      gir_vector_type(r->shader, GIR_UINT, 32, 1),
                                                      GIR_MODE_SHARED });
   return shared_address(r, load_at(r, &word, SpvStorageClassUniformConstant, argument)->src);
}

const struct spirv_value *spirv_take_kernel_argument(struct spirv_reader *r,
                                                     const struct spirv_type *type)
{
   if (!type->pointee_id)
      return load_at(r, type, SpvStorageClassUniformConstant,
                     uniform_argument(r, size_of(r, type)));

   switch (type->storage) {
   case SpvStorageClassCrossWorkgroup:
   case SpvStorageClassUniformConstant:
      return spirv_vector_value(r, type, buffer_argument(r, type->storage));
   case SpvStorageClassWorkgroup: return spirv_vector_value(r, type, local_argument(r));
   case SpvStorageClassFunction: {
      struct gir_src given = uniform_argument(r, size_of(r, spirv_pointee(r, type)));
      return spirv_copy_pointee(r, spirv_vector_value(r, type, given),
                                SpvStorageClassUniformConstant);
   }
   default: spirv_invalid(r, "a kernel's argument cannot be in storage class %u", type->storage);
   }
}

/* ---- Functions ---- */

/* A library's own are all named before any is read, so its calls of OpenCL.std find them. */
struct gir_function *spirv_function_named(struct spirv_reader *r, const char *name,
                                          const struct spirv_function *own)
{
   if (own && r->entry_id)
      return gir_add_function(r->shader, name);

   uint32_t *known =
      gir_names_at(&r->named_functions, r->arena, (struct gir_name){ name, strlen(name) });
   if (*known && !own)
      return r->shader->functions.items[*known - 1];

   struct gir_function *function = gir_add_function(r->shader, name);
   *known = function->index + 1;
   return function;
}
