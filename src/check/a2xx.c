/* Runs a scene on the model of the Adreno 2xx, set up as a driver would from the compiler's word.
 */
#include "check/a2xx.h"

#include <math.h>

/* The generated column and row count from a tile's corner. */
#define TILE_SIZE 32

static struct a2xx_bytes vertex_buffer(void *data, unsigned slot, unsigned buffer)
{
   struct check_a2xx_run *run = data;
   const struct gir_invocation *vertices = run->draw->scene->run.invocations;
   uint32_t attribute = (slot - A2XX_FIRST_BUFFER_SLOT) * A2XX_BUFFERS_PER_SLOT + buffer;
   if (slot < A2XX_FIRST_BUFFER_SLOT || attribute >= vertices->inputs.count)
      return (struct a2xx_bytes){ 0 };

   for (unsigned t = 0; t < A2XX_THREADS; t++)
      memcpy(run->attribute[t], &vertices[t].inputs.words[4 * (size_t)attribute],
             sizeof(run->attribute[t]));
   return (struct a2xx_bytes){ (const uint8_t *)run->attribute, sizeof(run->attribute) };
}

static void set_up_window(struct check_a2xx_run *run)
{
   const float *corner = run->draw->scene->run.invocations[check_pixel_of(0)].frag_coord;
   float *window = run->driver_slots[A2XX_DRIVER_WINDOW];
   window[0] = corner[0] - fmodf(floorf(corner[0]), TILE_SIZE);
   window[1] = corner[1] + fmodf(floorf(corner[1]) - 1, TILE_SIZE);
   window[2] = 0.5f;
   window[3] = 0.25f;
}

/* The sign of y is set in a point, and the shader must ignore it. */
static struct a2xx_value generated_parameter(const struct check_a2xx_run *run,
                                             const struct gir_invocation *pixel)
{
   const float *window = run->driver_slots[A2XX_DRIVER_WINDOW];
   bool in_point = run->draw->scene->textures.seed & 1;
   return (struct a2xx_value){ {
      copysignf(pixel->frag_coord[0] - window[0], pixel->front_face ? 1 : -1),
      copysignf(window[1] - pixel->frag_coord[1], in_point ? -1 : 1),
      pixel->point_coord[0],
      pixel->point_coord[1],
   } };
}

static void set_up_pixel(const struct check_machine *machine, const struct check_a2xx_run *run,
                         unsigned index, struct a2xx_invocation *invocation)
{
   const struct a2xx_binary *code = machine->code;
   const struct gir_invocation *pixel = &run->draw->scene->run.invocations[index];
   const float *window = run->driver_slots[A2XX_DRIVER_WINDOW];
   float w = 1 / pixel->frag_coord[3];
   const float clip_position[] = { NAN, NAN, (pixel->frag_coord[2] - window[3]) / window[2] * w,
                                   w };

   for (uint32_t i = 0; i < 4 * code->num_parameters; i++) {
      struct v4_origin origin = code->parameters[i / 4].lanes[i % 4];
      const struct gir_variable *variable =
         origin.kind == V4_INPUT
            ? gir_variable_at(machine->program->shader, GIR_MODE_INPUT, origin.value / 4)
            : NULL;
      float value = variable && variable->semantic == GIR_SEMANTIC_POSITION
                       ? clip_position[origin.value % 4]
                       : run->draw->tables->varyings[index][i / 4][i % 4];
      invocation->inputs[i / 4].lanes[i % 4] = value;
      invocation->inputs[i / 4].poison |= (unsigned)(isnan(value) != 0) << i % 4;
   }
   invocation->inputs[code->num_parameters] = generated_parameter(run, pixel);
}

static void copy_lanes(float *values, const struct a2xx_value *value, unsigned count,
                       unsigned announced)
{
   for (unsigned lane = 0; lane < count; lane++)
      values[lane] = (announced & ~value->poison) >> lane & 1 ? value->lanes[lane] : NAN;
}

static void read_outcome(const struct a2xx_binary *code, const struct check_profile *profile,
                         const struct a2xx_group *group, struct check_outcome *outcome)
{
   outcome->executed = A2XX_THREADS * group->executed;
   for (unsigned t = 0; t < A2XX_THREADS; t++) {
      const struct a2xx_invocation *invocation = &group->invocations[t];
      float *values = outcome->values[profile->has_pixels ? check_pixel_of(t) : t];
      values[CHECK_DISCARD] = invocation->killed;
      if (profile->has_pixels) {
         copy_lanes(&values[CHECK_COLOR], invocation->outputs, 4,
                    invocation->killed ? 0 : code->color_lanes);
         values[CHECK_DEPTH] = NAN;
         continue;
      }
      copy_lanes(&values[CHECK_POSITION], &invocation->position, 4, 0xf);
      copy_lanes(&values[CHECK_POINT_SIZE], &invocation->point_size, 1, code->writes_point_size);
      for (uint32_t i = 0; CHECK_VARYINGS + 4 * i < profile->num_outputs; i++)
         copy_lanes(&values[CHECK_VARYINGS + 4 * i], &invocation->outputs[i], 4,
                    i < code->num_parameters ? 0xf : 0);
   }
}

static bool fail(const struct check_machine *machine, struct gir_diag *diag, const char *problem)
{
   return gir_fail(diag, gir_place_of(machine->program->shader, 0), GALLITE_ERROR_INTERNAL, "%s",
                   problem);
}

static bool run_once(const struct check_machine *machine, struct check_a2xx_run *run,
                     const struct a2xx_draw *state, struct a2xx_group *group,
                     struct check_outcome *outcome, struct gir_diag *diag)
{
   memset(run->binning.counts, 0, sizeof(run->binning.counts));
   if (!a2xx_model_run(machine->model, state, group, diag))
      return false;

   for (unsigned t = 0; t < A2XX_THREADS; t++) {
      if (group->invocations[t].killed && !machine->code->discards)
         return fail(machine, diag, "the code discards, but the driver is not told");
   }
   const char *problem = machine->program->is_binning ? check_judge_bins(run, group) : NULL;
   if (problem)
      return fail(machine, diag, problem);
   read_outcome(machine->code, run->draw->profile, group, outcome);
   return true;
}

static bool same_outcome(const struct check_profile *profile, const struct check_outcome *a,
                         const struct check_outcome *b)
{
   bool same = true;
   for (unsigned pixel = 0; pixel < GIR_QUAD; pixel++) {
      check_for_each_given (i, profile)
         same &= a->values[pixel][i] == b->values[pixel][i] ||
                 (isnan(a->values[pixel][i]) && isnan(b->values[pixel][i]));
   }
   return same;
}

static void fill_constants(const struct a2xx_binary *code, const struct check_a2xx_run *run,
                           float constants[][4])
{
   for (uint32_t i = 0; i < 4 * code->num_constants; i++) {
      struct v4_origin origin = code->constants[i / 4].lanes[i % 4];
      bool is_drivers = origin.kind == V4_DRIVER && origin.value / 4 < A2XX_DRIVER_SLOTS;
      constants[i / 4][i % 4] = is_drivers ? run->driver_slots[origin.value / 4][origin.value % 4]
                                           : run->draw->tables->uniforms[i / 4][i % 4];
   }
}

static enum check_ending run_scene(struct check_machine *machine, const struct check_draw *draw,
                                   struct check_outcome *outcome, struct gir_diag *diag)
{
   struct check_a2xx_run run = { draw };
   struct a2xx_group group = { .vertex_count = A2XX_THREADS };
   set_up_window(&run);
   for (unsigned t = 0; t < A2XX_THREADS; t++) {
      group.invocations[t].vertex_index = (float)t;
      if (draw->profile->has_pixels)
         set_up_pixel(machine, &run, check_pixel_of(t), &group.invocations[t]);
   }

   float constants[A2XX_CONSTANT_COUNT][4];
   struct a2xx_draw state = {
      .constants = (const float(*)[4])constants,
      .constant_count = machine->code->num_constants,
      .vertex_buffer = vertex_buffer,
      .sample = check_sample_a2xx,
      .data = &run,
      .jump_rule = A2XX_JUMP_IF_ANY,
      .step_limit = draw->max_steps,
   };
   if (machine->program->is_binning) {
      check_prepare_binning(&run, &group);
      state.store = (const float(*)[4])run.binning.store;
      state.store_count = CHECK_STORE_ENTRIES;
      state.export_memory = check_record_bin;
   }
   fill_constants(machine->code, &run, constants);

   if (!run_once(machine, &run, &state, &group, outcome, diag))
      return CHECK_FAULTED;
   if (!group.diverged)
      return CHECK_FINISHED;

   struct check_outcome other;
   state.jump_rule = A2XX_JUMP_IF_ALL;
   bool agree = run_once(machine, &run, &state, &group, &other, diag) &&
                (same_outcome(draw->profile, outcome, &other) ||
                 fail(machine, diag, "the result depends on which way a divergent jump goes"));
   return agree ? CHECK_FINISHED : CHECK_FAULTED;
}

const struct check_gpu check_a2xx = {
   .target = &api_target_a2xx,
   .adds_offsets = true,
   .load = check_load_a2xx,
   .run = run_scene,
   .mutate = check_mutate_a2xx,
};
