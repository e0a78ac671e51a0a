/* Reads the module's variables, and declares each in the IR at its first use. */
#include "spirv/memory.h"

/* A kernel's constants are uniforms with an initialiser. */
static enum gir_mode mode_of(struct spirv_reader *r, const struct spirv_global *global)
{
   bool is_buffer = spirv_without_arrays(global->type)->id->notes->is_buffer_block;
   if (r->options->only_floats && (is_buffer || global->storage == SpvStorageClassStorageBuffer))
      spirv_unsupported(r, "a storage buffer");

   switch (global->storage) {
   case SpvStorageClassPrivate: return GIR_MODE_SHADER_TEMP;
   case SpvStorageClassInput: return GIR_MODE_INPUT;
   case SpvStorageClassOutput: return GIR_MODE_OUTPUT;
   case SpvStorageClassUniformConstant: return GIR_MODE_UNIFORM;
   case SpvStorageClassUniform:
   case SpvStorageClassPushConstant:
      return is_buffer ? GIR_MODE_SSBO : r->options->only_floats ? GIR_MODE_UNIFORM : GIR_MODE_UBO;
   case SpvStorageClassStorageBuffer: return GIR_MODE_SSBO;
   case SpvStorageClassWorkgroup: return GIR_MODE_SHARED;
   case SpvStorageClassAtomicCounter: return GIR_MODE_COUNTER;
   case SpvStorageClassCrossWorkgroup: spirv_unsupported(r, "a program-scope global variable");
   default: spirv_unsupported(r, "storage class %u", global->storage);
   }
}

/* ---- Reading ---- */

static gir_type_id with_first_lane(struct spirv_reader *r, const struct spirv_type *type,
                                   unsigned first)
{
   if (type->kind == SPIRV_ARRAY)
      return gir_array_type(r->shader, with_first_lane(r, type->element, first), type->length);

   const struct gir_type *slot = gir_type(r->shader, type->slot_ir);
   if (slot->kind != GIR_TYPE_VECTOR || slot->bit_size != 32 || first + slot->length > 4)
      spirv_invalid(r, "this type cannot begin at component %u", first);
   return spirv_slot_type(r->shader, slot->scalar, first + slot->length);
}

static gir_type_id ir_type_of(struct spirv_reader *r, const struct spirv_global *global)
{
   const struct spirv_type *type = global->per_vertex ? global->type->element : global->type;
   if (!gir_mode_has_slots(global->mode))
      return type->ir;
   return global->notes.component ? with_first_lane(r, type, global->notes.component)
                                  : type->slot_ir;
}

static void add_global(struct spirv_reader *r, struct spirv_global *global)
{
   if (global->mode == GIR_MODE_INPUT || global->mode == GIR_MODE_OUTPUT)
      spirv_shape_varying(r, global);
   else
      global->notes.component = global->notes.is_patch = 0;

   if (global->mode == GIR_MODE_OUTPUT && spirv_id(r, global->id)->in_interface) {
      global->notes.is_invariant |= r->options->invariant_outputs;
      r->is_invariant |= global->notes.is_invariant;
   }
   *GIR_PUSH(r->arena, r->globals) = global;
}

static const char *member_name(struct spirv_reader *r, const struct spirv_global *block,
                               const char *member)
{
   const char *block_name = spirv_without_arrays(block->type)->id->notes->name;
   if (!block->notes.name || !block_name || !member || !strncmp(member, "gl_", 3))
      return member;

   struct gir_text name = { r->arena };
   gir_text_printf(&name, "%s.%s", block_name, member);
   spirv_spend(r, name.chars.count);
   return gir_text_string(&name);
}

/* A member of an array of blocks is an array too. */
static const struct spirv_type *member_type(struct spirv_reader *r, const struct spirv_type *whole,
                                            uint32_t member)
{
   return whole->kind == SPIRV_STRUCT
             ? whole->members[member]
             : spirv_array_of(r, member_type(r, whole->element, member), whole->length);
}

static const struct spirv_value *member_value(struct spirv_reader *r,
                                              const struct spirv_value *whole,
                                              const struct spirv_type *type, uint32_t member)
{
   if (whole->type->kind == SPIRV_STRUCT)
      return whole->parts[member];

   struct spirv_value *array = spirv_new_value(r, type);
   for (uint32_t i = 0; i < type->length; i++)
      array->parts[i] = member_value(r, whole->parts[i], type->element, member);
   return array;
}

static void inherit(struct spirv_notes *member, const struct spirv_notes *block)
{
   member->is_invariant |= block->is_invariant;
   member->is_patch |= block->is_patch;
   member->interpolation = member->interpolation ? member->interpolation : block->interpolation;
   member->sampling = member->sampling ? member->sampling : block->sampling;
   member->stream = member->stream ? member->stream : block->stream;
}

/* Each member gets a variable of its own, under the name that GL gives it. */
static struct spirv_global *split_block(struct spirv_reader *r, const struct spirv_global *block)
{
   enum { WORD_FIRST_INDEX = 4 };
   const struct spirv_type *type = spirv_without_arrays(block->type);
   spirv_spend(r, type->length);
   struct spirv_global *members = GIR_NEW(r->arena, struct spirv_global, type->length);
   struct spirv_notes before = block->notes;

   for (uint32_t i = 0; i < type->length; i++) {
      struct spirv_global *member = &members[i];
      *member = *block;
      member->type = member_type(r, block->type, i);
      member->member = i;
      member->member_word = WORD_FIRST_INDEX + block->type->depth - type->depth;
      member->notes = *spirv_member_notes(type, i);
      member->notes.name = member_name(r, block, member->notes.name);
      inherit(&member->notes, &block->notes);
      if (!member->notes.has_location) {
         member->notes.has_location = before.has_location;
         member->notes.location = before.location;
      }
      if (block->initializer)
         member->initializer = member_value(r, block->initializer, member->type, i);
      add_global(r, member);

      before = member->notes;
      before.location += gir_type(r->shader, ir_type_of(r, member))->num_slots;
   }
   return members;
}

static void check_global(struct spirv_reader *r, const struct spirv_global *global)
{
   const struct spirv_type *inner = spirv_without_arrays(global->type);
   bool is_buffer = global->mode == GIR_MODE_UBO || global->mode == GIR_MODE_SSBO;
   if (global->type->has_handles && global->storage != SpvStorageClassUniformConstant)
      spirv_unsupported(r, "a variable that holds an image or a sampler, but is no uniform,");
   if (is_buffer && inner->kind != SPIRV_STRUCT)
      spirv_invalid(r, "a buffer must be a block, or an array of blocks");
   if (global->mode == GIR_MODE_COUNTER)
      spirv_expect_vector(r, inner, GIR_INT, 1);
   if (global->initializer &&
       (gir_mode_is_resource(global->mode) || global->mode == GIR_MODE_INPUT))
      spirv_unsupported(r, "an initialiser in this storage class");
   if (!is_buffer && global->mode != GIR_MODE_SHARED && !spirv_is_kernel(r))
      spirv_expect_data(r, global->type);
}

/* In a kernel its id has a logical pointer, which spirv_value() turns into an address. */
static void define_addressed(struct spirv_reader *r, const struct spirv_type *address,
                             struct spirv_global *global)
{
   if (global->mode != GIR_MODE_SHARED &&
       (global->mode != GIR_MODE_UNIFORM || !global->initializer))
      spirv_unsupported(r, "a kernel's variable that is neither local nor an initialised constant");

   struct spirv_type *logical = GIR_NEW_UNSET(r->arena, struct spirv_type, 1);
   *logical = (struct spirv_type){ SPIRV_POINTER, .element = address, .pointee_id = UINT32_MAX };
   spirv_define(r, global->id, SPIRV_ID_VALUE)->value =
      spirv_pointer_value(r, logical, spirv_to_global(global));
}

void spirv_read_global(struct spirv_reader *r)
{
   const struct spirv_type *type = spirv_type_at(r, 1);
   if ((type->kind != SPIRV_POINTER && !type->pointee_id) ||
       type->storage == SpvStorageClassFunction)
      spirv_invalid(r, "a variable of the module needs a pointer type that is not Function");

   struct spirv_global *global = GIR_NEW(r->arena, struct spirv_global, 1);
   global->type = type->pointee_id ? spirv_pointee(r, type) : type->element;
   global->storage = type->storage;
   global->mode = mode_of(r, global);
   global->notes = *spirv_result_notes(r);
   global->initializer = r->length > 4 ? spirv_typed_at(r, 4, global->type) : NULL;
   global->id = spirv_word(r, 2);
   global->at = r->at;
   check_global(r, global);
   if (type->pointee_id) {
      define_addressed(r, type, global);
      return;
   }

   const struct spirv_type *block =
      global->mode == GIR_MODE_UNIFORM ? global->type : spirv_without_arrays(global->type);
   if (gir_mode_has_slots(global->mode) && block->kind == SPIRV_STRUCT &&
       block->id->notes->is_block) {
      struct spirv_pointer pointer = { SPIRV_TO_SPLIT_BLOCK, global->type, global->storage };
      pointer.globals = split_block(r, global);
      spirv_set_value(r, spirv_pointer_value(r, type, pointer));
   } else {
      add_global(r, global);
      spirv_set_value(r, spirv_pointer_value(r, type, spirv_to_global(global)));
   }
}

/* ---- Declaring ---- */

/* Returns the end of the slots written. */
static uint32_t *flatten(const struct spirv_value *value, uint32_t *slots)
{
   if (value->type->kind == SPIRV_VECTOR)
      return slots + spirv_slot_words(value, slots);
   for (uint32_t i = 0; i < value->type->length; i++)
      slots = flatten(value->parts[i], slots);
   return slots;
}

uint32_t spirv_declare(struct spirv_reader *r, struct spirv_global *global, unsigned access)
{
   unsigned compact_lanes =
      global->is_compact && !global->is_declared ? spirv_arrange_compact(r, global) : 0;
   if (global->is_declared)
      return global->variable;

   struct gir_variable variable = { global->notes.name, ir_type_of(r, global), global->mode,
                                    access };
   if (compact_lanes)
      variable.type = spirv_slot_type(r->shader, GIR_FLOAT, compact_lanes);
   variable.precision = global->notes.is_relaxed ? GIR_PRECISION_RELAXED : GIR_PRECISION_FULL;
   spirv_spend(r, global->type->num_parts);

   uint32_t num_slots = gir_type(r->shader, variable.type)->num_slots;
   if (global->mode == GIR_MODE_INPUT || global->mode == GIR_MODE_OUTPUT) {
      spirv_name_varying(r, global, &variable);
      variable.location = r->next_slot[global->mode];
      r->next_slot[global->mode] += num_slots;
   } else if (global->mode == GIR_MODE_UNIFORM && global->initializer) {
      uint32_t *slots = GIR_NEW(r->arena, uint32_t, 4 * (size_t)num_slots);
      flatten(global->initializer, slots);
      variable.initializer = slots;
   }
   global->variable = gir_add_variable(r->shader, variable);
   global->is_declared = true;
   return global->variable;
}

/* A control shader's invocation initialises only its own vertex, and the first also the patch. */
static void initialize_shared_output(struct spirv_reader *r, struct spirv_global *global)
{
   struct gir_builder *b = r->b;
   struct spirv_pointer whole = spirv_to_global(global);
   struct gir_src self =
      gir_build_intrinsic(b, GIR_INTRINSIC_load_invocation_id, 1, 32, NULL, NULL);
   for (uint32_t i = 0; i < (global->per_vertex ? global->type->length : 1); i++) {
      struct spirv_pointer part = global->per_vertex ? spirv_to_part(r, &whole, i) : whole;
      part.src = global->per_vertex ? self : GIR_NO_SRC;
      gir_push_if(b, GIR_ALU(b, ieq, self, gir_imm_int(b, (int32_t)i)));
      spirv_store(r, &part,
                  global->per_vertex ? global->initializer->parts[i] : global->initializer);
      gir_pop_if(b);
   }
   if (!global->per_vertex)
      gir_build_intrinsic(b, GIR_INTRINSIC_control_barrier, 0, 0, NULL, NULL);
}

void spirv_initialize_globals(struct spirv_reader *r)
{
   for (uint32_t i = 0; i < r->globals.count; i++) {
      struct spirv_global *global = r->globals.items[i];
      bool is_output = global->mode == GIR_MODE_OUTPUT && spirv_id(r, global->id)->in_interface;
      if (!global->initializer || !(is_output || global->mode == GIR_MODE_SHADER_TEMP))
         continue;

      struct spirv_pointer pointer = spirv_to_global(global);
      if (is_output && r->shader->stage == GIR_STAGE_TESS_CTRL)
         initialize_shared_output(r, global);
      else
         spirv_store(r, &pointer, global->initializer);
   }
}
