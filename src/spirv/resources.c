/* Numbers and declares buffers, images, counters and shared memory, and finds what a path names.
 *
 * The IR has one space of bindings for each kind, and an array takes one for each element. A
 * resource of set 0 keeps its binding if that is free; the others follow in the module's order. A
 * uniform block's is one higher, since 0 is the default uniforms'. */
#include "ir/validate.h"
#include "spirv/memory.h"

enum { MAX_KEPT_BINDING = 32, MAX_BINDINGS = 1 << 12 };

static enum gir_mode kind_of(const struct spirv_global *global)
{
   return global->type->num_images ? GIR_MODE_IMAGE : global->mode;
}

/* The resources of a kind in a type, where GIR_MODE_UNIFORM stands for texture units. */
static uint64_t count_in(const struct spirv_reader *r, const struct spirv_type *type,
                         enum gir_mode kind)
{
   if (kind == GIR_MODE_IMAGE)
      return type->num_images;
   if (kind == GIR_MODE_UNIFORM)
      return gir_type(r->shader, type->ir)->num_samplers;
   if (type->kind != SPIRV_ARRAY)
      return 1;

   uint64_t count = count_in(r, type->element, kind) * (type->length ? type->length : INT32_MAX);
   return GIR_MIN(count, INT32_MAX);
}

/* ---- Bindings ---- */

/* glslang gives 0 to each resource that has no binding. */
static bool is_alias(const struct spirv_reader *r, const struct spirv_global *a,
                     const struct spirv_global *b)
{
   return a->notes.has_binding && b->notes.has_binding && kind_of(a) == kind_of(b) &&
          a->notes.set == b->notes.set && a->notes.binding == b->notes.binding &&
          (a->notes.binding || !r->options->glsl_lines) &&
          count_in(r, a->type, kind_of(a)) == count_in(r, b->type, kind_of(a));
}

static const struct spirv_global *earlier_alias(struct spirv_reader *r, uint32_t index)
{
   spirv_spend(r, index / 16);
   for (uint32_t i = 0; i < index; i++) {
      if (is_alias(r, r->globals.items[i], r->globals.items[index]))
         return r->globals.items[i];
   }
   return NULL;
}

static void bind_kind(struct spirv_reader *r, enum gir_mode kind)
{
   const uint32_t unbound = UINT32_MAX, first = kind == GIR_MODE_UBO;
   uint64_t taken = 0, next = first;
   for (uint32_t i = 0; i < r->globals.count; i++) {
      struct spirv_global *global = r->globals.items[i];
      if (kind_of(global) != kind)
         continue;

      uint64_t start = (uint64_t)first + global->notes.binding;
      uint64_t end = start + count_in(r, global->type, kind);
      uint64_t wanted = end <= MAX_KEPT_BINDING ? (1ull << end) - (1ull << start) : 0;
      bool keeps = global->notes.has_binding && !global->notes.set && wanted && !(taken & wanted);
      global->binding = keeps ? start : unbound;
      taken |= keeps ? wanted : 0;
      next = keeps ? GIR_MAX(next, end) : next;
   }

   for (uint32_t i = 0; i < r->globals.count; i++) {
      struct spirv_global *global = r->globals.items[i];
      if (kind_of(global) != kind || global->binding != unbound)
         continue;

      const struct spirv_global *alias = earlier_alias(r, i);
      global->binding = alias ? alias->binding : next;
      next += alias ? 0 : count_in(r, global->type, kind);
      r->at = global->at;
      spirv_limit(r, "bindings of one kind", next, MAX_BINDINGS);
   }
}

void spirv_bind_resources(struct spirv_reader *r)
{
   bind_kind(r, GIR_MODE_UBO);
   bind_kind(r, GIR_MODE_SSBO);
   bind_kind(r, GIR_MODE_IMAGE);
}

/* ---- Declaring ---- */

static gir_type_id words_type(struct spirv_reader *r, unsigned width, uint32_t count)
{
   spirv_limit(r, width == 1 ? "words of one variable" : "slots of one block", count,
               GIR_MAX_SLOTS);
   return gir_array_type(
      r->shader, gir_vector_type(r->shader, width == 1 ? GIR_UINT : GIR_FLOAT, 32, width), count);
}

/* Aliases are one variable, which promises what all of them do and demands what any does. */
static void add_bound(struct spirv_reader *r, struct gir_variable variable)
{
   const unsigned demands = GIR_ACCESS_VOLATILE | GIR_ACCESS_COHERENT;
   spirv_spend(r, 1 + r->shader->variables.count / 16);
   for (uint32_t i = 0; i < r->shader->variables.count; i++) {
      struct gir_variable *alias = &r->shader->variables.items[i];
      if (alias->mode == variable.mode && alias->binding == variable.binding) {
         alias->access =
            (alias->access & variable.access) | ((alias->access | variable.access) & demands);
         if (gir_type(r->shader, alias->type)->length < gir_type(r->shader, variable.type)->length)
            alias->type = variable.type;
         return;
      }
   }
   gir_add_variable(r->shader, variable);
}

/* What every member has is the block's. */
static unsigned common_access(const struct spirv_type *block)
{
   unsigned access = UINT8_MAX;
   for (uint32_t i = 0; i < block->length; i++)
      access &= spirv_member_notes(block, i)->access;
   return access;
}

static const char *part_name(struct spirv_reader *r, const char *name,
                             const struct spirv_type *whole, uint32_t index)
{
   struct gir_text text = { r->arena };
   const char *member = spirv_member_notes(whole, index)->name;
   if (!name || (whole->kind == SPIRV_STRUCT && !member))
      return NULL;
   if (whole->kind == SPIRV_STRUCT)
      gir_text_printf(&text, "%s.%s", name, member);
   else
      gir_text_printf(&text, "%s[%u]", name, index);
   spirv_spend(r, text.chars.count / 16);
   return gir_text_string(&text);
}

/* One variable for each buffer or image. `variable->binding` counts on. */
static void declare_each(struct spirv_reader *r, const struct spirv_type *type,
                         struct gir_variable *variable)
{
   struct gir_variable own = *variable;
   if (type->kind == SPIRV_ARRAY || (type->kind == SPIRV_STRUCT && own.mode == GIR_MODE_IMAGE)) {
      for (uint32_t i = 0; count_in(r, type, own.mode) && i < type->length; i++) {
         variable->name = part_name(r, own.name, type, i);
         variable->access = own.access | spirv_member_notes(type, i)->access;
         declare_each(r, spirv_part_type(r, type, i), variable);
      }
      return;
   }
   if (!count_in(r, type, own.mode))
      return;

   if (own.mode == GIR_MODE_IMAGE) {
      own.type = type->ir;
      own.format = type->format;
   } else if (own.mode == GIR_MODE_UBO) {
      uint32_t size = spirv_size_of(r, type, spirv_packing_of(GIR_MODE_UBO));
      own.type = words_type(r, 4, (size + GIR_SLOT_BYTES - 1) / GIR_SLOT_BYTES);
   } else {
      own.type = gir_vector_type(r->shader, GIR_UINT, 32, 1);
      own.access |= common_access(type);
   }
   own.access &= ~GIR_ACCESS_NON_UNIFORM;
   add_bound(r, own);
   variable->binding++;
}

static void declare_shared(struct spirv_reader *r, struct spirv_global *global)
{
   enum { LARGEST_LANE = 8 };
   uint32_t size = spirv_size_of(r, global->type, spirv_packing_of(GIR_MODE_SHARED));
   size = (size + LARGEST_LANE - 1) / LARGEST_LANE * LARGEST_LANE;
   spirv_expect_stages(r, 1 << GIR_STAGE_COMPUTE, "shared memory");
   spirv_limit(r, "bytes of shared memory", (uint64_t)r->shared_bytes + size,
               (uint64_t)GIR_MAX_SLOTS * GIR_WORD_BYTES);

   global->binding = r->shared_bytes;
   r->shared_bytes += size;
   gir_add_variable(r->shader, (struct gir_variable){
                                  global->notes.name, words_type(r, 1, size / GIR_WORD_BYTES),
                                  GIR_MODE_SHARED, .location = global->binding / GIR_WORD_BYTES });
}

static void declare_counters(struct spirv_reader *r, struct spirv_global *global)
{
   uint32_t count = count_in(r, global->type, GIR_MODE_COUNTER);
   global->binding = global->notes.offset / GIR_WORD_BYTES;
   spirv_limit(r, "counters of one binding", (uint64_t)global->binding + count, GIR_MAX_SLOTS);
   spirv_limit(r, "bindings of one kind", global->notes.binding + 1ull, MAX_BINDINGS);
   gir_add_variable(r->shader, (struct gir_variable){ global->notes.name, words_type(r, 1, count),
                                                      GIR_MODE_COUNTER, .location = global->binding,
                                                      .binding = global->notes.binding });
}

void spirv_declare_resources(struct spirv_reader *r, struct spirv_global *global)
{
   if (global->has_resources)
      return;

   global->has_resources = true;
   const char *block_name = spirv_without_arrays(global->type)->id->notes->name;
   struct gir_variable variable = { global->notes.name, .mode = kind_of(global),
                                    global->notes.access, .binding = global->binding };
   if (variable.mode != GIR_MODE_IMAGE && block_name)
      variable.name = block_name;

   if (variable.mode == GIR_MODE_SHARED)
      declare_shared(r, global);
   else if (variable.mode == GIR_MODE_COUNTER)
      declare_counters(r, global);
   else
      declare_each(r, global->type, &variable);
}

/* ---- Finding ---- */

static uint32_t first_unit(struct spirv_reader *r, struct spirv_global *global)
{
   uint32_t index = spirv_declare(r, global, 0);
   if (!global->has_unit) {
      r->shader->variables.items[index].texture_unit = r->next_unit;
      r->next_unit += count_in(r, global->type, GIR_MODE_UNIFORM);
      spirv_limit(r, "texture units", r->next_unit, GIR_MAX_SLOTS);
   }
   global->has_unit = true;
   return r->shader->variables.items[index].texture_unit;
}

struct gir_src spirv_locate_in_variable(struct spirv_reader *r, const struct spirv_pointer *pointer,
                                        enum gir_mode kind, struct gir_indices *indices)
{
   struct gir_builder *b = r->b;
   if (pointer->kind == SPIRV_TO_GLOBAL) {
      indices->base = 0;
      indices->range = 1;
      return GIR_NO_SRC;
   }

   struct gir_src offset = spirv_locate_in_variable(r, pointer->parent, kind, indices);
   const struct spirv_type *whole = pointer->parent->pointee;
   uint32_t stride = count_in(r, pointer->pointee, kind);
   if (whole->kind == SPIRV_STRUCT) {
      spirv_spend(r, pointer->index);
      for (uint32_t i = 0; i < pointer->index; i++)
         indices->base += count_in(r, whole->members[i], kind);
      return offset;
   }
   if (spirv_has_known_index(pointer)) {
      indices->base += pointer->index * stride;
      return offset;
   }

   struct gir_src term = spirv_index_of(r, pointer);
   if (stride > 1)
      term = GIR_ALU(b, imul, term, gir_imm_int(b, (int32_t)stride));
   indices->range += (whole->length - 1) * stride;
   return offset.num_components ? GIR_ALU(b, iadd, offset, term) : term;
}

struct gir_src spirv_locate_resource(struct spirv_reader *r, const struct spirv_pointer *pointer,
                                     struct gir_indices *indices)
{
   struct spirv_global *global = pointer->globals;
   enum gir_mode kind = pointer->pointee->kind == SPIRV_IMAGE ? GIR_MODE_IMAGE : global->mode;
   if (kind != GIR_MODE_UNIFORM)
      spirv_declare_resources(r, global);
   uint32_t first = kind == GIR_MODE_UNIFORM ? first_unit(r, global) : global->binding;

   struct gir_src offset = spirv_locate_in_variable(r, pointer, kind, indices);
   indices->base += first;
   indices->access = pointer->access;
   return offset.num_components ? offset : gir_imm_int(r->b, 0);
}
