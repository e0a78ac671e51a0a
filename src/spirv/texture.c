/* Reads the eight OpImageSample instructions. */
#include "spirv/reader.h"

/* Their opcodes count up through every combination of these. */
enum variant { EXPLICIT_LOD = 1 << 0, COMPARES = 1 << 1, PROJECTS = 1 << 2 };

/* The coordinate may have lanes to spare. */
static void read_coordinate(struct spirv_reader *r, struct gir_tex *tex, bool projects)
{
   unsigned length = gir_dim_components(tex->dim) + !!(tex->flags & GIR_TEX_ARRAY);
   struct gir_src given = spirv_src_at(r, 4, GIR_FLOAT, 0);
   if (given.num_components < length + projects)
      spirv_invalid(r, "the coordinate needs %u components", length + projects);

   tex->srcs[GIR_TEX_SRC_coord] = gir_trim(given, length);
   if (projects)
      tex->srcs[GIR_TEX_SRC_projector] = gir_channel(given, length);
}

static void read_operands(struct spirv_reader *r, struct gir_tex *tex, uint32_t word)
{
   unsigned length = gir_dim_components(tex->dim);
   uint32_t mask = word < r->length ? spirv_word(r, word++) : 0;
   if (gir_count_bits(mask & (SpvImageOperandsBiasMask | SpvImageOperandsLodMask |
                              SpvImageOperandsGradMask)) > 1)
      spirv_invalid(r, "a lookup takes only one of a bias, a level and gradients");

   gir_for_each_bit (kind, mask) {
      switch (kind) {
      case SpvImageOperandsBiasShift:
         tex->op = GIR_TEX_txb;
         tex->srcs[GIR_TEX_SRC_bias] = spirv_src_at(r, word++, GIR_FLOAT, 1);
         break;
      case SpvImageOperandsLodShift:
         tex->op = GIR_TEX_txl;
         tex->srcs[GIR_TEX_SRC_lod] = spirv_src_at(r, word++, GIR_FLOAT, 1);
         break;
      case SpvImageOperandsGradShift:
         tex->op = GIR_TEX_txd;
         tex->srcs[GIR_TEX_SRC_ddx] = spirv_src_at(r, word++, GIR_FLOAT, length);
         tex->srcs[GIR_TEX_SRC_ddy] = spirv_src_at(r, word++, GIR_FLOAT, length);
         break;
      case SpvImageOperandsConstOffsetShift:
      case SpvImageOperandsOffsetShift:
         tex->srcs[GIR_TEX_SRC_offset] = spirv_src_at(r, word++, GIR_INT, length);
         break;
      default: spirv_unsupported(r, "image operand %u", kind);
      }
   }
}

static bool is_lookup(SpvOp op)
{
   return op >= SpvOpImageSampleImplicitLod && op <= SpvOpImageSampleProjDrefExplicitLod;
}

bool spirv_widens_shadow(struct spirv_reader *r)
{
   enum { WORD_ALPHA = 6 };
   return r->is_old_desktop_glsl && r->length > WORD_ALPHA &&
          is_lookup(r->words[spirv_id(r, spirv_word(r, WORD_ALPHA))->at] & SpvOpCodeMask);
}

bool spirv_read_texture(struct spirv_reader *r)
{
   if (!is_lookup(r->op))
      return false;

   unsigned variant = r->op - SpvOpImageSampleImplicitLod;
   const struct spirv_value *sampler = spirv_value_at(r, 3);
   if (sampler->type->kind != SPIRV_SAMPLER)
      spirv_invalid(r, "a lookup needs a sampled image");

   const struct gir_type *type = gir_type(r->shader, sampler->type->ir);
   struct gir_tex tex = { GIR_TEX_tex, type->dim, type->tex_flags & GIR_TEX_ARRAY };
   read_coordinate(r, &tex, variant & PROJECTS);

   uint32_t word = 5;
   if (variant & COMPARES) {
      tex.flags |= GIR_TEX_SHADOW;
      tex.srcs[GIR_TEX_SRC_comparator] = spirv_src_at(r, word++, GIR_FLOAT, 1);
   }
   read_operands(r, &tex, word);
   if ((tex.op == GIR_TEX_txl || tex.op == GIR_TEX_txd) != (variant & EXPLICIT_LOD))
      spirv_invalid(r, "explicit lookups, and only those, take a level or gradients");

   tex.srcs[GIR_TEX_SRC_texture_deref] = spirv_deref(r, sampler->pointer);
   struct gir_src texel = gir_build_tex(r->b, &tex);
   spirv_set_src(r, variant & COMPARES ? gir_channel(texel, 0) : texel);
   return true;
}
