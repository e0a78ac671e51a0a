#include "pipe/common/sample.h"

#include <math.h>

enum { OUTSIDE = -1 };

struct sample {
   struct pipe_sampling *sampling;
   struct gallite_resource *texture;
   const struct pipe_texture *plan;
   unsigned axes;
   float coord[3];
   int32_t face;
   float *sum;
};

/* GL's table of major axes, with the faces in their order in memory. */
static void project_onto_cube(struct sample *s)
{
   float x = s->coord[0], y = s->coord[1], z = s->coord[2];
   unsigned axis = fabsf(x) >= fmaxf(fabsf(y), fabsf(z)) ? 0 : fabsf(y) >= fabsf(z) ? 1 : 2;
   float major = s->coord[axis];
   const float places[6][2] = { { -z, -y }, { z, -y }, { x, z }, { x, -z }, { x, -y }, { -x, -y } };
   s->face = 2 * (int32_t)axis + (major < 0);
   s->axes = 2;
   for (unsigned i = 0; i < 2; i++)
      s->coord[i] = (places[s->face][i] / fabsf(major) + 1) / 2;
}

static int32_t wrap(enum gallite_wrap mode, int32_t index, int32_t size)
{
   int32_t in_pair = (index % (2 * size) + 2 * size) % (2 * size);
   switch (mode) {
   case GALLITE_WRAP_REPEAT: return in_pair % size;
   case GALLITE_WRAP_MIRRORED_REPEAT: return GIR_MIN(in_pair, 2 * size - 1 - in_pair);
   case GALLITE_WRAP_CLAMP_TO_EDGE: return GIR_MAX(0, GIR_MIN(index, size - 1));
   default: return index >= 0 && index < size ? index : OUTSIDE;
   }
}

static void add_texel(const struct sample *s, uint32_t level, const int32_t at[3], float weight)
{
   float texel[4];
   uint8_t bytes[4] = { 0 };
   if (at[0] == OUTSIDE || at[1] == OUTSIDE || at[2] == OUTSIDE) {
      memcpy(texel, s->plan->sampler.border, sizeof(texel));
   } else {
      const struct gallite_box box = { at[0], at[1], at[2], 1, 1, 1 };
      s->sampling->failed |=
         gallite_resource_read(s->texture, level, &box, bytes, 0, 0) != GALLITE_OK;
      pipe_unpack(s->texture->format, bytes, texel);
   }
   for (unsigned i = 0; i < 4; i++)
      s->sum[i] += weight * texel[i];
}

static void add_level(const struct sample *s, uint32_t level, bool linear, float weight)
{
   const enum gallite_wrap *modes = s->plan->sampler.wrap;
   struct gallite_box box = pipe_level_box(s->texture, level);
   const int32_t sizes[3] = { box.width, box.height, box.depth };
   float places[3] = { 0 };
   for (unsigned axis = 0; axis < s->axes; axis++) {
      float size = (float)sizes[axis], place = s->coord[axis] * (s->plan->in_texels ? 1 : size);
      bool clamps = modes[axis] == GALLITE_WRAP_CLAMP;
      place = fminf(fmaxf(place, clamps ? 0 : -0x1p24f), clamps ? size : 0x1p24f);
      places[axis] = linear ? place - 0.5f : floorf(place);
   }

   for (unsigned corner = 0; corner < 1u << s->axes; corner++) {
      int32_t at[3] = { 0, 0, s->face };
      float share = weight;
      for (unsigned axis = 0; axis < s->axes; axis++) {
         float first = floorf(places[axis]), fraction = places[axis] - first;
         bool is_next = corner >> axis & 1;
         at[axis] = wrap(modes[axis], (int32_t)first + is_next, sizes[axis]);
         share *= is_next ? fraction : 1 - fraction;
      }
      if (share > 0)
         add_texel(s, level, at, share);
   }
}

static float level_of_detail(const struct sample *s, enum gir_tex_op op,
                             const struct gir_lookup_point *point)
{
   if (op != GIR_TEX_txd)
      return point->lod + point->bias;

   struct gallite_box box = pipe_level_box(s->texture, s->plan->first_level);
   const int32_t sizes[3] = { box.width, box.height, box.depth };
   float across = 0, down = 0;
   for (unsigned axis = 0; axis < s->axes; axis++) {
      float size = s->plan->in_texels ? 1 : (float)sizes[axis];
      across = hypotf(across, point->ddx[axis] * size);
      down = hypotf(down, point->ddy[axis] * size);
   }
   return log2f(fmaxf(across, down));
}

static void add_levels(const struct sample *s, float lod)
{
   const struct gallite_sampler_state *sampler = &s->plan->sampler;
   lod += sampler->lod_bias;
   bool linear = lod > 0 ? sampler->min_filter : sampler->mag_filter;
   lod = fminf(fmaxf(lod, sampler->min_lod), sampler->max_lod);
   if (sampler->mip_filter == GALLITE_FILTER_NEAREST)
      lod = ceilf(lod + 0.5f) - 1;

   uint32_t level = s->plan->first_level + (uint32_t)lod;
   float fraction = lod - floorf(lod);
   add_level(s, level, linear, 1 - fraction);
   if (fraction > 0)
      add_level(s, level + 1, linear, fraction);
}

void pipe_sample(void *data, const struct gir_lookup *lookup, float texels[GIR_QUAD][4])
{
   struct pipe_sampling *sampling = data;
   struct gallite_resource *texture = sampling->units[lookup->texture].view.texture;
   const struct pipe_texture *plan = &sampling->stage.textures[lookup->texture];
   memset(texels, 0, GIR_QUAD * sizeof(*texels));

   gir_for_each_bit (i, texture && plan->image == &texture->image ? lookup->wanted : 0) {
      const struct gir_lookup_point *point = &lookup->points[i];
      struct sample s = { sampling, texture, plan, gir_dim_components(lookup->dim),
                          .sum = texels[i] };
      memcpy(s.coord, point->coord, sizeof(s.coord));
      if (lookup->dim == GIR_DIM_CUBE)
         project_onto_cube(&s);
      add_levels(&s, level_of_detail(&s, lookup->op, point));
   }
}
