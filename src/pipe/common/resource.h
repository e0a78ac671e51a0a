/* Buffers and textures.
 *
 * A buffer lives in host memory, where the CPU reads indices and vertices; a GPU that fetches from
 * it gets a mirror. A texture lives only in its image. */
#pragma once

#include "pipe/common/format.h"

/* A GPU without 3D textures has their slices stacked in one 2D image: see stack.h. */
enum { PIPE_MAX_STACKED_SIZE = 64 };

struct gallite_resource {
   struct gallite_screen *screen;
   uint32_t references;
   struct gallite_resource_info info; /* no size is 0 */

   uint8_t *bytes;
   struct pipe_bo *mirror;          /* or NULL */
   uint32_t stale_begin, stale_end; /* the bytes that it lacks */
   uint32_t fetched_end;            /* no draw has read it from here on */

   const struct pipe_format *format, *storage; /* as the user and as the GPU see it */
   struct pipe_image image;
};

static inline bool pipe_is_buffer(const struct gallite_resource *resource)
{
   return resource->info.kind == GALLITE_BUFFER;
}

/* Makes `*slot` hold a reference to another resource. Either may be NULL. */
void pipe_resource_assign(struct gallite_resource **slot, struct gallite_resource *resource);

/* All of a level. */
struct gallite_box pipe_level_box(const struct gallite_resource *resource, uint32_t level);

/* These fail with the reason. */
bool pipe_check_owner(struct gallite_screen *screen, const struct gallite_resource *resource);
bool pipe_check_level(const struct gallite_resource *resource, uint32_t level);
bool pipe_check_box(const struct gallite_resource *resource, uint32_t level,
                    const struct gallite_box *box);

/* The format of a view or a surface of a texture; NULL after a failure. */
const struct pipe_format *pipe_view_format(const struct gallite_resource *texture,
                                           enum gallite_format format);

/* The mirror of a buffer, up to date, for a draw that reads below `end`; NULL after a failure. */
struct pipe_bo *pipe_buffer_mirror(struct gallite_resource *buffer, uint32_t end);

/* A copy of a box in host memory, without padding, in the resource's format. */
struct pipe_texels {
   uint8_t *bytes; /* the caller frees it */
   size_t row_stride, slice_stride;
};

bool pipe_read_texels(struct gallite_resource *resource, uint32_t level,
                      const struct gallite_box *box, struct pipe_texels *texels);
