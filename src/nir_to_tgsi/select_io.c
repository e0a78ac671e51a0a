/* Selects the intrinsics that name inputs, outputs, constants and system values. A direct load is
 * no instruction: its readers name the register. */
#include "nir_to_tgsi/selector.h"
#include "tgsi/mapping.h"

static struct gir_src last_src(const struct ntt_selector *s)
{
   return ntt_src(s, ntt_instr(s)->num_srcs - 1);
}

static bool has_offset(const struct ntt_selector *s)
{
   return gir_has_index(ntt_instr(s)->op, GIR_INDEX_range);
}

static void set_vertex(struct ntt_selector *s, struct tgsi_operand *operand, struct gir_src vertex)
{
   int32_t index = 0;
   uint32_t end = gir_is_const(s->impl, vertex) ? TGSI_MAX_BINDINGS : 0;
   operand->dimension_address = ntt_address(s, NTT_ADDR_DIMENSION, vertex, &index, end);
   operand->dimension = (int16_t)index;
   operand->has_dimension = true;
}

/* `vertex` may be GIR_NO_SRC. Returns NULL after an error. */
static const struct tgsi_declaration *find_varying(struct ntt_selector *s, enum tgsi_file file,
                                                   struct gir_src vertex,
                                                   struct tgsi_operand *operand)
{
   uint32_t base = ntt_index(s, GIR_INDEX_base);
   const struct tgsi_declaration *decl = ntt_binding(s, file, base);
   if (!decl)
      return NULL;

   *operand = ntt_register(file, base);
   if (has_offset(s)) {
      operand->address = ntt_address(s, NTT_ADDR_REGISTER, last_src(s), &operand->index, 0);
      bool stays_within = ntt_index(s, GIR_INDEX_range) <= decl->last - base + 1;
      operand->array_id = tgsi_is_indirect(operand) && stays_within ? decl->array_id : 0;
   }

   /* A value of the whole primitive may be declared for each vertex. */
   if (vertex.num_components)
      set_vertex(s, operand, vertex);
   operand->has_dimension = decl->per_vertex;
   return decl;
}

static unsigned first_channel(const struct ntt_selector *s, const struct tgsi_declaration *decl)
{
   bool is_fragment_output =
      s->code->shader->stage == GIR_STAGE_FRAGMENT && decl->file == TGSI_FILE_OUT;
   return is_fragment_output ? tgsi_first_channel(tgsi_fragment_output_semantic(decl->semantic))
                             : 0;
}

static bool holds_integers(const struct tgsi_declaration *decl)
{
   switch (decl->semantic) {
   case TGSI_SEMANTIC_PRIM_ID:
   case TGSI_SEMANTIC_LAYER:
   case TGSI_SEMANTIC_VIEWPORT_INDEX:
   case TGSI_SEMANTIC_SAMPLEMASK:
   case TGSI_SEMANTIC_STENCIL: return true;
   default: return false;
   }
}

static bool load_varying(struct ntt_selector *s, enum tgsi_file file, struct gir_src vertex)
{
   struct tgsi_operand source;
   const struct tgsi_declaration *decl = find_varying(s, file, vertex, &source);
   if (!decl)
      return false;

   source.channels = GIR_IDENTITY >> 4 * first_channel(s, decl);

   /* virglrenderer has these as scalars, and only this form of operand makes a vector of one. */
   if (s->code->options->virgl && s->code->shader->stage == GIR_STAGE_FRAGMENT &&
       (decl->semantic == TGSI_SEMANTIC_LAYER || decl->semantic == TGSI_SEMANTIC_VIEWPORT_INDEX))
      source = ntt_compute(s, TGSI_OP_IMAX, NTT_FIXED, TGSI_ALL_CHANNELS,
                           (const struct tgsi_operand[]){ source, source });
   ntt_define_as(s, source);
   return true;
}

/* virglrenderer casts what is written to these, as if it were always a whole vector. */
static bool needs_whole_write(const struct ntt_selector *s, const struct tgsi_declaration *decl)
{
   bool is_color = decl->semantic == TGSI_SEMANTIC_COLOR || decl->semantic == TGSI_SEMANTIC_BCOLOR;
   return s->code->options->virgl &&
          (decl->semantic == TGSI_SEMANTIC_CLIPDIST || decl->semantic == TGSI_SEMANTIC_CLIPVERTEX ||
           (is_color && s->code->shader->stage != GIR_STAGE_FRAGMENT));
}

static bool store_output(struct ntt_selector *s, struct gir_src vertex)
{
   struct tgsi_operand output;
   const struct tgsi_declaration *decl = find_varying(s, TGSI_FILE_OUT, vertex, &output);
   if (!decl)
      return false;

   struct ntt_word value[4], words[4] = { 0 };
   unsigned first = first_channel(s, decl);
   ntt_read_words(s, ntt_src(s, 0), value);
   unsigned lanes = ntt_index(s, GIR_INDEX_write_mask) & TGSI_ALL_CHANNELS >> first;
   gir_for_each_bit (lane, lanes)
      words[first + lane] = value[lane];

   /* A whole write must keep what other stores have put there. */
   bool whole = needs_whole_write(s, decl);
   gir_for_each_bit (channel, whole ? s->stored[output.index] & ~lanes : 0)
      words[channel] = ntt_channel_word(output, channel);

   if (lanes && (whole || (s->code->options->virgl && holds_integers(decl)))) {
      struct tgsi_operand operands[] = {
         ntt_masked(output, whole ? TGSI_ALL_CHANNELS : lanes << first), ntt_copy(s, words)
      };
      ntt_emit(s, TGSI_OP_MOV, NTT_FIXED, operands);
   } else {
      ntt_write(s, output, words);
   }
   return true;
}

static bool interpolate(struct ntt_selector *s, enum tgsi_opcode opcode, enum tgsi_file file)
{
   struct tgsi_operand sources[2];
   if (!find_varying(s, file, GIR_NO_SRC, sources))
      return false;
   if (tgsi_opcode_infos[opcode].num_srcs > 1)
      sources[1] = ntt_read(s, ntt_src(s, 0));

   /* virglrenderer ignores which channels are written, and takes them from x on. */
   unsigned mask = ntt_live_lanes(s);
   mask = s->code->options->virgl ? gir_mask(gir_bit_width(mask)) : mask;
   sources[0].channels = ntt_fill_swizzle(GIR_IDENTITY, mask);
   ntt_define_as(s, ntt_compute(s, opcode, NTT_FIXED, mask, sources));
   return true;
}

/* `slot` is added to `index`, and may be GIR_NO_SRC. */
static bool load_constant(struct ntt_selector *s, struct tgsi_operand source, uint32_t index,
                          struct gir_src slot)
{
   uint32_t size = s->buffer_sizes[source.dimension];
   if (index >= size)
      return ntt_fail(s, GALLITE_ERROR_INVALID, "no variable declares CONST[%u]", (unsigned)index);

   source.index = (int32_t)index;
   if (slot.num_components)
      source.address = ntt_address(s, NTT_ADDR_REGISTER, slot, &source.index, size);
   ntt_define_as(s, source);
   return true;
}

static bool load_ubo_slot(struct ntt_selector *s)
{
   struct tgsi_operand source;
   return ntt_constant_buffer(s, &source) && load_constant(s, source, 0, ntt_src(s, 0));
}

bool ntt_constant_buffer(struct ntt_selector *s, struct tgsi_operand *operand)
{
   uint32_t buffer = ntt_index(s, GIR_INDEX_base);
   if (buffer >= TGSI_MAX_BINDINGS || !s->buffer_sizes[buffer])
      return ntt_fail(s, GALLITE_ERROR_INVALID, "no variable declares uniform buffer %u",
                      (unsigned)buffer);

   *operand = ntt_register(TGSI_FILE_CONST, 0);
   operand->dimension = (int16_t)buffer;
   operand->dimension_address = ntt_address(s, NTT_ADDR_DIMENSION, last_src(s), &operand->index, 0);
   operand->has_dimension = buffer || operand->dimension_address.file;
   return true;
}

bool ntt_select_io(struct ntt_selector *s)
{
   switch (ntt_instr(s)->op) {
   case GIR_INTRINSIC_load_input:
   case GIR_INTRINSIC_load_input_indirect: return load_varying(s, TGSI_FILE_IN, GIR_NO_SRC);
   case GIR_INTRINSIC_load_per_vertex_input: return load_varying(s, TGSI_FILE_IN, ntt_src(s, 0));
   case GIR_INTRINSIC_load_output: return load_varying(s, TGSI_FILE_OUT, GIR_NO_SRC);
   case GIR_INTRINSIC_load_per_vertex_output: return load_varying(s, TGSI_FILE_OUT, ntt_src(s, 0));
   case GIR_INTRINSIC_store_output:
   case GIR_INTRINSIC_store_output_indirect: return store_output(s, GIR_NO_SRC);
   case GIR_INTRINSIC_store_per_vertex_output: return store_output(s, ntt_src(s, 1));
   case GIR_INTRINSIC_load_input_at_centroid:
      return interpolate(s, TGSI_OP_INTERP_CENTROID, TGSI_FILE_IN);
   case GIR_INTRINSIC_load_input_at_sample:
      return interpolate(s, TGSI_OP_INTERP_SAMPLE, TGSI_FILE_IN);
   case GIR_INTRINSIC_load_input_at_offset:
      return interpolate(s, TGSI_OP_INTERP_OFFSET, TGSI_FILE_IN);
   case GIR_INTRINSIC_load_framebuffer: return interpolate(s, TGSI_OP_FBFETCH, TGSI_FILE_OUT);
   case GIR_INTRINSIC_load_ubo_vec4: return load_ubo_slot(s);
   case GIR_INTRINSIC_load_uniform:
   case GIR_INTRINSIC_load_uniform_indirect:
      return load_constant(s, ntt_register(TGSI_FILE_CONST, 0), ntt_index(s, GIR_INDEX_base),
                           has_offset(s) ? last_src(s) : GIR_NO_SRC);
   default:
      return ntt_fail(s, GALLITE_ERROR_UNSUPPORTED, "TGSI has no %s",
                      gir_intrinsic_infos[ntt_instr(s)->op].name);
   }
}

/* What the rasteriser gives is an input, which every consumer knows. */
static struct tgsi_declaration declaration_of(const struct ntt_selector *s,
                                              enum tgsi_semantic semantic)
{
   struct tgsi_declaration decl = { .file = TGSI_FILE_IN, .semantic = semantic };
   switch (s->code->shader->stage == GIR_STAGE_FRAGMENT ? semantic : TGSI_SEMANTIC_COUNT) {
   case TGSI_SEMANTIC_POSITION: decl.interpolation = TGSI_INTERPOLATION_LINEAR; break;
   case TGSI_SEMANTIC_PCOORD:
      decl.interpolation = TGSI_INTERPOLATION_PERSPECTIVE;
      decl.mask = 0x3;
      break;
   case TGSI_SEMANTIC_FACE:
   case TGSI_SEMANTIC_PRIM_ID: decl.mask = 0x1; break;
   default: decl.file = TGSI_FILE_SV; break;
   }
   return decl;
}

bool ntt_select_system_value(struct ntt_selector *s, enum tgsi_semantic semantic)
{
   struct tgsi_operand source = ntt_built_in(s, declaration_of(s, semantic));
   if (source.file == TGSI_FILE_IN && semantic == TGSI_SEMANTIC_FACE) {
      struct tgsi_operand sources[] = { ntt_constant(s, 0), source };
      sources[1].channels = 0;
      source = ntt_compute(s, s->code->options->only_floats ? TGSI_OP_SLT : TGSI_OP_FSLT,
                           NTT_LANEWISE, 0x1, sources);
   } else if (s->code->options->virgl && semantic == TGSI_SEMANTIC_BLOCK_ID) {
      /* virglrenderer gives it the right type only in a move. */
      source.channels = GIR_SWIZZLE(0, 1, 2, 2);
      source = ntt_compute(s, TGSI_OP_MOV, NTT_FIXED, 0x7, &source);
   }
   ntt_define_as(s, source);
   return true;
}
