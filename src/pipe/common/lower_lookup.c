/* Makes a lookup one that the GPU has, and does the rest of sampling around it. The order is GL's:
 * border, sRGB decoding, comparison, swizzle. Decoding and comparison thus follow filtering. */
#include "pipe/common/key.h"

struct lookup {
   struct gir_builder *b;
   const struct pipe_lowering *lowering;
   const struct pipe_unit_key *key;
   struct gir_tex tex;
};

static struct gir_src unit_uniform(const struct lookup *l, enum pipe_unit_uniform which)
{
   return pipe_load_extra(l->b, l->lowering, pipe_unit_uniform(l->tex.texture, which));
}

static struct gir_src projected(const struct lookup *l, enum gir_tex_src which)
{
   if (!gir_tex_has(&l->tex, GIR_TEX_SRC_projector))
      return l->tex.srcs[which];
   struct gir_src inverse = GIR_ALU(l->b, frcp, l->tex.srcs[GIR_TEX_SRC_projector]);
   return GIR_ALU(l->b, fmul, l->tex.srcs[which], inverse);
}

/* Rectangles get coordinates from 0 to 1, and a 1D texture is the first row of a 2D one. */
static void lower_dimension(struct lookup *l)
{
   static const uint8_t positional[] = { GIR_TEX_SRC_coord, GIR_TEX_SRC_ddx, GIR_TEX_SRC_ddy };
   const struct pipe_caps *caps = l->lowering->caps;
   bool scales = l->tex.dim == GIR_DIM_RECT && (!caps->texel_coordinates || l->key->border_axes);
   if (!scales && (l->tex.dim != GIR_DIM_1D || caps->textures_1d))
      return;

   l->tex.dim = GIR_DIM_2D;
   for (unsigned i = 0; i < GIR_COUNT_OF(positional); i++) {
      struct gir_src *src = &l->tex.srcs[positional[i]];
      if (src->num_components && scales)
         *src = GIR_ALU(l->b, fmul, *src, gir_trim(unit_uniform(l, PIPE_UNIFORM_INVERSE), 2));
      else if (src->num_components)
         *src = gir_vec(l->b, (const struct gir_src[]){ *src, gir_imm_float(l->b, 0) }, 2);
   }
}

/* The weight of the texels that are inside, which a lookup clamped to the edge gives all of it. */
static struct gir_src weight_inside(const struct lookup *l, struct gir_src coord)
{
   struct gir_builder *b = l->b;
   struct gir_src one = gir_imm_float(b, 1), half = gir_imm_float(b, 0.5f), weight = one;
   gir_for_each_bit (axis, l->key->border_axes & gir_mask(coord.num_components)) {
      struct gir_src s = gir_channel(coord, axis), inside;
      if (l->key->clamped_axes >> axis & 1)
         s = GIR_ALU(b, fsat, s);
      struct gir_src margin = GIR_ALU(b, fmin, s, GIR_ALU(b, fadd, one, GIR_ALU(b, fneg, s)));
      if (l->key->mag_linear) {
         margin = GIR_ALU(b, fmul, margin, gir_channel(unit_uniform(l, PIPE_UNIFORM_SIZE), axis));
         inside = GIR_ALU(b, fsat, GIR_ALU(b, fadd, margin, half));
      } else {
         inside = GIR_ALU(b, sge, margin, gir_imm_float(b, 0));
      }
      weight = GIR_ALU(b, fmul, weight, inside);
   }
   return weight;
}

static struct gir_src fetch(struct lookup *l)
{
   struct gir_src *coord = &l->tex.srcs[GIR_TEX_SRC_coord];
   if (l->key->stacked || l->key->border_axes) {
      *coord = projected(l, GIR_TEX_SRC_coord);
      l->tex.srcs[GIR_TEX_SRC_projector] = GIR_NO_SRC;
   }

   struct gir_src texel = l->key->stacked && l->tex.dim == GIR_DIM_3D
                             ? pipe_look_up_stack(l->b, l->lowering, &l->tex)
                             : gir_build_tex(l->b, &l->tex);
   if (!l->key->border_axes)
      return texel;
   struct gir_src weight = weight_inside(l, *coord);
   return GIR_ALU(l->b, flrp, unit_uniform(l, PIPE_UNIFORM_BORDER), texel, weight);
}

static struct gir_src decode_srgb(struct gir_builder *b, struct gir_src texel)
{
   struct gir_src encoded = gir_trim(texel, 3);
   struct gir_src dark = GIR_ALU(b, fmul, encoded, gir_imm_float(b, 1 / 12.92f));
   struct gir_src light = GIR_ALU(b, fmul, encoded, gir_imm_float(b, 1 / 1.055f));
   light = GIR_ALU(b, fadd, light, gir_imm_float(b, 0.055f / 1.055f));
   light = GIR_ALU(b, fpow, light, gir_imm_float(b, 2.4f));
   struct gir_src is_dark = GIR_ALU(b, flt, encoded, gir_imm_float(b, 0.04045f));
   struct gir_src rgb = GIR_ALU(b, bcsel, is_dark, dark, light);
   const struct gir_src lanes[] = { gir_channel(rgb, 0), gir_channel(rgb, 1), gir_channel(rgb, 2),
                                    gir_channel(texel, 3) };
   return gir_vec(b, lanes, 4);
}

static struct gir_src swizzle(struct gir_builder *b, struct gir_src texel, const uint8_t from[4])
{
   struct gir_src lanes[4];
   for (unsigned i = 0; i < 4; i++)
      lanes[i] = from[i] < GALLITE_SWIZZLE_ZERO ? gir_channel(texel, from[i])
                                                : gir_imm_float(b, from[i] == GALLITE_SWIZZLE_ONE);
   return gir_vec(b, lanes, 4);
}

struct gir_src pipe_lower_lookup(struct gir_builder *b, const struct pipe_lowering *lowering,
                                 struct gir_tex tex)
{
   if (tex.op > GIR_TEX_txd || tex.flags & ~GIR_TEX_SHADOW || tex.dim > GIR_DIM_RECT ||
       gir_tex_has(&tex, GIR_TEX_SRC_offset)) {
      gir_fail(b->shader->diag, gir_place_of(b->shader, b->loc), GALLITE_ERROR_UNSUPPORTED,
               "this GPU has only the texture lookups of OpenGL 2");
      return gir_undef(4, 32);
   }

   struct lookup l = { b, lowering, &lowering->key->units[tex.texture], tex };
   struct gir_src reference = GIR_NO_SRC;
   if (gir_tex_compares(&tex) && l.key->compares)
      reference = GIR_ALU(b, fsat, projected(&l, GIR_TEX_SRC_comparator));
   l.tex.srcs[GIR_TEX_SRC_comparator] = GIR_NO_SRC;
   l.tex.flags = 0;
   l.tex.sampler = tex.texture;
   lower_dimension(&l);

   struct gir_src texel = fetch(&l);
   if (l.key->decodes_srgb)
      texel = decode_srgb(b, texel);
   if (reference.num_components) {
      struct gir_src passes =
         pipe_build_compare(b, l.key->compare, reference, gir_channel(texel, 0));
      texel = gir_splat(GIR_ALU(b, b2f, passes), 4);
   }
   return l.key->swizzles ? swizzle(b, texel, l.key->swizzle) : texel;
}
