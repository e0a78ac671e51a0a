/* The lists that the PLBU leaves for the PP. The GPU's own format is not known, and no driver
 * reads it, so this one is the model's. It lies in the same memory, and so has the same lifetime:
 * each list starts in its block, and all else comes from the heap. */
#pragma once

#include "lima_pp/regs/gp_job.h"
#include "model/common/raster.h"

#define LIST_CLOSED 0x7473696cu
#define LIST_CHUNK_ITEMS (MALI_BLOCK_BYTES / 4 - 3)

struct list_chunk {
   uint32_t seal; /* LIST_CLOSED, once the PLBU is done with it */
   uint32_t count;
   uint32_t next;                    /* counts only if this one is full */
   uint32_t items[LIST_CHUNK_ITEMS]; /* addresses of primitives */
};

enum list_shape { LIST_POINT, LIST_LINE, LIST_TRIANGLE, LIST_RECTANGLE };

struct list_draw {
   uint32_t shape; /* enum list_shape */
   uint32_t setup; /* as the PLBU was given it */
   uint32_t state, positions, point_sizes;
   struct raster_rect scissor;
   float depth_range[2], fixed_size;
};

struct list_primitive {
   uint32_t draw;
   uint32_t vertices[3];
   uint8_t first_tile[2], last_tile[2]; /* of its bounding box */
};

#define LIST_POSITION_BYTES 16
