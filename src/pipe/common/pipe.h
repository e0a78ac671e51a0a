/* A pipe's bound state. It is all valid, and copied by value; only resources and shaders are held
 * by reference. */
#pragma once

#include "pipe/common/resource.h"
#include "pipe/common/screen.h"

struct pipe_elements {
   struct gallite_vertex_element items[PIPE_MAX_ELEMENTS];
   uint32_t count;
};

enum pipe_state_kind {
   PIPE_STATE_BLEND,
   PIPE_STATE_DEPTH_STENCIL_ALPHA,
   PIPE_STATE_RASTERIZER,
   PIPE_STATE_SAMPLER,
   PIPE_STATE_ELEMENTS,
};

struct gallite_state {
   enum pipe_state_kind kind;
   union {
      struct gallite_blend_state blend;
      struct gallite_depth_stencil_alpha_state tests;
      struct gallite_rasterizer_state rasterizer;
      struct gallite_sampler_state sampler;
      struct pipe_elements elements;
   };
};

struct pipe_unit {
   struct gallite_view view; /* its swizzle is filled in */
   const struct pipe_format *format;
   struct gallite_sampler_state sampler;
};

struct pipe_bindings {
   struct gallite_shader *shader;
   struct pipe_unit units[PIPE_MAX_UNITS];
   uint32_t (*constants)[4];
   uint32_t num_constants, capacity;
};

struct gallite_pipe {
   struct gallite_screen *screen;
   struct pipe_bindings stages[PIPE_STAGES];

   struct pipe_elements elements;
   struct gallite_vertex_buffer vertex_buffers[PIPE_MAX_ELEMENTS];

   struct gallite_rasterizer_state rasterizer;
   struct gallite_viewport viewport;
   struct gallite_rect scissor;
   float clip_planes[PIPE_MAX_CLIP_PLANES][4];
   uint32_t stipple[32];
   struct gallite_resource *stipple_texture; /* NULL until a draw needs this pattern */

   struct gallite_depth_stencil_alpha_state tests;
   uint8_t stencil_reference[2];
   struct gallite_blend_state blend;
   float blend_color[4];
   struct pipe_attachments attachments;
   struct pipe_attachment mirror; /* a second colour buffer, for which each draw is repeated */

   /* Samples are counted only while some query wants them: see occlusion.c. */
   uint32_t num_counting;
   uint64_t samples_passed;
   struct gallite_resource *tally, *spare_depth;
};
