/* What one host thread needs to draw tiles. A draw's quads are gathered and shaded as a group, but
 * reach the tile buffer in their order. */
#pragma once

#include "model/utgard/frame/draw.h"

/* What a primitive's quads have in common. */
struct facet {
   const uint8_t *varyings[3];
   bool front;
   float sample_depths[MALI_SAMPLES]; /* less that at the pixel's centre */
};

struct pending_quad {
   struct raster_quad at;
   struct facet facet;
   unsigned coverage; /* bit 4 * sample + pixel */
};

#define EVERY_SAMPLE 0x1111

struct worker {
   struct mali_job job;
   struct gir_arena arena;
   struct gir_diag diag;
   const struct frame *frame;
   struct shader_cache shaders;

   struct tile tile;
   bool has_draw;
   uint32_t draw_address;
   struct draw draw;
   struct pending_quad pending[PP_GROUP_QUADS];
   unsigned pending_count;
};

/* Each gives false after a fault. */
bool worker_draw_primitive(struct worker *w, const struct list_primitive *primitive);
bool worker_shade_pending(struct worker *w);

/* Leaves in the quad's coverage what passes. `outputs` are the shader's, or NULL before it runs. */
void worker_test_depth_stencil(struct worker *w, struct pending_quad *quad,
                               const float4 outputs[4]);
void worker_write_colour(struct worker *w, const struct pending_quad *quad, const float4 colour[4],
                         const float4 second[4]);

/* The coverage that counts: while the tile is not multisampled, only the first sample's. */
static inline unsigned worker_samples(const struct worker *w, const struct pending_quad *quad)
{
   return w->tile.multisampled ? quad->coverage : quad->coverage & 0xf;
}

static inline unsigned pixels_of(unsigned coverage)
{
   return (coverage | coverage >> 4 | coverage >> 8 | coverage >> 12) & 0xf;
}
