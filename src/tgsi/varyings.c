/* Reads inputs and system values, and reads and writes outputs: per vertex or not, indexed or not.
 */
#include "tgsi/translator.h"

/* ---- System values ---- */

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

/* A scalar fills every channel. What TGSI leaves open of a short vector repeats its last lane. */
static struct gir_src load_system_value(struct tgsi_translator *t,
                                        const struct tgsi_declaration *decl)
{
   struct gir_builder *b = &t->b;
   enum gir_intrinsic op = tgsi_system_value(decl->semantic);
   if (op == GIR_INTRINSIC_load_frag_coord)
      return load_position(t);
   if (op == GIR_INTRINSIC_load_front_face)
      return load_face(b, decl->file);

   char shape = gir_intrinsic_infos[op].result;
   unsigned last = shape == GIR_SHAPE_BOOL ? 0 : gir_shape_words(shape) - 1;
   struct gir_src value =
      gir_build_intrinsic(b, op, last + 1, shape == GIR_SHAPE_BOOL ? 1 : 32, NULL, NULL);
   if (op == GIR_INTRINSIC_load_point_coord)
      return pad_to_vec4(b, value);
   return gir_swizzle(value, GIR_SWIZZLE(0, GIR_MIN(1, last), GIR_MIN(2, last), last), 4);
}

/* ---- Slots ---- */

static const struct tgsi_declaration *declaration_of(const struct tgsi_translator *t,
                                                     const struct tgsi_operand *operand)
{
   return t->bindings[operand->file][operand->index];
}

/* Mesa declares an array's registers one by one, and then names no ARRAY. So an index stays within
 * the declared ARRAY if there is one, and otherwise among neighbours of the same semantic. */
static bool in_same_array(const struct tgsi_declaration *decl, const struct tgsi_declaration *other)
{
   return other == decl ||
          (other && !decl->array_id && !other->array_id && other->semantic == decl->semantic);
}

/* Sets `base` and `range`, and returns the offset. */
static struct gir_src locate(struct tgsi_translator *t, const struct tgsi_operand *operand,
                             struct gir_indices *indices)
{
   const struct tgsi_declaration **decls = t->bindings[operand->file],
                                 *decl = decls[operand->index];
   uint32_t first = operand->index, end = first + 1;
   if (tgsi_is_indirect(operand)) {
      while (first && in_same_array(decl, decls[first - 1]))
         first--;
      while (end < t->program->file_sizes[operand->file] && in_same_array(decl, decls[end]))
         end++;
   }
   indices->base = first;
   indices->range = end - first;
   return tgsi_read_address(t, operand, operand->index - (int32_t)first);
}

/* GIR_NO_SRC if the register is not one of a vertex. A geometry shader's PRIM_ID only looks so. */
static struct gir_src read_vertex(struct tgsi_translator *t, const struct tgsi_operand *operand)
{
   const struct tgsi_declaration *decl = declaration_of(t, operand);
   const char *file = tgsi_file_names.names[operand->file];
   if (decl->semantic == TGSI_SEMANTIC_PRIM_ID || (!decl->per_vertex && !operand->has_dimension))
      return GIR_NO_SRC;
   if (!decl->per_vertex)
      return tgsi_fail(t, GALLITE_ERROR_INVALID, "%s[%d] has no vertices", file,
                       (int)operand->index);
   if (operand->has_dimension)
      return tgsi_read_dimension(t, operand, operand->dimension);

   /* Mesa leaves the vertex out when it copies a control shader's CLIPVERTEX. */
   if (operand->file == TGSI_FILE_OUT)
      return gir_build_intrinsic(&t->b, GIR_INTRINSIC_load_invocation_id, 1, 32, NULL, NULL);
   return tgsi_fail(t, GALLITE_ERROR_INVALID, "%s[%d] needs a vertex", file, (int)operand->index);
}

static struct gir_src load_slot(struct tgsi_translator *t, const struct tgsi_operand *source)
{
   bool is_input = source->file == TGSI_FILE_IN;
   struct gir_src vertex = read_vertex(t, source);
   if (is_input && !vertex.num_components && !tgsi_is_indirect(source))
      return gir_load_input(&t->b, source->index);

   struct gir_indices indices = { 0 };
   struct gir_src offset = locate(t, source, &indices);
   if (!vertex.num_components)
      return gir_build_intrinsic(
         &t->b, is_input ? GIR_INTRINSIC_load_input_indirect : GIR_INTRINSIC_load_output, 4, 32,
         &offset, &indices);
   return gir_build_intrinsic(
      &t->b, is_input ? GIR_INTRINSIC_load_per_vertex_input : GIR_INTRINSIC_load_per_vertex_output,
      4, 32, (struct gir_src[]){ vertex, offset }, &indices);
}

struct gir_src tgsi_load_varying(struct tgsi_translator *t, const struct tgsi_operand *source)
{
   const struct tgsi_declaration *decl = declaration_of(t, source);
   if (source->file == TGSI_FILE_OUT) {
      struct gir_src slot = load_slot(t, source);
      return tgsi_first_channel(tgsi_semantic_of(t->program, decl)) ? gir_splat(slot, 4) : slot;
   }
   if (!tgsi_is_system_value(t->program, decl))
      return load_slot(t, source);

   if (tgsi_is_indirect(source) || source->has_dimension)
      tgsi_fail(t, GALLITE_ERROR_INVALID, "%s cannot be indexed",
                tgsi_semantic_names.names[decl->semantic]);
   return load_system_value(t, decl);
}

void tgsi_store_output(struct tgsi_translator *t, const struct tgsi_operand *dst,
                       struct gir_src value)
{
   struct gir_indices indices = { .base = dst->index, .write_mask = dst->channels };
   unsigned moved = tgsi_first_channel(tgsi_semantic_of(t->program, declaration_of(t, dst)));
   if (moved) {
      indices.write_mask = dst->channels >> moved & 1;
      value = gir_channel(value, moved);
   }
   if (!indices.write_mask)
      return;

   /* Mesa moves a whole register to a colour, whatever the shader gave it. */
   const struct tgsi_declaration *declared = declaration_of(t, dst);
   bool is_color =
      declared->semantic == TGSI_SEMANTIC_COLOR || declared->semantic == TGSI_SEMANTIC_BCOLOR;
   if (!moved && !is_color && dst->channels & ~declared->mask)
      tgsi_widen_varying(t, dst, dst->channels);
   value = gir_trim(value, gir_bit_width(indices.write_mask));
   struct gir_src vertex = read_vertex(t, dst);
   if (vertex.num_components) {
      struct gir_src srcs[] = { value, vertex, locate(t, dst, &indices) };
      gir_build_intrinsic(&t->b, GIR_INTRINSIC_store_per_vertex_output, 0, 0, srcs, &indices);
   } else if (tgsi_is_indirect(dst)) {
      struct gir_src srcs[] = { value, locate(t, dst, &indices) };
      gir_build_intrinsic(&t->b, GIR_INTRINSIC_store_output_indirect, 0, 0, srcs, &indices);
   } else {
      gir_build_intrinsic(&t->b, GIR_INTRINSIC_store_output, 0, 0, &value, &indices);
   }
}

void tgsi_store_final_outputs(struct tgsi_translator *t)
{
   for (uint32_t index = 0; !t->outputs_stay && index < t->program->file_sizes[TGSI_FILE_OUT];
        index++) {
      const struct tgsi_declaration *decl = t->bindings[TGSI_FILE_OUT][index];
      if (!decl)
         continue;

      unsigned moved = tgsi_first_channel(tgsi_semantic_of(t->program, decl));
      unsigned channels =
         tgsi_output_channels(t, index) & (moved ? 1u << moved : TGSI_ALL_CHANNELS);
      if (!channels)
         continue;

      struct tgsi_operand output = { (int32_t)index, GIR_IDENTITY, TGSI_FILE_OUT };
      struct gir_src value = gir_spread(tgsi_read_source(t, &output, channels, GIR_FLOAT), channels,
                                        gir_bit_width(channels));
      output.channels = channels;
      tgsi_store_output(t, &output, value);
   }
}

struct gir_src tgsi_translate_interpolation(struct tgsi_translator *t,
                                            const struct tgsi_instruction *instr)
{
   const struct tgsi_operand *sources = tgsi_sources(t->program, instr);
   const struct tgsi_declaration *decl = declaration_of(t, sources);
   bool fetches = instr->opcode == TGSI_OP_FBFETCH;
   if (sources->has_dimension ||
       (fetches ? decl->semantic != TGSI_SEMANTIC_COLOR || tgsi_is_indirect(sources)
                : tgsi_is_system_value(t->program, decl)))
      return tgsi_fail(t, GALLITE_ERROR_UNSUPPORTED, "%s is not supported on this %s",
                       tgsi_opcode_names.names[instr->opcode],
                       tgsi_semantic_names.names[decl->semantic]);

   enum gir_intrinsic op =
      fetches ? GIR_INTRINSIC_load_framebuffer : GIR_INTRINSIC_load_input_at_centroid;
   struct gir_src srcs[2];
   unsigned count = 0;
   if (instr->opcode == TGSI_OP_INTERP_SAMPLE) {
      op = GIR_INTRINSIC_load_input_at_sample;
      srcs[count++] = tgsi_read_source(t, &sources[1], 0x1, GIR_INT);
   } else if (instr->opcode == TGSI_OP_INTERP_OFFSET) {
      op = GIR_INTRINSIC_load_input_at_offset;
      srcs[count++] = tgsi_read_source(t, &sources[1], 0x3, GIR_FLOAT);
   }

   struct gir_indices indices = { 0 };
   srcs[count] = locate(t, sources, &indices);
   struct gir_src whole = gir_build_intrinsic(&t->b, op, 4, 32, srcs, &indices);
   return tgsi_view_as_source(t, whole, sources, tgsi_operands(t->program, instr)->channels);
}
