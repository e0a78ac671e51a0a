/* Runs the vertex shader, and records the triangles of a draw. */
#include "harness.h"

#include <math.h>

const struct gir_variable *find_output(const struct gir_shader *shader, enum gir_semantic semantic,
                                       uint32_t semantic_index)
{
   for (uint32_t i = 0; i < shader->variables.count; i++) {
      const struct gir_variable *variable = &shader->variables.items[i];
      if (variable->mode == GIR_MODE_OUTPUT && variable->semantic == semantic &&
          variable->semantic_index == semantic_index)
         return variable;
   }
   return NULL;
}

/* piglit feeds the fixed-function attributes and its own alike. */
static const char *usual_name(const char *name)
{
   if (strcmp(name, "piglit_vertex") == 0)
      return "gl_Vertex";
   return strcmp(name, "piglit_texcoord") == 0 ? "gl_MultiTexCoord0" : name;
}

static void fetch_attribute(const struct gl *gl, const struct vertex_data *data, uint32_t vertex,
                            const char *name, uint32_t *slot)
{
   float value[4] = { 0, 0, 0, 1 };
   if (strcmp(name, "gl_Color") == 0)
      memcpy(value, gl->color, sizeof(value));

   const float *given = &data->values.items[vertex * data->stride];
   for (uint32_t i = 0; i < data->attributes.count; i++) {
      const struct attribute *attribute = &data->attributes.items[i];
      if (strcmp(usual_name(attribute->name), usual_name(name)) == 0)
         memcpy(value, given, attribute->num_components * sizeof(float));
      given += attribute->num_components;
   }
   memcpy(slot, value, sizeof(value));
}

static void clamp_colors(const struct gir_shader *shader, struct gir_result_slot *outputs)
{
   for (uint32_t i = 0; i < shader->variables.count; i++) {
      const struct gir_variable *variable = &shader->variables.items[i];
      if (variable->semantic != GIR_SEMANTIC_COLOR && variable->semantic != GIR_SEMANTIC_BACK_COLOR)
         continue;

      uint32_t *words = outputs[variable->location].words;
      for (unsigned lane = 0; lane < 4; lane++)
         words[lane] = gir_float_bits(fminf(fmaxf(gir_bits_float(words[lane]), 0), 1));
   }
}

static const struct gir_result_slot *shade_vertex(struct gl *gl, const struct vertex_data *data,
                                                  uint32_t vertex)
{
   const struct gir_shader *shader = gl->vertex.shader;
   uint32_t num_inputs = gir_interp_num_slots(gl->vertex.interp, GIR_MODE_INPUT);
   uint32_t *inputs = GIR_NEW(gl->arena, uint32_t, 4 * num_inputs);
   for (uint32_t i = 0; i < shader->variables.count; i++) {
      const struct gir_variable *variable = &shader->variables.items[i];
      if (variable->mode == GIR_MODE_INPUT)
         fetch_attribute(gl, data, vertex, variable->name, &inputs[4 * variable->location]);
   }

   struct gir_run run = { .invocations[0] = { { inputs, num_inputs }, .vertex_id = vertex } };
   if (!run_stage(gl, &gl->vertex, &gl->state, &run))
      return NULL;

   struct gir_result_slot *outputs =
      gir_memdup(gl->arena, run.invocations[0].outputs,
                 gir_interp_num_slots(gl->vertex.interp, GIR_MODE_OUTPUT), sizeof(*outputs));
   clamp_colors(shader, outputs);
   return outputs;
}

void draw_arrays(struct gl *gl, const struct vertex_data *data, enum primitive primitive,
                 uint32_t first, uint32_t count)
{
   if ((first + count) * data->stride > data->values.count || !data->stride) {
      FAIL(gl, "too few vertices");
      return;
   }
   struct draw draw = { gl->state, gl->fragment };
   draw.fragment.uniforms =
      gir_memdup(gl->arena, gl->fragment.uniforms, gl->fragment.num_uniforms, sizeof(uint32_t[4]));
   draw.fragment.units =
      gir_memdup(gl->arena, gl->fragment.units, gl->fragment.num_samplers, sizeof(uint32_t));

   const struct gir_result_slot **shaded =
      GIR_NEW(gl->arena, const struct gir_result_slot *, count);
   for (uint32_t i = 0; i < count; i++)
      shaded[i] = shade_vertex(gl, data, first + i);

   for (uint32_t last = 2; last < count; last += primitive == TRIANGLES ? 3 : 1) {
      struct triangle triangle = { { shaded[last - 2], shaded[last - 1], shaded[last] } };
      if (primitive == TRIANGLE_FAN)
         triangle.vertices[0] = shaded[0];
      else if (primitive == TRIANGLE_STRIP && last % 2)
         triangle = (struct triangle){ { shaded[last - 1], shaded[last - 2], shaded[last] } };
      *GIR_PUSH(gl->arena, draw.triangles) = triangle;
   }
   *GIR_PUSH(gl->arena, gl->draws) = draw;
}
