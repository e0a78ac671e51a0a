/* Clipping, and the way from clip space to the window. A cut is always computed from the inner end
 * of an edge, so primitives that share the edge share the cut exactly and leave no crack. */
#include "pipe/common/primitives/stage.h"

#include <math.h>

enum { NEAR_PLANE = 4 };

/* Planes come in pairs, for x, y and z. */
static float frustum_distance(const struct prim_stage *stage, const float position[4],
                              unsigned plane)
{
   float coord = position[plane / 2];
   if (plane == NEAR_PLANE && stage->state->clip_half_z)
      return coord;
   return plane % 2 ? position[3] - coord : position[3] + coord;
}

static float user_distance(const struct prim_stage *stage, uint32_t vertex, unsigned index)
{
   const float(*outputs)[4] = prim_shaded(stage, vertex);
   int64_t written = stage->linkage.clip_distances[index / 4];
   if (written >= 0)
      return outputs[written][index % 4];

   const float *plane = stage->draw->clip_planes[index], *v = outputs[stage->linkage.clip_vertex];
   return plane[0] * v[0] + plane[1] * v[1] + plane[2] * v[2] + plane[3] * v[3];
}

static float distance(const struct prim_stage *stage, const struct prim_corner *corner,
                      unsigned plane)
{
   return plane < PRIM_FRUSTUM_PLANES ? frustum_distance(stage, corner->position, plane)
                                      : corner->distances[plane - PRIM_FRUSTUM_PLANES];
}

unsigned prim_outcode(const struct prim_stage *stage, uint32_t vertex)
{
   const float *position = prim_shaded(stage, vertex)[stage->linkage.position];
   unsigned code = 0;
   for (unsigned plane = 0; plane < PRIM_FRUSTUM_PLANES; plane++)
      code |= (unsigned)(frustum_distance(stage, position, plane) < 0) << plane;
   code &= stage->planes;

   bool finite = isfinite(position[0]) && isfinite(position[1]) && isfinite(position[2]) &&
                 isfinite(position[3]);
   gir_for_each_bit (index, stage->planes >> PRIM_FRUSTUM_PLANES) {
      float user = user_distance(stage, vertex, index);
      code |= (unsigned)(user < 0) << (PRIM_FRUSTUM_PLANES + index);
      finite &= isfinite(user) != 0;
   }
   return finite ? code : PRIM_NOT_FINITE;
}

void prim_load_corner(const struct prim_stage *stage, uint32_t vertex, uint32_t provoking,
                      bool back, struct prim_corner *corner)
{
   const struct prim_linkage *linkage = &stage->linkage;
   const float(*outputs)[4] = prim_shaded(stage, vertex);
   memcpy(corner->position, outputs[linkage->position], sizeof(corner->position));
   gir_for_each_bit (index, stage->planes >> PRIM_FRUSTUM_PLANES)
      corner->distances[index] = user_distance(stage, vertex, index);
   corner->size = stage->state->point_size_from_shader && linkage->point_size >= 0
                     ? outputs[linkage->point_size][0]
                     : stage->state->point_size;
   corner->starts_edge = linkage->edge_flag < 0 || outputs[linkage->edge_flag][0] != 0;

   memcpy(corner->lanes, linkage->unlinked, stage->num_lanes * sizeof(float));
   prim_follow(&linkage->smooth, outputs, back, corner->lanes);
   prim_follow(&linkage->flat, prim_shaded(stage, provoking), back, corner->lanes);
}

/* Equal values, such as flat ones, stay as they are even when they are infinite. */
static float mix(float a, float b, double t)
{
   return a == b ? a : (float)(a + t * ((double)b - a));
}

void prim_mix(const struct prim_stage *stage, const struct prim_corner *a,
              const struct prim_corner *b, double t, struct prim_corner *mixed)
{
   for (unsigned i = 0; i < 4; i++)
      mixed->position[i] = mix(a->position[i], b->position[i], t);
   gir_for_each_bit (i, stage->planes >> PRIM_FRUSTUM_PLANES)
      mixed->distances[i] = mix(a->distances[i], b->distances[i], t);
   mixed->size = mix(a->size, b->size, t);
   for (size_t i = 0; i < stage->num_lanes; i++)
      mixed->lanes[i] = mix(a->lanes[i], b->lanes[i], t);
}

static void cut(const struct prim_stage *stage, unsigned plane, const struct prim_corner *inner,
                const struct prim_corner *outer, struct prim_corner *result)
{
   double inside = distance(stage, inner, plane);
   prim_mix(stage, inner, outer, inside / (inside - distance(stage, outer, plane)), result);
}

bool prim_clip_line(const struct prim_stage *stage, unsigned planes, struct prim_corner ends[2])
{
   gir_for_each_bit (plane, planes) {
      bool outside[] = { distance(stage, &ends[0], plane) < 0,
                         distance(stage, &ends[1], plane) < 0 };
      if (outside[0] && outside[1])
         return false;
      if (outside[0] || outside[1])
         cut(stage, plane, &ends[outside[0]], &ends[outside[1]], &ends[outside[1]]);
   }
   return true;
}

/* An edge along a user's plane shows in the outline; one along the frustum does not. Rounding can
 * make a sliver concave, which would gain more than one corner: such a one is dropped. */
static unsigned clip_to_plane(const struct prim_stage *stage, unsigned plane,
                              const struct prim_corner *corners, unsigned count,
                              struct prim_corner kept[PRIM_MAX_CORNERS + 1])
{
   unsigned num_kept = 0;
   for (unsigned i = 0; i < count; i++) {
      const struct prim_corner *from = &corners[i], *to = &corners[(i + 1) % count];
      bool starts_outside = distance(stage, from, plane) < 0;
      if (!starts_outside)
         kept[num_kept++] = *from;
      if (starts_outside != (distance(stage, to, plane) < 0)) {
         cut(stage, plane, starts_outside ? to : from, starts_outside ? from : to, &kept[num_kept]);
         kept[num_kept++].starts_edge =
            starts_outside ? from->starts_edge : plane >= PRIM_FRUSTUM_PLANES;
      }
      if (num_kept >= PRIM_MAX_CORNERS)
         return 0;
   }
   return num_kept;
}

unsigned prim_clip_triangle(const struct prim_stage *stage, unsigned planes,
                            struct prim_corner corners[PRIM_MAX_CORNERS])
{
   unsigned count = 3;
   gir_for_each_bit (plane, planes) {
      struct prim_corner kept[PRIM_MAX_CORNERS + 1];
      count = clip_to_plane(stage, plane, corners, count, kept);
      memcpy(corners, kept, count * sizeof(*kept));
   }
   return count;
}

void prim_project(const struct prim_stage *stage, const float clip[4], float window[4])
{
   const struct gallite_viewport *viewport = stage->draw->viewport;
   float w = GIR_MAX(clip[3], 0x1p-120f);
   for (unsigned i = 0; i < 3; i++) {
      /* A cut may be a rounding error outside. */
      float device = GIR_MIN(GIR_MAX(clip[i] / w, -1.0f), 1.0f);
      window[i] = device * viewport->scale[i] + viewport->translate[i];
   }
   window[3] = 1 / w;
}
