/* Turns the module's variables into the IR's: their modes, meanings and places. */
#include "spirv/reader.h"

enum { BY_NAME = SpvBuiltInMax };

/* Where a built-in can be. */
enum port {
   VERTEX_INPUT = 1 << 0,
   VERTEX_OUTPUT = 1 << 1,
   FRAGMENT_INPUT = 1 << 2,
   FRAGMENT_OUTPUT = 1 << 3,
};

/* The fixed-function ones have no BuiltIn decoration, only their names. */
static const struct builtin {
   const char *name;
   uint32_t decoration;
   unsigned ports;
   enum gir_semantic semantic;
   uint32_t semantic_index;
} builtins[] = {
   { "gl_Position", SpvBuiltInPosition, VERTEX_OUTPUT, GIR_SEMANTIC_POSITION },
   { "gl_PointSize", SpvBuiltInPointSize, VERTEX_OUTPUT, GIR_SEMANTIC_POINT_SIZE },
   { "gl_ClipVertex", BY_NAME, VERTEX_OUTPUT, GIR_SEMANTIC_CLIP_VERTEX },
   { "gl_FrontColor", BY_NAME, VERTEX_OUTPUT, GIR_SEMANTIC_COLOR },
   { "gl_FrontSecondaryColor", BY_NAME, VERTEX_OUTPUT, GIR_SEMANTIC_COLOR, 1 },
   { "gl_BackColor", BY_NAME, VERTEX_OUTPUT, GIR_SEMANTIC_BACK_COLOR },
   { "gl_BackSecondaryColor", BY_NAME, VERTEX_OUTPUT, GIR_SEMANTIC_BACK_COLOR, 1 },
   { "gl_TexCoord", BY_NAME, VERTEX_OUTPUT | FRAGMENT_INPUT, GIR_SEMANTIC_TEXCOORD },
   { "gl_FogFragCoord", BY_NAME, VERTEX_OUTPUT | FRAGMENT_INPUT, GIR_SEMANTIC_FOG },
   { "gl_Color", BY_NAME, FRAGMENT_INPUT, GIR_SEMANTIC_COLOR },
   { "gl_SecondaryColor", BY_NAME, FRAGMENT_INPUT, GIR_SEMANTIC_COLOR, 1 },
   { "gl_FragColor", BY_NAME, FRAGMENT_OUTPUT, GIR_SEMANTIC_FRAG_COLOR },
   { "gl_FragData", BY_NAME, FRAGMENT_OUTPUT, GIR_SEMANTIC_FRAG_DATA },
   { "gl_FragDepth", SpvBuiltInFragDepth, FRAGMENT_OUTPUT, GIR_SEMANTIC_FRAG_DEPTH },
};

static const struct system_value {
   SpvBuiltIn decoration;
   enum port port;
   enum gir_intrinsic load;
   enum gir_alu_type scalar;
   unsigned length;
} system_values[] = {
   { SpvBuiltInFragCoord, FRAGMENT_INPUT, GIR_INTRINSIC_load_frag_coord, GIR_FLOAT, 4 },
   { SpvBuiltInFrontFacing, FRAGMENT_INPUT, GIR_INTRINSIC_load_front_face, GIR_BOOL, 1 },
   { SpvBuiltInPointCoord, FRAGMENT_INPUT, GIR_INTRINSIC_load_point_coord, GIR_FLOAT, 2 },
   { SpvBuiltInVertexId, VERTEX_INPUT, GIR_INTRINSIC_load_vertex_id, GIR_INT, 1 },
   { SpvBuiltInVertexIndex, VERTEX_INPUT, GIR_INTRINSIC_load_vertex_id, GIR_INT, 1 },
   { SpvBuiltInInstanceId, VERTEX_INPUT, GIR_INTRINSIC_load_instance_id, GIR_INT, 1 },
   { SpvBuiltInInstanceIndex, VERTEX_INPUT, GIR_INTRINSIC_load_instance_id, GIR_INT, 1 },
};

/* 0 for a uniform or a temporary. */
static enum port port_of(const struct spirv_reader *r, const struct spirv_global *global)
{
   bool in_vertex = r->shader->stage == GIR_STAGE_VERTEX;
   if (global->mode == GIR_MODE_INPUT)
      return in_vertex ? VERTEX_INPUT : FRAGMENT_INPUT;
   if (global->mode == GIR_MODE_OUTPUT)
      return in_vertex ? VERTEX_OUTPUT : FRAGMENT_OUTPUT;
   return 0;
}

enum gir_mode spirv_mode(struct spirv_reader *r, SpvStorageClass storage)
{
   switch (storage) {
   case SpvStorageClassFunction: return GIR_MODE_FUNCTION_TEMP;
   case SpvStorageClassPrivate: return GIR_MODE_SHADER_TEMP;
   case SpvStorageClassInput: return GIR_MODE_INPUT;
   case SpvStorageClassOutput: return GIR_MODE_OUTPUT;
   case SpvStorageClassUniformConstant:
   case SpvStorageClassUniform:
   case SpvStorageClassPushConstant: return GIR_MODE_UNIFORM;
   case SpvStorageClassStorageBuffer: spirv_unsupported(r, "a storage buffer");
   default: spirv_unsupported(r, "storage class %u", storage);
   }
}

/* ---- Reading ---- */

static void add_global(struct spirv_reader *r, struct spirv_global *global)
{
   if (global->mode == GIR_MODE_OUTPUT) {
      global->notes.is_invariant |= r->options->invariant_outputs;
      r->is_invariant |= global->notes.is_invariant;
   }
   *GIR_PUSH(r->arena, r->globals) = global;
}

static const char *member_name(struct spirv_reader *r, const struct spirv_global *block,
                               const char *member)
{
   const char *block_name = block->type->id->notes.name;
   if (!block->notes.name || !block_name || !member)
      return member;

   struct gir_text name = { r->arena };
   gir_text_printf(&name, "%s.%s", block_name, member);
   spirv_spend(r, name.chars.count);
   return gir_text_string(&name);
}

/* Each member gets a variable of its own, under the name that GL gives it. */
static struct spirv_global *split_block(struct spirv_reader *r, const struct spirv_global *block)
{
   spirv_spend(r, block->type->length);
   struct spirv_global *members = GIR_NEW(r->arena, struct spirv_global, block->type->length);
   struct spirv_notes before = block->notes;

   for (uint32_t i = 0; i < block->type->length; i++) {
      struct spirv_notes notes = spirv_member_notes(block->type, i);
      notes.name = member_name(r, block, notes.name);
      notes.is_invariant |= block->notes.is_invariant;
      if (!notes.interpolation)
         notes.interpolation = block->notes.interpolation;
      if (!notes.has_location) {
         notes.has_location = before.has_location;
         notes.location = before.location;
      }
      members[i] = (struct spirv_global){ block->type->members[i], block->mode, notes,
                                          block->initializer ? block->initializer->parts[i] : NULL,
                                          block->at };
      add_global(r, &members[i]);

      before = notes;
      before.location += gir_type(r->shader, members[i].type->ir)->num_slots;
   }
   return members;
}

void spirv_read_global(struct spirv_reader *r)
{
   const struct spirv_type *type = spirv_type_at(r, 1);
   if (type->kind != SPIRV_POINTER || type->storage == SpvStorageClassFunction)
      spirv_invalid(r, "a variable of the module needs a pointer type that is not Function");

   struct spirv_global *global = GIR_NEW(r->arena, struct spirv_global, 1);
   global->type = type->element;
   global->mode = spirv_mode(r, type->storage);
   global->notes = spirv_id(r, spirv_word(r, 2))->notes;
   global->initializer = r->length > 4 ? spirv_typed_at(r, 4, global->type) : NULL;
   global->at = r->at;
   if (global->mode != GIR_MODE_UNIFORM && gir_type(r->shader, global->type->ir)->num_samplers)
      spirv_unsupported(r, "a sampler that is not a uniform");

   struct spirv_pointer pointer = { SPIRV_TO_GLOBAL, global->type, global->mode,
                                    .globals = global };
   if (global->type->kind == SPIRV_STRUCT && global->type->id->notes.is_block) {
      pointer.kind = SPIRV_TO_SPLIT_BLOCK;
      pointer.globals = split_block(r, global);
   } else {
      add_global(r, global);
   }
   spirv_set_value(r, spirv_pointer_value(r, type, pointer));
}

/* ---- Declaring ---- */

static bool is_builtin(const struct spirv_global *global)
{
   return global->notes.is_builtin ||
          (global->notes.name && !strncmp(global->notes.name, "gl_", 3));
}

static const struct builtin *find_builtin(struct spirv_reader *r, const struct spirv_global *global)
{
   const struct spirv_notes *notes = &global->notes;
   for (const struct builtin *row = builtins; row < builtins + GIR_COUNT_OF(builtins); row++) {
      bool matches = notes->is_builtin ? notes->builtin == row->decoration
                                       : strcmp(notes->name, row->name) == 0;
      if (matches && row->ports & port_of(r, global))
         return row;
   }
   if (notes->name)
      spirv_unsupported(r, "%s", notes->name);
   spirv_unsupported(r, "built-in %u", notes->builtin);
}

static void give_meaning(struct spirv_reader *r, const struct spirv_global *global,
                         struct gir_variable *variable)
{
   enum port port = port_of(r, global);
   variable->interpolation = global->notes.interpolation;
   variable->invariant = global->notes.is_invariant;

   /* The fixed-function attributes are ordinary inputs. */
   if (global->notes.is_builtin || (is_builtin(global) && port != VERTEX_INPUT)) {
      const struct builtin *builtin = find_builtin(r, global);
      variable->name = builtin->name;
      variable->semantic = builtin->semantic;
      variable->semantic_index = builtin->semantic_index;
      if (!variable->interpolation &&
          (builtin->semantic == GIR_SEMANTIC_COLOR || builtin->semantic == GIR_SEMANTIC_BACK_COLOR))
         variable->interpolation = GIR_INTERP_COLOR;
   } else if (port == FRAGMENT_OUTPUT) {
      variable->semantic = GIR_SEMANTIC_FRAG_DATA;
   } else if (port != VERTEX_INPUT && global->notes.has_location) {
      variable->name = NULL; /* so that it is matched by its index */
   }
}

/* Returns the end of the slots written. */
static uint32_t *flatten(const struct spirv_value *value, uint32_t *slots)
{
   if (value->type->kind == SPIRV_VECTOR) {
      if (value->is_constant)
         memcpy(slots, value->bits, sizeof(value->bits));
      return slots + 4;
   }
   for (uint32_t i = 0; i < value->type->length; i++)
      slots = flatten(value->parts[i], slots);
   return slots;
}

static void declare(struct spirv_reader *r, struct spirv_global *global, unsigned access)
{
   struct gir_variable variable = { global->notes.name, global->type->ir, global->mode, access };
   variable.precision = global->notes.is_relaxed ? GIR_PRECISION_RELAXED : GIR_PRECISION_FULL;
   spirv_spend(r, global->type->num_parts);
   if (port_of(r, global))
      give_meaning(r, global, &variable);

   if (global->mode == GIR_MODE_UNIFORM && global->initializer) {
      uint32_t *slots = GIR_NEW(r->arena, uint32_t, 4 * (size_t)global->type->num_parts);
      flatten(global->initializer, slots);
      variable.initializer = slots;
   }
   global->variable = gir_add_variable(r->shader, variable);
   global->is_declared = true;
}

/* Copies it to a temporary, so that it is read like any other variable. */
static struct gir_src deref_system_value(struct spirv_reader *r, const struct spirv_global *global,
                                         const struct system_value *row)
{
   spirv_expect_vector(r, global->type, row->scalar, row->length);
   struct gir_src src =
      gir_build_intrinsic(r->b, row->load, row->length, spirv_bit_size(global->type), NULL, NULL);
   const struct spirv_pointer *copy = spirv_new_temporary(r, global->type);
   spirv_store(r, copy, spirv_vector_value(r, global->type, src));
   return spirv_deref(r, copy);
}

struct gir_src spirv_deref_global(struct spirv_reader *r, struct spirv_global *global)
{
   for (size_t i = 0; i < GIR_COUNT_OF(system_values) && global->notes.is_builtin; i++) {
      const struct system_value *row = &system_values[i];
      if (row->decoration == global->notes.builtin && row->port == port_of(r, global))
         return deref_system_value(r, global, row);
   }
   if (!global->is_declared)
      declare(r, global, 0);
   return gir_deref_var(r->b, global->variable);
}

void spirv_initialize_globals(struct spirv_reader *r)
{
   for (uint32_t i = 0; i < r->globals.count; i++) {
      struct spirv_global *global = r->globals.items[i];
      struct spirv_pointer pointer = { SPIRV_TO_GLOBAL, global->type, global->mode,
                                       .globals = global };
      if (global->initializer && global->mode != GIR_MODE_UNIFORM)
         spirv_store(r, &pointer, global->initializer);
   }
}

/* ---- Placing ---- */

struct layout {
   uint32_t next_slot[GIR_MODE_COUNT], next_unit;
   bool taken[GIR_MODE_COUNT][SPIRV_MAX_LOCATIONS];
};

static void place(struct spirv_reader *r, struct layout *layout, const struct spirv_global *global,
                  uint32_t location)
{
   struct gir_variable *variable = &r->shader->variables.items[global->variable];
   const struct gir_type *type = gir_type(r->shader, variable->type);
   r->at = global->at;
   variable->location = location;

   if (port_of(r, global)) {
      spirv_limit(r, variable->mode == GIR_MODE_INPUT ? "input locations" : "output locations",
                  (uint64_t)location + type->num_slots, SPIRV_MAX_LOCATIONS);
      for (uint32_t slot = location; slot < location + type->num_slots; slot++) {
         if (layout->taken[variable->mode][slot])
            spirv_invalid(r, "two variables share location %u", slot);
         layout->taken[variable->mode][slot] = true;
      }
      if (variable->semantic == GIR_SEMANTIC_GENERIC || !is_builtin(global))
         variable->semantic_index = location;
   } else if (type->num_samplers) {
      variable->texture_unit = layout->next_unit;
      layout->next_unit += type->num_samplers;
   }
   uint32_t *next = &layout->next_slot[variable->mode];
   *next = GIR_MAX(*next, location + type->num_slots);
}

enum round { LOCATED, USED, USED_BUILTIN, UNUSED, ROUND_COUNT };

static enum round round_of(const struct spirv_reader *r, const struct spirv_global *global)
{
   if (port_of(r, global) && global->notes.has_location)
      return LOCATED;
   if (r->shader->variables.items[global->variable].access == GIR_ACCESS_UNUSED)
      return UNUSED;
   return port_of(r, global) > VERTEX_INPUT && is_builtin(global) ? USED_BUILTIN : USED;
}

void spirv_place_globals(struct spirv_reader *r)
{
   struct layout layout = { 0 };
   r->line = (struct gir_place){ 0 };
   for (uint32_t i = 0; i < r->globals.count; i++) {
      struct spirv_global *global = r->globals.items[i];
      if (!global->is_declared && global->mode != GIR_MODE_SHADER_TEMP && !is_builtin(global))
         declare(r, global, GIR_ACCESS_UNUSED);
   }
   for (enum round round = 0; round < ROUND_COUNT; round++) {
      for (uint32_t i = 0; i < r->globals.count; i++) {
         const struct spirv_global *global = r->globals.items[i];
         if (global->is_declared && global->mode != GIR_MODE_SHADER_TEMP &&
             round_of(r, global) == round) {
            place(r, &layout, global,
                  round == LOCATED ? global->notes.location : layout.next_slot[global->mode]);
         }
      }
   }
}
