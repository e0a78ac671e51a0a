/* A shader's interface: properties become its info, and declarations become variables whose
 * location or binding is the register's number. A system value has no variable. */
#include "tgsi/translator.h"

static bool refuse(const struct tgsi_translator *t, const struct tgsi_declaration *decl,
                   const struct tgsi_vocabulary *vocabulary, unsigned number)
{
   return gir_fail(t->b.shader->diag, tgsi_place(t->program, decl->position),
                   GALLITE_ERROR_UNSUPPORTED, "the %s %s is not supported for %s in a %s shader",
                   vocabulary->what, vocabulary->names[number], tgsi_file_names.names[decl->file],
                   tgsi_stage_names.names[t->program->stage]);
}

/* A bit for each stage that may have it. */
static unsigned stages_with(enum tgsi_semantic system_value)
{
   switch (system_value) {
   case TGSI_SEMANTIC_POSITION:
   case TGSI_SEMANTIC_FACE:
   case TGSI_SEMANTIC_PCOORD: return 1 << GIR_STAGE_FRAGMENT;
   case TGSI_SEMANTIC_VERTEXID:
   case TGSI_SEMANTIC_INSTANCEID: return 1 << GIR_STAGE_VERTEX;
   default:
      return tgsi_system_value(system_value) == GIR_INTRINSIC_COUNT ? 0 : gir_mask(GIR_STAGE_COUNT);
   }
}

enum gir_semantic tgsi_semantic_of(const struct tgsi_program *program,
                                   const struct tgsi_declaration *decl)
{
   if (program->stage != TGSI_STAGE_FRAG || decl->file != TGSI_FILE_OUT)
      return tgsi_varying_semantic(decl->semantic);

   bool for_all_buffers = decl->semantic == TGSI_SEMANTIC_COLOR && !decl->semantic_index &&
                          program->properties[TGSI_PROPERTY_FS_COLOR0_WRITES_ALL_CBUFS];
   return for_all_buffers ? GIR_SEMANTIC_FRAG_COLOR : tgsi_fragment_output_semantic(decl->semantic);
}

static void set_lanes(struct gir_shader *shader, struct gir_variable *variable,
                      const struct tgsi_declaration *decl, unsigned lanes)
{
   variable->unused_lanes = gir_mask(gir_bit_width(lanes)) & ~lanes;
   variable->type = gir_vector_type(shader, GIR_FLOAT, 32, gir_bit_width(lanes));
   if (decl->array_id)
      variable->type = gir_array_type(shader, variable->type, decl->last - decl->first + 1);
}

void tgsi_widen_varying(struct tgsi_translator *t, const struct tgsi_operand *operand,
                        unsigned channels)
{
   struct gir_shader *shader = t->b.shader;
   const struct tgsi_declaration *decl = t->bindings[operand->file][operand->index];
   uint32_t first = t->first_variables[decl - t->program->declarations.items];
   struct gir_variable *variable =
      &shader->variables.items[first + (decl->array_id ? 0 : operand->index - decl->first)];
   const struct gir_type *type = gir_type(shader, variable->type);
   unsigned width = (decl->array_id ? gir_type(shader, type->element) : type)->length;
   set_lanes(shader, variable, decl, channels | (gir_mask(width) & ~variable->unused_lanes));
}

/* A double is never interpolated. */
static bool may_lack_channels(const struct tgsi_declaration *decl)
{
   return decl->file == TGSI_FILE_IN && decl->mask != TGSI_ALL_CHANNELS &&
          decl->semantic == TGSI_SEMANTIC_GENERIC &&
          decl->interpolation == TGSI_INTERPOLATION_CONSTANT;
}

static void widen_inputs(struct tgsi_translator *t)
{
   const struct tgsi_program *program = t->program;
   for (uint32_t place = 0; place < program->instructions.count; place++) {
      const struct tgsi_instruction *instr = &program->instructions.items[place];
      for (unsigned i = 0; i < tgsi_opcode_infos[instr->opcode].num_srcs; i++) {
         const struct tgsi_operand *source = &tgsi_sources(program, instr)[i];
         if (source->file == TGSI_FILE_IN &&
             may_lack_channels(t->bindings[TGSI_FILE_IN][source->index]))
            tgsi_widen_varying(t, source,
                               gir_components_read((struct gir_src){ .swizzle = source->channels },
                                                   tgsi_channels_used(program, instr)));
      }
   }
}

/* A range is a variable for each register, unless it is an ARRAY. */
static bool declare_varyings(struct tgsi_translator *t, const struct tgsi_declaration *decl)
{
   struct gir_shader *shader = t->b.shader;
   bool is_input = decl->file == TGSI_FILE_IN,
        interpolated = is_input && shader->stage == GIR_STAGE_FRAGMENT;
   enum gir_semantic semantic = tgsi_semantic_of(t->program, decl);
   if (semantic == GIR_SEMANTIC_COUNT)
      return refuse(t, decl, &tgsi_semantic_names, decl->semantic);

   struct gir_variable variable = {
      .mode = is_input ? GIR_MODE_INPUT : GIR_MODE_OUTPUT,
      .semantic = semantic,
      .semantic_index =
         is_input && shader->stage == GIR_STAGE_VERTEX ? decl->first : decl->semantic_index,
      .interpolation =
         interpolated ? tgsi_interpolations[decl->interpolation] : GIR_INTERP_PERSPECTIVE,
      .sampling = decl->location,
      .invariant = decl->invariant,
      .per_vertex = decl->per_vertex,
      .streams = decl->streams,
   };
   set_lanes(shader, &variable, decl, tgsi_first_channel(semantic) ? 0x1 : decl->mask);

   uint32_t last = decl->array_id ? decl->first : decl->last;
   for (variable.location = decl->first; variable.location <= last; variable.location++) {
      gir_add_variable(shader, variable);
      variable.semantic_index++;
   }
   return true;
}

/* Of a view or an image. Returns false after an error. */
static bool describe_target(struct tgsi_translator *t, const struct tgsi_declaration *decl,
                            struct gir_type *type)
{
   type->dim = tgsi_target_infos[decl->target].dim;
   type->tex_flags = tgsi_target_infos[decl->target].flags | tgsi_texel_flags[decl->texel_type];
   return type->dim != GIR_DIM_COUNT || refuse(t, decl, &tgsi_target_names, decl->target);
}

/* A unit without a view counts as 2D. */
static bool declare_samplers(struct tgsi_translator *t, const struct tgsi_declaration *decl)
{
   struct gir_shader *shader = t->b.shader;
   for (uint32_t unit = decl->first; unit <= decl->last; unit++) {
      struct gir_type type = { GIR_TYPE_SAMPLER, .dim = GIR_DIM_2D };
      if (tgsi_view_of(t, unit) && !describe_target(t, tgsi_view_of(t, unit), &type))
         return false;
      gir_add_variable(shader, (struct gir_variable){ .type = gir_add_type(shader, type),
                                                      .mode = GIR_MODE_UNIFORM,
                                                      .texture_unit = unit });
   }
   return true;
}

/* Of BUFFER, MEMORY or IMAGE. */
static bool declare_memory(struct tgsi_translator *t, const struct tgsi_declaration *decl)
{
   struct gir_shader *shader = t->b.shader;
   struct gir_variable variable = { .mode = decl->file == TGSI_FILE_BUFFER ? GIR_MODE_SSBO
                                                                           : GIR_MODE_SHARED };
   if (decl->file == TGSI_FILE_MEMORY && decl->memory != TGSI_MEMORY_SHARED)
      return refuse(t, decl, &tgsi_memory_names, decl->memory);

   if (decl->file == TGSI_FILE_IMAGE) {
      struct gir_type type = { GIR_TYPE_IMAGE };
      if (!describe_target(t, decl, &type))
         return false;
      variable = (struct gir_variable){ .type = gir_add_type(shader, type),
                                        .mode = GIR_MODE_IMAGE,
                                        .format = decl->format,
                                        .access = decl->writable ? 0 : GIR_ACCESS_NON_WRITABLE };
   } else {
      variable.type = gir_vector_type(shader, GIR_UINT, 32, 1);
   }
   for (variable.binding = decl->first; variable.binding <= decl->last; variable.binding++)
      gir_add_variable(shader, variable);
   return true;
}

static void declare_counters(struct tgsi_translator *t, const struct tgsi_declaration *decl)
{
   struct gir_shader *shader = t->b.shader;
   struct gir_variable variable = { .type = gir_vector_type(shader, GIR_UINT, 32, 1),
                                    .mode = GIR_MODE_COUNTER,
                                    .location = decl->first,
                                    .binding = decl->buffer };
   if (decl->last > decl->first)
      variable.type = gir_array_type(shader, variable.type, decl->last - decl->first + 1);
   gir_add_variable(shader, variable);
   *GIR_PUSH(shader->arena, t->counters) = decl;
}

static uint32_t add_array(struct gir_shader *shader, enum gir_mode mode, uint32_t length,
                          uint32_t binding)
{
   gir_type_id type = gir_array_type(shader, gir_vector_type(shader, GIR_FLOAT, 32, 4), length);
   return gir_add_variable(shader,
                           (struct gir_variable){ .type = type, .mode = mode, .binding = binding });
}

static bool declare_temporaries(struct tgsi_translator *t, const struct tgsi_declaration *decl)
{
   const struct tgsi_program *program = t->program;
   struct gir_shader *shader = t->b.shader;
   if (!decl->array_id || !program->arrays.items[decl->array_id].indexed)
      return true;

   for (uint32_t i = decl->first; i <= decl->last; i++) {
      if (t->registers[i].array_id)
         return gir_fail(shader->diag, tgsi_place(program, decl->position), GALLITE_ERROR_INVALID,
                         "TEMP[%u] is in two arrays", (unsigned)i);
      t->registers[i].array_id = decl->array_id;
   }
   if (!t->array_variables)
      t->array_variables = GIR_NEW(shader->arena, uint32_t, program->arrays.count);
   t->array_variables[decl->array_id] =
      add_array(shader, GIR_MODE_FUNCTION_TEMP, decl->last - decl->first + 1, 0);
   t->has_stored_registers = true;
   return true;
}

static bool declare(struct tgsi_translator *t, const struct tgsi_declaration *decl)
{
   switch (decl->file) {
   case TGSI_FILE_IN: return tgsi_is_system_value(t->program, decl) || declare_varyings(t, decl);
   case TGSI_FILE_SV:
      return stages_with(decl->semantic) >> t->program->stage & 1 ||
             refuse(t, decl, &tgsi_semantic_names, decl->semantic);
   case TGSI_FILE_OUT: return declare_varyings(t, decl);
   case TGSI_FILE_SAMP: return declare_samplers(t, decl);
   case TGSI_FILE_TEMP: return declare_temporaries(t, decl);
   case TGSI_FILE_BUFFER:
   case TGSI_FILE_MEMORY:
   case TGSI_FILE_IMAGE: return declare_memory(t, decl);
   case TGSI_FILE_HWATOMIC: declare_counters(t, decl); return true;
   default: return true;
   }
}

/* An indirect read may reach any constant of a buffer, so they are one array. */
static void declare_constants(struct gir_shader *shader, const struct tgsi_program *program)
{
   if (program->file_sizes[TGSI_FILE_CONST])
      add_array(shader, GIR_MODE_UNIFORM, program->file_sizes[TGSI_FILE_CONST], 0);
   for (uint32_t buffer = 1; buffer < program->buffer_sizes.count; buffer++) {
      if (program->buffer_sizes.items[buffer])
         add_array(shader, GIR_MODE_UBO, program->buffer_sizes.items[buffer], buffer);
   }
}

bool tgsi_declare_interface(struct tgsi_translator *t)
{
   static const uint8_t bound[] = { TGSI_FILE_IN, TGSI_FILE_OUT, TGSI_FILE_SV, TGSI_FILE_SVIEW,
                                    TGSI_FILE_IMAGE };
   const struct tgsi_program *program = t->program;
   const struct tgsi_declaration *decls = program->declarations.items;
   struct gir_shader *shader = t->b.shader;

   gir_for_each_bit (property, program->properties_given) {
      enum gir_info field = tgsi_property_info(property);
      if (field != GIR_INFO_COUNT)
         shader->info[field] = program->properties[property];
   }
   t->has_stored_registers = t->outputs_stay = program->indexes_outputs ||
                                               program->stage == TGSI_STAGE_GEOM ||
                                               program->stage == TGSI_STAGE_TESS_CTRL;

   for (unsigned i = 0; i < GIR_COUNT_OF(bound); i++) {
      if (program->file_sizes[bound[i]])
         t->bindings[bound[i]] =
            GIR_NEW(shader->arena, const struct tgsi_declaration *, program->file_sizes[bound[i]]);
   }
   for (uint32_t i = 0; i < program->declarations.count; i++) {
      for (uint32_t reg = decls[i].first; t->bindings[decls[i].file] && reg <= decls[i].last; reg++)
         t->bindings[decls[i].file][reg] = &decls[i];
   }

   bool doubts_masks = false;
   t->first_variables = GIR_NEW_UNSET(shader->arena, uint32_t, program->declarations.count);
   GIR_RESERVE(shader->arena, shader->variables, program->declarations.count);
   for (uint32_t i = 0; i < program->declarations.count; i++) {
      t->first_variables[i] = shader->variables.count;
      doubts_masks |= may_lack_channels(&decls[i]);
      if (!declare(t, &decls[i]))
         return false;
   }
   if (doubts_masks)
      widen_inputs(t);

   declare_constants(shader, program);
   return true;
}
