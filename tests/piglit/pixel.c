/* Finds the colour and depth of one pixel.
 *
 * Triangles are rasterised in homogeneous coordinates, so clipping is only a test at the pixel.
 * Both sides of an edge cover a centre that lies on it, which is harmless without blending. */
#include "harness.h"

#include <math.h>

/* Where the centre of a pixel lies in a triangle. */
struct point {
   const struct triangle *triangle;
   double weights[3]; /* of the vertices, in perspective */
   double w;
   bool faces_front;
};

static double output_lane(const struct triangle *triangle, unsigned vertex, uint32_t slot,
                          unsigned lane)
{
   return gir_bits_float(triangle->vertices[vertex][slot].words[lane]);
}

static struct point locate(const struct gl *gl, const struct triangle *triangle, uint32_t position,
                           unsigned x, unsigned y)
{
   double corners[3][3], total = 0, determinant = 0;
   for (unsigned i = 0; i < 3; i++) {
      corners[i][0] = output_lane(triangle, i, position, 0);
      corners[i][1] = output_lane(triangle, i, position, 1);
      corners[i][2] = output_lane(triangle, i, position, 3);
   }

   /* Cramer's rule, for the blend of the corners that is (x, y, 1). */
   struct point point = { triangle };
   double device_x = (2.0 * x + 1) / gl->script->width - 1;
   double device_y = (2.0 * y + 1) / gl->script->height - 1;
   for (unsigned i = 0; i < 3; i++) {
      const double *a = corners[(i + 1) % 3], *b = corners[(i + 2) % 3];
      double area = a[0] * b[1] - a[1] * b[0];
      point.weights[i] =
         device_x * (a[1] * b[2] - a[2] * b[1]) + device_y * (a[2] * b[0] - a[0] * b[2]) + area;
      total += point.weights[i];
      determinant += corners[i][2] * area;
   }
   if (total == 0)
      return point;

   for (unsigned i = 0; i < 3; i++)
      point.weights[i] /= total;
   point.w = determinant / total;
   point.faces_front = determinant > 0;
   return point;
}

/* Exact where the vertices agree. */
static double interpolate(const struct point *point, uint32_t slot, unsigned lane)
{
   double first = output_lane(point->triangle, 0, slot, lane), sum = first;
   for (unsigned i = 1; i < 3; i++) {
      double other = output_lane(point->triangle, i, slot, lane);
      sum += other == first ? 0 : point->weights[i] * (other - first);
   }
   return sum;
}

static bool is_covered(const struct gl *gl, const struct raster_state *state,
                       const struct point *point, uint32_t position)
{
   const double on_edge = -1e-9;
   if (!(point->w > 0 && point->weights[0] >= on_edge && point->weights[1] >= on_edge &&
         point->weights[2] >= on_edge &&
         point->w - fabs(interpolate(point, position, 2)) >= on_edge))
      return false;

   const struct gir_variable *clip = find_output(gl->vertex.shader, GIR_SEMANTIC_CLIP_VERTEX, 0);
   gir_for_each_bit (plane, state->clip_enables) {
      double distance = 0;
      for (unsigned lane = 0; lane < 4; lane++) {
         distance += state->clip_planes[plane][lane] *
                     interpolate(point, clip ? clip->location : position, lane);
      }
      if (distance < 0)
         return false;
   }
   return true;
}

/* The linker gave both stages the same locations, and this relies on it. */
static void feed_input(const struct gl *gl, const struct raster_state *state,
                       const struct point *point, const struct gir_variable *input,
                       uint32_t *inputs)
{
   uint32_t source = input->location;
   if (input->semantic == GIR_SEMANTIC_COLOR && state->two_sided && !point->faces_front) {
      const struct gir_variable *back =
         find_output(gl->vertex.shader, GIR_SEMANTIC_BACK_COLOR, input->semantic_index);
      source = back ? back->location : source;
   }
   bool flat = input->interpolation == GIR_INTERP_FLAT ||
               (input->interpolation == GIR_INTERP_COLOR && state->flat);

   uint32_t num_outputs = gir_interp_num_slots(gl->vertex.interp, GIR_MODE_OUTPUT);
   uint32_t num_slots = gir_type(gl->fragment.shader, input->type)->num_slots;
   for (uint32_t i = 0; i < num_slots && source + i < num_outputs; i++) {
      for (unsigned lane = 0; lane < 4; lane++) {
         inputs[4 * (input->location + i) + lane] =
            flat ? point->triangle->vertices[2][source + i].words[lane]
                 : gir_float_bits((float)interpolate(point, source + i, lane));
      }
   }
}

static struct gir_invocation start_fragment(const struct gl *gl, const struct draw *draw,
                                            const struct triangle *triangle, uint32_t position,
                                            unsigned x, unsigned y)
{
   struct point point = locate(gl, triangle, position, x, y);
   uint32_t num_inputs = gir_interp_num_slots(gl->fragment.interp, GIR_MODE_INPUT);
   uint32_t *inputs = GIR_NEW(gl->arena, uint32_t, 4 * num_inputs);
   for (uint32_t i = 0; i < gl->fragment.shader->variables.count; i++) {
      const struct gir_variable *variable = &gl->fragment.shader->variables.items[i];
      if (variable->mode == GIR_MODE_INPUT)
         feed_input(gl, &draw->state, &point, variable, inputs);
   }

   double depth = (interpolate(&point, position, 2) / point.w + 1) / 2;
   return (struct gir_invocation){
      .inputs = { inputs, num_inputs },
      .frag_coord = { x + 0.5f, y + 0.5f, (float)depth, (float)(1 / point.w) },
      .front_face = point.faces_front,
   };
}

static float saturate(float value)
{
   return fminf(fmaxf(value, 0), 1);
}

float round_to_unorm8(float value)
{
   return roundf(saturate(value) * 255) / 255;
}

static void write_fragment(const struct gl *gl, const struct raster_state *state,
                           const struct gir_invocation *fragment, struct pixel *pixel)
{
   const struct gir_shader *shader = gl->fragment.shader;
   if (state->tests_depth) {
      const struct gir_variable *output = find_output(shader, GIR_SEMANTIC_FRAG_DEPTH, 0);
      float depth = output ? saturate(gir_bits_float(fragment->outputs[output->location].words[0]))
                           : fragment->frag_coord[2];
      if (depth >= pixel->depth)
         return;
      pixel->depth = depth;
   }

   const struct gir_variable *color = find_output(shader, GIR_SEMANTIC_FRAG_COLOR, 0);
   color = color ? color : find_output(shader, GIR_SEMANTIC_FRAG_DATA, 0);
   for (unsigned lane = 0; lane < 4 && color; lane++) {
      float value = gir_bits_float(fragment->outputs[color->location].words[lane]);
      pixel->color[lane] = round_to_unorm8(value);
   }
}

static void rasterise(struct gl *gl, const struct draw *draw, const struct triangle *triangle,
                      uint32_t position, unsigned x, unsigned y, struct pixel *pixel)
{
   struct point point = locate(gl, triangle, position, x, y);
   if (!is_covered(gl, &draw->state, &point, position))
      return;

   struct gir_run run = { .num_invocations = GIR_QUAD };
   for (unsigned i = 0; i < GIR_QUAD; i++) {
      run.invocations[i] =
         start_fragment(gl, draw, triangle, position, (x & ~1u) + i % 2, (y & ~1u) + i / 2);
   }
   const struct gir_invocation *fragment = &run.invocations[x % 2 + 2 * (y % 2)];
   if (run_stage(gl, &draw->fragment, &draw->state, &run) && !fragment->discarded)
      write_fragment(gl, &draw->state, fragment, pixel);
}

struct pixel read_pixel(struct gl *gl, unsigned x, unsigned y)
{
   struct pixel pixel = gl->background;
   const struct gir_variable *position = find_output(gl->vertex.shader, GIR_SEMANTIC_POSITION, 0);
   for (uint32_t i = 0; i < gl->draws.count && position; i++) {
      const struct draw *draw = &gl->draws.items[i];
      for (uint32_t t = 0; t < draw->triangles.count; t++)
         rasterise(gl, draw, &draw->triangles.items[t], position->location, x, y, &pixel);
   }
   return pixel;
}
