/* Divides a framebuffer into tiles that fit GMEM and, on an a20x, groups them for binning.
 *
 * A block has one byte for each vertex, naming the column and row of bins that it is in, and a
 * triangle is skipped in a bin that has all its vertices to one side. The GPU allows six by six
 * bins. But a vertex behind the eye is left of an edge when its image is right of it, so no column
 * is true of it for two edges at once. A block is therefore two by two, with one edge each way. */
#include "pipe/freedreno/freedreno.h"

enum {
   MAX_TILE_WIDTH = 512,
   DEPTH_ALIGNMENT = 16 << 10,
   LEAST_BINNED_TILES = 3,
   FIRST_BIN = 3, /* with the next, it is on either side of the middle of the eight */
};

static uint32_t divide_up(uint32_t value, uint32_t divisor)
{
   return (value + divisor - 1) / divisor;
}

static uint32_t texel_size(const struct pipe_surface *surface)
{
   return surface->image ? surface->image->texel_size : 0;
}

static uint32_t share(uint32_t size, uint32_t parts)
{
   return divide_up(size, parts * A2XX_SURFACE_ALIGNMENT) * A2XX_SURFACE_ALIGNMENT;
}

/* The fewest rows of equal tiles that fit; one row of the least height always does. */
static struct fd_tiling with_width(const struct fd_device *device,
                                   const struct pipe_framebuffer *framebuffer, uint32_t width)
{
   for (uint32_t rows = 1;; rows++) {
      uint32_t height = share(framebuffer->height, rows), pixels = width * height;
      uint32_t depth_base =
         divide_up(pixels * texel_size(&framebuffer->color), DEPTH_ALIGNMENT) * DEPTH_ALIGNMENT;
      if (depth_base + pixels * texel_size(&framebuffer->depth_stencil) <= device->gmem_size ||
          height == A2XX_SURFACE_ALIGNMENT)
         return (struct fd_tiling){
            { width, height },
            { divide_up(framebuffer->width, width), divide_up(framebuffer->height, height) },
            framebuffer->depth_stencil.image ? depth_base : 0,
         };
   }
}

/* Fewer tiles are better, and then squarer ones, which cut fewer triangles. */
static uint32_t cost(const struct fd_tiling *tiling)
{
   return tiling->count[0] * tiling->count[1] * 2 * FD_MAX_SIZE + tiling->size[0] + tiling->size[1];
}

static void group_into_bins(struct fd_tiling *tiling)
{
   uint32_t *per_bin = tiling->tiles_per_bin;
   per_bin[0] = per_bin[1] = 1;
   for (;;) {
      for (unsigned axis = 0; axis < 2; axis++)
         tiling->blocks[axis] = divide_up(tiling->count[axis], 2 * per_bin[axis]);
      if (fd_count_blocks(tiling) <= A2XX_BINNING_BUFFERS)
         return;
      per_bin[tiling->blocks[1] > tiling->blocks[0]]++;
   }
}

struct fd_tiling fd_choose_tiling(const struct fd_device *device,
                                  const struct pipe_framebuffer *framebuffer)
{
   uint32_t width = GIR_MIN(share(framebuffer->width, 1), MAX_TILE_WIDTH);
   struct fd_tiling best = with_width(device, framebuffer, width);
   while (width -= A2XX_SURFACE_ALIGNMENT) {
      struct fd_tiling other = with_width(device, framebuffer, width);
      if (cost(&other) < cost(&best))
         best = other;
   }
   if (device->is_a20x && best.count[0] * best.count[1] >= LEAST_BINNED_TILES)
      group_into_bins(&best);
   return best;
}

void fd_describe_blocks(const struct fd_tiling *tiling, float (*slots)[4])
{
   for (size_t block = 0; block < fd_count_blocks(tiling); block++) {
      const size_t place[] = { block % tiling->blocks[0], block / tiling->blocks[0] };
      float *offset = slots[2 * block], *scale = slots[2 * block + 1];
      for (unsigned axis = 0; axis < 2; axis++) {
         scale[axis] = A2XX_BIN_STEP / (float)(tiling->tiles_per_bin[axis] * tiling->size[axis]);
         offset[axis] = A2XX_BIN_MIDDLE - A2XX_BIN_STEP * (float)(2 * place[axis] + 1);
      }
      offset[2] = 0.5f; /* the only class of depth that Mesa uses */
   }
}

uint32_t fd_bin_of_tile(const struct fd_tiling *tiling, const uint32_t tile[2], uint32_t *block)
{
   uint32_t column = tile[0] / tiling->tiles_per_bin[0], row = tile[1] / tiling->tiles_per_bin[1];
   *block = row / 2 * tiling->blocks[0] + column / 2;
   return FD_FIELD(BIN_COLUMN, FIRST_BIN + column % 2) | FD_FIELD(BIN_ROW, FIRST_BIN + row % 2);
}
