/* Rewrites the texture features that a target lacks as plain lookups and arithmetic. Needs lowered
 * variables, and integers that are still integers. A lookup grows by a bounded amount. */
#include "ir/passes/passes.h"
#include "ir/rewrite.h"

enum { MAX_SELECTED_TEXTURES = 128 };

/* Those of the options that an instruction needs. */
static struct gir_lower_tex_options needed(const struct gir_impl *impl,
                                           const struct gir_instr *instr,
                                           const struct gir_lower_tex_options *options)
{
   unsigned srcs = gir_words(impl, instr)[GIR_TEX_WORD_SRC_MASK];
   return (struct gir_lower_tex_options){
      .projector = options->projector && srcs >> GIR_TEX_SRC_projector & 1,
      .shadow = options->shadow && srcs >> GIR_TEX_SRC_comparator & 1,
      .gradients = options->gradients && instr->op == GIR_TEX_txd,
      .texture_offset = options->texture_offset && srcs >> GIR_TEX_SRC_texture_offset & 1,
   };
}

static bool any(struct gir_lower_tex_options steps)
{
   return steps.projector || steps.shadow || steps.gradients || steps.texture_offset;
}

static struct gir_src take_src(struct gir_tex *tex, enum gir_tex_src kind)
{
   struct gir_src src = tex->srcs[kind];
   tex->srcs[kind] = GIR_NO_SRC;
   return src;
}

/* Each source may have 16 bits whatever the others have, but arithmetic needs them alike. */
static void widen_halves(struct gir_builder *b, struct gir_tex *tex)
{
   for (enum gir_tex_src kind = 0; kind < GIR_TEX_SRC_COUNT; kind++) {
      if (gir_tex_src_type(tex->op, kind) == GIR_FLOAT)
         tex->srcs[kind] = gir_widen_half(b, tex->srcs[kind]);
   }
}

static struct gir_src project(struct gir_builder *b, const struct gir_tex *tex, struct gir_src src)
{
   if (!gir_tex_has(tex, GIR_TEX_SRC_projector))
      return src;
   return GIR_ALU(b, fmul, src, GIR_ALU(b, frcp, tex->srcs[GIR_TEX_SRC_projector]));
}

/* Without the layer. */
static struct gir_src projected_coord(struct gir_builder *b, const struct gir_tex *tex)
{
   return project(b, tex, gir_trim(tex->srcs[GIR_TEX_SRC_coord], gir_dim_components(tex->dim)));
}

static void lower_projector(struct gir_builder *b, struct gir_tex *tex)
{
   struct gir_src *coord = &tex->srcs[GIR_TEX_SRC_coord], lanes[GIR_MAX_SWIZZLE];
   struct gir_src projected = projected_coord(b, tex);
   for (unsigned i = 0; i < coord->num_components; i++)
      lanes[i] = gir_channel(i < projected.num_components ? projected : *coord, i);
   *coord = gir_vec(b, lanes, coord->num_components);

   if (gir_tex_has(tex, GIR_TEX_SRC_comparator))
      tex->srcs[GIR_TEX_SRC_comparator] = project(b, tex, tex->srcs[GIR_TEX_SRC_comparator]);
   take_src(tex, GIR_TEX_SRC_projector);
}

/* The largest component of two gradients. Their squares would underflow in fp16. */
static struct gir_src gradient_length(struct gir_builder *b, struct gir_src ddx, struct gir_src ddy)
{
   ddx = GIR_ALU(b, fabs, ddx);
   struct gir_src larger = GIR_ALU(b, fmax, ddx, GIR_ALU(b, fabs, ddy));
   struct gir_src length = gir_channel(larger, 0);
   for (unsigned i = 1; i < larger.num_components; i++)
      length = GIR_ALU(b, fmax, length, gir_channel(larger, i));
   return length;
}

/* The level of detail is log2 of the gradients' length in texels, so the texture's size cancels
 * from the difference between the wanted level and the one that the lookup finds by itself. This is
 * exact if the given gradients are a multiple of the coordinate's own. Otherwise it may be off by
 * log2 of the texture's aspect ratio, and by under one level more for the choice of length. Where
 * the coordinate is the same across the quad, no bias can move the lookup off the base level. */
static void lower_gradients(struct gir_builder *b, struct gir_tex *tex)
{
   const double smallest_half = 0x1p-14;
   struct gir_src ddx = take_src(tex, GIR_TEX_SRC_ddx), ddy = take_src(tex, GIR_TEX_SRC_ddy);
   struct gir_src wanted = GIR_ALU(b, flog2, gradient_length(b, ddx, ddy));

   struct gir_src coord = projected_coord(b, tex);
   ddx = GIR_ALU(b, fddx, coord);
   ddy = GIR_ALU(b, fddy, coord);
   struct gir_src own = gradient_length(b, ddx, ddy);
   own = GIR_ALU(b, flog2, GIR_ALU(b, fmax, own, gir_float_like(b, smallest_half, own)));

   tex->op = GIR_TEX_txb;
   tex->srcs[GIR_TEX_SRC_bias] = GIR_ALU(b, fadd, wanted, GIR_ALU(b, fneg, own));
}

static struct gir_src select_texture(struct gir_builder *b, struct gir_tex tex)
{
   struct gir_src offset = take_src(&tex, GIR_TEX_SRC_texture_offset);
   uint32_t range = tex.range;
   tex.range = 0;
   if (offset.num_components > 1) {
      gir_fail(b->shader->diag, gir_place_of(b->shader, b->loc), GALLITE_ERROR_UNSUPPORTED,
               "this target cannot index a texture apart from its sampler");
      return gir_undef(4, 32);
   }
   if (range > MAX_SELECTED_TEXTURES) {
      gir_fail_limit(b->shader->diag, gir_place_of(b->shader, b->loc),
                     "samplers behind a variable index", range, MAX_SELECTED_TEXTURES);
      return gir_undef(4, 32);
   }

   struct gir_src texel = gir_build_tex(b, &tex);
   for (uint32_t i = 1; i < range; i++) {
      tex.texture++;
      tex.sampler++;
      struct gir_src chosen = GIR_ALU(b, ieq, offset, gir_int_like(b, i, offset));
      texel = GIR_ALU(b, bcsel, chosen, gir_build_tex(b, &tex), texel);
   }
   return texel;
}

bool gir_lower_tex_instr(struct gir_rewriter *rw, gir_def def,
                         const struct gir_lower_tex_options *options)
{
   const struct gir_instr *instr = gir_instr(rw->old, def);
   if (instr->type != GIR_INSTR_TEX)
      return false;
   struct gir_lower_tex_options steps = needed(rw->old, instr, options);
   if (!any(steps))
      return false;

   struct gir_builder *b = rw->b;
   struct gir_tex tex = gir_rewrite_tex(rw, def);
   struct gir_src comparator = GIR_NO_SRC;
   if (steps.gradients && b->shader->stage != GIR_STAGE_FRAGMENT) {
      gir_fail(b->shader->diag, gir_place_of(b->shader, instr->loc), GALLITE_ERROR_UNSUPPORTED,
               "this target takes texture gradients only in fragment shaders");
      return false;
   }

   widen_halves(b, &tex);
   if (steps.projector)
      lower_projector(b, &tex);
   if (steps.shadow) {
      comparator = project(b, &tex, take_src(&tex, GIR_TEX_SRC_comparator));
      tex.flags &= ~GIR_TEX_SHADOW;
   }
   if (steps.gradients)
      lower_gradients(b, &tex);

   struct gir_src texel = steps.texture_offset ? select_texture(b, tex) : gir_build_tex(b, &tex);
   if (steps.shadow)
      texel = gir_splat(GIR_ALU(b, sge, gir_channel(texel, 0), comparator), 4);
   rw->map[def] = texel;
   return true;
}

static bool lower_instr(struct gir_rewriter *rw, gir_def def)
{
   return gir_lower_tex_instr(rw, def, rw->data);
}

bool gir_lower_tex(struct gir_shader *shader, const struct gir_lower_tex_options *options)
{
   const struct gir_impl *impl = shader->entry->impl;
   struct gir_lower_tex_options data = *options;
   if (!gir_impl_has(impl, GIR_INSTR_TEX))
      return true;

   gir_for_each_def (def, impl) {
      const struct gir_instr *instr = gir_instr(impl, def);
      if (instr->type == GIR_INSTR_TEX && any(needed(impl, instr, options)))
         return gir_rewrite_changes(shader, lower_instr, &data);
   }
   return true;
}
