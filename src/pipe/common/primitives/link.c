/* Finds, for each lane that the fragment code reads, the vertex shader's output that feeds it. */
#include "ir/rewrite.h"
#include "pipe/common/primitives/stage.h"
#include "vec4/target.h"

static bool is_sprite_coord(const struct prim_draw *draw, const struct gir_variable *input,
                            uint32_t index)
{
   const struct gallite_rasterizer_state *state = draw->rasterizer;
   uint32_t replaced = state->point_sprite ? state->sprite_coordinates : 0;
   return input->semantic == GIR_SEMANTIC_TEXCOORD && index <= PRIM_POINT_COORD &&
          (index == PRIM_POINT_COORD || replaced >> index & 1);
}

static void add_link(struct prim_links *links, uint32_t lane, int64_t front, int64_t back)
{
   links->items[links->count++] = (struct prim_link){ lane, { (uint32_t)front, (uint32_t)back } };
}

static void link_lane(const struct prim_draw *draw, struct prim_linkage *linkage, uint32_t lane,
                      uint32_t input_lane)
{
   const struct gallite_rasterizer_state *state = draw->rasterizer;
   uint32_t slot = input_lane / 4, component = input_lane % 4;
   const struct gir_variable *input = gir_variable_at(draw->fragment_shader, GIR_MODE_INPUT, slot);
   linkage->unlinked[lane] = component == 3;
   if (!input)
      return;
   if (input->semantic == GIR_SEMANTIC_POSITION) {
      add_link(&linkage->window, lane, component, component);
      return;
   }

   uint32_t index = input->semantic_index + slot - input->location;
   if (is_sprite_coord(draw, input, index))
      add_link(&linkage->sprite, lane, component, component);

   int64_t front = v4_find_producer(draw->vertex_shader, draw->fragment_shader, slot), back = -1;
   if (state->two_sided_color && input->semantic == GIR_SEMANTIC_COLOR)
      back = v4_find_output(draw->vertex_shader, GIR_SEMANTIC_BACK_COLOR, index);
   linkage->two_sided |= back >= 0;
   front = front < 0 ? back : front;
   back = back < 0 ? front : back;

   bool flat = input->interpolation == GIR_INTERP_FLAT ||
               (input->interpolation == GIR_INTERP_COLOR && state->flat_shade);
   if (front >= 0)
      add_link(flat ? &linkage->flat : &linkage->smooth, lane, 4 * front + component,
               4 * back + component);
}

void prim_link(const struct prim_draw *draw, struct prim_linkage *linkage)
{
   const struct gir_shader *shader = draw->vertex_shader;
   *linkage = (struct prim_linkage){
      .position = v4_find_output(shader, GIR_SEMANTIC_POSITION, 0),
      .point_size = v4_find_output(shader, GIR_SEMANTIC_POINT_SIZE, 0),
      .edge_flag = v4_find_output(shader, GIR_SEMANTIC_EDGE_FLAG, 0),
      .clip_vertex = v4_find_output(shader, GIR_SEMANTIC_CLIP_VERTEX, 0),
      .clip_distances = { v4_find_output(shader, GIR_SEMANTIC_CLIP_DISTANCE, 0),
                          v4_find_output(shader, GIR_SEMANTIC_CLIP_DISTANCE, 1) },
   };
   if (linkage->clip_vertex < 0)
      linkage->clip_vertex = linkage->position;

   for (uint32_t lane = 0; lane < 4 * draw->num_varyings; lane++) {
      struct v4_origin origin = draw->varyings[lane / 4].lanes[lane % 4];
      if (origin.kind == V4_INPUT)
         link_lane(draw, linkage, lane, origin.value);
   }
}

static bool lower_point_coord(struct gir_rewriter *rw, gir_def def)
{
   if (!gir_is_intrinsic(gir_instr(rw->old, def), GIR_INTRINSIC_load_point_coord))
      return false;
   const struct gir_indices slot = { .base = *(const uint32_t *)rw->data };
   rw->map[def] =
      gir_trim(gir_build_intrinsic(rw->b, GIR_INTRINSIC_load_input, 4, 32, NULL, &slot), 2);
   return true;
}

static bool reads_point_coord(const struct gir_impl *impl)
{
   gir_for_each_def (def, impl) {
      if (gir_is_intrinsic(gir_instr(impl, def), GIR_INTRINSIC_load_point_coord))
         return true;
   }
   return false;
}

bool prim_lower_point_coord(struct gir_shader *shader)
{
   uint32_t slot = gir_count_slots(shader, GIR_MODE_INPUT);
   bool read = false;
   for (uint32_t i = 0; i < shader->functions.count; i++) {
      struct gir_function *function = shader->functions.items[i];
      if (!function->impl || !reads_point_coord(function->impl))
         continue;
      if (!read) {
         gir_add_variable(shader, (struct gir_variable){ "gl_PointCoord",
                                                         gir_vector_type(shader, GIR_FLOAT, 32, 2),
                                                         GIR_MODE_INPUT, .location = slot,
                                                         .semantic = GIR_SEMANTIC_TEXCOORD,
                                                         .semantic_index = PRIM_POINT_COORD });
      }
      read = true;
      if (!gir_rewrite(shader, function, lower_point_coord, &slot))
         return false;
   }
   return true;
}
