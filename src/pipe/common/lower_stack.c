/* Samples a 3D texture whose slices are stacked in a 2D image (stack.h). The GPU only fetches the
 * nearest texel, from once to 16 times; all else is arithmetic on whole numbers in fp32. */
#include "pipe/common/key.h"

struct stack {
   struct gir_builder *b;
   const struct pipe_unit_key *key;
   uint32_t unit;
   struct gir_src coord, size, inverse;
   struct gir_src linear; /* 1 or 0 */
};

struct level {
   struct gir_src size, column;
};

static struct gir_src add(struct gir_builder *b, struct gir_src x, float constant)
{
   return GIR_ALU(b, fadd, x, gir_imm_float(b, constant));
}

static struct gir_src times(struct gir_builder *b, struct gir_src x, float constant)
{
   return GIR_ALU(b, fmul, x, gir_imm_float(b, constant));
}

static struct gir_src subtract(struct gir_builder *b, struct gir_src x, struct gir_src y)
{
   return GIR_ALU(b, fadd, x, GIR_ALU(b, fneg, y));
}

/* Of a number that is a multiple of 1/128 but for the error of exp2. */
static struct gir_src round_down(struct gir_builder *b, struct gir_src x)
{
   return GIR_ALU(b, ffloor, add(b, x, 1.0f / 256));
}

static struct level level_at(const struct stack *s, struct gir_src number)
{
   struct gir_builder *b = s->b;
   struct gir_src scale = GIR_ALU(b, fexp2, GIR_ALU(b, fneg, number));
   struct gir_src size = GIR_ALU(b, fmul, s->size, scale);
   struct gir_src before = subtract(b, gir_channel(s->size, 0), gir_channel(size, 0));
   struct gir_src column = GIR_ALU(b, fadd, round_down(b, times(b, before, 2)), number);
   size = round_down(b, size);
   return (struct level){ GIR_ALU(b, fmax, size, gir_imm_float(b, 1)), column };
}

/* From the centre of a texel anywhere to that of one inside. */
static struct gir_src wrap(struct gir_builder *b, enum gallite_wrap mode, struct gir_src centre,
                           struct gir_src size)
{
   if (mode == GALLITE_WRAP_REPEAT)
      return GIR_ALU(b, fmod, centre, size);
   if (mode == GALLITE_WRAP_MIRRORED_REPEAT) {
      centre = GIR_ALU(b, fmod, centre, times(b, size, 2));
      return subtract(b, size, GIR_ALU(b, fabs, subtract(b, centre, size)));
   }
   centre = GIR_ALU(b, fmax, centre, gir_imm_float(b, 0.5f));
   return GIR_ALU(b, fmin, centre, add(b, size, -0.5f));
}

static struct gir_src fetch(const struct stack *s, const struct level *level, struct gir_src centre)
{
   struct gir_builder *b = s->b;
   struct gir_src at[3];
   for (unsigned axis = 0; axis < 3; axis++)
      at[axis] =
         wrap(b, s->key->wrap[axis], gir_channel(centre, axis), gir_channel(level->size, axis));

   at[0] = GIR_ALU(b, fadd, at[0], level->column);
   at[1] =
      GIR_ALU(b, fadd, at[1], GIR_ALU(b, fmul, add(b, at[2], -0.5f), gir_channel(level->size, 1)));
   struct gir_tex tex = { GIR_TEX_tex, GIR_DIM_2D, .texture = s->unit, .sampler = s->unit };
   tex.srcs[GIR_TEX_SRC_coord] = GIR_ALU(b, fmul, gir_vec(b, at, 2), s->inverse);
   return gir_build_tex(b, &tex);
}

/* Blends the texels at and after `centre` along each of the first `axes` axes. */
static struct gir_src blend(const struct stack *s, const struct level *level, struct gir_src centre,
                            struct gir_src weights, unsigned axes)
{
   if (!axes--)
      return fetch(s, level, centre);

   struct gir_src next[] = { gir_channel(centre, 0), gir_channel(centre, 1),
                             gir_channel(centre, 2) };
   next[axes] = add(s->b, next[axes], 1);
   struct gir_src low = blend(s, level, centre, weights, axes);
   struct gir_src high = blend(s, level, gir_vec(s->b, next, 3), weights, axes);
   return GIR_ALU(s->b, flrp, low, high, gir_channel(weights, axes));
}

static struct gir_src filter(const struct stack *s, struct gir_src number)
{
   struct gir_builder *b = s->b;
   struct level level = level_at(s, number);
   struct gir_src place = GIR_ALU(b, fmul, s->coord, level.size);
   place = subtract(b, place, times(b, s->linear, 0.5f));
   struct gir_src weights = GIR_ALU(b, fmul, GIR_ALU(b, ffract, place), s->linear);
   return blend(s, &level, add(b, GIR_ALU(b, ffloor, place), 0.5f), weights,
                s->key->min_linear || s->key->mag_linear ? 3 : 0);
}

static struct gir_src squared_length(const struct stack *s, struct gir_src gradient)
{
   gradient = GIR_ALU(s->b, fmul, gradient, s->size);
   return GIR_ALU(s->b, fdot, gradient, gradient);
}

/* From the view's first level, before the sampler's bias and limits. */
static struct gir_src level_of_detail(const struct stack *s, const struct gir_tex *tex,
                                      struct gir_src first_level)
{
   struct gir_builder *b = s->b;
   bool given = tex->op == GIR_TEX_txd;
   if (tex->op == GIR_TEX_txl)
      return tex->srcs[GIR_TEX_SRC_lod];
   if (!given && b->shader->stage != GIR_STAGE_FRAGMENT)
      return gir_imm_float(b, 0);

   struct gir_src x =
      squared_length(s, given ? tex->srcs[GIR_TEX_SRC_ddx] : GIR_ALU(b, fddx, s->coord));
   struct gir_src y =
      squared_length(s, given ? tex->srcs[GIR_TEX_SRC_ddy] : GIR_ALU(b, fddy, s->coord));
   struct gir_src lod = times(b, GIR_ALU(b, flog2, GIR_ALU(b, fmax, x, y)), 0.5f);
   lod = subtract(b, lod, first_level);
   return tex->op == GIR_TEX_txb ? GIR_ALU(b, fadd, lod, tex->srcs[GIR_TEX_SRC_bias]) : lod;
}

struct gir_src pipe_look_up_stack(struct gir_builder *b, const struct pipe_lowering *lowering,
                                  const struct gir_tex *tex)
{
   uint32_t unit = tex->texture;
   const struct pipe_unit_key *key = &lowering->key->units[unit];
   struct stack s = { b, key, unit, tex->srcs[GIR_TEX_SRC_coord] };
   s.size =
      gir_trim(pipe_load_extra(b, lowering, pipe_unit_uniform(unit, PIPE_UNIFORM_FULL_SIZE)), 3);
   s.inverse =
      gir_trim(pipe_load_extra(b, lowering, pipe_unit_uniform(unit, PIPE_UNIFORM_INVERSE)), 2);

   struct gir_src limits = pipe_load_extra(b, lowering, pipe_unit_uniform(unit, PIPE_UNIFORM_LOD));
   struct gir_src first = gir_channel(limits, 3);
   struct gir_src lod = GIR_ALU(b, fadd, level_of_detail(&s, tex, first), gir_channel(limits, 2));
   lod = GIR_ALU(b, fmax, lod, gir_channel(limits, 0));

   struct gir_src minifies = GIR_ALU(b, slt, gir_imm_float(b, 0), lod);
   s.linear = key->min_linear == key->mag_linear ? gir_imm_float(b, key->min_linear)
              : key->min_linear                  ? minifies
                                                 : add(b, GIR_ALU(b, fneg, minifies), 1);
   if (!key->levels)
      return filter(&s, first);

   lod = GIR_ALU(b, fadd, GIR_ALU(b, fmin, lod, gir_channel(limits, 1)), first);
   if (key->levels == 1)
      return filter(&s, GIR_ALU(b, ffloor, add(b, lod, 0.5f)));
   struct gir_src larger = filter(&s, GIR_ALU(b, ffloor, lod));
   struct gir_src smaller = filter(&s, GIR_ALU(b, fceil, lod));
   return GIR_ALU(b, flrp, larger, smaller, GIR_ALU(b, ffract, lod));
}
