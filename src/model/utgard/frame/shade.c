/* Runs the shader on the pending quads, and hands its results on. */
#include "model/utgard/frame/worker.h"

static float4 built_in(const struct worker *w, const struct pending_quad *quad, unsigned input)
{
   const struct raster_quad *at = &quad->at;
   switch (input) {
   case PP_INPUT_FRAGCOORD: return (float)at->x + (float4){ 0.5f, 1.5f, 0.5f, 1.5f };
   case PP_INPUT_FRAGCOORD + 1:
      return w->frame->height - (float)at->y - (float4){ 0.5f, 0.5f, 1.5f, 1.5f };
   case PP_INPUT_FRAGCOORD + 2: return at->z;
   case PP_INPUT_FRAGCOORD + 3: return 1 / at->q;
   case PP_INPUT_FACING: return float4_all(quad->facet.front);
   default: return at->weights[input - PP_INPUT_POINTCOORD];
   }
}

static void read_input(void *data, unsigned input, float4 values[PP_GROUP_QUADS])
{
   const struct worker *w = data;
   unsigned count = w->pending_count;
   if (input >= PP_INPUT_FRAGCOORD) {
      for (unsigned q = 0; q < count; q++)
         values[q] = built_in(w, &w->pending[q], input);
      return;
   }

   struct varying_slot slot = w->draw.slots[input / 4];
   if (input % 4 >= slot.lanes) {
      memset(values, 0, count * sizeof(*values));
      return;
   }
   size_t offset = slot.offset + input % 4 * sizeof(float);
   for (unsigned q = 0; q < count; q++) {
      const struct pending_quad *quad = &w->pending[q];
      float at[3];
      for (unsigned i = 0; i < 3; i++)
         memcpy(&at[i], quad->facet.varyings[i] + offset, sizeof(float));
      values[q] = raster_interpolate(&quad->at, at[0], at[1], at[2]);
   }
}

/* A register's lanes in each quad. */
struct output {
   const float4 *lanes[4];
};

static struct output output_of(const struct draw *draw, unsigned reg)
{
   struct output output;
   for (unsigned lane = 0; lane < 4; lane++)
      output.lanes[lane] = pp_model_output(draw->shader, reg, lane);
   return output;
}

static inline void read_output(const struct output *output, unsigned quad, float4 lanes[4])
{
   for (unsigned lane = 0; lane < 4; lane++)
      lanes[lane] = float4_saturate(output->lanes[lane][quad]);
}

static unsigned coverage_after_alpha(const struct draw *draw, float4 alpha)
{
   unsigned coverage = 0;
   for (unsigned pixel = 0; pixel < 4; pixel++) {
      unsigned samples =
         draw->alpha_to_coverage ? (unsigned)(alpha[pixel] * MALI_SAMPLES + 0.5f) : MALI_SAMPLES;
      if (model_compare(draw->alpha_function, texel_to_unorm(alpha[pixel], 8),
                        draw->alpha_reference))
         coverage |= (EVERY_SAMPLE & gir_mask(4 * samples)) << pixel;
   }
   return coverage;
}

static void finish_quads(struct worker *w, uint64_t discarded)
{
   const struct draw *draw = &w->draw;
   bool blends = draw->colour_op == COLOUR_BLEND,
        has_depth = draw->shader_depth || draw->shader_stencil;
   struct output colours = output_of(draw, draw->colour_register);
   struct output seconds = blends ? output_of(draw, draw->second_colour_register) : colours;
   struct output depths = has_depth ? output_of(draw, draw->depth_register) : colours;

   for (unsigned q = 0; q < w->pending_count; q++) {
      struct pending_quad *quad = &w->pending[q];
      float4 colour[4], second[4], depth[4];
      read_output(&colours, q, colour);
      if (blends)
         read_output(&seconds, q, second);
      if (has_depth)
         read_output(&depths, q, depth);

      quad->coverage &= ~((unsigned)(discarded >> 4 * q & 0xf) * EVERY_SAMPLE);
      if (draw->alpha_function != MODEL_ALWAYS || draw->alpha_to_coverage)
         quad->coverage &= coverage_after_alpha(draw, colour[3]);
      if (draw->alpha_to_one)
         colour[3] = float4_all(1);
      if (!draw->tests_early)
         worker_test_depth_stencil(w, quad, has_depth ? depth : NULL);
      worker_write_colour(w, quad, colour, second);
   }
}

bool worker_shade_pending(struct worker *w)
{
   if (!w->pending_count)
      return true;
   struct pp_group group = { w->pending_count, 0, read_input, w };
   for (unsigned q = 0; q < w->pending_count; q++)
      group.helpers |= (uint64_t)(~pixels_of(w->pending[q].coverage) & 0xf) << 4 * q;
   if (!pp_model_run_group(w->draw.shader, &w->draw.inputs, &group, &w->diag))
      return false;

   int4 all = { 0 }, covered = { 0 };
   for (unsigned q = 0; q < w->pending_count; q++) {
      int4 is_covered = ((int32_t)(group.helpers >> 4 * q & 0xf) & (int4){ 1, 2, 4, 8 }) == 0;
      all += group.executed[q];
      covered += group.executed[q] & is_covered;
   }
   w->job.executed += covered[0] + covered[1] + covered[2] + covered[3];
   w->job.time += all[0] + all[1] + all[2] + all[3];

   finish_quads(w, group.discarded);
   w->pending_count = 0;
   return true;
}
