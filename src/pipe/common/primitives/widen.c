/* Points, and lines that are wide or stippled, as GL rasterises them without smoothing. */
#include "pipe/common/primitives/stage.h"

#include <math.h>

/* The least step of either GPU's grid. It settles ties as GL does, whatever the GPU's fill rule. */
#define NUDGE 0.0625f

enum { SUBPIXELS = 256, STIPPLE_BITS = 16, MAX_LINE_LENGTH = 1 << 16 };

static float clamp_size(float size)
{
   return size > 1 ? GIR_MIN(size, PRIM_MAX_SIZE) : 1;
}

static void put_quad(struct prim_stage *stage, struct prim_corner quad[4], bool back)
{
   const float *a = quad[0].position, *b = quad[1].position, *c = quad[2].position;
   bool ccw = (b[0] - a[0]) * (c[1] - a[1]) < (c[0] - a[0]) * (b[1] - a[1]);
   if ((ccw != stage->state->front_is_ccw) != back) {
      struct prim_corner second = quad[1];
      quad[1] = quad[3];
      quad[3] = second;
   }
   prim_put_polygon(stage, quad, 4);
}

/* A whole number of pixels wide, the point covers whole pixels. As on a GPU, its centre first goes
 * to a subpixel grid, so that the transform's rounding cannot move it across a pixel's edge. */
static float snap(float centre, float size)
{
   centre = roundf(centre * SUBPIXELS) / SUBPIXELS;
   return fmodf(size, 2) == 1 ? floorf(centre) + 0.5f : floorf(centre + 0.5f);
}

void prim_draw_point(struct prim_stage *stage, const struct prim_corner *centre, bool back)
{
   const struct gallite_rasterizer_state *state = stage->state;
   float size = clamp_size(centre->size), x = centre->position[0], y = centre->position[1];
   if (!state->point_sprite) {
      size = roundf(size);
      x = snap(x, size);
      y = state->bottom_edge_rule ? -snap(-y, size) : snap(y, size);
   }

   struct prim_corner quad[4];
   for (unsigned i = 0; i < 4; i++) {
      bool right = i == 1 || i == 2, below = i >= 2;
      const float sprite[1][4] = { { right, below != state->sprite_t_from_bottom, 0, 1 } };
      quad[i] = *centre;
      quad[i].position[0] = x + (right ? size : -size) / 2;
      quad[i].position[1] = y + (below ? size : -size) / 2;
      prim_follow(&stage->linkage.sprite, sprite, false, quad[i].lanes);
   }
   put_quad(stage, quad, back);
}

/* A wide line is a parallelogram whose ends lie along the minor axis. */
static void draw_solid(struct prim_stage *stage, const struct prim_corner *from,
                       const struct prim_corner *to, bool back)
{
   float width = roundf(clamp_size(stage->state->line_width));
   if (width == 1 && !(back && stage->draw->needs_facing)) {
      prim_put_line(stage, from, to);
      return;
   }

   const float delta[] = { to->position[0] - from->position[0],
                           to->position[1] - from->position[1] };
   unsigned major = fabsf(delta[1]) > fabsf(delta[0]), minor = !major;
   float aside = minor == 1 && stage->state->bottom_edge_rule ? NUDGE : -NUDGE;
   struct prim_corner quad[] = { *from, *to, *to, *from };
   for (unsigned i = 0; i < 4; i++) {
      quad[i].position[major] -= copysignf(NUDGE, delta[major]);
      quad[i].position[minor] += aside + (i < 2 ? -width : width) / 2;
   }
   put_quad(stage, quad, back);
}

/* The place is `t` of the way on the screen, and the varyings are corrected for perspective. */
static void point_along(const struct prim_stage *stage, const struct prim_corner *from,
                        const struct prim_corner *to, float t, struct prim_corner *point)
{
   const float *a = from->position, *b = to->position;
   prim_mix(stage, from, to, t * b[3] / ((1 - t) * a[3] + t * b[3]), point);
   for (unsigned i = 0; i < 4; i++)
      point->position[i] = a[i] + t * (b[i] - a[i]);
}

static bool next_is_drawn(struct prim_stage *stage)
{
   unsigned repeat = stage->state->line_stipple_repeats + 1u;
   return stage->state->line_stipple_pattern >> stage->stipple_count++ / repeat % STIPPLE_BITS & 1;
}

void prim_draw_line(struct prim_stage *stage, const struct prim_corner *from,
                    const struct prim_corner *to, bool back)
{
   if (!stage->state->line_stipple) {
      draw_solid(stage, from, to, back);
      return;
   }

   float length =
      fmaxf(fabsf(to->position[0] - from->position[0]), fabsf(to->position[1] - from->position[1]));
   unsigned pixels = length > 0 ? (unsigned)ceilf(fminf(length, MAX_LINE_LENGTH) - NUDGE) : 0;
   for (unsigned start = 0, end = 0; end <= pixels; end++) {
      if (end < pixels && next_is_drawn(stage))
         continue;
      if (start < end) {
         struct prim_corner dash[2];
         point_along(stage, from, to, (float)start / length, &dash[0]);
         point_along(stage, from, to, fminf((float)end / length, 1), &dash[1]);
         draw_solid(stage, &dash[0], &dash[1], back);
      }
      start = end + 1;
   }
}
