/* Selects texture instructions. The coordinate, reference and level fill the channels of the first
 * source, and go on into the second where that is full. */
#include "nir_to_tgsi/selector.h"

enum { CHANNEL_Z = 2, CHANNEL_W = 3, SECOND_SOURCE = 4, NUM_CHANNELS = 8 };

static const struct {
   uint8_t opcode, with_second_source;
   uint8_t last; /* the enum gir_tex_src that goes in w, or last of all */
} lookups[GIR_TEX_OP_COUNT] = {
   [GIR_TEX_tex] = { TGSI_OP_TEX, TGSI_OP_TEX2, GIR_TEX_SRC_projector },
   [GIR_TEX_txb] = { TGSI_OP_TXB, TGSI_OP_TXB2, GIR_TEX_SRC_bias },
   [GIR_TEX_txl] = { TGSI_OP_TXL, TGSI_OP_TXL2, GIR_TEX_SRC_lod },
   [GIR_TEX_txd] = { TGSI_OP_TXD, TGSI_OP_NOP, GIR_TEX_SRC_projector },
   [GIR_TEX_tg4] = { TGSI_OP_TG4, TGSI_OP_TG4, GIR_TEX_SRC_projector },
   [GIR_TEX_lod] = { TGSI_OP_LODQ, TGSI_OP_NOP, GIR_TEX_SRC_projector },
   [GIR_TEX_txf] = { TGSI_OP_TXF, TGSI_OP_NOP, GIR_TEX_SRC_lod },
   [GIR_TEX_txf_ms] = { TGSI_OP_TXF, TGSI_OP_NOP, GIR_TEX_SRC_ms_index },
};

/* Sets the sources before the sampler. Gives NOP if no opcode has room for them. */
static enum tgsi_opcode read_arguments(struct ntt_selector *s, const struct gir_tex *tex,
                                       struct tgsi_operand *sources)
{
   struct ntt_word words[NUM_CHANNELS] = { 0 };
   unsigned used = ntt_read_words(s, tex->srcs[GIR_TEX_SRC_coord], words);
   if (gir_tex_has(tex, GIR_TEX_SRC_comparator)) {
      used = GIR_MAX(used, CHANNEL_Z);
      used += ntt_read_words(s, tex->srcs[GIR_TEX_SRC_comparator], &words[used]);
   }
   if (gir_tex_has(tex, lookups[tex->op].last)) {
      used = GIR_MAX(used, CHANNEL_W);
      used += ntt_read_words(s, tex->srcs[lookups[tex->op].last], &words[used]);
   } else if (tex->op == GIR_TEX_txf) {
      words[CHANNEL_W] = ntt_constant_word(0);
   }

   sources[0] = ntt_gather(s, words);
   if (s->code->options->virgl && sources[0].file == TGSI_FILE_IMM) {
      sources[0] = ntt_copy(s, words);
   }

   if (used > SECOND_SOURCE) {
      sources[1] = ntt_gather(s, &words[SECOND_SOURCE]);
      return lookups[tex->op].with_second_source;
   }
   if (tex->op == GIR_TEX_tg4) {
      sources[1] = ntt_constant(s, tex->component);
   } else if (tex->op == GIR_TEX_txd) {
      sources[1] = ntt_read(s, tex->srcs[GIR_TEX_SRC_ddx]);
      sources[2] = ntt_read(s, tex->srcs[GIR_TEX_SRC_ddy]);
   }
   return gir_tex_has(tex, GIR_TEX_SRC_projector) ? TGSI_OP_TXP : lookups[tex->op].opcode;
}

static enum tgsi_opcode read_query(struct ntt_selector *s, const struct gir_tex *tex,
                                   struct tgsi_operand *sources)
{
   if (tex->op == GIR_TEX_texture_samples)
      return TGSI_OP_TXQS;
   sources[0] = gir_tex_has(tex, GIR_TEX_SRC_lod) ? ntt_read(s, tex->srcs[GIR_TEX_SRC_lod])
                                                  : ntt_constant(s, 0);
   return TGSI_OP_TXQ;
}

/* An offset's token has room for no address or buffer, and it holds integers for every consumer. */
static bool read_offset(struct ntt_selector *s, struct gir_src offset, struct tgsi_operand *source)
{
   struct ntt_word words[4] = { 0 };
   ntt_read_words(s, offset, words);
   if (s->code->options->only_floats) {
      if (!gir_is_const(s->impl, offset))
         return ntt_fail(s, GALLITE_ERROR_UNSUPPORTED,
                         "without integers, a texel offset must be constant");
      for (unsigned i = 0; i < offset.num_components; i++) {
         uint64_t bits = words[i].bits, whole;
         gir_eval_alu(GIR_OP_f2i, 1, &(struct gir_operand){ &bits, 32 }, 32, &whole);
         words[i].bits = whole;
      }
   }

   *source = ntt_gather(s, words);
   if (source->file != TGSI_FILE_IMM && !ntt_is_temp(source))
      *source = ntt_copy(s, words);
   return true;
}

/* The channels that hold the result. virglrenderer writes those of a query all together. */
static unsigned result_channels(const struct ntt_selector *s, const struct gir_tex *tex)
{
   switch (tex->op) {
   case GIR_TEX_lod: return 0x3;
   case GIR_TEX_txs:
      return gir_mask(gir_dim_components(tex->dim) - (tex->dim == GIR_DIM_CUBE) +
                      !!(tex->flags & GIR_TEX_ARRAY));
   case GIR_TEX_query_levels: return 1 << CHANNEL_W;
   case GIR_TEX_texture_samples: return 0x1;
   default: return ntt_live_lanes(s);
   }
}

bool ntt_select_tex(struct ntt_selector *s)
{
   struct gir_tex tex = gir_tex_unpack(s->impl, ntt_instr(s));
   enum tgsi_target target = ntt_target(tex.dim, tex.flags);
   if (tex.sampler != tex.texture)
      return ntt_fail(s, GALLITE_ERROR_UNSUPPORTED,
                      "TGSI needs a texture and its sampler on one unit");
   if (s->code->options->only_floats && (tex.op >= GIR_TEX_txf || tex.flags & GIR_TEX_INTEGER))
      return ntt_fail(s, GALLITE_ERROR_UNSUPPORTED, "this lookup needs integers");
   if (!ntt_declare_unit(s, tex.texture, tex.dim, tex.flags))
      return false;

   struct tgsi_operand sources[TGSI_MAX_SRCS], offset;
   enum tgsi_opcode opcode =
      gir_tex_is_query(tex.op) ? read_query(s, &tex, sources) : read_arguments(s, &tex, sources);
   if (opcode == TGSI_OP_NOP || target == TGSI_TARGET_UNKNOWN)
      return ntt_fail(s, GALLITE_ERROR_UNSUPPORTED, "TGSI has no such lookup in a %s texture",
                      tgsi_target_names.names[target]);
   bool has_offset = gir_tex_has(&tex, GIR_TEX_SRC_offset);
   if (has_offset && !read_offset(s, tex.srcs[GIR_TEX_SRC_offset], &offset))
      return false;

   struct tgsi_operand *sampler = &sources[tgsi_opcode_infos[opcode].num_srcs - 1];
   *sampler = ntt_register(TGSI_FILE_SAMP, tex.texture);
   if (gir_tex_has(&tex, GIR_TEX_SRC_texture_offset))
      sampler->address = ntt_address(s, NTT_ADDR_RESOURCE, tex.srcs[GIR_TEX_SRC_texture_offset],
                                     &sampler->index, 0);

   struct tgsi_operand result =
      ntt_compute(s, opcode, NTT_FIXED, result_channels(s, &tex), sources);
   struct ntt_op *op = ntt_last_op(s);
   op->instr.target = target;
   op->avoids_outputs &= tex.op > GIR_TEX_txd || tex.flags & GIR_TEX_INTEGER;
   if (has_offset) {
      *GIR_PUSH(s->arena, s->code->program->operands) = offset;
      op->instr.num_offsets++;
      op->num_operands++;
   }
   ntt_define_as(s, result);
   return true;
}
