/* A shader's interface: declarations become placed variables, whose location is the register's
 * number. What the rasteriser supplies has no variable, and is read by an intrinsic. */
#include "tgsi/translator.h"

static bool refuse(const struct tgsi_translator *t, const struct tgsi_declaration *decl,
                   const struct tgsi_vocabulary *vocabulary, unsigned number)
{
   return gir_fail(t->b.shader->diag, tgsi_place(t->program, decl->position),
                   GALLITE_ERROR_UNSUPPORTED, "the %s %s is not supported for %s in a %s shader",
                   vocabulary->what, vocabulary->names[number], tgsi_file_names.names[decl->file],
                   tgsi_stage_names.names[t->program->stage]);
}

/* The intrinsic that reads an IN or SV register. */
static enum gir_intrinsic loader_of(const struct tgsi_translator *t,
                                    const struct tgsi_declaration *decl)
{
   bool fragment = t->program->stage == TGSI_STAGE_FRAG;
   if (fragment && decl->semantic == TGSI_SEMANTIC_POSITION)
      return GIR_INTRINSIC_load_frag_coord;
   if (fragment && decl->semantic == TGSI_SEMANTIC_FACE)
      return GIR_INTRINSIC_load_front_face;
   if (fragment && decl->semantic == TGSI_SEMANTIC_PCOORD)
      return GIR_INTRINSIC_load_point_coord;
   if (!fragment && decl->semantic == TGSI_SEMANTIC_VERTEXID)
      return GIR_INTRINSIC_load_vertex_id;
   if (!fragment && decl->semantic == TGSI_SEMANTIC_INSTANCEID)
      return GIR_INTRINSIC_load_instance_id;
   return GIR_INTRINSIC_load_input;
}

/* These two return GIR_SEMANTIC_COUNT for what the IR lacks. */
static enum gir_semantic varying_semantic(enum tgsi_semantic semantic)
{
   switch (semantic) {
   case TGSI_SEMANTIC_GENERIC: return GIR_SEMANTIC_GENERIC;
   case TGSI_SEMANTIC_POSITION: return GIR_SEMANTIC_POSITION;
   case TGSI_SEMANTIC_COLOR: return GIR_SEMANTIC_COLOR;
   case TGSI_SEMANTIC_BCOLOR: return GIR_SEMANTIC_BACK_COLOR;
   case TGSI_SEMANTIC_FOG: return GIR_SEMANTIC_FOG;
   case TGSI_SEMANTIC_TEXCOORD: return GIR_SEMANTIC_TEXCOORD;
   case TGSI_SEMANTIC_PSIZE: return GIR_SEMANTIC_POINT_SIZE;
   case TGSI_SEMANTIC_CLIPVERTEX: return GIR_SEMANTIC_CLIP_VERTEX;
   case TGSI_SEMANTIC_CLIPDIST: return GIR_SEMANTIC_CLIP_DISTANCE;
   case TGSI_SEMANTIC_EDGEFLAG: return GIR_SEMANTIC_EDGE_FLAG;
   default: return GIR_SEMANTIC_COUNT;
   }
}

static enum gir_semantic semantic_of(const struct tgsi_program *program,
                                     const struct tgsi_declaration *decl)
{
   if (program->stage != TGSI_STAGE_FRAG || decl->file != TGSI_FILE_OUT)
      return varying_semantic(decl->semantic);
   if (decl->semantic != TGSI_SEMANTIC_COLOR)
      return decl->semantic == TGSI_SEMANTIC_POSITION ? GIR_SEMANTIC_FRAG_DEPTH
                                                      : GIR_SEMANTIC_COUNT;
   return program->properties[TGSI_PROPERTY_FS_COLOR0_WRITES_ALL_CBUFS] && !decl->semantic_index
             ? GIR_SEMANTIC_FRAG_COLOR
             : GIR_SEMANTIC_FRAG_DATA;
}

static bool declare_varyings(struct tgsi_translator *t, const struct tgsi_declaration *decl)
{
   static const uint8_t interpolations[TGSI_INTERPOLATION_COUNT] = {
      [TGSI_INTERPOLATION_CONSTANT] = GIR_INTERP_FLAT,
      [TGSI_INTERPOLATION_LINEAR] = GIR_INTERP_LINEAR,
      [TGSI_INTERPOLATION_PERSPECTIVE] = GIR_INTERP_PERSPECTIVE,
      [TGSI_INTERPOLATION_COLOR] = GIR_INTERP_COLOR,
   };
   bool is_input = decl->file == TGSI_FILE_IN, fragment = t->program->stage == TGSI_STAGE_FRAG;
   enum gir_semantic semantic = semantic_of(t->program, decl);
   if (semantic == GIR_SEMANTIC_COUNT)
      return refuse(t, decl, &tgsi_semantic_names, decl->semantic);
   if (decl->location == TGSI_LOCATION_SAMPLE)
      return refuse(t, decl, &tgsi_location_names, decl->location);

   unsigned width = semantic == GIR_SEMANTIC_FRAG_DEPTH ? 1 : gir_bit_width(decl->mask);
   struct gir_variable variable = {
      .type = gir_vector_type(t->b.shader, GIR_FLOAT, 32, width),
      .mode = is_input ? GIR_MODE_INPUT : GIR_MODE_OUTPUT,
      .semantic = semantic,
      .semantic_index = is_input && !fragment ? decl->first : decl->semantic_index,
      .interpolation =
         is_input && fragment ? interpolations[decl->interpolation] : GIR_INTERP_PERSPECTIVE,
      .invariant = decl->invariant,
   };
   for (variable.location = decl->first; variable.location <= decl->last; variable.location++) {
      gir_add_variable(t->b.shader, variable);
      variable.semantic_index++;
   }
   return true;
}

/* A unit without a view counts as 2D. */
static bool declare_samplers(struct tgsi_translator *t, const struct tgsi_declaration *decl)
{
   struct gir_shader *shader = t->b.shader;
   for (uint32_t unit = decl->first; unit <= decl->last; unit++) {
      struct gir_type type = { GIR_TYPE_SAMPLER, .dim = GIR_DIM_2D };
      const struct tgsi_declaration *view =
         unit < t->program->file_sizes[TGSI_FILE_SVIEW] ? t->bindings[TGSI_FILE_SVIEW][unit] : NULL;
      if (view && !tgsi_describe_target(view->target, &type.dim, &type.tex_flags))
         return refuse(t, view, &tgsi_target_names, view->target);
      if (view &&
          (view->texel_type == TGSI_TEXEL_TYPE_SINT || view->texel_type == TGSI_TEXEL_TYPE_UINT))
         return refuse(t, view, &tgsi_texel_type_names, view->texel_type);

      gir_add_variable(shader, (struct gir_variable){ .type = gir_add_type(shader, type),
                                                      .mode = GIR_MODE_UNIFORM,
                                                      .texture_unit = unit });
   }
   return true;
}

static uint32_t add_array(struct gir_shader *shader, enum gir_mode mode, uint32_t length)
{
   gir_type_id type = gir_array_type(shader, gir_vector_type(shader, GIR_FLOAT, 32, 4), length);
   return gir_add_variable(shader, (struct gir_variable){ .type = type, .mode = mode });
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
      add_array(shader, GIR_MODE_FUNCTION_TEMP, decl->last - decl->first + 1);
   return true;
}

static bool declare(struct tgsi_translator *t, const struct tgsi_declaration *decl)
{
   switch (decl->file) {
   case TGSI_FILE_IN:
      return loader_of(t, decl) != GIR_INTRINSIC_load_input || declare_varyings(t, decl);
   case TGSI_FILE_SV:
      return loader_of(t, decl) != GIR_INTRINSIC_load_input ||
             refuse(t, decl, &tgsi_semantic_names, decl->semantic);
   case TGSI_FILE_OUT: return declare_varyings(t, decl);
   case TGSI_FILE_SAMP: return declare_samplers(t, decl);
   case TGSI_FILE_TEMP: return declare_temporaries(t, decl);
   default: return true;
   }
}

bool tgsi_declare_interface(struct tgsi_translator *t)
{
   static const uint8_t bound[] = { TGSI_FILE_IN, TGSI_FILE_OUT, TGSI_FILE_SV, TGSI_FILE_SVIEW };
   const struct tgsi_program *program = t->program;
   const struct tgsi_declaration *decls = program->declarations.items;
   struct gir_shader *shader = t->b.shader;

   for (unsigned i = 0; i < GIR_COUNT_OF(bound); i++)
      t->bindings[bound[i]] =
         GIR_NEW(shader->arena, const struct tgsi_declaration *, program->file_sizes[bound[i]]);
   for (uint32_t i = 0; i < program->declarations.count; i++) {
      for (uint32_t reg = decls[i].first; t->bindings[decls[i].file] && reg <= decls[i].last; reg++)
         t->bindings[decls[i].file][reg] = &decls[i];
   }

   GIR_RESERVE(shader->arena, shader->variables, program->declarations.count);
   for (uint32_t i = 0; i < program->declarations.count; i++) {
      if (!declare(t, &decls[i]))
         return false;
   }

   /* An indirect read may reach any constant, so they are one array. */
   if (program->file_sizes[TGSI_FILE_CONST])
      add_array(shader, GIR_MODE_UNIFORM, program->file_sizes[TGSI_FILE_CONST]);
   return true;
}

/* Completes a value as (x, 0, 0, 1) or (x, y, 0, 1). */
static struct gir_src pad_to_vec4(struct gir_builder *b, struct gir_src value)
{
   struct gir_src lanes[4];
   for (unsigned i = 0; i < 4; i++)
      lanes[i] =
         i < value.num_components ? gir_channel(value, i) : gir_imm_float(b, i == 3 ? 1 : 0);
   return gir_vec(b, lanes, 4);
}

static struct gir_src load_face(struct gir_builder *b, enum tgsi_file file)
{
   struct gir_src front = gir_build_intrinsic(b, GIR_INTRINSIC_load_front_face, 1, 1, NULL, NULL);
   if (file == TGSI_FILE_SV)
      return gir_splat(front, 4);

   struct gir_src one = gir_imm_float(b, 1);
   return pad_to_vec4(b, GIR_ALU(b, bcsel, front, one, gir_imm_float(b, -1)));
}

static struct gir_src load_position(struct tgsi_translator *t)
{
   struct gir_builder *b = &t->b;
   struct gir_src position =
      gir_build_intrinsic(b, GIR_INTRINSIC_load_frag_coord, 4, 32, NULL, NULL);
   if (t->program->properties[TGSI_PROPERTY_FS_COORD_PIXEL_CENTER] != TGSI_CENTER_INTEGER)
      return position;

   struct gir_src corner = GIR_ALU(b, fadd, gir_trim(position, 2), gir_imm_float(b, -0.5f));
   struct gir_src lanes[] = { gir_channel(corner, 0), gir_channel(corner, 1),
                              gir_channel(position, 2), gir_channel(position, 3) };
   return gir_vec(b, lanes, 4);
}

struct gir_src tgsi_load_input(struct tgsi_translator *t, enum tgsi_file file, uint32_t index)
{
   struct gir_builder *b = &t->b;
   enum gir_intrinsic loader = loader_of(t, t->bindings[file][index]);
   switch (loader) {
   case GIR_INTRINSIC_load_input:
      return gir_build_intrinsic(b, loader, 4, 32, NULL, &(struct gir_indices){ .base = index });
   case GIR_INTRINSIC_load_frag_coord: return load_position(t);
   case GIR_INTRINSIC_load_front_face: return load_face(b, file);
   case GIR_INTRINSIC_load_point_coord:
      return pad_to_vec4(b, gir_build_intrinsic(b, loader, 2, 32, NULL, NULL));
   default: return gir_splat(gir_build_intrinsic(b, loader, 1, 32, NULL, NULL), 4);
   }
}

void tgsi_store_outputs(struct tgsi_translator *t)
{
   enum { DEPTH_CHANNEL = 2 };
   for (uint32_t index = 0; index < t->program->file_sizes[TGSI_FILE_OUT]; index++) {
      const struct tgsi_declaration *decl = t->bindings[TGSI_FILE_OUT][index];
      if (!decl)
         continue;

      bool is_depth = semantic_of(t->program, decl) == GIR_SEMANTIC_FRAG_DEPTH;
      unsigned channels =
         tgsi_output_channels(t, index) & (is_depth ? 1 << DEPTH_CHANNEL : decl->mask);
      if (!channels)
         continue;

      struct tgsi_operand output = { (int32_t)index, GIR_IDENTITY, TGSI_FILE_OUT };
      struct gir_indices indices = { .base = index, .write_mask = is_depth ? 0x1 : channels };
      struct gir_src value = gir_spread(tgsi_read_source(t, &output, channels, GIR_FLOAT),
                                        indices.write_mask, gir_bit_width(indices.write_mask));
      gir_build_intrinsic(&t->b, GIR_INTRINSIC_store_output, 0, 0, &value, &indices);
   }
}
