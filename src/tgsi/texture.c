/* Translates texture instructions. TGSI packs the coordinate, layer, reference and level into the
 * channels of one or two sources, and the IR names each. */
#include "tgsi/translator.h"

enum { CHANNEL_Z = 2, CHANNEL_W = 3, SECOND_SOURCE = 4 };

/* Channels count on into the second source. */
static struct gir_src read_channel(struct tgsi_translator *t, const struct tgsi_operand *sources,
                                   unsigned channel)
{
   return tgsi_read_source(t, &sources[channel / 4], 1u << channel % 4, GIR_FLOAT);
}

/* The units from `first` on that an index can choose between: those with the same kind of view. */
static uint32_t count_like_units(const struct tgsi_translator *t, uint32_t first,
                                 enum tgsi_target target)
{
   uint32_t end = first + 1;
   for (; end < t->program->file_sizes[TGSI_FILE_SAMP]; end++) {
      const struct tgsi_declaration *view = tgsi_view_of(t, end);
      if (view && view->target != target)
         break;
   }
   return end - first;
}

static enum gir_tex_op op_of(enum tgsi_opcode opcode, enum gir_tex_dim dim)
{
   switch (opcode) {
   case TGSI_OP_TXB:
   case TGSI_OP_TXB2: return GIR_TEX_txb;
   case TGSI_OP_TXL:
   case TGSI_OP_TXL2: return GIR_TEX_txl;
   case TGSI_OP_TXD: return GIR_TEX_txd;
   case TGSI_OP_TG4: return GIR_TEX_tg4;
   case TGSI_OP_LODQ: return GIR_TEX_lod;
   case TGSI_OP_TXF: return dim == GIR_DIM_MS ? GIR_TEX_txf_ms : GIR_TEX_txf;
   case TGSI_OP_TXQ: return GIR_TEX_txs;
   case TGSI_OP_TXQS: return GIR_TEX_texture_samples;
   default: return GIR_TEX_tex;
   }
}

/* Mesa leaves anything in the channel if the texture cannot have levels. */
static struct gir_src read_level(struct tgsi_translator *t, const struct tgsi_operand *source,
                                 unsigned channel, enum gir_tex_dim dim)
{
   return dim >= GIR_DIM_RECT ? gir_imm_int(&t->b, 0)
                              : tgsi_read_source(t, source, 1u << channel, GIR_INT);
}

/* Reads all but the sampler and the offsets. Returns false if the channels cannot hold what the
 * target needs. */
static bool read_arguments(struct tgsi_translator *t, const struct tgsi_instruction *instr,
                           struct gir_tex *tex)
{
   const struct tgsi_operand *sources = tgsi_sources(t->program, instr);
   bool has_second = tgsi_opcode_infos[instr->opcode].num_srcs == 3;
   unsigned axes = gir_dim_components(tex->dim), used = gir_tex_coord_components(tex);

   if (!gir_tex_is_query(tex->op))
      tex->srcs[GIR_TEX_SRC_coord] =
         tgsi_read_source(t, sources, gir_mask(used), gir_tex_src_type(tex->op, GIR_TEX_SRC_coord));
   if (gir_tex_compares(tex)) {
      used = GIR_MAX(used, CHANNEL_Z) + 1;
      if (used > SECOND_SOURCE && !has_second)
         return false;
      tex->srcs[GIR_TEX_SRC_comparator] = read_channel(t, sources, used - 1);
   }

   enum gir_tex_src last = GIR_TEX_SRC_projector;
   switch (tex->op) {
   case GIR_TEX_txb: last = GIR_TEX_SRC_bias; break;
   case GIR_TEX_txl: last = GIR_TEX_SRC_lod; break;
   case GIR_TEX_txd:
      tex->srcs[GIR_TEX_SRC_ddx] = tgsi_read_source(t, &sources[1], gir_mask(axes), GIR_FLOAT);
      tex->srcs[GIR_TEX_SRC_ddy] = tgsi_read_source(t, &sources[2], gir_mask(axes), GIR_FLOAT);
      return true;
   case GIR_TEX_tg4:
      tex->component =
         gir_tex_compares(tex) ? 0 : tgsi_read_constant(t, &sources[1], 4, "the gathered channel");
      return true;
   case GIR_TEX_txf:
      tex->srcs[GIR_TEX_SRC_lod] = read_level(t, sources, CHANNEL_W, tex->dim);
      return used <= CHANNEL_W;
   case GIR_TEX_txf_ms:
      tex->srcs[GIR_TEX_SRC_ms_index] = tgsi_read_source(t, sources, 1 << CHANNEL_W, GIR_INT);
      return true;
   case GIR_TEX_txs: tex->srcs[GIR_TEX_SRC_lod] = read_level(t, sources, 0, tex->dim); return true;
   default:
      if (instr->opcode != TGSI_OP_TXP)
         return true;
      break;
   }
   tex->srcs[last] =
      read_channel(t, sources, has_second ? GIR_MAX(used, SECOND_SOURCE) : CHANNEL_W);
   return has_second || used <= CHANNEL_W;
}

static struct gir_src look_up_at(struct tgsi_translator *t, struct gir_tex *tex,
                                 const struct tgsi_operand *offset)
{
   tex->srcs[GIR_TEX_SRC_offset] =
      tgsi_read_source(t, offset, gir_mask(gir_dim_components(tex->dim)), GIR_INT);
   return gir_build_tex(&t->b, tex);
}

/* Each channel is the texel (i0, j0) of a gather at its own offset. */
static struct gir_src gather_at_each(struct tgsi_translator *t, struct gir_tex *tex,
                                     const struct tgsi_operand *offsets, unsigned channels)
{
   struct gir_src lanes[4];
   unsigned count = 0;
   gir_for_each_bit (channel, channels)
      lanes[count++] = gir_channel(look_up_at(t, tex, &offsets[channel]), CHANNEL_W);
   return gir_vec(&t->b, lanes, count);
}

static struct gir_src query_size_and_levels(struct gir_builder *b, struct gir_tex *tex,
                                            unsigned channels)
{
   struct gir_src size = channels & gir_mask(CHANNEL_W) ? gir_build_tex(b, tex) : GIR_NO_SRC,
                  lanes[4];
   unsigned count = 0;
   tex->op = GIR_TEX_query_levels;
   tex->srcs[GIR_TEX_SRC_lod] = GIR_NO_SRC;
   gir_for_each_bit (channel, channels)
      lanes[count++] =
         channel == CHANNEL_W ? gir_channel(gir_build_tex(b, tex), 0) : gir_channel(size, channel);
   return gir_vec(b, lanes, count);
}

struct gir_src tgsi_translate_texture(struct tgsi_translator *t,
                                      const struct tgsi_instruction *instr)
{
   const struct tgsi_operand *dst = tgsi_operands(t->program, instr);
   const struct tgsi_operand *sampler = &dst[tgsi_opcode_infos[instr->opcode].num_srcs];
   const struct tgsi_declaration *view = tgsi_view_of(t, sampler->index);
   const char *name = tgsi_opcode_names.names[instr->opcode];
   struct tgsi_target_info target = tgsi_target_infos[instr->target];
   struct gir_tex tex = { op_of(instr->opcode, target.dim), target.dim,
                          target.flags | (view ? tgsi_texel_flags[view->texel_type] : 0),
                          .texture = sampler->index, .sampler = sampler->index };
   if (tex.dim == GIR_DIM_COUNT || !gir_tex_op_suits(tex.op, tex.dim) ||
       !read_arguments(t, instr, &tex))
      return tgsi_fail(t, GALLITE_ERROR_UNSUPPORTED, "%s is not supported on a %s texture", name,
                       tgsi_target_names.names[instr->target]);

   if (tgsi_is_indirect(sampler)) {
      tex.srcs[GIR_TEX_SRC_texture_offset] = tgsi_read_address(t, sampler, 0);
      tex.range = count_like_units(t, tex.texture, view ? view->target : instr->target);
   }

   if (!instr->num_offsets)
      return tex.op == GIR_TEX_txs ? query_size_and_levels(&t->b, &tex, dst->channels)
                                   : gir_pick(gir_build_tex(&t->b, &tex), dst->channels);
   if (instr->num_offsets == 1 && !gir_tex_is_query(tex.op))
      return gir_pick(look_up_at(t, &tex, sampler + 1), dst->channels);
   if (instr->num_offsets == TGSI_MAX_OFFSETS && tex.op == GIR_TEX_tg4)
      return gather_at_each(t, &tex, sampler + 1, dst->channels);
   return tgsi_fail(t, GALLITE_ERROR_INVALID, "%s cannot have %d texel offsets", name,
                    instr->num_offsets);
}
