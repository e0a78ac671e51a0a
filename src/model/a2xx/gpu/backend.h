/* The render back end: the tests, blending and stores of one draw, in GMEM or in memory. */
#pragma once

#include "model/a2xx/gpu/stage.h"
#include "model/common/fragment.h"
#include "model/common/raster.h"

/* Pixel (x, y), after the window offset, has its samples from data + y * pitch + x * step. */
struct a2xx_surface {
   uint8_t *data; /* NULL if the draw does not touch it */
   size_t pitch;
   unsigned bytes, step;
};

/* A draw whose pixels need no program. */
enum a2xx_shortcut { A2XX_SHADES, A2XX_COPIES, A2XX_CLEARS };

struct a2xx_backend {
   enum a2xx_shortcut shortcut;
   unsigned samples;
   unsigned pixel_mask; /* of a quad */
   struct a2xx_surface colour, depth, copy;

   struct texel_format format;
   bool exchanges, blends;
   bool stores_plainly; /* RGBA8, and nothing of the old colour counts */
   struct model_blend blend;
   unsigned logic_op;
   uint32_t write_mask[4]; /* the bits of a stored pixel */

   unsigned alpha_function;
   float alpha_reference;
   bool tests_early;
   struct model_depth_stencil faces[2]; /* front, back */

   float4 clear_colour;
   uint32_t clear_depth, clear_mask;
};

static inline bool a2xx_is_clearing(const struct a2xx_gpu *gpu)
{
   return !gpu->is_a20x && gpu->registers[A2XX_A220_RB_LRZ_VSC_CONTROL] == A2XX_A22X_CLEARING;
}

/* Checks that the surfaces hold every pixel in `bounds`. */
bool a2xx_prepare_backend(struct a2xx_gpu *gpu, struct raster_rect bounds, struct a2xx_backend *b);

/* Quads are in the surfaces' coordinates. Both tests take pixels out of `covered`. */
void a2xx_test_alpha(const struct a2xx_backend *b, float4 alpha, struct raster_quad *quad);
void a2xx_test_depth(const struct a2xx_backend *b, bool back, struct raster_quad *quad);
/* `colour` is red, green, blue and alpha, each for the four pixels. */
void a2xx_store_colour(const struct a2xx_backend *b, const struct raster_quad *quad,
                       const float4 colour[4]);
void a2xx_take_shortcut(const struct a2xx_backend *b, const struct raster_quad *quad);
