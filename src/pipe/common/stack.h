/* 3D textures on a GPU that has none.
 *
 * All levels share one 2D image without mipmaps. A level's slices lie one below the other from
 * row 0, and level l starts at column 2 * width * (1 - 2^-l) + l, rounded down. The shader does all
 * wrapping and filtering. */
#pragma once

#include "pipe/common/batch.h"
#include "pipe/common/resource.h"

static inline bool pipe_is_stacked(const struct gallite_resource *texture)
{
   return texture->info.kind == GALLITE_TEXTURE_3D && texture->image.kind != GALLITE_TEXTURE_3D;
}

static inline uint32_t pipe_stack_column(uint32_t width, uint32_t level)
{
   return (2 * width * gir_mask(level) >> level) + level;
}

/* Turns the description of a 3D image into that of its stack. */
static inline void pipe_stack_image(struct pipe_image *image)
{
   image->kind = GALLITE_TEXTURE_2D;
   image->width = pipe_stack_column(image->width, image->last_level) +
                  pipe_minify(image->width, image->last_level);
   image->height *= image->depth;
   image->depth = 1;
   image->last_level = 0;
}

/* Gives a surface that the GPU can draw to: the bound one, or a copy if that is a stack's slice.
 * Unless that fails, take it back after each clear or draw. */
bool pipe_stack_lend(const struct pipe_attachment *bound, struct pipe_attachment *drawable);
bool pipe_stack_take_back(const struct pipe_attachment *bound, struct pipe_attachment *drawable);
