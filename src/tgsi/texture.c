/* Translates texture instructions. TGSI packs the coordinate, layer, reference and level into the
 * channels of one or two sources, and the IR names each. */
#include "tgsi/translator.h"

enum { CHANNEL_Z = 2, CHANNEL_W = 3, SECOND_SOURCE = 4 };

bool tgsi_describe_target(enum tgsi_target target, enum gir_tex_dim *dim, unsigned *flags)
{
   static const struct {
      bool supported;
      uint8_t dim, flags;
   } targets[TGSI_TARGET_COUNT] = {
      [TGSI_TARGET_1D] = { true, GIR_DIM_1D, 0 },
      [TGSI_TARGET_2D] = { true, GIR_DIM_2D, 0 },
      [TGSI_TARGET_3D] = { true, GIR_DIM_3D, 0 },
      [TGSI_TARGET_CUBE] = { true, GIR_DIM_CUBE, 0 },
      [TGSI_TARGET_RECT] = { true, GIR_DIM_RECT, 0 },
      [TGSI_TARGET_SHADOW1D] = { true, GIR_DIM_1D, GIR_TEX_SHADOW },
      [TGSI_TARGET_SHADOW2D] = { true, GIR_DIM_2D, GIR_TEX_SHADOW },
      [TGSI_TARGET_SHADOWRECT] = { true, GIR_DIM_RECT, GIR_TEX_SHADOW },
      [TGSI_TARGET_SHADOWCUBE] = { true, GIR_DIM_CUBE, GIR_TEX_SHADOW },
      [TGSI_TARGET_1D_ARRAY] = { true, GIR_DIM_1D, GIR_TEX_ARRAY },
      [TGSI_TARGET_2D_ARRAY] = { true, GIR_DIM_2D, GIR_TEX_ARRAY },
      [TGSI_TARGET_CUBEARRAY] = { true, GIR_DIM_CUBE, GIR_TEX_ARRAY },
      [TGSI_TARGET_SHADOW1D_ARRAY] = { true, GIR_DIM_1D, GIR_TEX_ARRAY | GIR_TEX_SHADOW },
      [TGSI_TARGET_SHADOW2D_ARRAY] = { true, GIR_DIM_2D, GIR_TEX_ARRAY | GIR_TEX_SHADOW },
      [TGSI_TARGET_SHADOWCUBEARRAY] = { true, GIR_DIM_CUBE, GIR_TEX_ARRAY | GIR_TEX_SHADOW },
   };
   *dim = targets[target].dim;
   *flags = targets[target].flags;
   return targets[target].supported;
}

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
   const uint32_t *sizes = t->program->file_sizes;
   uint32_t end = first + 1;
   for (; end < sizes[TGSI_FILE_SAMP]; end++) {
      const struct tgsi_declaration *view =
         end < sizes[TGSI_FILE_SVIEW] ? t->bindings[TGSI_FILE_SVIEW][end] : NULL;
      if (view && view->target != target)
         break;
   }
   return end - first;
}

/* Reads all but the sampler. Returns false if the channels cannot hold what the target needs. */
static bool read_arguments(struct tgsi_translator *t, const struct tgsi_instruction *instr,
                           struct gir_tex *tex)
{
   const struct tgsi_operand *sources = tgsi_sources(t->program, instr);
   enum tgsi_opcode opcode = instr->opcode;
   bool has_second = opcode == TGSI_OP_TEX2 || opcode == TGSI_OP_TXB2 || opcode == TGSI_OP_TXL2;
   unsigned axes = gir_dim_components(tex->dim), used = axes + !!(tex->flags & GIR_TEX_ARRAY);

   tex->srcs[GIR_TEX_SRC_coord] = tgsi_read_source(t, sources, gir_mask(used), GIR_FLOAT);
   if (tex->flags & GIR_TEX_SHADOW) {
      used = GIR_MAX(used, CHANNEL_Z) + 1;
      if (used > SECOND_SOURCE && !has_second)
         return false;
      tex->srcs[GIR_TEX_SRC_comparator] = read_channel(t, sources, used - 1);
   }

   enum gir_tex_src last = GIR_TEX_SRC_projector;
   switch (opcode) {
   case TGSI_OP_TXP: break;
   case TGSI_OP_TXB:
   case TGSI_OP_TXB2: tex->op = GIR_TEX_txb, last = GIR_TEX_SRC_bias; break;
   case TGSI_OP_TXL:
   case TGSI_OP_TXL2: tex->op = GIR_TEX_txl, last = GIR_TEX_SRC_lod; break;
   case TGSI_OP_TXD:
      tex->op = GIR_TEX_txd;
      tex->srcs[GIR_TEX_SRC_ddx] = tgsi_read_source(t, &sources[1], gir_mask(axes), GIR_FLOAT);
      tex->srcs[GIR_TEX_SRC_ddy] = tgsi_read_source(t, &sources[2], gir_mask(axes), GIR_FLOAT);
      return true;
   default: return true;
   }
   tex->srcs[last] =
      read_channel(t, sources, has_second ? GIR_MAX(used, SECOND_SOURCE) : CHANNEL_W);
   return has_second || used <= CHANNEL_W;
}

struct gir_src tgsi_translate_texture(struct tgsi_translator *t,
                                      const struct tgsi_instruction *instr)
{
   const struct tgsi_operand *sampler =
      &tgsi_sources(t->program, instr)[tgsi_opcode_infos[instr->opcode].num_srcs - 1];
   struct gir_tex tex = { GIR_TEX_tex, .texture = sampler->index, .sampler = sampler->index };
   if (!tgsi_describe_target(instr->target, &tex.dim, &tex.flags) ||
       !read_arguments(t, instr, &tex)) {
      gir_fail(t->b.shader->diag, tgsi_place(t->program, instr->position),
               GALLITE_ERROR_UNSUPPORTED, "%s is not supported on a %s texture",
               tgsi_opcode_names.names[instr->opcode], tgsi_target_names.names[instr->target]);
      return GIR_NO_SRC;
   }

   if (instr->num_offsets)
      tex.srcs[GIR_TEX_SRC_offset] =
         tgsi_read_source(t, sampler + 1, gir_mask(gir_dim_components(tex.dim)), GIR_INT);
   if (tgsi_is_indirect(sampler)) {
      tex.srcs[GIR_TEX_SRC_texture_offset] = tgsi_read_address(t, sampler, 0);
      tex.range = count_like_units(t, tex.texture, instr->target);
   }
   return gir_pick(gir_build_tex(&t->b, &tex), tgsi_operands(t->program, instr)->channels);
}
