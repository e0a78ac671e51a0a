/* The steps from a pipe's state to the draws that a driver is handed. */
#pragma once

#include "pipe/common/pipe.h"
#include "pipe/common/primitives/assemble.h"
#include "pipe/common/vertex/fetch.h"

/* One pass over a draw's primitives. */
struct pipe_pass {
   struct gallite_pipe *pipe;
   const struct gallite_draw_info *info;
   struct prim_elements elements;
   uint32_t least_vertex, greatest_vertex;

   struct pipe_attachments attachments;
   bool draws_white;

   /* If set, it is called after each so many primitives or fewer. */
   bool (*after_part)(struct pipe_pass *pass);
   uint32_t part_size;

   struct pipe_variant *fragment;
   struct pipe_draw draw;
};

/* ---- In order ---- */

/* Sets the draw's scissor, tests and blending (output.c). */
void pipe_choose_output(struct pipe_pass *pass);

/* Adds the samples that will pass to the pipe's count, and changes no buffer (occlusion.c). */
bool pipe_count_samples(const struct pipe_pass *pass);

/* Does all the rest (draw.c). */
bool pipe_run_pass(struct pipe_pass *pass);

enum pipe_outcome { PIPE_FAILED, PIPE_DRAWN, PIPE_DECLINED };

enum pipe_outcome pipe_draw_on_gpu(struct pipe_pass *pass);
bool pipe_draw_on_cpu(struct pipe_pass *pass);

/* One for each vertex element. */
void pipe_list_streams(const struct gallite_pipe *pipe, struct vertex_stream *streams);

/* ---- Repeated passes (spare.c) ---- */

/* Keeps the slot's texture if it has that size and format, and else replaces it. */
bool pipe_provide_spare(struct gallite_screen *screen, struct gallite_resource **slot,
                        enum gallite_format format, struct gallite_rect area);

/* If the pass changes depth or stencil, gives it a copy of them. */
bool pipe_spare_depth_stencil(struct pipe_pass *pass);

struct gallite_box pipe_box_of(struct gallite_rect rect, uint32_t layer);

/* ---- Stages (stage.c) ---- */

/* Adds the texture units to the key, and gives the variant, whose constants are up to date and
 * whose textures are in `stage`. It may have an error. NULL after a failure. */
struct pipe_variant *pipe_prepare_stage(const struct gallite_pipe *pipe, enum gallite_stage which,
                                        struct pipe_key *key, const struct pipe_variant *fragment,
                                        struct pipe_stage *stage);

/* Whether the vertex shader must clamp colours. */
static inline bool pipe_clamps_colors(const struct gallite_pipe *pipe)
{
   return pipe->rasterizer.clamp_vertex_color &&
          pipe->stages[GALLITE_STAGE_VERTEX].shader->facts.writes_colors;
}

/* The pixels that lie at least partly between two corners. */
struct gallite_rect pipe_pixels_between(const float low[2], const float high[2]);
