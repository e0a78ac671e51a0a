/* Runs one quad whose inputs are given in advance, as a group of its own. */
#include "model/utgard/machine.h"

static float input_of(const struct pp_fragment *fragment, unsigned input)
{
   if (input < PP_INPUT_FRAGCOORD)
      return fragment->varyings[input / 4][input % 4];
   if (input < PP_INPUT_POINTCOORD)
      return fragment->fragcoord[input - PP_INPUT_FRAGCOORD];
   return input < PP_INPUT_FACING ? fragment->pointcoord[input - PP_INPUT_POINTCOORD]
                                  : (float)fragment->front_facing;
}

static void read_input(void *data, unsigned input, float4 quads[PP_GROUP_QUADS])
{
   const struct pp_quad *quad = data;
   for (unsigned t = 0; t < PP_QUAD_THREADS; t++)
      quads[0][t] = input_of(&quad->fragments[t], input);
}

bool pp_model_run(struct pp_model *model, const struct pp_draw *draw, struct pp_quad *quad,
                  struct gir_diag *diag)
{
   struct pp_group group = { 1, 0, read_input, quad };
   for (unsigned t = 0; t < PP_QUAD_THREADS; t++)
      group.helpers |= (unsigned)quad->fragments[t].helper << t;
   bool ran = pp_model_run_group(model, draw, &group, diag);

   quad->fault = group.fault;
   quad->guesses = group.guesses;
   for (unsigned t = 0; t < PP_QUAD_THREADS; t++) {
      struct pp_fragment *fragment = &quad->fragments[t];
      fragment->discarded = group.discarded >> t & 1;
      fragment->executed = group.executed[0][t];
      fragment->poison = 0;
      for (unsigned row = 0; row < 4 * PP_REG_COUNT; row++) {
         fragment->regs[row / 4][row % 4] = model->rows[row].quads[0][t];
         fragment->poison |= (uint32_t)(model->rows[row].poison >> t & 1) << row;
      }
   }
   return ran;
}
