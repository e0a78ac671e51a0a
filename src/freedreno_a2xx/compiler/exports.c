/* Lists what a program exports. */
#include "freedreno_a2xx/compiler/steps.h"

static void add_slot(struct v4_target *target, int64_t slot, unsigned lanes, enum a2xx_rank rank,
                     unsigned number)
{
   if (slot >= 0)
      target->outputs[target->num_outputs++] =
         (struct v4_output){ v4_output_lanes(slot, lanes), rank, number };
}

static void add_wanted_parameters(struct v4_target *target, const struct gir_shader *shader,
                                  const struct a2xx_options *options)
{
   for (unsigned number = 0; number < options->fragment_binary->num_parameters; number++) {
      struct v4_output *output = &target->outputs[target->num_outputs++];
      *output = (struct v4_output){ options->fragment_binary->parameters[number],
                                    A2XX_RANK_PARAMETERS, number };
      for (struct v4_origin *lane = output->lanes.lanes; lane < output->lanes.lanes + V4_LANES;
           lane++) {
         int64_t slot =
            lane->kind ? v4_find_producer(shader, options->fragment_shader, lane->value / V4_LANES)
                       : -1;
         *lane = slot < 0
                    ? (struct v4_origin){ 0 }
                    : (struct v4_origin){ V4_INPUT, V4_LANES * slot + lane->value % V4_LANES };
      }
   }
}

static bool is_interpolated(const struct gir_variable *output)
{
   return !output || (output->semantic != GIR_SEMANTIC_POSITION &&
                      output->semantic != GIR_SEMANTIC_POINT_SIZE &&
                      output->semantic != GIR_SEMANTIC_CLIP_VERTEX &&
                      output->semantic != GIR_SEMANTIC_EDGE_FLAG);
}

static bool add_written_parameters(struct v4_target *target, struct gir_shader *shader)
{
   const struct gir_impl *impl = shader->entry->impl;
   unsigned count = 0;
   gir_for_each_def (def, impl) {
      const struct gir_instr *instr = gir_instr(impl, def);
      if (!gir_is_intrinsic(instr, GIR_INTRINSIC_store_output))
         continue;
      uint32_t slot = gir_index(impl, instr, GIR_INDEX_base);
      if (is_interpolated(gir_variable_at(shader, GIR_MODE_OUTPUT, slot)) &&
          count++ < A2XX_PARAMETER_COUNT)
         add_slot(target, slot, V4_LANES, A2XX_RANK_PARAMETERS, count - 1);
   }
   return count <= A2XX_PARAMETER_COUNT ||
          gir_fail_limit(shader->diag, gir_place_of(shader, 0), "varying vectors", count,
                         A2XX_PARAMETER_COUNT);
}

bool a2xx_list_outputs(struct gir_shader *shader, const struct a2xx_options *options,
                       struct v4_target *target)
{
   target->outputs = GIR_NEW_UNSET(shader->arena, struct v4_output, A2XX_MAX_OUTPUTS);
   if (shader->stage == GIR_STAGE_FRAGMENT) {
      add_slot(target, v4_find_color_output(shader), V4_LANES, A2XX_RANK_FIRST, A2XX_EXPORT_COLOR);
      return v4_find_output(shader, GIR_SEMANTIC_FRAG_DEPTH, 0) < 0 ||
             gir_fail_limit(shader->diag, gir_place_of(shader, 0),
                            "depth outputs, which the Adreno 2xx is not known to have", 1, 0);
   }

   if (options->binning) {
      add_slot(target, A2XX_INDEX_OUTPUT, 3, A2XX_RANK_KEPT, 0);
      add_slot(target, A2XX_WINDOW_OUTPUT, V4_LANES, A2XX_RANK_KEPT, 0);
   }
   add_slot(target, v4_find_output(shader, GIR_SEMANTIC_POSITION, 0), V4_LANES, A2XX_RANK_FIRST,
            A2XX_EXPORT_POSITION);
   if (options->binning)
      return true;

   add_slot(target, v4_find_output(shader, GIR_SEMANTIC_POINT_SIZE, 0), 1, A2XX_RANK_FIRST,
            A2XX_EXPORT_POINT_SIZE);
   if (!options->fragment_binary)
      return add_written_parameters(target, shader);
   add_wanted_parameters(target, shader, options);
   return true;
}

void a2xx_describe_outputs(const struct v4_program *program, struct a2xx_binary *binary)
{
   const struct v4_target *target = program->target;
   if (program->shader->stage == GIR_STAGE_FRAGMENT) {
      binary->parameters = program->varyings;
      binary->num_parameters = program->num_varyings;
      binary->color_lanes =
         target->num_outputs && target->outputs[0].value ? target->outputs[0].value->mask : 0;
      return;
   }

   struct v4_slot *parameters =
      GIR_NEW(program->shader->arena, struct v4_slot, target->num_outputs);
   binary->parameters = parameters;
   for (const struct v4_output *output = target->outputs;
        output < target->outputs + target->num_outputs; output++) {
      binary->writes_point_size |= output->number == A2XX_EXPORT_POINT_SIZE && output->value;
      if (output->rank != A2XX_RANK_PARAMETERS)
         continue;
      gir_for_each_bit (lane, output->value ? output->value->mask : 0)
         parameters[output->number].lanes[lane] = output->lanes.lanes[lane];
      binary->num_parameters++;
   }
}
