/* The primitive stage on the CPU: from shaded vertices to what any GPU can draw.
 *
 * It does all of the rasteriser state that concerns geometry: clipping, facing and culling, flat
 * and two-sided colour, polygon modes, depth offset, line width and stipple, point size and
 * sprites. What is left is triangles and lines one pixel wide, in window coordinates. The driver
 * draws them unculled and without offset, and must not clip them to the viewport, since wide points
 * and lines overhang it. A triangle that stands for a point or a line is wound to face as that
 * does, so the GPU still has to be told which winding is the front. */
#pragma once

#include "ir/shader.h"
#include "pipe/common/primitives/assemble.h"
#include "vec4/origin.h"

enum {
   PRIM_MAX_VARYINGS = 16,
   PRIM_MAX_VERTICES = 4096, /* in a batch */
   PRIM_MAX_INDICES = 3 * 8192,
   PRIM_MAX_SIZE = 256, /* of points and lines, in pixels */

   /* Points arrive as triangles, so a fragment shader must read gl_PointCoord from the TEXCOORD
    * input of this index. */
   PRIM_POINT_COORD = 31,
};

/* Valid during the call that it is passed to. */
struct prim_batch {
   bool lines; /* two indices each; otherwise triangles */
   const uint16_t *indices;
   uint32_t num_indices, num_vertices;
   const float (*positions)[4]; /* column, row, depth from 0 to 1, and 1 / w, which is positive */
   const float (*varyings)[4];  /* prim_draw.num_varyings for each vertex */
};

struct prim_draw {
   struct prim_elements elements;

   /* Each vertex is the output slots of `vertex_shader`. A primitive with a vertex that is not
    * among them is dropped. */
   const float (*vertices)[4];
   uint32_t num_vertices;

   /* The shaders as they were compiled, and the V4_INPUT lanes that the fragment code expects. An
    * input whose semantic is POSITION gets the window position times w, and w. */
   const struct gir_shader *vertex_shader, *fragment_shader;
   const struct v4_slot *varyings;
   uint32_t num_varyings;

   const struct gallite_rasterizer_state *rasterizer;
   const struct gallite_viewport *viewport;
   const float (*clip_planes)[4];
   unsigned depth_bits; /* of the depth buffer, or 0; it sets the unit of the depth offset */
   bool needs_facing;   /* gl_FrontFacing or two-sided stencil is in use */

   /* Called for each batch, in order. Returning false ends the draw. */
   bool (*emit)(void *data, const struct prim_batch *batch);
   void *data;
};

/* Resets `scratch` and works in it. Returns false if that ran out of memory, or `emit` failed. */
bool prim_run(const struct prim_draw *draw, struct gir_arena *scratch);

/* Rewrites load_point_coord as the input PRIM_POINT_COORD. */
bool prim_lower_point_coord(struct gir_shader *fragment_shader);
