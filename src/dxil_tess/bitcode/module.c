/* A module's types, constants, functions and metadata. */
#include "dxil_tess/bitcode/module.h"

#include "util/bits.h"

#include <assert.h>

enum { FIRST_CONSTANTS_SIZE = 256 };

static bool same_type(const struct bc_type_info *a, const struct bc_type_info *b)
{
   if (a->code != b->code || a->num_operands != b->num_operands)
      return false;
   if (a->name)
      return strcmp(a->name, b->name) == 0;
   return memcmp(a->operands, b->operands, a->num_operands * sizeof(*a->operands)) == 0;
}

/* A shader has a few dozen types. */
static bc_type intern_type(struct bc_module *m, enum bc_code code, const char *name,
                           const uint32_t *operands, unsigned count)
{
   struct bc_type_info type = { code, name, operands, count };
   for (bc_type known = BC_NUM_SCALARS; known < m->types.count; known++) {
      if (same_type(&type, &m->types.items[known]))
         return known;
   }
   type.operands = gir_memdup(m->arena, operands, count, sizeof(*operands));
   *GIR_PUSH(m->arena, m->types) = type;
   return m->types.count - 1;
}

struct bc_module *bc_create(struct gir_arena *arena, const char *triple, const char *layout)
{
   struct bc_module *m = GIR_NEW(arena, struct bc_module, 1);
   m->arena = arena;
   m->triple = triple;
   m->layout = layout;

   uint32_t *widths = GIR_NEW_UNSET(arena, uint32_t, BC_NUM_SCALARS);
   for (bc_type scalar = 0; scalar < BC_NUM_SCALARS; scalar++) {
      enum bc_code code = scalar == BC_VOID  ? BC_TYPE_VOID
                          : scalar == BC_F32 ? BC_TYPE_FLOAT
                          : scalar == BC_F64 ? BC_TYPE_DOUBLE
                                             : BC_TYPE_INTEGER;
      widths[scalar] = bc_bit_size(scalar);
      *GIR_PUSH(arena, m->types) =
         (struct bc_type_info){ code, NULL, &widths[scalar], code == BC_TYPE_INTEGER };
   }

   m->constants = GIR_NEW(arena, bc_value, FIRST_CONSTANTS_SIZE);
   m->constants_mask = FIRST_CONSTANTS_SIZE - 1;
   GIR_RESERVE(arena, m->values, FIRST_CONSTANTS_SIZE);
   bc_add_value(m, (struct bc_value_info){ BC_METADATA }); /* BC_NO_VALUE */
   return m;
}

bc_type bc_pointer_type(struct bc_module *m, bc_type pointee)
{
   return intern_type(m, BC_TYPE_POINTER, NULL, BC_COUNTED(uint32_t, pointee, 0));
}

bc_type bc_array_type(struct bc_module *m, bc_type element, uint32_t length)
{
   return intern_type(m, BC_TYPE_ARRAY, NULL, BC_COUNTED(uint32_t, length, element));
}

bc_type bc_vector_type(struct bc_module *m, bc_type element, uint32_t length)
{
   return intern_type(m, BC_TYPE_VECTOR, NULL, BC_COUNTED(uint32_t, length, element));
}

bc_type bc_struct_type(struct bc_module *m, const char *name, const bc_type *members,
                       unsigned count)
{
   uint32_t operands[1 + BC_MAX_ARGS] = { false /* packed */ };
   assert(count <= BC_MAX_ARGS);
   memcpy(operands + 1, members, count * sizeof(*members));
   return intern_type(m, BC_TYPE_STRUCT, name, operands, 1 + count);
}

bc_type bc_function_type(struct bc_module *m, bc_type result, const bc_type *params, unsigned count)
{
   uint32_t operands[2 + BC_MAX_ARGS] = { false /* variadic */, result };
   assert(count <= BC_MAX_ARGS);
   for (unsigned i = 0; i < count; i++)
      operands[2 + i] = params[i];
   return intern_type(m, BC_TYPE_FUNCTION, NULL, operands, 2 + count);
}

/* ---- Values ---- */

bc_value bc_add_value(struct bc_module *m, struct bc_value_info info)
{
   *GIR_PUSH(m->arena, m->values) = info;
   return m->values.count - 1;
}

/* Where an equal constant is in the hash table, or would go. */
static bc_value *find_constant(const struct bc_module *m, const struct bc_value_info *wanted)
{
   uint64_t key = wanted->bits ^ wanted->bits >> 29 ^ (uint64_t)wanted->type << 16;
   for (uint32_t i = key * 0x9e3779b97f4a7c15ull >> 32;; i++) {
      bc_value *entry = &m->constants[i & m->constants_mask];
      const struct bc_value_info *held = &m->values.items[*entry];
      if (!*entry ||
          (held->bits == wanted->bits && held->type == wanted->type && held->kind == wanted->kind))
         return entry;
   }
}

static void grow_constants(struct bc_module *m)
{
   const bc_value *old = m->constants;
   uint32_t size = m->constants_mask + 1;
   m->constants = GIR_NEW(m->arena, bc_value, 2 * (size_t)size);
   m->constants_mask = 2 * size - 1;
   for (uint32_t i = 0; i < size; i++) {
      if (old[i])
         *find_constant(m, &m->values.items[old[i]]) = old[i];
   }
}

static bc_value intern_constant(struct bc_module *m, struct bc_value_info constant)
{
   if (m->num_constants > m->constants_mask / 2)
      grow_constants(m);

   bc_value *entry = find_constant(m, &constant);
   if (!*entry) {
      *entry = bc_add_value(m, constant);
      m->num_constants++;
   }
   return *entry;
}

bc_value bc_constant(struct bc_module *m, bc_type scalar, uint64_t bits)
{
   bits &= UINT64_MAX >> (64 - bc_bit_size(scalar));
   return intern_constant(m, (struct bc_value_info){ BC_CONSTANT, scalar, bits });
}

bc_value bc_undef(struct bc_module *m, bc_type type)
{
   return intern_constant(m, (struct bc_value_info){ BC_UNDEF, type });
}

struct bc_function *bc_add_function(struct bc_module *m, const char *name, bc_type type,
                                    enum bc_effect effect)
{
   struct bc_function *function = GIR_NEW_UNSET(m->arena, struct bc_function, 1);
   *function = (struct bc_function){ name, .type = type, .effect = effect };
   function->value = bc_add_value(m, (struct bc_value_info){ BC_FUNCTION, type });
   *GIR_PUSH(m->arena, m->functions) = function;
   return function;
}

/* ---- Metadata ---- */

/* Its operands are left to fill, and are literals unless they are changed. */
static struct bc_operand *add_metadata(struct bc_module *m, enum bc_code code, unsigned count)
{
   struct bc_operand *operands = GIR_NEW(m->arena, struct bc_operand, count);
   *GIR_PUSH(m->arena, m->metadata) = (struct bc_record){ code, count, .operands = operands };
   return operands;
}

static void add_text(struct bc_module *m, enum bc_code code, const char *text)
{
   struct bc_operand *operands = add_metadata(m, code, strlen(text));
   for (size_t i = 0; text[i]; i++)
      operands[i].value = (unsigned char)text[i];
}

static bc_value last_metadata(struct bc_module *m)
{
   return bc_add_value(m, (struct bc_value_info){ BC_METADATA, .metadata = ++m->num_metadata });
}

bc_value bc_string(struct bc_module *m, const char *string)
{
   add_text(m, BC_METADATA_STRING, string);
   return last_metadata(m);
}

static void wrap_in_metadata(struct bc_module *m, bc_value value)
{
   struct bc_value_info *info = &m->values.items[value];
   struct bc_operand *operands = add_metadata(m, BC_METADATA_VALUE, 2);
   operands[0].value = info->kind == BC_FUNCTION ? bc_pointer_type(m, info->type) : info->type;
   operands[1] = (struct bc_operand){ BC_ABSOLUTE, value };
   info->metadata = ++m->num_metadata;
   info->used = true;
}

bc_value bc_node(struct bc_module *m, const bc_value *items, unsigned count)
{
   for (unsigned i = 0; i < count; i++) {
      if (items[i] && !m->values.items[items[i]].metadata)
         wrap_in_metadata(m, items[i]);
   }

   struct bc_operand *operands = add_metadata(m, BC_METADATA_NODE, count);
   for (unsigned i = 0; i < count; i++)
      operands[i].value = m->values.items[items[i]].metadata;
   return last_metadata(m);
}

void bc_name_node(struct bc_module *m, const char *name, bc_value node)
{
   add_text(m, BC_METADATA_NAME, name);
   add_metadata(m, BC_METADATA_LIST, 1)->value = m->values.items[node].metadata - 1;
}
