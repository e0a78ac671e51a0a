/* Runs one quad as a wave, for callers that think by thread. */
#include "model/a2xx/machine.h"

static void set_input(struct a2xx_vector *reg, unsigned thread, struct a2xx_value value)
{
   for (unsigned i = 0; i < 4; i++) {
      struct a2xx_lane *lane = &reg->lanes[i];
      a2xx_set_thread_value(lane, thread, value.lanes[i]);
      lane->poison = (thread ? lane->poison : 0) | (value.poison >> i & 1) << thread;
   }
}

bool a2xx_model_run(const struct a2xx_model *model, const struct a2xx_draw *draw,
                    struct a2xx_group *group, struct gir_diag *diag)
{
   struct a2xx_wave wave;
   bool pixels = model->shader.stage == A2XX_STAGE_PIXEL;
   wave.thread_count = pixels ? A2XX_THREADS : GIR_MIN(group->vertex_count, A2XX_THREADS);
   for (unsigned t = 0; t < A2XX_THREADS; t++) {
      const struct a2xx_invocation *invocation = &group->invocations[t];
      for (unsigned reg = 0; pixels && reg < model->shader.input_count; reg++)
         set_input(&wave.regs[reg], t, invocation->inputs[reg]);
      if (!pixels) {
         set_input(&wave.regs[0], t, (struct a2xx_value){ { invocation->vertex_index } });
         set_input(&wave.regs[A2XX_VERTEX_COUNT_REG], t,
                   (struct a2xx_value){ { invocation->vertex_count } });
      }
   }

   bool ran = a2xx_model_run_wave(model, draw, &wave, diag);
   for (unsigned t = 0; t < wave.thread_count; t++) {
      struct a2xx_invocation *invocation = &group->invocations[t];
      for (unsigned i = 0; i < A2XX_PARAMETER_COUNT; i++)
         invocation->outputs[i] = a2xx_value_of(&wave.outputs[i], t);
      invocation->position = a2xx_value_of(&wave.position, t);
      invocation->point_size = a2xx_value_of(&wave.point_size, t);
      invocation->killed = wave.killed >> t & 1;
   }
   group->fault = wave.fault;
   group->executed = wave.executed;
   group->diverged = wave.diverged;
   group->missed_a_neighbour = wave.missed_a_neighbour;
   return ran;
}
