/* The queue of batches: one that is open, and a few that the GPU may still be running. A batch's
 * serial is also its fence. */
#pragma once

#include "pipe/common/driver.h"

enum { PIPE_QUEUE_LENGTH = 4, PIPE_SPARE_BLOCKS = 64 };

/* A surface, as it was bound. */
struct pipe_attachment {
   struct gallite_resource *texture; /* or NULL */
   const struct pipe_format *format;
   uint32_t level, layer;
};

struct pipe_attachments {
   struct pipe_attachment color, depth_stencil;
};

/* The buffers that they have, as a mask of enum gallite_clear_bit. */
unsigned pipe_attached_buffers(const struct pipe_attachments *attachments);

/* The area that they all cover. */
struct gallite_rect pipe_attached_area(const struct pipe_attachments *attachments);

struct pipe_queued {
   struct pipe_batch batch; /* first, so that it leads back here */
   struct gallite_screen *screen;
   struct pipe_attachments attachments;
   unsigned uses; /* the buffers that draws test or change */
   uint32_t num_indices, upload_size;
   uint64_t held_size; /* of all its buffers */

   struct pipe_bo *block; /* uploads come from here. No other batch lists it, so it is the fence. */
   uint32_t block_used;
};

struct pipe_queue {
   struct pipe_queued ring[PIPE_QUEUE_LENGTH];
   uint64_t retired, submitted; /* serials */
   struct pipe_queued *open;    /* or NULL */
   struct pipe_bo *spare_blocks[PIPE_SPARE_BLOCKS];
   unsigned num_spare_blocks;
};

/* `buffers` is a mask of enum gallite_clear_bit. */
bool pipe_queue_clear(struct gallite_screen *screen, const struct pipe_attachments *attachments,
                      unsigned buffers, const float color[4], double depth, uint8_t stencil);

/* No pixel outside `damage` is touched. */
bool pipe_queue_draw(struct gallite_screen *screen, const struct pipe_attachments *attachments,
                     const struct pipe_draw *draw, struct gallite_rect damage);

/* The buffers that a draw may change. */
unsigned pipe_changed_buffers(const struct pipe_draw *draw);

bool pipe_queue_flush(struct gallite_screen *screen);

/* Flushes, and waits until the GPU is idle. */
bool pipe_queue_drain(struct gallite_screen *screen);

/* Whether the CPU would have to wait before such an access; and the wait. */
bool pipe_bo_is_busy(const struct pipe_bo *bo, enum pipe_access access);
bool pipe_bo_wait(const struct pipe_bo *bo, enum pipe_access access);

/* Runs all work, and releases all memory. */
void pipe_queue_finish(struct gallite_screen *screen);

static inline bool pipe_rect_is_empty(struct gallite_rect rect)
{
   return rect.min_x >= rect.max_x || rect.min_y >= rect.max_y;
}

static inline struct gallite_rect pipe_rect_overlap(struct gallite_rect a, struct gallite_rect b)
{
   return (struct gallite_rect){ GIR_MAX(a.min_x, b.min_x), GIR_MAX(a.min_y, b.min_y),
                                 GIR_MIN(a.max_x, b.max_x), GIR_MIN(a.max_y, b.max_y) };
}
