/* Runs a stage with its uniforms and textures. */
#include "harness.h"

#include <math.h>

struct bindings {
   const struct stage *stage;
   const struct raster_state *state;
};

static double nearest_texel(float coordinate, double size)
{
   return fmin(fmax(floor(coordinate * size), 0), size - 1);
}

static void sample(const struct texture *texture, bool compares,
                   const struct gir_lookup_point *point, float texel[4])
{
   double x = nearest_texel(point->coord[0], texture->width);
   double y = nearest_texel(point->coord[1], texture->height);
   if (!compares) {
      unsigned quarter = (x >= texture->split_x) + 2 * (y >= texture->split_y);
      for (unsigned i = 0; i < 4; i++)
         texel[i] = round_to_unorm8(texture->quarters[quarter][i]);
      return;
   }

   float depth = (float)(x / (texture->width - 1));
   float reference = fminf(fmaxf(point->comparator, 0), 1);
   enum comparison outcome = reference < depth   ? COMPARE_LESS
                             : reference > depth ? COMPARE_GREATER
                                                 : COMPARE_EQUAL;
   for (unsigned i = 0; i < 4; i++)
      texel[i] = texture->passes & outcome ? 1 : 0;
}

static void look_up(void *data, const struct gir_lookup *lookup, float texels[GIR_QUAD][4])
{
   const struct bindings *bindings = data;
   uint32_t unit = bindings->stage->units[lookup->texture] % NUM_TEXTURE_UNITS;
   gir_for_each_bit (i, lookup->wanted) {
      sample(&bindings->state->textures[unit], lookup->flags & GIR_TEX_SHADOW, &lookup->points[i],
             texels[i]);
   }
}

bool run_stage(struct gl *gl, const struct stage *stage, const struct raster_state *state,
               struct gir_run *run)
{
   struct bindings bindings = { stage, state };
   run->uniforms = (struct gir_slots){ stage->uniforms, stage->num_uniforms };
   run->texture = look_up;
   run->data = &bindings;
   enum gir_run_status status = gir_interp_run(stage->interp, run);
   run->data = NULL;
   return status == GIR_RUN_DONE ||
          FAIL(gl, "the %s shader does not end", gir_stage_names[stage->shader->stage]);
}
