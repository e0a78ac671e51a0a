/* Declares a shader's interface from its variables and its info. A register's number is its
 * variable's location or binding, and all are declared, used or not. */
#include "nir_to_tgsi/selector.h"
#include "tgsi/mapping.h"

enum tgsi_target ntt_target(enum gir_tex_dim dim, unsigned flags)
{
   enum tgsi_target target = 0;
   while (target < TGSI_TARGET_UNKNOWN &&
          (tgsi_target_infos[target].dim != dim ||
           tgsi_target_infos[target].flags != (flags & (GIR_TEX_ARRAY | GIR_TEX_SHADOW))))
      target++;
   return target;
}

static bool fail_too_many(const struct ntt_selector *s, enum tgsi_file file, uint64_t needs,
                          uint32_t limit)
{
   struct gir_text what = { s->arena };
   gir_text_printf(&what, "%s registers", tgsi_file_names.names[file]);
   return ntt_fail_limit(s, gir_text_string(&what), needs, limit);
}

/* Declares `count` registers that each have a meaning of their own. */
static bool bind_registers(struct ntt_selector *s, struct tgsi_declaration decl, uint64_t first,
                           uint32_t count)
{
   if (first + count > TGSI_MAX_BINDINGS)
      return fail_too_many(s, decl.file, first + count, TGSI_MAX_BINDINGS);

   decl.first = first;
   decl.last = first + count - 1;
   bool is_fragment = s->code->shader->stage == GIR_STAGE_FRAGMENT;
   bool is_attribute = decl.file == TGSI_FILE_IN && s->code->shader->stage == GIR_STAGE_VERTEX;
   decl.has_interpolation = decl.file == TGSI_FILE_IN && is_fragment;
   decl.has_semantic = (decl.file == TGSI_FILE_IN && !is_attribute) || decl.file == TGSI_FILE_OUT ||
                       decl.file == TGSI_FILE_SV;
   ntt_declare(s->code, decl);
   for (unsigned index = decl.first; index <= decl.last; index++) {
      if (s->bindings[decl.file][index])
         return ntt_fail(s, GALLITE_ERROR_INVALID, "two variables are both in %s[%u]",
                         tgsi_file_names.names[decl.file], index);
      s->bindings[decl.file][index] = s->code->program->declarations.count;
   }
   return true;
}

const struct tgsi_declaration *ntt_binding(const struct ntt_selector *s, enum tgsi_file file,
                                           uint32_t index)
{
   if (index < TGSI_MAX_BINDINGS && s->bindings[file][index])
      return &s->code->program->declarations.items[s->bindings[file][index] - 1];
   ntt_fail(s, GALLITE_ERROR_INVALID, "no variable declares %s[%u]", tgsi_file_names.names[file],
            (unsigned)index);
   return NULL;
}

struct tgsi_operand ntt_built_in(struct ntt_selector *s, struct tgsi_declaration wanted)
{
   uint8_t *known = &s->built_ins[wanted.semantic];
   if (!*known) {
      while (*known < TGSI_MAX_BINDINGS && s->bindings[wanted.file][*known])
         ++*known;
      bind_registers(s, wanted, (*known)++, 1);
   }
   return ntt_register(wanted.file, *known - 1);
}

/* ---- Inputs and outputs ---- */

static enum tgsi_semantic semantic_of(const struct ntt_selector *s,
                                      const struct gir_variable *variable)
{
   bool is_fragment_output =
      s->code->shader->stage == GIR_STAGE_FRAGMENT && variable->mode == GIR_MODE_OUTPUT;
   enum gir_semantic wanted =
      variable->semantic == GIR_SEMANTIC_FRAG_COLOR ? GIR_SEMANTIC_FRAG_DATA : variable->semantic;
   enum tgsi_semantic semantic = 0;
   while (semantic < TGSI_SEMANTIC_COUNT &&
          (is_fragment_output ? tgsi_fragment_output_semantic(semantic)
                              : tgsi_varying_semantic(semantic)) != wanted)
      semantic++;
   return semantic;
}

unsigned ntt_mask_of(const struct gir_shader *shader, const struct gir_variable *variable)
{
   const struct gir_type *type = gir_type(shader, variable->type);
   while (type->kind == GIR_TYPE_ARRAY)
      type = gir_type(shader, type->element);
   if (type->kind != GIR_TYPE_VECTOR || type->length > 4 || tgsi_first_channel(variable->semantic))
      return TGSI_ALL_CHANNELS;
   return gir_mask(type->length) & ~variable->unused_lanes;
}

static void set_property(struct tgsi_program *program, enum tgsi_property property, uint32_t value)
{
   program->properties[property] = value;
   program->properties_given |= 1u << property;
}

/* Only what the shader indexes becomes an array: not every consumer has them. */
static bool declare_varying(struct ntt_selector *s, const struct gir_variable *variable,
                            const bool *indexed)
{
   const struct gir_shader *shader = s->code->shader;
   bool is_input = variable->mode == GIR_MODE_INPUT;
   bool is_attribute = is_input && shader->stage == GIR_STAGE_VERTEX;
   struct tgsi_declaration decl = {
      .file = is_input ? TGSI_FILE_IN : TGSI_FILE_OUT,
      .semantic = is_attribute ? TGSI_SEMANTIC_GENERIC : semantic_of(s, variable),
      .semantic_index = is_attribute ? 0 : variable->semantic_index,
      .location = variable->sampling,
      .mask = is_attribute ? TGSI_ALL_CHANNELS : ntt_mask_of(shader, variable),
      .streams = variable->streams,
      .per_vertex = variable->per_vertex,
      .invariant = variable->invariant,
   };
   if (decl.semantic == TGSI_SEMANTIC_COUNT ||
       variable->semantic_index > TGSI_MAX_INDEX - TGSI_MAX_BINDINGS)
      return ntt_fail(s, GALLITE_ERROR_UNSUPPORTED, "TGSI has no semantic for %s[%u]",
                      tgsi_file_names.names[decl.file], (unsigned)variable->location);
   if (variable->per_vertex && !gir_stage_has_vertices(shader->stage, is_input))
      return ntt_fail(s, GALLITE_ERROR_INVALID, "%s[%u] cannot be per vertex in this stage",
                      tgsi_file_names.names[decl.file], (unsigned)variable->location);
   while (is_input && shader->stage == GIR_STAGE_FRAGMENT &&
          tgsi_interpolations[decl.interpolation] != variable->interpolation)
      decl.interpolation++;
   if (variable->semantic == GIR_SEMANTIC_FRAG_COLOR)
      set_property(s->code->program, TGSI_PROPERTY_FS_COLOR0_WRITES_ALL_CBUFS, 1);

   uint64_t first = variable->location, end = first + gir_type(shader, variable->type)->num_slots;
   if (end > TGSI_MAX_BINDINGS)
      return fail_too_many(s, decl.file, end, TGSI_MAX_BINDINGS);
   for (uint64_t slot = first; slot < end; slot++)
      decl.array_id = indexed[slot] && end - first > 1 ? first + 1 : decl.array_id;
   if (decl.array_id)
      return bind_registers(s, decl, first, end - first);

   for (uint64_t slot = first; slot < end; slot++, decl.semantic_index += !is_attribute) {
      if (!bind_registers(s, decl, slot, 1))
         return false;
   }
   return true;
}

/* But for `load_input`, which neither stores nor indexes. */
static bool is_varying_access(enum gir_intrinsic op)
{
   switch (op) {
   case GIR_INTRINSIC_store_output:
   case GIR_INTRINSIC_load_input_indirect:
   case GIR_INTRINSIC_load_per_vertex_input:
   case GIR_INTRINSIC_load_input_at_centroid:
   case GIR_INTRINSIC_load_input_at_sample:
   case GIR_INTRINSIC_load_input_at_offset: return true;
   default:
      return gir_intrinsic_infos[op].properties & GIR_PINS_OUTPUTS &&
             gir_has_index(op, GIR_INDEX_base);
   }
}

/* Finds `stored`, and the slots from which the shader indexes: inputs, and then outputs. */
static void survey_accesses(struct ntt_selector *s, bool indexed[2][TGSI_MAX_BINDINGS])
{
   gir_for_each_def (def, s->impl) {
      const struct gir_instr *instr = gir_instr(s->impl, def);
      if (instr->type != GIR_INSTR_INTRINSIC || !is_varying_access(instr->op))
         continue;

      struct gir_indices indices = gir_unpack_indices(s->impl, instr);
      bool is_output = gir_intrinsic_infos[instr->op].properties & GIR_PINS_OUTPUTS;
      if (indices.base < TGSI_MAX_BINDINGS) {
         indexed[is_output][indices.base] |= indices.range > 1;
         s->stored[indices.base] |= indices.write_mask;
      }
   }
}

/* ---- Uniforms and resources ---- */

bool ntt_declare_unit(struct ntt_selector *s, uint32_t unit, enum gir_tex_dim dim, unsigned flags)
{
   if (unit < TGSI_MAX_BINDINGS && s->bindings[TGSI_FILE_SAMP][unit])
      return true;

   struct tgsi_declaration view = { .file = TGSI_FILE_SVIEW,
                                    .target = ntt_target(dim, flags),
                                    .texel_type = TGSI_TEXEL_TYPE_FLOAT };
   while (tgsi_texel_flags[view.texel_type] != (flags & GIR_TEX_INTEGER) && view.texel_type)
      view.texel_type--;
   return bind_registers(s, (struct tgsi_declaration){ .file = TGSI_FILE_SAMP }, unit, 1) &&
          bind_registers(s, view, unit, 1);
}

/* The limit on units bounds the walk. */
static bool declare_units(struct ntt_selector *s, const struct gir_type *type, uint32_t *unit)
{
   if (type->kind == GIR_TYPE_SAMPLER)
      return ntt_declare_unit(s, (*unit)++, type->dim, type->tex_flags);

   for (uint32_t i = 0; type->num_samplers && i < type->length; i++) {
      gir_type_id part = type->kind == GIR_TYPE_ARRAY ? type->element : type->members[i].type;
      if (!declare_units(s, gir_type(s->code->shader, part), unit))
         return false;
   }
   return true;
}

static bool declare_range(struct ntt_selector *s, enum tgsi_file file, uint32_t buffer,
                          uint64_t first, uint32_t count)
{
   uint32_t *sizes = file == TGSI_FILE_CONST ? s->buffer_sizes : s->counter_sizes;
   if (buffer >= TGSI_MAX_BINDINGS)
      return ntt_fail_limit(s, "buffers", buffer + 1ull, TGSI_MAX_BINDINGS);
   if (first + count > NTT_MAX_REGISTERS)
      return fail_too_many(s, file, first + count, NTT_MAX_REGISTERS);

   if (count) {
      ntt_declare(s->code,
                  (struct tgsi_declaration){
                     .file = file, .buffer = buffer, .first = first, .last = first + count - 1 });
      sizes[buffer] = GIR_MAX(sizes[buffer], first + count);
   }
   return true;
}

static bool declare_resource(struct ntt_selector *s, const struct gir_variable *variable)
{
   const struct gir_type *type = gir_type(s->code->shader, variable->type);
   switch (variable->mode) {
   case GIR_MODE_UNIFORM: return declare_units(s, type, &(uint32_t){ variable->texture_unit });
   case GIR_MODE_UBO:
      return !variable->binding ||
             declare_range(s, TGSI_FILE_CONST, variable->binding, 0, type->num_slots);
   case GIR_MODE_COUNTER:
      return declare_range(s, TGSI_FILE_HWATOMIC, variable->binding, variable->location,
                           type->num_slots);
   case GIR_MODE_SSBO:
      return bind_registers(s, (struct tgsi_declaration){ .file = TGSI_FILE_BUFFER },
                            variable->binding, 1);
   case GIR_MODE_SHARED:
      return s->bindings[TGSI_FILE_MEMORY][0] ||
             bind_registers(
                s,
                (struct tgsi_declaration){ .file = TGSI_FILE_MEMORY, .memory = TGSI_MEMORY_SHARED },
                0, 1);
   case GIR_MODE_IMAGE: {
      struct tgsi_declaration decl = {
         .file = TGSI_FILE_IMAGE,
         .target = ntt_target(type->dim, type->tex_flags),
         .format = variable->format,
         .writable = !(variable->access & GIR_ACCESS_NON_WRITABLE),
      };
      return bind_registers(s, decl, variable->binding, 1);
   }
   default: return true;
   }
}

static void set_properties(const struct gir_shader *shader, struct tgsi_program *program)
{
#define GIVEN(name) (1u << TGSI_PROPERTY_##name)
   /* These have no default, so even 0 is said. */
   static const uint32_t required[GIR_STAGE_COUNT] = {
      [GIR_STAGE_GEOMETRY] =
         GIVEN(GS_INPUT_PRIMITIVE) | GIVEN(GS_OUTPUT_PRIMITIVE) | GIVEN(GS_MAX_OUTPUT_VERTICES),
      [GIR_STAGE_TESS_EVAL] = GIVEN(TES_PRIM_MODE) | GIVEN(TES_SPACING) |
                              GIVEN(TES_VERTEX_ORDER_CW) | GIVEN(TES_POINT_MODE),
   };
   /* Both tessellation stages know all of these, and TGSI gives each to one. */
   static const uint32_t foreign[GIR_STAGE_COUNT] = {
      [GIR_STAGE_TESS_CTRL] = GIVEN(TES_PRIM_MODE) | GIVEN(TES_SPACING) |
                              GIVEN(TES_VERTEX_ORDER_CW) | GIVEN(TES_POINT_MODE),
      [GIR_STAGE_TESS_EVAL] = GIVEN(TCS_VERTICES_OUT),
   };
#undef GIVEN
   for (unsigned property = 0; property < TGSI_PROPERTY_COUNT; property++) {
      enum gir_info info = tgsi_property_info(property);
      if (info != GIR_INFO_COUNT && !(foreign[shader->stage] >> property & 1) &&
          (shader->info[info] || required[shader->stage] >> property & 1))
         set_property(program, property, shader->info[info]);
   }
}

bool ntt_declare_interface(struct ntt_selector *s)
{
   const struct gir_shader *shader = ntt_join_varyings(s->code->shader);
   bool indexed[2][TGSI_MAX_BINDINGS] = { 0 };
   survey_accesses(s, indexed);
   set_properties(shader, s->code->program);

   for (uint32_t i = 0; i < shader->variables.count; i++) {
      const struct gir_variable *variable = &shader->variables.items[i];
      bool is_varying = variable->mode == GIR_MODE_INPUT || variable->mode == GIR_MODE_OUTPUT;
      if (!(is_varying ? declare_varying(s, variable, indexed[variable->mode == GIR_MODE_OUTPUT])
                       : declare_resource(s, variable)))
         return false;
   }
   return declare_range(s, TGSI_FILE_CONST, 0, 0, gir_count_slots(shader, GIR_MODE_UNIFORM));
}
