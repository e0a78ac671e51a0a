#include "check/reference.h"

#include "check/world.h"

#include <math.h>

struct running {
   const struct check_profile *profile;
   const struct check_scene *scene;
   struct check_noise *noise;
   bool only_floats;
};

bool check_reference_init(struct check_reference *reference, const struct gir_shader *shader,
                          const struct gallite_program *program)
{
   *reference = (struct check_reference){ shader, gir_interp_create(shader) };
   return reference->interp &&
          check_find_profile(shader, reference->interp, program, &reference->profile);
}

static float blur(const struct running *r, float value)
{
   return r->noise && r->noise->precision == CHECK_FP16 ? check_blur(r->noise, value) : value;
}

static bool is_direct(const struct running *r, const struct gir_lookup *lookup, unsigned pixel)
{
   const uint32_t *inputs = r->scene->run.invocations[pixel].inputs.words;
   size_t size = gir_dim_components(lookup->dim) * sizeof(float);
   for (uint32_t i = 0; i < r->profile->direct_lookups.count; i++) {
      const struct check_direct_lookup *direct = &r->profile->direct_lookups.items[i];
      if (direct->texture == lookup->texture &&
          memcmp(&inputs[direct->first_lane], lookup->points[pixel].coord, size) == 0)
         return true;
   }
   return false;
}

static float level_of(const struct running *r, const struct gir_lookup *lookup,
                      const struct gir_lookup_point *point)
{
   if (lookup->op == GIR_TEX_txl || lookup->op >= GIR_TEX_txf)
      return blur(r, point->lod);
   if (!r->profile->has_pixels && lookup->op != GIR_TEX_txd)
      return blur(r, point->bias);

   float level =
      check_implicit_level(r->profile, lookup->dim, point->ddx, point->ddy) + blur(r, point->bias);

   /* The level then rests on differences of rounded coordinates, and may be far off. */
   if (r->noise && r->profile->has_gradients)
      level += check_random_between(&r->noise->random, -2048, 2048) * r->noise->size;
   return level;
}

/* What no GPU here has shifts the level, so that the texel depends on it too. */
static float other_arguments(const struct gir_lookup *lookup, const struct gir_lookup_point *point)
{
   float sum = lookup->op > GIR_TEX_txd ? (float)(lookup->op + 2 * lookup->component) : 0;
   if (lookup->flags & GIR_TEX_ARRAY)
      sum += 3 * point->coord[gir_dim_components(lookup->dim)];
   for (unsigned i = 0; i < 3; i++)
      sum += (float)point->offset[i] * (float)(i + 1);
   return sum + 5 * point->sample;
}

static void sample(void *data, const struct gir_lookup *lookup, float texels[GIR_QUAD][4])
{
   const struct running *r = data;
   gir_for_each_bit (pixel, lookup->wanted) {
      struct gir_lookup_point point = lookup->points[pixel];
      bool is_query = gir_tex_is_query(lookup->op);
      point.coord[0] += is_query; /* a cube needs a direction */
      for (unsigned i = 0; r->noise && !is_direct(r, lookup, pixel) && i < 3; i++)
         point.coord[i] = check_blur(r->noise, point.coord[i]);
      if (r->noise && lookup->dim == GIR_DIM_CUBE)
         check_blur_direction(r->noise, point.coord);

      float *texel = texels[pixel];
      check_texel(&r->scene->textures, r->profile, lookup->texture, point.coord,
                  level_of(r, lookup, &point) + other_arguments(lookup, &point), texel);
      if (is_query || (lookup->flags & GIR_TEX_INTEGER && lookup->op != GIR_TEX_lod)) {
         for (unsigned i = 0; i < 4; i++)
            texel[i] = floorf(64 * texel[i]);
      } else if (lookup->flags & GIR_TEX_SHADOW) {
         float depth = blur(r, texel[0]);
         texel[0] = texel[1] = texel[2] = texel[3] = blur(r, point.comparator) <= depth;
      }
   }
}

static void step(void *data, struct gir_float_step *float_step)
{
   const struct running *r = data;
   check_mark_non_finite(float_step);
   if (r->only_floats)
      check_mark_integer_operands(float_step);
   if (r->noise)
      check_blur_step(r->noise, float_step);
}

static void serve(void *data, const struct gir_request *request, uint32_t result[4])
{
   const struct running *r = data;
   check_serve(r->scene->world, request, result);
}

bool check_interpret(const struct check_reference *reference, const struct check_scene *scene,
                     struct check_noise *noise, uint32_t max_steps, struct gir_run *run)
{
   struct running r = { &reference->profile, scene, noise, reference->only_floats };
   *run = scene->run;
   run->max_steps = max_steps;
   run->texture = sample;
   run->float_step = reference->keeps_non_finite ? NULL : step;
   run->external = scene->world ? serve : NULL;
   run->data = &r;
   run->ignores_neighbours = !r.profile->has_gradients;
   bool finished = gir_interp_run(reference->interp, run) == GIR_RUN_DONE;
   run->data = NULL;
   return finished;
}

static float output(const struct running *r, const struct gir_invocation *invocation,
                    uint32_t source_lane)
{
   uint32_t slot = source_lane / 4, lane = source_lane % 4;
   if (source_lane == CHECK_NO_LANE || invocation->discarded ||
       !(invocation->outputs[slot].defined >> lane & 1))
      return NAN;
   float value = blur(r, gir_bits_float(invocation->outputs[slot].words[lane]));
   return isfinite(value) ? value : NAN;
}

bool check_reference_run(const struct check_reference *reference, const struct check_scene *scene,
                         struct check_noise *noise, uint32_t max_steps,
                         struct check_outcome *outcome)
{
   struct running r = { &reference->profile, scene, noise };
   struct gir_run run;
   bool finished = check_interpret(reference, scene, noise, max_steps, &run);

   for (unsigned pixel = 0; pixel < GIR_QUAD; pixel++) {
      const struct gir_invocation *invocation = &run.invocations[pixel];
      float *values = outcome->values[pixel];
      for (unsigned i = 0; i < r.profile->num_outputs; i++)
         values[i] = NAN;
      if (!finished || invocation->undefined_flow)
         continue;

      for (unsigned i = 0; i < r.profile->num_outputs; i++)
         values[i] = output(&r, invocation, r.profile->outputs[i].lane);
      values[CHECK_DISCARD] = invocation->discarded;
   }
   return finished;
}
