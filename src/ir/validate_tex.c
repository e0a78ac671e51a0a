/* Validates a texture instruction: which sources its opcode has, and their shapes. */
#include "ir/validate_operand.h"

static bool check_tex_src(const struct gir_validator *v, const struct gir_tex *tex,
                          enum gir_tex_src kind, unsigned index)
{
   unsigned size = tex->srcs[kind].bit_size == 16 ? 16 : 32;
   switch (kind) {
   case GIR_TEX_SRC_coord: return is_value(v, index, gir_tex_coord_components(tex), size);
   case GIR_TEX_SRC_ddx:
   case GIR_TEX_SRC_ddy:
   case GIR_TEX_SRC_offset: return is_value(v, index, gir_dim_components(tex->dim), size);
   case GIR_TEX_SRC_texture_deref:
      return is_deref(v, index) && GIR_RULE(v, pointee(v, index)->kind == GIR_TYPE_SAMPLER,
                                            "`texture_deref` must be a sampler");
   case GIR_TEX_SRC_texture_offset:
      return GIR_RULE(v, tex->range && !gir_tex_has(tex, GIR_TEX_SRC_texture_deref),
                      "`texture_offset` needs a range, and no `texture_deref`") &&
             (tex->srcs[kind].num_components == 2 ? is_value(v, index, 2, 32)
                                                  : is_offset(v, index));
   default: return is_value(v, index, 1, size);
   }
}

static bool has_right_srcs(const struct gir_validator *v, const struct gir_tex *tex)
{
   enum gir_tex_op op = tex->op;
   bool is_query = gir_tex_is_query(op);
   return GIR_RULE(v, gir_tex_has(tex, GIR_TEX_SRC_coord) != is_query,
                   "a lookup needs a coordinate, and a query has none") &&
          GIR_RULE(v, gir_tex_has(tex, GIR_TEX_SRC_comparator) == gir_tex_compares(tex),
                   "a shadow lookup, and no other, has a comparator") &&
          GIR_RULE(
             v,
             gir_tex_has(tex, GIR_TEX_SRC_bias) == (op == GIR_TEX_txb) &&
                gir_tex_has(tex, GIR_TEX_SRC_lod) ==
                   (op == GIR_TEX_txl || op == GIR_TEX_txf || op == GIR_TEX_txs) &&
                gir_tex_has(tex, GIR_TEX_SRC_ddx) == (op == GIR_TEX_txd) &&
                gir_tex_has(tex, GIR_TEX_SRC_ddy) == (op == GIR_TEX_txd),
             "`txb` alone has a bias, `txl`, `txf` and `txs` a lod, and `txd` both gradients") &&
          GIR_RULE(v, gir_tex_has(tex, GIR_TEX_SRC_ms_index) == (op == GIR_TEX_txf_ms),
                   "`txf_ms` alone has a sample") &&
          GIR_RULE(v, !gir_tex_has(tex, GIR_TEX_SRC_projector) || op <= GIR_TEX_txd,
                   "this lookup cannot be projected") &&
          GIR_RULE(v, !gir_tex_has(tex, GIR_TEX_SRC_offset) || !is_query, "a query has no offset");
}

bool gir_validate_tex(const struct gir_validator *v)
{
   if (!has_parts(v, v->instr->num_srcs, GIR_TEX_WORD_COUNT))
      return false;

   uint32_t present = gir_words(v->impl, v->instr)[GIR_TEX_WORD_SRC_MASK];
   if (!GIR_RULE(v, !(present >> GIR_TEX_SRC_COUNT), "there is no such texture source") ||
       !has_parts(v, gir_count_bits(present), GIR_TEX_WORD_COUNT))
      return false;

   struct gir_tex tex = gir_tex_unpack(v->impl, v->instr);
   bool ok =
      result_is(v, 4, 32) &&
      GIR_RULE(v, tex.dim < GIR_DIM_COUNT && gir_are_tex_flags(tex.flags),
               "there is no such dimension or texture flag") &&
      GIR_RULE(v, gir_tex_op_suits(tex.op, tex.dim), "the opcode does not suit this dimension") &&
      GIR_RULE(v, tex.component < (tex.op == GIR_TEX_tg4 ? 4 : 1), "there is no such component") &&
      gir_within_limit(v, "texture units",
                       (uint64_t)GIR_MAX(tex.texture, tex.sampler) + GIR_MAX(tex.range, 1),
                       GIR_MAX_SLOTS) &&
      has_right_srcs(v, &tex);

   unsigned index = 0;
   gir_for_each_bit (kind, present)
      ok = ok && check_tex_src(v, &tex, kind, index++);
   return ok;
}
